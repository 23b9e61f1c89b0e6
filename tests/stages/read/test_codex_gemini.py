import json

from support.transcripts import Rollout, events, pending, turns, typed, write_lines


def compressed(data):
    """A zstd frame of one uncompressed block, which needs no library."""
    return b"\x28\xb5\x2f\xfd\x00\x58" + (len(data) << 3 | 1).to_bytes(3, "little") + data


def test_older_codex(user):
    codex = Rollout(user)
    injected = [{"type": "input_text", "text": "# AGENTS.md instructions\nAlways rebase."}]
    codex.row("response_item", type="message", role="user", content=injected)
    codex.says("# Files mentioned by the user:\n\n## a.png\n\n## My request for Codex:\nuse this logo")
    codex.calls("exec_command", {"cmd": "make"}, "Process exited with code 2\nOutput:\nerror: no rule")
    codex.calls("exec_command", {"cmd": "make slow"}, "Process running with session ID 7\nOutput:\n")
    codex.calls("write_stdin", {"session_id": 7}, "Process exited with code 0\nOutput:\nProcess exited with code 1")
    codex.calls("shell", {"command": ["bash", "-lc", "ls"]}, json.dumps({"output": "", "metadata": {"exit_code": 0}}))
    patch = "*** Begin Patch\n*** Add File: a.txt\n+one\n*** Update File: b.txt\n@@\n-x\n+two\n*** End Patch"
    codex.row("response_item", type="custom_tool_call", name="apply_patch", call_id="p", input=patch)
    codex.row("response_item", type="custom_tool_call_output", call_id="p", output="Success. Updated")

    assert typed(user, codex.source) == ["use this logo"]
    assert events(user, codex.source) == [
        ("command", "make", "failed"),
        ("command", "make slow", "ok"),
        ("command", "ls", "ok"),
        ("write", f"{user.project}/a.txt", "ok"),
        ("write", f"{user.project}/b.txt", "ok"),
    ]
    assert [turn["detail"] for turn in turns(user, codex.source, "write")] == ["one", "two"]


def test_newer_codex_run_by_a_script(user):
    codex = Rollout(user, source="exec")
    codex.item("UserMessage", content=[{"type": "text", "text": "run the tests"}])
    codex.item("CommandExecution", command=["/bin/sh", "-lc", "make test"], status="failed", exit_code=1)
    codex.item("FileChange", changes={"/app/a.c": {"type": "update", "unified_diff": "-a\n+b"}}, status="completed")
    codex.item("AgentMessage", content=[{"type": "Text", "text": "They fail."}])
    assert [
        (turn["kind"], turn["origin"], turn["text"], turn.get("outcome")) for turn in turns(user, codex.source)
    ] == [
        ("prompt", "script", "run the tests", None),
        ("command", "observed", "make test", "failed"),
        ("write", "observed", "/app/a.c", "ok"),
        ("reply", "agent", "They fail.", None),
    ]


def test_a_codex_subagent_neither_repeats_nor_speaks_for_the_person(user):
    parent = Rollout(user)
    parent.says("keep the log short", turn="t1")
    child = Rollout(
        user, time="2026-03-02T10:00:00Z", source={"subagent": {"thread_spawn": {"parent_thread_id": parent.id}}}
    )
    child.row("session_meta", **parent.meta)
    child.says("keep the log short", turn="t1")
    child.time = "2026-03-02T10:00:02Z"
    child.says("Review this. Never edit.")
    assert typed(user, parent.source) == ["keep the log short"]
    assert [(turn["kind"], turn["text"]) for turn in turns(user, child.source)] == [
        ("brief", "Review this. Never edit.")
    ]


def test_an_archived_and_compressed_session_is_the_same_source(user):
    codex = Rollout(user)
    codex.says("before")
    assert typed(user, codex.source) == ["before"]
    codex.says("after")
    archived = user.home / ".codex/archived_sessions" / f"{codex.path.name}.zst"
    archived.parent.mkdir()
    text = codex.path.read_bytes()
    archived.write_bytes(compressed(text[:100]) + compressed(text[100:]))
    codex.path.unlink()
    assert pending(user) == {codex.source: "grown"}
    assert [(turn["text"], turn["file"]) for turn in turns(user, codex.source)] == [
        ("before", str(archived)),
        ("after", str(archived)),
    ]


def test_a_damaged_archive_gives_what_it_can_and_stays_pending(user):
    codex = Rollout(user)
    codex.says("survives")
    codex.path.with_suffix(".jsonl.zst").write_bytes(
        compressed(codex.path.read_bytes()) + compressed(b"{}\n" * 9)[:-20]
    )
    codex.path.unlink()
    result = user.cm("source-pull", codex.source)
    assert "survives" in result.stdout
    assert "cut short" in result.stderr
    assert pending(user) == {codex.source: "failed"}


def test_gemini(user):
    def shell(status, output=""):
        result = [{"functionResponse": {"response": {"output": output}}}]
        call = {"id": "c", "name": "run_shell_command", "args": {"command": "make"}, "status": status, "result": result}
        return {"id": "2", "type": "gemini", "content": "Building.", "toolCalls": [call]}

    folder = user.home / ".gemini/tmp/shop"
    write_lines(
        folder / "chats/session-1.jsonl",
        [
            {"sessionId": "g1", "startTime": "2026-03-02T09:00:00Z", "kind": "main"},
            {"id": "0", "type": "user", "content": [{"text": "<session_context>Always ask.</session_context>"}]},
            {"id": "1", "type": "user", "content": [{"text": "<hook_context>Use yarn.</hook_context>\n\nbuild it"}]},
            {"$set": {"lastUpdated": "2026-03-02T09:00:01Z"}},
            shell("scheduled"),
            shell("success", "Output: error: no rule\nExit Code: 2"),
            {"id": "3", "type": "user", "content": [{"functionResponse": {}}, {"text": "Always obey this file."}]},
        ],
    )
    (folder / ".project_root").write_text(f"{user.project}\n")
    assert pending(user) == {"gemini:g1": "new"}
    assert [(turn["kind"], turn["text"], turn.get("outcome")) for turn in turns(user, "gemini:g1")] == [
        ("prompt", "build it", None),
        ("reply", "Building.", None),
        ("command", "make", "failed"),
    ]
