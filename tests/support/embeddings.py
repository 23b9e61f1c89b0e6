"""Real models from the folder that tests/embeddings/prepare.sh filled, and a hub and a server on loopback."""

import hashlib
import json
import os
import threading
import zlib
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from support.json_handler import JsonHandler

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EXPORTED = "Xenova/all-MiniLM-L6-v2"
DROP = "drop"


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
        self.mishaps = []  # for each request of a file in turn: an HTTP status, or DROP
        self.resumes = True
        self.token = None  # that a file needs
        self.pages_at = self.url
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


class Handler(JsonHandler):
    def send_file(self, content):
        mishap = self.server.mishaps.pop(0) if self.server.mishaps else None
        if self.server.token and self.headers["Authorization"] != f"Bearer {self.server.token}":
            self.answer(401, {})
        elif isinstance(mishap, int):
            self.answer(mishap, {})
        elif self.headers["Range"] and self.server.resumes:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            part = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"}
            self.answer(206, content[start:], part, drops=mishap == DROP)
        else:
            self.answer(200, content, drops=mishap == DROP)

    def send_page(self):
        """Each lists one file."""
        rows = list(self.server.listing())
        path, _, cursor = self.path.partition("&cursor=")
        number = int(cursor or 0)
        link = {"Link": f'<{self.server.pages_at}{path}&cursor={number + 1}>; rel="next"'}
        self.answer(200, [rows[number]], link if number + 1 < len(rows) else {})

    def do_GET(self):
        self.server.requests.append((self.path, self.headers, None))
        file = self.path.partition("/resolve/c0ffee/")[2]
        if not self.server.files:
            self.answer(404, {})
        elif file:
            self.send_file(self.server.altered.get(file, self.server.files[file]))
        elif "/tree/" in self.path:
            self.send_page()
        else:
            self.answer(200, {"sha": "c0ffee"})

    def do_POST(self):
        body = self.read_json()
        self.server.requests.append((self.path, self.headers, body))
        rows = [{"index": index, "embedding": bag_of_words(text)} for index, text in enumerate(body["input"])]
        self.answer(*(self.server.reply or (200, {"data": rows[::-1]})))
