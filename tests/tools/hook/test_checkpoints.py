import json
import time

import pytest
from support.hooks import fire, start, tool_call
from support.user import BIN

GOAL = "Move the cart totals into their own module"


@pytest.fixture
def session(user):
    user.git("init", "-q")
    user.commit()
    session = user.says(GOAL, "Let's use integers for cents instead of floats.")
    tool_call(user, session, "Write", {"file_path": str(user.project / "cart/totals.py"), "content": "pass"})
    user.says("now cover rounding, my key is ghp_" + "a1B2" * 9, session=session)
    tool_call(user, session, "Bash", {"command": "pytest cart"}, error="Exit code 1\nFAILED test_rounding")
    return session


@pytest.mark.parametrize(("event", "reason"), [("PreCompact", "compact"), ("SessionEnd", "resume")])
def test_restores_a_conversation(user, session, event, reason):
    assert fire(user, event, session=session) is None
    user.cm("checkpoint", "list")  # waits for it, however slow the machine
    restored = start(user, reason, session=session)
    for part in GOAL, "integers for cents", "Files touched: cart/totals.py", "cover rounding", "`pytest cart` failed":
        assert part in restored
    assert "a1B2" not in restored
    assert start(user, reason, session="another") == ""


def test_offers_the_last_one_on_that_branch(user, session):
    fire(user, "SessionEnd", session=session)
    (checkpoint,) = user.rows("checkpoint", "list")
    offer = start(user)
    assert GOAL in offer and checkpoint["name"] in offer and len(offer.splitlines()) <= 7
    user.git("switch", "-q", "-c", "other")
    assert start(user, session="s2") == ""


def test_a_named_checkpoint_stays_as_it_was(user, session):
    user.cm("checkpoint", "save", "before tax", "--note", "tax comes next")
    user.says("Drop the module and start again from nothing", session=session)
    fire(user, "SessionEnd", session=session)
    restored = user.cm("checkpoint", "restore", "before tax", "--next").stdout
    assert "tax comes next" in restored and "start again" not in restored
    assert "tax comes next" in start(user) and "tax comes next" not in start(user, session="s2")
    user.cm("checkpoint", "remove", "before tax")
    assert "before tax" in user.cm("checkpoint", "restore", "before tax", code=2).stderr


@pytest.mark.parametrize("noticed_by", ["hook", "dream"])
def test_a_conversation_that_turns_private_loses_its_checkpoint(user, session, noticed_by):
    fire(user, "PreCompact", session=session)
    assert user.rows("checkpoint", "list")
    user.says("cm:private", session=session)
    fire(user, "SessionEnd", session=session) if noticed_by == "hook" else user.cm("dream")
    assert user.rows("checkpoint", "list") == []


@pytest.mark.parametrize("was_dreamt", [True, False])
def test_excluding_a_project_purges_its_checkpoints(user, session, was_dreamt):
    if was_dreamt:
        user.cm("dream")
    fire(user, "SessionEnd", session=session)
    assert user.rows("checkpoint", "list")
    user.cm("config", "exclude")
    assert user.rows("checkpoint", "list", "--all") == [] and start(user) == ""
    assert not any(b"cart totals" in file.read_bytes() for file in user.cm_home.glob("store.db*"))


def test_a_checkpoint_of_codex(user):
    rows = [("session_meta", {"id": "c1", "cwd": str(user.project), "source": "cli"})]
    rows += [("event_msg", {"type": "user_message", "message": GOAL})]
    lines = [json.dumps({"timestamp": user.clock.isoformat(), "type": kind, "payload": body}) for kind, body in rows]
    user.write("../.codex/sessions/2026/01/01/rollout-c1.jsonl", "\n".join(lines) + "\n")
    result = user.cm("checkpoint", "save", "cart")
    assert GOAL in result.stdout and result.stderr == ""


def test_checkpoints_can_be_turned_off(user, session):
    user.cm("config", "set", "hooks.checkpoints", "false", "--local")
    fire(user, "SessionEnd", session=session)
    assert user.rows("checkpoint", "list") == []


def test_dreams_at_the_end_only_if_asked_and_not_twice_in_a_row(user, session):
    log = user.cm_home / "hooks/dream.log"

    def end():
        fire(user, "SessionEnd", session=session)
        user.cm("checkpoint", "list")

    end()
    assert not log.exists()
    user.cm("config", "set", "hooks.dream_on_end", "true")
    user.run(BIN / "cm-hook", "post-commit")
    deadline = time.monotonic() + 60
    while not (log.exists() and log.read_text()) and time.monotonic() < deadline:
        time.sleep(0.05)
    user.cm("consolidate")  # waits for the dream's lock
    assert user.rows("search", "totals") and not user.claude_md.exists()
    log.write_text("first")
    end()
    assert log.read_text() == "first"
