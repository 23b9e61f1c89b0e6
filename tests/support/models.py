"""Stand-ins for a model: a scripted HTTP server on loopback, and a scripted program."""

import json
import re
import socket
import sys
import threading
from http.server import ThreadingHTTPServer

from support.json_handler import JsonHandler

# The rules find nothing in this turn, so the memory can come only from a model.
ASIDE = "could you check why the invoice totals differ? amounts travel as integer cents between the services"
CENTS = "Amounts travel as integer cents between the services."
CENTS_QUOTE = "amounts travel as integer cents between the services"


def memory(value=CENTS, quote=CENTS_QUOTE, **fields):
    defaults = {"category": "conventions", "key": "topic", "scope": "project", "confidence": 0.9, "supersedes": []}
    return defaults | {"value": value, "quote": quote} | fields


def entry(session, *memories, **fields):
    return {"source": f"claude:{session}", "slug": "some-work", "thesis": "Some work", "memories": memories} | fields


def fact(value=CENTS, *turns, **fields):
    defaults = {"key": "topic", "category": "conventions", "grade": "sure"}
    return defaults | {"value": value, "turns": turns or [f"1: {CENTS_QUOTE}"]} | fields


def answer(*facts, **lists):
    return json.dumps({"facts": facts} | lists, ensure_ascii=False)


def turns_in(prompt):
    """The words of the turns that are there to be read."""
    return re.findall(r"^\[\d+\] (.*)$", prompt.partition("# The conversations to read")[2], re.MULTILINE)


def configure(user, **settings):
    for name, value in settings.items():
        user.cm("config", "set", f"model.{name}", value)


class Program:
    """A `command` back end. Its replies are used in turn; after them it finds nothing. It refuses POISON."""

    CODE = """
import pathlib, sys
folder = pathlib.Path(sys.argv[1])
prompt = sys.stdin.buffer.read().decode()
number = len(list(folder.glob("prompt*")))
(folder / f"prompt{number:03}").write_bytes(prompt.encode())
reply = folder / f"reply{number:03}"
if "POISON" in prompt:
    sys.exit("API Error: 400 invalid_prompt: your prompt was flagged as violating our usage policy")
sys.stdout.buffer.write(reply.read_bytes() if reply.exists() else b'{"facts": []}')
"""

    def __init__(self, user, name="model"):
        self.folder = user.home / name
        self.folder.mkdir()
        (self.folder / "main.py").write_text(self.CODE)
        self.backend = f"command:{sys.executable} -SI {self.folder}/main.py {self.folder}"

    def will_say(self, *replies):
        for number, reply in enumerate(replies, len(self.prompts)):
            (self.folder / f"reply{number:03}").write_bytes(reply if isinstance(reply, bytes) else reply.encode())

    @property
    def prompts(self):
        return [path.read_text(encoding="utf-8") for path in sorted(self.folder.glob("prompt*"))]


HANG, DROP = "hang", "drop"


class Server:
    """Each reply is HANG, DROP, (status, body), (status, body, headers) or a function of the request's body that
    gives one of these. The last is repeated."""

    def __init__(self):
        self.replies = []
        self.requests = []
        self.closing = threading.Event()
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), self.handler())
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closing.set()
        self.http.shutdown()
        self.http.server_close()

    def handler(self):
        server = self

        class Handler(JsonHandler):
            def do_POST(self):
                body = self.read_json()
                server.requests.append({"path": self.path, "headers": self.headers, "body": body})
                reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
                reply = reply(body) if callable(reply) else reply
                if reply == HANG:
                    server.closing.wait(30)
                elif reply == DROP:
                    self.wfile.write(b'HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{"cont')
                    self.connection.shutdown(socket.SHUT_RDWR)
                else:
                    self.answer(*reply)

        return Handler
