"""A scripted model behind the protocols of Anthropic, OpenAI and Gemini, for driving real agent clients.

    unshare -n python3 mock_model.py SCRIPT LOG COMMAND...

runs COMMAND while the mock listens on loopback, and exits as it does. The namespace has no other interface, so the
command reaches nothing else, and the port can be fixed.

SCRIPT is a JSON object from a cue to the replies that follow it, one for each request: {"run the tests": [
{"tool": "Bash", "input": {"command": "pnpm test"}}, {"text": "They pass."}]}. A cue is part of a user's message.
A reply has `text`, or `tool` and `input` (and for Codex an MCP `namespace`), or an HTTP error `status`.
`stop` gives the reason for which the model stopped early, and `code` that of an error.
LOG gets each request's body as a line of JSON.
"""

import fcntl
import itertools
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 18400
URL = f"http://127.0.0.1:{PORT}"
GEMINI_MODEL = "gemini-2.5-pro"
USAGE = {"input_tokens": 10, "output_tokens": 5}


class Script:
    def __init__(self, replies_by_cue):
        self.waiting = {cue: iter(replies) for cue, replies in replies_by_cue.items()}

    def next_reply(self, messages):
        """The next unused reply to the latest cue that a user gave."""
        for message in reversed(messages):
            if message.get("role") != "user":
                continue
            content = message.get("content", message.get("parts"))
            typed = content if isinstance(content, str) else " ".join(part.get("text", "") for part in content)
            for cue, replies in self.waiting.items():
                if cue in typed:
                    return next(replies, {"text": "Done."})
        return {"text": "Understood."}


def messages_events(request, reply, serial):
    if "tool" in reply:
        opening = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}
    else:
        opening = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply["text"]}
    envelope = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": request["model"]}
    yield "message_start", {"message": envelope | {"content": [], "usage": USAGE}}
    yield "content_block_start", {"index": 0, "content_block": opening}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    stop = reply.get("stop", "tool_use" if "tool" in reply else "end_turn")
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": USAGE}
    yield "message_stop", {}


def responses_events(_request, reply, serial):
    if "tool" not in reply:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply["text"]}]}
    else:
        item = {"name": reply["tool"], "call_id": f"call_{serial}"}
        if isinstance(reply["input"], str):
            item |= {"type": "custom_tool_call", "input": reply["input"]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(reply["input"])}
        if "namespace" in reply:
            item["namespace"] = reply["namespace"]
    response = {"id": f"resp_{serial}"}
    yield "response.created", {"response": response}
    yield "response.output_item.done", {"output_index": 0, "item": item | {"id": f"item_{serial}"}}
    response |= {"usage": USAGE | {"total_tokens": sum(USAGE.values())}}
    if "stop" in reply:
        yield "response.incomplete", {"response": response | {"incomplete_details": {"reason": reply["stop"]}}}
    else:
        yield "response.completed", {"response": response}


def gemini_events(_request, reply, _serial):
    call = {"name": reply.get("tool"), "args": reply.get("input")}
    part = {"functionCall": call} if "tool" in reply else {"text": reply["text"]}
    yield "", {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


def framed(name, data):
    if not name:
        return f"data: {json.dumps(data)}\n\n"
    return f"event: {name}\ndata: {json.dumps({'type': name} | data)}\n\n"


# For each path, the request's field that holds the conversation, and the stream that answers it.
PROTOCOLS = {
    "/v1/messages": ("messages", messages_events),
    "/v1/responses": ("input", responses_events),
    f"/v1beta/models/{GEMINI_MODEL}:streamGenerateContent": ("contents", gemini_events),
}


def handler_for(script, log):
    lock = threading.Lock()
    # Clients merge replies that share an id, also across the runs of a resumed conversation.
    serials = (f"{log.stem}_{number}" for number in itertools.count())

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            protocol = PROTOCOLS.get(self.path.partition("?")[0])
            if not protocol:
                return self.refuse(404, "no such endpoint")
            field, events = protocol
            request = json.loads(body)
            with lock, log.open("a") as file:
                print(json.dumps(request), file=file)
                reply, serial = script.next_reply(request[field]), next(serials)
            if "status" in reply:
                return self.refuse(reply["status"], reply.get("text", "scripted failure"), reply.get("code"))
            stream = "".join(framed(name, data) for name, data in events(request, reply, serial))
            self.answer(200, "text/event-stream", stream)

        def do_GET(self):
            self.refuse(404, "no such endpoint")

        def refuse(self, status, message, code=None):
            error = {"type": "error", "error": {"type": "invalid_request_error", "message": message, "code": code}}
            self.answer(status, "application/json", json.dumps(error))

        def answer(self, status, content_type, text):
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", len(text.encode()))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    return Handler


def raise_loopback():
    """A new network namespace starts with its loopback down."""
    set_flags, up = 0x8914, 0x1  # SIOCSIFFLAGS, IFF_UP
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))


def main(script, log, *command):
    raise_loopback()
    handler = handler_for(Script(json.loads(Path(script).read_text())), Path(log))
    server = ThreadingHTTPServer(("127.0.0.1", PORT), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
