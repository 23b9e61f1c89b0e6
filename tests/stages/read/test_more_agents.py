"""pi, Copilot CLI and OpenCode from what they wrote, and Cursor from its description."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.transcripts import events, pending, turns, typed, write_lines

RULE = "Always use pnpm, never npm."
PLACES = {
    "pi": ".pi/agent/sessions/--shop--/2026_a.jsonl",
    "copilot": ".copilot/session-state/a/events.jsonl",
    "opencode": ".local/share/opencode/opencode.db",
}


def sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def written_by(user, agent, by_a_person=False):
    [sample] = (Path(__file__).parent / "written_by_clients").glob(f"{agent}.*")
    text = sample.read_text().replace("/home/dev", str(user.home))
    if by_a_person:
        text = text.replace("non-interactive", "").replace('"deny"', '"allow"').replace(f'\\"{RULE}\\"', RULE)
    path = user.home / PLACES[agent]
    path.parent.mkdir(parents=True)
    sql(path, text) if agent == "opencode" else path.write_text(text)
    return path


@pytest.mark.parametrize(("agent", "origin"), [("pi", "person"), ("copilot", "script"), ("opencode", "script")])
def test_what_the_client_wrote(user, agent, origin):
    path = written_by(user, agent)
    before = path.read_bytes()
    [source] = pending(user)

    said = [(turn["origin"], turn["text"]) for turn in turns(user, source, "prompt", "reply")]
    assert said == [(origin, RULE), ("agent", "Done.")]
    assert events(user, source) == [
        ("command", "ls missing", "failed"),
        ("write", f"{user.project}/{agent}.txt", "ok"),
        ("write", f"{user.project}/{agent}.txt", "ok"),
        ("read", f"{user.project}/r.txt", "ok"),
    ]
    assert "skipped" not in user.cm("source-pull", source).stdout
    user.cm("dream")
    assert pending(user) == {}
    assert path.read_bytes() == before


@pytest.mark.parametrize("agent", PLACES)
def test_a_rule_is_learnt_and_goes_when_it_is_rewound(user, agent):
    path = written_by(user, agent, by_a_person=True)
    user.cm("dream")
    assert len(user.values()) == 1

    if agent == "opencode":
        sql(path, "UPDATE session SET revert = json_object('messageID', (SELECT min(id) FROM message)), "
                  "time_updated = time_updated + 9000")  # fmt: skip
    elif agent == "copilot":
        path.write_text(path.read_text().splitlines(keepends=True)[0])
    else:
        [prompt] = [json.loads(line) for line in path.read_text().splitlines() if RULE in line]
        write_lines(path, [prompt | {"id": "next", "message": {"role": "user", "content": "hello"}}])
    user.cm("dream")
    assert user.values() == []


@pytest.mark.parametrize("dreamt_between", [False, True])
def test_in_pis_tree_only_the_way_to_the_last_entry_stands(user, dreamt_between):
    path = written_by(user, "pi")
    records = [json.loads(line) for line in path.read_text().splitlines()]
    [prompt] = [record for record in records if RULE in json.dumps(record)]
    for name, parent, text in [
        ("a", records[-1]["id"], "Never commit the dist folder."),
        ("b", records[-3]["id"], "Never push to main."),
        ("c", "a", "hello"),
    ]:
        write_lines(path, [prompt | {"id": name, "parentId": parent, "message": {"role": "user", "content": text}}])
        if dreamt_between or name == "c":
            user.cm("dream")
            assert [("dist" in value, "main" in value) for value in user.values() if "pnpm" not in value] == [
                (name != "b", name == "b")
            ]
    assert len(user.values()) == 2


@pytest.mark.parametrize(
    ("agent", "file", "text"),
    [
        ("pi", ".pi/prompts/a.md", RULE),
        ("pi", "../.pi/agent/prompts/a.md", f"{RULE} $@"),
        ("opencode", ".opencode/commands/a.md", f"{RULE} $ARGUMENTS"),
        ("opencode", "../.config/opencode/opencode.jsonc", json.dumps({"command": {"a": {"template": RULE}}})),
    ],
)
def test_what_a_command_expands_to_is_not_typed(user, agent, file, text):
    written_by(user, agent, by_a_person=True)
    user.write(file, text)
    [source] = pending(user)
    assert typed(user, source) == []


@pytest.mark.parametrize("agent", ["copilot", "opencode"])
def test_an_answer_to_the_agents_question(user, agent):
    path = written_by(user, agent, by_a_person=True)
    if agent == "copilot":
        asked = {"toolCallId": "q", "toolName": "ask_user", "arguments": {"question": "Which?"}}
        done = {"toolCallId": "q", "success": True, "result": {"content": "User responded: Postgres"}}
        records = [{"type": "tool.execution_start", "data": asked}, {"type": "tool.execution_complete", "data": done}]
        write_lines(path, records)
    else:
        questions = [{"question": "Skipped?"}, {"question": "Which?"}]
        state = {"status": "completed", "input": {"questions": questions}, "metadata": {"answers": [[], ["Postgres"]]}}
        part = json.dumps({"type": "tool", "tool": "question", "callID": "q", "state": state})
        sql(path, f"UPDATE part SET data = '{part}' WHERE id = (SELECT max(id) FROM part)")
    [source] = pending(user)
    assert [(turn["text"], turn["detail"]) for turn in turns(user, source, "answer")] == [("Postgres", "Which?")]


def test_a_damaged_database_is_named_and_the_rest_is_read(user):
    path = written_by(user, "opencode")
    path.write_text("not a database " * 99)
    user.says(RULE)
    assert str(path) in user.cm("dream").stderr
    assert len(user.values()) == 1


def test_cursor(user):
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(user.project)[1:])
    asked = f"<timestamp>Monday</timestamp>\n<user_query>\n{RULE}\n</user_query>"
    write_lines(
        user.home / f".cursor/projects/{slug}/agent-transcripts/c1/c1.jsonl",
        [
            {"role": "user", "message": {"content": [{"type": "text", "text": asked}]}},
            {
                "role": "assistant",
                "message": {"content": [{"type": "tool_use", "name": "Shell", "input": {"command": "ls"}}]},
            },
        ],
    )
    assert typed(user, "cursor:c1") == [RULE]
    assert events(user, "cursor:c1") == [("command", "ls", None)]
