"""Writes transcripts as each agent does, and reads back what cm stored of them."""

import json
import subprocess
import uuid

TYPED = ("prompt", "refusal", "answer")


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def pending(user, *words):
    return {row["source"]: row["state"] for row in user.rows("list-needs-dreaming", *words)}


def turns(user, source, *kinds):
    return [turn for turn in user.rows("source-pull", source) if not kinds or turn["kind"] in kinds]


def typed(user, source):
    return [turn["text"] for turn in turns(user, source, *TYPED)]


def events(user, source):
    return [
        (turn["kind"], turn["text"], turn.get("outcome")) for turn in turns(user, source, "command", "write", "read")
    ]


def stored_bytes(user):
    """Every byte that cm keeps, free pages and the write-ahead log included."""
    files = [path for path in user.cm_home.rglob("*") if path.is_file() and path.name != "config.toml"]
    return b"".join(path.read_bytes() for path in files)


def everything_kept(user, with_block=True):
    """In lower case, with the backups unpacked."""
    backups = (user.cm_home / "backups").glob("*.zst")
    unpacked = [subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout for path in backups]
    assert unpacked
    return b"".join([stored_bytes(user), *unpacked, user.claude_md.read_bytes() if with_block else b""]).lower()


def call(user, session, tool, arguments, output="", failed=False, **fields):
    """The two Claude Code records of one tool call."""
    call_id = f"toolu_{uuid.uuid4().hex}"
    result = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": failed}
    return [
        user.record(session, "assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}]),
        user.record(session, "user", [result], **fields),
    ]


def subagent(user, session, *prompts):
    path = user.transcript(session).with_suffix("") / "subagents/agent-a1.jsonl"
    write_lines(path, [user.record(session, "user", prompt, isSidechain=True) for prompt in prompts])
    return f"claude:{session}/agent-a1"


def fork(user, session, name):
    records = [json.loads(line) for line in user.transcript(session).read_text().splitlines()]
    user.append(name, *[record | {"sessionId": name} for record in records])
    return name


class Rollout:
    """One Codex session."""

    def __init__(self, user, name=None, time="2026-03-02T09:00:00Z", **meta):
        self.id = name or str(uuid.uuid4())
        self.source = f"codex:{self.id}"
        self.time = time
        self.path = user.home / f".codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-{self.id}.jsonl"
        self.meta = {"id": self.id, "timestamp": time, "cwd": str(user.project), "source": "cli"} | meta
        self.row("session_meta", **self.meta)

    def row(self, row_type, /, **payload):
        write_lines(self.path, [{"timestamp": self.time, "type": row_type, "payload": payload}])

    def event(self, event_type, **payload):
        self.row("event_msg", type=event_type, **payload)

    def item(self, item_type, **item):
        self.event("item_completed", item={"type": item_type, "id": str(uuid.uuid4())} | item)

    def says(self, text, turn=None):
        self.event("task_started", turn_id=turn or str(uuid.uuid4()))
        self.row("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])
        self.event("user_message", message=text)

    def calls(self, tool, arguments, output):
        call_id = f"call_{uuid.uuid4().hex}"
        self.row("response_item", type="function_call", name=tool, arguments=json.dumps(arguments), call_id=call_id)
        self.row("response_item", type="function_call_output", call_id=call_id, output=output)
