"""`cm serve`, started as a user starts it."""

import http.client
import json
import subprocess

from support.user import BIN


class Server:
    def __init__(self, user, env=None, port=0):
        self.user = user
        self.process = subprocess.Popen(
            [BIN / "cm", "serve", "--json", "--port", str(port)],
            cwd=user.project,
            env=user.env | (env or {}),
            stdout=subprocess.PIPE,
        )
        address = json.loads(self.process.stdout.readline())
        self.url, self.port, self.token = address["url"], address["port"], address["token"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self.process.stdout.close()

    def request(self, method, path, body=None, headers=None):
        """Gives the status and the body. The token is sent unless `headers` has another Authorization."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, {"Authorization": f"Bearer {self.token}"} | (headers or {}))
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def call(self, name, status=200, **fields):
        body = json.dumps({"project": str(self.user.project)} | fields, default=str)
        given, reply = self.request("POST", f"/api/{name}", body, {"Content-Type": "application/json"})
        assert given == status, reply
        return json.loads(reply)
