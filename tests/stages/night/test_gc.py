"""Retention drops old history and never a memory or its receipt."""

import random
import sqlite3
import string
import time
from contextlib import closing
from datetime import timedelta

import pytest
from support.blocks import snapshot
from support.transcripts import call, turns

REPLY = "The quokka importer retries each failed row three times. " * 20


@pytest.fixture
def source(user):
    """A conversation of two years ago."""
    user.clock -= timedelta(days=700)
    session = user.says("Always use pnpm here, never npm.", "What does the importer do?")
    user.append(session, user.record(session, "assistant", REPLY), *call(user, session, "Bash", {"command": "ls src"}))
    user.cm("dream")
    user.clock += timedelta(days=700)
    user.cm("config", "set", "retention.tool_days", "365")
    return f"claude:{session}"


def test_nothing_of_a_conversation_goes_by_default(user, source):
    user.cm("config", "unset", "retention.tool_days")
    assert user.rows("gc")[0]["turns"] == 0
    assert user.cm("config", "retention.max_megabytes").stdout == "0\n"


def test_old_commands_go_and_cold_replies_stay_readable(user, source):
    (report,) = user.rows("gc")
    assert (report["turns"], report["compressed"]) == (1, 1)
    assert turns(user, source, "command") == []
    assert turns(user, source, "reply")[-1]["text"] == REPLY.strip()
    assert "quokka" in user.rows("search", "quokka")[0]["text"]
    assert user.rows("list-needs-dreaming") == []


def test_expired_conversations_keep_their_memories_and_receipts(user, source):
    memories = user.rows("list")
    user.cm("config", "set", "retention.conversation_days", "30")
    user.cm("gc")
    user.cm("dream")
    assert [turn["text"] for turn in turns(user, source)] == ["Always use pnpm here, never npm."]
    assert user.rows("list") == memories
    assert user.rows("search", "quokka", code=None) == []


def test_a_dry_run_changes_nothing(user, source):
    before = snapshot(user.home)
    assert user.rows("gc", "--dry-run")[0]["turns"] == 1
    assert snapshot(user.home) == before


def test_the_size_limit_takes_the_oldest_first(user):
    letters = random.Random(1)
    for day in range(12):
        session = user.says(f"Look at the marker{day} report")
        for _ in range(40):
            words = ("".join(letters.choices(string.ascii_lowercase, k=8)) for _ in range(150))
            user.append(session, user.record(session, "assistant", " ".join(words)))
    user.cm("dream")
    user.cm("config", "set", "retention.max_megabytes", "1")
    (report,) = user.rows("gc")
    assert report["bytes_before"] > 1_000_000 >= (user.cm_home / "store.db").stat().st_size
    assert "marker11" in user.cm("export").stdout
    assert not any(row["kind"] == "turn" for row in user.rows("search", "marker0", code=None))


@pytest.mark.parametrize(("days_since", "commands_left"), [(10, 1), (31, 0), (5000, 1)])
def test_a_dream_collects_monthly_but_not_after_a_jump_of_the_clock(user, source, days_since, commands_left):
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db, db:
        last = int(time.time() - days_since * 86400) * 1000
        assert db.execute("UPDATE state SET value = ? WHERE name = 'last_gc'", (last,)).rowcount == 1
    user.cm("dream")
    assert len(turns(user, source, "command")) == commands_left


def test_a_short_limit_is_kept_daily(user, source):
    user.cm("config", "set", "retention.tool_days", "7")
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db, db:
        db.execute("UPDATE state SET value = ? WHERE name = 'last_gc'", (int(time.time() - 2 * 86400) * 1000,))
    user.cm("dream")
    assert turns(user, source, "command") == []
