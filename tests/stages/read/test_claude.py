"""Who said what in a Claude Code transcript."""

import pytest
from support.conversation import REFUSED
from support.transcripts import call, events, fork, pending, subagent, turns, typed


def queue(operation, content=None):
    row = {"type": "queue-operation", "operation": operation, "timestamp": "2026-03-02T09:00:00Z"}
    return row | ({"content": content} if content else {})


def reply(user, text="Working."):
    return user.record("s", "assistant", [{"type": "text", "text": text}])


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ("Always sign releases.", {"isMeta": True}),
        ("The user wants tabs everywhere.", {"isCompactSummary": True}),
        ("Job 4 ended. Always retry.", {"origin": {"kind": "task-notification"}}),
        ("<task-notification>Always retry.</task-notification>", {}),
        ("<bash-stdout>never do that</bash-stdout><bash-stderr></bash-stderr>", {}),
        ("<local-command-stdout>Set model</local-command-stdout>", {}),
        ("<command-name>/model</command-name><command-args>small</command-args>", {}),
        ("Implement the following plan:\n\nAlways use queues.", {}),
        ([{"type": "text", "text": "[Request interrupted by user]"}], {}),
        ([{"type": "tool_result", "tool_use_id": "x", "content": "the user said:\nuse yarn"}], {}),
        ("Search the code. Never edit.", {"isSidechain": True}),
        ("<cm-memory>Use pnpm.</cm-memory>", {}),
        ("<!-- claude-memory:start -->\n- **tool**: Use pnpm.\n<!-- claude-memory:end -->", {}),
    ],
)
def test_the_role_user_is_not_always_a_person(user, content, fields):
    user.append("s", user.record("s", "user", "hello"), user.record("s", "user", content, **fields))
    assert typed(user, "s") == ["hello"]


def test_injected_and_pasted_text_is_cut_out_of_a_prompt(user):
    blocks = [
        {"type": "text", "text": "<ide_opened_file>a.ts is open</ide_opened_file>"},
        {"type": "text", "text": 'why? <pasted_content id="1">always </pasted_content> retry</pasted_content id="1">'},
        {"type": "text", "text": "<system-reminder>Never lie.</system-reminder>"},
    ]
    user.append("s", user.record("s", "user", blocks), user.record("s", "user", "is <system-reminder> a <b>tag</b>?"))
    first, second = turns(user, "s")
    assert (first["text"], first["detail"]) == ("why?", "always </pasted_content> retry")
    assert second["text"] == "is <system-reminder> a <b>tag</b>?"


def test_words_outside_prompts_are_found(user):
    answers = {"questions": [], "answers": {"Which store?": "SQLite"}}
    user.append(
        "s",
        user.record("s", "user", "<command-message>fix</command-message><command-args>keep tabs</command-args>"),
        *call(user, "s", "Bash", {"command": "rm -r out"}, f"{REFUSED} the user said:\nuse make clean", True),
        *call(user, "s", "AskUserQuestion", {}, toolUseResult=answers),
        *call(user, "s", "Bash", {"command": "make"}, REFUSED, True),
    )
    assert [(turn["kind"], turn["line"], turn["text"]) for turn in turns(user, "s")] == [
        ("prompt", 1, "keep tabs"),
        ("command", 2, "rm -r out"),
        ("refusal", 3, "use make clean"),
        ("answer", 5, "SQLite"),
        ("command", 6, "make"),
        ("interrupt", 7, ""),
    ]
    assert turns(user, "s", "answer")[0]["detail"] == "Which store?"


def test_a_queued_prompt_counts_once_wherever_it_turns_up(user):
    attachment = user.record("s", "attachment", "", attachment={"type": "queued_command", "prompt": "attached"})
    user.append(
        "s",
        user.record("s", "user", "start"),
        *[queue("enqueue", "only queued"), reply(user), queue("remove"), reply(user)],
        *[queue("enqueue", "attached"), queue("remove"), attachment, reply(user)],
        *[queue("enqueue", "prompted"), reply(user), queue("dequeue"), user.record("s", "user", "prompted")],
        *[queue("enqueue", "taken back"), queue("popAll", "taken back"), queue("enqueue", "still waiting")],
    )
    expected = ["start", "only queued", "attached", "prompted", "still waiting"]
    assert typed(user, "s") == expected
    user.append("s", queue("dequeue"), user.record("s", "user", "still waiting"))
    assert typed(user, "s") == expected


def test_a_headless_prompt_is_a_script(user):
    user.append("s", user.record("s", "user", "nightly job", entrypoint="sdk-cli"), user.record("s", "user", "by hand"))
    assert [turn["origin"] for turn in turns(user, "s")] == ["script", "person"]


def test_tool_calls_keep_their_outcome_and_no_output(user):
    edit = {"file_path": "/app/package.json", "old_string": '"a": "1",', "new_string": '"a": "1",\n"zod": "3",'}
    slow = call(user, "s", "Bash", {"command": "make check"}, "Exit code 2\nnoise\nerror: no rule\nnoise", True)
    user.append(
        "s",
        slow[0],
        *call(user, "s", "Read", {"file_path": "/app/a.c"}, "int hidden;"),
        slow[1],
        *call(user, "s", "Edit", edit),
        *call(user, "s", "Bash", {"command": "yarn"}, "PreToolUse:Bash hook error: no", True),
    )
    assert events(user, "s") == [
        ("command", "make check", "failed"),
        ("read", "/app/a.c", "ok"),
        ("write", "/app/package.json", "ok"),
        ("command", "yarn", "refused"),
    ]
    assert [turn.get("detail") for turn in turns(user, "s")] == ["error: no rule", None, '"zod": "3",', None]


def test_a_fork_adds_only_its_own_turns(user):
    user.says("first", "second", session="s")
    user.says("third", session=fork(user, "s", "f"))
    assert typed(user, "s") == ["first", "second"]
    assert typed(user, "f") == ["third"]


def test_a_subagent_belongs_to_its_parent(user):
    user.says("look around", session="s")
    child = subagent(user, "s", "Find the cart. Never edit.")
    rows = user.rows("list-needs-dreaming")
    assert [(row["source"], row.get("parent")) for row in rows] == [("claude:s", None), (child, "claude:s")]
    assert [(turn["kind"], turn["origin"]) for turn in turns(user, child)] == [("brief", "agent")]
    assert f"# subagent: {child}" in user.cm("source-pull", "claude:s").stdout


def test_the_project_is_where_the_agent_was_launched(user):
    user.says("here", session="s")
    user.says("after a cd", session="s", cwd=user.home / "other")
    assert pending(user) == {"claude:s": "new"}
    assert pending(user, "--project", user.home / "other") == {}
