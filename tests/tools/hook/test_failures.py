import random
import sqlite3
import subprocess

import pytest
from support.hooks import fire, payload, prompt, remember, start
from support.user import BIN

ASK = "add a handler for the Stripe refund webhook"
EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "Unheard"]


@pytest.fixture(autouse=True)
def memory(user):
    remember(user, "Stripe webhooks are verified before parsing.", "--scope", "session")


def assert_all_silent(user):
    for event in EVENTS:
        assert fire(user, event, prompt=ASK, tool_name="Bash", tool_input={"command": "ls"}) is None


def test_a_missing_store_is_not_created(user):
    (user.cm_home / "store.db").unlink()
    assert_all_silent(user)
    assert not (user.cm_home / "store.db").exists()


def test_a_corrupt_store_is_noted_and_left_alone(user):
    (user.cm_home / "store.db").write_bytes(b"junk" * 5000)
    assert_all_silent(user)
    assert "store.db" in (user.cm_home / "hooks/last-error").read_text()
    assert (user.cm_home / "store.db").read_bytes() == b"junk" * 5000


def test_a_locked_store(user):
    db = sqlite3.connect(user.cm_home / "store.db", isolation_level=None)
    db.execute("BEGIN IMMEDIATE")
    assert prompt(user, ASK)
    db.execute("ROLLBACK")
    db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    assert prompt(user, ASK, session="s2") == ""
    db.close()


def test_broken_settings_and_no_home(user):
    (user.cm_home / "config.toml").write_text("[[[")
    assert_all_silent(user)
    assert "config.toml" in (user.cm_home / "hooks/last-error").read_text()
    assert fire(user, "Stop", env={"HOME": ""}) is None


@pytest.mark.parametrize("whole", [True, False])
def test_standard_input_left_open(user, whole):
    text = payload(user, "UserPromptSubmit", prompt=ASK + ' "} \\')
    with subprocess.Popen([BIN / "cm-hook"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=user.env) as hook:
        hook.stdin.write(text.encode()[: None if whole else -1])
        hook.stdin.flush()
        assert hook.wait(timeout=20) == 0
        assert (b"Stripe" in hook.stdout.read()) == whole


def test_any_input_and_any_arguments(user):
    chance = random.Random(3)
    text = payload(user, "PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
    damaged = ["".join(c for c in text if chance.random() > 0.02) for _ in range(30)]
    for stdin in ["", "[]", "null", '{"prompt": 3, "cwd": {}}', "[" * 200000, *damaged]:
        assert user.run(BIN / "cm-hook", chance.choice(EVENTS), stdin=stdin).stdout == ""
    user.run(BIN / "cm-hook", "--what", "Stop", "extra", "--agent")
    user.cm("hook", "UserPromptSubmit", "--what")


def test_noting_work_touches_one_file(user):
    before = (user.cm_home / "store.db").read_bytes()
    assert fire(user, "Stop", agent="codex", last_assistant_message="x" * 500000) is None
    assert [file.name for file in (user.cm_home / "hooks").iterdir()] == ["seen-codex"]
    assert (user.cm_home / "store.db").read_bytes() == before


def test_a_disabled_conversation_gets_nothing_and_is_not_dreamt(user):
    off = {"CM_DISABLE": "1"}
    session = user.says("Always use pnpm here, never npm.")
    assert start(user, session=session, env=off) == "" and prompt(user, ASK, session=session, env=off) == ""
    fire(user, "SessionEnd", session=session, env=off)
    user.cm("dream")
    assert user.rows("search", "pnpm") == [] and user.rows("checkpoint", "list") == []
    assert prompt(user, ASK, env={"CM_DISABLE": "0"})


def test_a_child_of_cm_does_nothing(user):
    assert prompt(user, ASK, env={"CM_CHILD": "1"}) == ""
    fire(user, "SessionEnd", session=user.says("summarise this long conversation"), env={"CM_CHILD": "1"})
    assert not (user.cm_home / "hooks").exists()
