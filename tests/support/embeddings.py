"""Real models from the folder that tests/embeddings/prepare.sh filled, and a hub and a server on loopback."""

import hashlib
import json
import os
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EXPORTED = "Xenova/all-MiniLM-L6-v2"


def prepared():
    if not os.environ.get("CM_TEST_EMBEDDINGS"):
        pytest.skip("CM_TEST_EMBEDDINGS is not set; see tests/embeddings/prepare.sh")
    return Path(os.environ["CM_TEST_EMBEDDINGS"])


def conda_prefix():
    if not (prepared() / "conda").exists():
        pytest.skip("there was no micromamba to install conda-forge's ONNX Runtime")
    return prepared() / "conda"


def folder_of(model):
    return prepared() / "cm/models" / model.replace("/", "--")


def turn_on(user, model=ENGLISH):
    for key, value in {
        "folder": prepared() / "cm/models",
        "runtime": prepared() / "cm/runtime",
        "model": model,
    }.items():
        user.cm("config", "set", f"embeddings.{key}", value)


def embed(user, texts, **options):
    return user.rows("models", "embed", stdin="".join(json.dumps({"text": text}) + "\n" for text in texts), **options)


class FakeServer(ThreadingHTTPServer):
    """Serves `files` as every model of a hub, and bags of words at /v1/embeddings."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.altered = {}
        self.reply = None
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def listing(self):
        for path, content in self.files.items():
            row = {"type": "file", "path": path, "oid": hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()}
            yield row | ({"lfs": {"oid": hashlib.sha256(content).hexdigest()}} if path.endswith(".onnx") else {})

    def texts_sent(self):
        return [text for _, _, body in self.requests for text in body["input"]]


def bag_of_words(text):
    vector = [0.0] * 256
    for word in text.lower().split():
        vector[zlib.crc32(word.strip(".,")[:5].encode()) % len(vector)] += 1
    return vector


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def do_GET(self):
        self.server.requests.append((self.path, self.headers, None))
        file = self.path.partition("/resolve/c0ffee/")[2]
        if not self.server.files:
            self.answer(404, {})
        elif file:
            self.answer(200, self.server.altered.get(file, self.server.files[file]))
        else:
            self.answer(200, list(self.server.listing()) if "/tree/" in self.path else {"sha": "c0ffee"})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        rows = [{"index": index, "embedding": bag_of_words(text)} for index, text in enumerate(body["input"])]
        self.answer(*(self.server.reply or (200, {"data": rows[::-1]})))

    def log_message(self, *arguments):
        pass
