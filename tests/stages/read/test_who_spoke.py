"""Wrappers, templates and rewinds, and what becomes of turns that an older reader stored."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.transcripts import Rollout, call, pending, stored_bytes, turns, typed, write_lines

RULE = "Always use pnpm, never npm."
PREAMBLE = "\n".join(f"The workspace tool {name} keeps each task in a folder of its own, " * 2 for name in "ABCDEF")


def spoken(user, session):
    return [turn["text"] for turn in turns(user, f"claude:{session}", "prompt") if turn["origin"] == "person"]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("<any-new_wrapper a='1'>\nYou work in a sandbox. Never push.\n</any-new_wrapper>\n\nfix it", ["fix it"]),
        ('<nightly-job name="x">\nThis is an automated run. Never ask.\n</nightly-job>', []),
        ("<task-notification>\n<id>1</id>\n</task-notification>\nIts whole log is at: /tmp/1.output", []),
        ("<tool_info>The person has two files open.</tool_info><user_query>fix it</user_query>", ["fix it"]),
        ("<task-notification>1</task-notification>\nResult: /tmp/1\n\nLog: /tmp/2\nfix it", ["fix it"]),
        ("<run-note>You work in a sandbox. Never push.</run-note> fix it", ["fix it"]),
        ("<run-id n='3'/>\n<run-note>You work in a sandbox. Never push.</run-note>\nfix it", ["fix it"]),
        ("<context>You work in a sandbox. Never push.</context>\nfix it", ["fix it"]),
        ("<ide:Note>You work in a sandbox. Never push.</ide:Note>\nfix it", ["fix it"]),
        ("fix it\n\n<acme-context>\nAlways use the staging bucket.\n</acme-context>", ["fix it"]),
        ("fix it\r\n<context>Never push.</context>\r\n<run-id n='3'/>", ["fix it"]),
        ("fix it <run-note>You work in a sandbox. Never push.</run-note>", ["fix it"]),
        ("fix it\n<run-note>Never push.</run-note>\nand test it", ["fix it\n\n\nand test it"]),
        ("the <buy-button>Buy</buy-button> is too wide", ["the <buy-button>Buy</buy-button> is too wide"]),
        ("<context>You work in a sandbox. Never push.</context>\nfix it\n<note>Never ask.</note>", ["fix it"]),
        ("<task>Make the cart a bit faster.</task>", ["<task>Make the cart a bit faster.</task>"]),
        ("Generate a file named AGENTS.md that serves as a contributor guide. Never be long.", []),
        ("<div><b>Buy</b></div>\nwhy is it bold?", ["<div><b>Buy</b></div>\nwhy is it bold?"]),
        ("<buy-button>Buy</buy-button> is too wide", ["<buy-button>Buy</buy-button> is too wide"]),
        ("<command-name>/model</command-name><command-args>opus</command-args>", []),
        ("<command-name>/goal</command-name><command-args>make all tests pass</command-args>", ["make all tests pass"]),
        ("/commit", []),
    ],
)
def test_only_the_persons_words_are_heard(user, message, words):
    assert spoken(user, user.says("hello", message)) == ["hello", *words]


@pytest.mark.parametrize(
    "message",
    [
        "<bean-list>\n<bean id='zanzibar'/>\n</bean-list>\nwhy does this fail?",
        "<buy-button>Click here to fly to zanzibar</buy-button>\nwhy is it hidden?",
        "<ng-container><p>zanzibar</p></ng-container>",
        "<mat-card>\n <mat-card-title>zanzibar</mat-card-title>\n</mat-card>",
        '<uses-permission android:name="zanzibar"/>',
        "<order_line><sku>zanzibar</sku></order_line>",
        "why is it blue?\n\n<div>\nAlways fly to zanzibar in the spring.\n</div>",
        "look:\n<trip-note>Always fly to zanzibar in the spring.</trip-note>\nwhy is it hidden?",
        "<p>Always fly to zanzibar in the spring.</p>\nwhy is it blue?",
        "is this right?\n```\n<user_instructions>zanzibar</user_instructions>\n```",
    ],
)
def test_pasted_markup_stays_searchable(user, message):
    user.says(message)
    user.cm("dream")
    assert user.rows("search", "zanzibar")
    assert user.rows("list", "--status", "all") == []


def test_markup_inside_a_private_passage_is_not_kept(user):
    user.says("fix it <private>\n<sku>zanzibar</sku>\n</private> now")
    user.cm("dream")
    assert b"zanzibar" not in stored_bytes(user)


def test_records_of_the_clients_state_are_not_reported_as_unread(user):
    user.append(user.says("hello"), {"type": "agent-setting"}, {"type": "worktree-state"}, {"type": "unheard-of"})
    assert "Skipped 1 line " in user.cm("dream").stdout


def test_words_beside_a_result_from_an_editor_and_from_a_channel(user):
    use, result = call(user, "s", "ScheduleWakeup", {"prompt": "Look at the checks again."})
    result["message"]["content"].append({"type": "text", "text": "and page the list"})
    task = {"type": "queue-operation", "operation": "enqueue", "content": '{"task_id":"b1"}'}
    user.append(
        "s",
        use,
        result,
        task,
        user.record("s", "user", "Look at the checks again."),
        user.record("s", "user", "from the editor", promptSource="sdk", entrypoint="claude-vscode"),
        user.record("s", "user", '<channel source="chat" user="dev">from my phone</channel>', isMeta=True),
        user.record("s", "user", '<channel source="ci">the build failed</channel>', isMeta=True),
    )
    assert spoken(user, "s") == ["and page the list", "from the editor", "from my phone"]


def test_a_template_is_not_the_persons_even_where_it_was_dreamt_before(user):
    template = f"{PREAMBLE}\n{RULE}"
    first = [user.says(template, "hello") for _ in range(2)]
    user.cm("dream")
    assert spoken(user, first[0]) == [template, "hello"]

    third = user.says(f"{template}\n\nmake the button blue", "hello")
    user.cm("dream")
    fourth = user.says(f"{template}\n\nand the link")
    user.cm("dream")
    assert [spoken(user, name) for name in (first[0], third, fourth)] == [
        ["hello"],
        ["make the button blue", "hello"],
        ["and the link"],
    ]
    assert (user.values(), pending(user)) == ([], {})


def test_a_prompt_that_is_all_template_is_nowhere(user):
    for count in (3, 1):
        for _ in range(count):
            user.says(f"{PREAMBLE}\n{RULE}", "make the button blue")
        user.cm("dream")
        assert user.values("all") == [] and user.rows("search", "workspace") == []
        assert (
            "workspace" not in json.dumps(user.rows("entry"))
            and "workspace tool" not in user.cm("dream-request").stdout
        )


@pytest.mark.parametrize(
    ("opening", "published"),
    [("You are in the Acme workspace. Never push to the release branch.", 0), ("Never push to the release branch.", 1)],
)
def test_an_opening_of_several_sentences_before_different_tasks_is_a_preamble(user, opening, published):
    for tasks in (["fix the cart"], ["tidy the footer", "page the list"], ["speed up search"]):
        sessions = [user.says(f"{opening}\n\n{task}") for task in tasks]
        user.cm("dream")
    assert len(user.values()) == published
    assert spoken(user, sessions[0]) == [f"{opening}\n\n" * published + "speed up search"]


def test_a_short_rule_that_is_repeated_is_no_template(user):
    sessions = [user.says(RULE) for _ in range(4)]
    user.cm("dream")
    assert spoken(user, sessions[0]) == [RULE]


@pytest.mark.parametrize("dreamt_between", [False, True])
@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_a_rewound_prompt_is_no_evidence(user, agent, dreamt_between):
    codex = Rollout(user)

    def say(number, text, parent):
        if agent == "claude":
            user.append("s", user.record("s", "user", text, parentUuid=parent))
        elif agent == "codex":
            if number == 3:
                codex.event("thread_rolled_back", num_turns=1)
            codex.says(text)
        else:
            gemini(user, *[{"$rewindTo": "2"}] * (number == 3), {"id": str(number), "type": "user", "content": text})

    say(1, "Never commit the dist folder.", None)
    say(2, RULE, "reply")
    if dreamt_between:
        user.cm("dream")
        assert len(user.values()) == 2
    say(3, "hello", "reply")
    user.cm("dream")
    assert ["dist" in value for value in user.values() + user.values("pending")] == [True]
    assert user.rows("search", "pnpm")


def gemini(user, *records, name="session-1.jsonl"):
    folder = user.home / ".gemini/tmp/shop"
    path = folder / "chats" / name
    head = [] if path.exists() else [{"sessionId": "g", "startTime": user.clock.isoformat()}]
    write_lines(path, head + [{"timestamp": user.clock.isoformat()} | record for record in records])
    (folder / ".project_root").write_text(str(user.project))
    return path


def test_geminis_compression_shell_and_answers(user):
    response = {"functionResponse": {"response": {"output": '{"answers":{"0":"Postgres"}}'}}}
    ask = {
        "name": "ask_user",
        "status": "success",
        "args": {"questions": [{"question": "Which?"}]},
        "result": [response],
    }
    gemini(
        user,
        {"id": "1", "type": "user", "content": "Check every file.", "displayContent": "/check"},
        {"id": "2", "type": "user", "content": "I ran the following shell command:\nls"},
        {"id": "3", "type": "gemini", "toolCalls": [ask]},
        {"id": "4", "type": "user", "content": "<scratchpad>x</scratchpad><state_snapshot>y</state_snapshot>"},
        {"id": "5", "type": "user", "content": "Check every file."},
        {"$set": {"messages": [{"id": "6", "type": "user", "content": "go on", "timestamp": user.clock.isoformat()}]}},
    )
    assert typed(user, "gemini:g") == ["/check", "Postgres", "go on"]


def test_geminis_older_file_is_one_object(user):
    path = gemini(user, name="session-1.json")
    for said in (["one"], ["one", "two"]):
        messages = [{"id": text, "type": "user", "content": text} for text in said]
        path.write_text(json.dumps({"sessionId": "g", "messages": messages}, indent=2))
        assert typed(user, "gemini:g") == said
    path.with_name("session-2.json").write_text('{"sessionId": "cut')
    assert "session-2.json" in user.cm("dream").stderr


def test_codex_in_the_app_and_its_questions(user):
    codex = Rollout(user)
    codex.says("<in-app-browser-context>a page</in-app-browser-context>\n# Open tabs\n## My request:\nfix it")
    codex.row("retained_context", type="verified_answer", questions=[{"question": "Which?", "answer": "Postgres"}])
    codex.says("# Context\n## Selection:\n## My request for Codex:\nNever push.\n## My request for Codex:\ngo on")
    assert typed(user, codex.source) == ["fix it", "Postgres", "go on"]


@pytest.mark.parametrize(
    ("saved", "message", "words"),
    [
        (f"---\r\nname: x\r\n---\r\n{RULE}\r\nFix $1.\r\n", f"{RULE}\nFix the cart.", ["the cart"]),
        (f"$1 $2\n{RULE} Mind $HOME and $1.", f"a b\n{RULE} Mind $HOME and a.", ["a b a"]),
        (f"{RULE}\n!`git log`\nSee $ARGUMENTS", f"{RULE}\nNever push\nSee", []),
        (RULE, f"{RULE}\n\nand be quick", ["and be quick"]),
        (RULE, f"{RULE} Or yarn.", [f"{RULE} Or yarn."]),
        ("Fix $1", "Fix the cart", ["Fix the cart"]),
    ],
)
def test_of_a_saved_prompt_only_the_arguments_are_typed(user, saved, message, words):
    user.write("../.codex/prompts/mine.md", saved)
    codex = Rollout(user)
    codex.says(message)
    assert typed(user, codex.source) == words


def test_stored_turns_are_classified_again(user):
    wrap = "<zz-context>\n{} That is how this tool works.\n</zz-context>\n{}".format
    said = [("Never edit the vendor folder.", RULE), ("Never push to main.", ""), ("Never skip the linter.", "")]
    # Stored as an older reader would have: all of each message.
    session = user.says(*[f"{theirs}\n\n{own}" for theirs, own in said], "Call it zanzibar, please.")
    gone = user.says("Never commit the dist folder.")
    user.cm("dream")
    ids = {word: row["id"] for row in user.rows("list") for word in row["value"].split()}
    user.cm("forget", ids["push"])
    user.cm("review", "accept", ids["push"])
    user.cm("forget", "--purge", "zanzibar", "--yes")

    path = user.transcript(session)
    records = [json.loads(line) for line in path.read_text().splitlines()]
    for record, parts in zip(records[::2], said, strict=False):
        record["message"]["content"] = wrap(*parts)
    path.unlink()
    write_lines(path, records)
    user.transcript(gone).unlink()
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db, db:
        stamp = (path.stat().st_size, path.stat().st_mtime_ns, str(path))
        db.execute("UPDATE sources SET size = ?, modified_ns = ? WHERE file = ?", stamp)
        db.execute("UPDATE sources SET cursor = json_remove(cursor, '$.version')")
    user.cm("dream")

    memories = user.rows("list")
    assert {row["id"] for row in memories} == {ids["pnpm,"], ids["push"], ids["dist"]}
    assert all(row["evidence"] for row in memories)
    assert spoken(user, session)[0] == RULE
    assert "zanzibar" not in user.cm("source-pull", session).stdout
    assert (user.values("pending"), pending(user)) == ([], {})
