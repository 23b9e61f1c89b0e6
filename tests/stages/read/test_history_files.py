"""history.jsonl outlives the transcripts."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from support.hooks import start
from support.transcripts import Rollout, pending, stored_bytes, turns, typed, write_lines

RULE = "Always use pnpm, never npm."


def history(user, session, *lines, project=None):
    """As if typed together with the next record of a transcript."""
    time = int(user.clock.timestamp() * 1000) + 60_000
    entry = {"pastedContents": {}, "project": str(project or user.project), "sessionId": session}
    entries = [entry | {"display": line, "timestamp": time + n} for n, line in enumerate(lines)]
    return write_lines(user.home / ".claude/history.jsonl", entries)


def receipts(user):
    [memory] = user.rows("list")
    return [(piece["source"], piece["file"]) for piece in memory["evidence"]]


def test_each_conversation_is_a_source_and_grows_alone(user):
    history(
        user,
        "a",
        "[Pasted text #1 +30 lines][...Truncated text #2 +9 lines...] what is this?",
        "/model opus",
        "!ls -l a b c",
    )
    path = history(user, "b", RULE)
    history(user, "", "of no known conversation")
    user.cm("dream")
    assert (typed(user, "claude:a"), pending(user)) == (["what is this?"], {})
    assert receipts(user) == [("claude:b", str(path))]
    assert [hit["resume"] for hit in user.rows("search", "--kind", "turn", "pnpm")] == [None]

    path.write_text("".join(path.read_text().splitlines(keepends=True)[1:]))
    user.record("a", "user", "a minute later")
    history(user, "a", "and this?")
    assert pending(user) == {"claude:a": "grown"}
    assert typed(user, "claude:a") == ["what is this?", "and this?"]


@pytest.mark.parametrize("session", ["a", "its-fork"])
@pytest.mark.parametrize("first", ["history", "transcript", "both"])
def test_no_turn_counts_twice(user, first, session):
    line = history(user, "a", RULE)
    user.says(RULE, session=session)
    late = {"history": user.transcript(session), "transcript": line}.get(first)
    if late:
        content = late.read_text()
        late.unlink()
        user.cm("dream")
        late.write_text(content)
    user.cm("dream")
    user.transcript(session).unlink()
    user.cm("dream")

    assert receipts(user) == [(f"claude:{session}", str(user.transcript(session)))]
    assert [text for name in {"a", session} for text in typed(user, f"claude:{name}")] == [RULE]


@pytest.mark.parametrize(("minutes", "sightings"), [(5, 1), (600, 2)])
def test_a_prompt_that_waited_for_its_turn_counts_once_in_a_fork(user, minutes, sightings):
    history(user, "a", RULE)
    user.clock += timedelta(minutes=minutes)
    user.says(RULE, session="its-fork")
    user.cm("dream")
    assert len(receipts(user)) == sightings


@pytest.mark.parametrize("how", ["marker", "switched off", "folder", "transcript"])
def test_what_is_private_stays_out(user, how):
    other = user.home / "client"
    other.mkdir()
    history(user, "open", RULE)
    history(user, "secret", "Always use the zanzibar key.", project=other)
    if how == "marker":
        history(user, "secret", "cm:private", project=other)
    elif how == "switched off":
        start(user, session="secret", env={"CM_DISABLE": "1"})
    else:
        user.cm("config", "exclude", other if how == "folder" else user.transcript("secret"))
    user.cm("dream", "--all")
    assert b"zanzibar" not in stored_bytes(user)
    assert typed(user, "claude:open") == [RULE]


def test_codex_is_placed_by_its_database_of_threads(user):
    kept = Rollout(user, "kept")
    kept.says("from the rollout")
    lines = [("old", RULE), ("kept", "from the rollout"), ("unknown", "of no folder")]
    write_lines(user.home / ".codex/history.jsonl", [{"session_id": s, "ts": 1772442000, "text": t} for s, t in lines])
    with closing(sqlite3.connect(user.home / ".codex/state_5.sqlite")) as db, db:
        db.execute("CREATE TABLE threads (id, cwd, rollout_path)")
        db.executemany("INSERT INTO threads VALUES (?, ?, '')", [(name, str(user.project)) for name in ("old", "kept")])

    assert set(pending(user)) == {"codex:old", "codex:kept"}
    assert [(turn["text"], turn["time"][:10]) for turn in turns(user, "codex:old")] == [(RULE, "2026-03-02")]
    assert typed(user, kept.source) == ["from the rollout"]
