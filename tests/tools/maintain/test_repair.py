"""A damaged store is found, restored from its backups and brought up to date."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.blocks import FACTS, memory, snapshot


def overwrite_header(store):
    store.write_bytes(b"not a database " * 300 + store.read_bytes()[4500:])


def overwrite_pages(store):
    content = bytearray(store.read_bytes())
    start = len(content) // 2
    content[start:] = random.Random(1).randbytes(len(content) - start)
    store.write_bytes(content)


def cut_short(store):
    store.write_bytes(store.read_bytes()[:20_000])


def empty(store):
    store.write_bytes(b"")


def delete(store):
    store.unlink()


@pytest.fixture
def store(user):
    """One with a full backup, and after it a tombstone, memories made by hand and a newer conversation."""
    old = user.says("Always use pnpm here, never npm.", "The quokka dashboard is slow today")
    user.says("Never commit directly to main.")
    user.cm("dream")
    user.transcript(old).unlink()
    user.says("Always write dates in ISO format.")
    user.cm("dream")
    user.cm("forget", "commit directly")
    user.cm("remember", FACTS[0])
    user.cm("remember", FACTS[1], env={"CLAUDECODE": "1"})
    return user.cm_home / "store.db"


def finding(user, check, *words, code):
    return next(row for row in user.rows("doctor", *words, code=code) if row["check"] == check)


@pytest.mark.parametrize("damage", [overwrite_header, overwrite_pages, cut_short, empty, delete])
def test_repair_brings_back_every_memory_receipt_and_tombstone(user, store, damage):
    memories, block = user.rows("list", "--status", "all"), user.claude_md.read_bytes()
    damage(store)
    found = finding(user, "store", code=1)
    assert (found["status"], found["fix"]) == ("problem", "cm doctor --repair")

    assert finding(user, "store", "--repair", code=0)["status"] == "ok"
    user.cm("dream")
    assert user.rows("list", "--status", "all") == memories
    assert user.claude_md.read_bytes() == block
    assert "quokka" in user.rows("search", "quokka")[0]["text"]


def test_a_repair_that_is_killed_at_any_point_can_be_run_again(user, store):
    memories = user.rows("list", "--status", "all")
    dice = random.Random(1)
    for _ in range(6):
        overwrite_header(store)
        user.run("timeout", "-s", "KILL", f"{dice.uniform(0.01, 0.4):.3f}", "cm", "doctor", "--repair", code=None)
        user.cm("doctor", "--repair")
        user.cm("dream")
        assert user.rows("list", "--status", "all") == memories


def test_repair_learns_what_was_said_while_the_store_was_damaged(user, store):
    overwrite_header(store)
    user.says("Always indent with tabs, never spaces.")
    assert "cm doctor --repair" in user.cm("dream", code=2).stderr
    user.cm("doctor", "--repair")
    assert "tabs" in user.claude_md.read_text()


def test_tombstones_outlive_the_loss_of_every_full_backup(user, store):
    overwrite_header(store)
    for backup in (user.cm_home / "backups").glob("*.zst"):
        backup.write_bytes(backup.read_bytes()[:100])
    assert "is no use" in user.cm("doctor", "--repair").stderr
    assert memory(user, "commit directly")["status"] == "forgotten"
    assert FACTS[0] in user.values()
    assert "commit directly" not in user.claude_md.read_text()


def test_with_no_backup_the_damaged_store_is_kept_and_the_block_is_not_lost(user, store):
    shutil.rmtree(user.cm_home / "backups")
    overwrite_header(store)
    damaged = store.read_bytes()
    assert finding(user, "repair", "--repair", code=0)["status"] == "note"
    assert (user.cm_home / "backups/damaged.db").read_bytes() == damaged
    user.cm("dream")
    assert FACTS[0] in user.claude_md.read_text()


def test_a_new_store_does_not_replace_the_backups_of_a_lost_one(user, store):
    delete(store)
    assert "cm doctor --repair" in user.cm("dream").stderr
    user.cm("doctor", "--repair")
    assert memory(user, "commit directly")["status"] == "forgotten"


def test_repair_leaves_a_sound_store_alone(user, store):
    before = snapshot(user.cm_home)
    user.cm("doctor", "--repair")
    assert snapshot(user.cm_home) == before


@pytest.mark.parametrize("command", ["dream", "dream --dry-run", "list", "gc", "export", "doctor --repair"])
def test_a_store_from_a_newer_version_is_refused_untouched(user, command):
    user.cm("remember", FACTS[0])
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db:
        db.execute("PRAGMA user_version = 999")
    before = snapshot(user.home)
    assert "upgrade cm" in user.cm(*command.split(), code=2).stderr
    assert snapshot(user.home) == before


def test_backups_are_daily_and_the_oldest_goes(user):
    folder = user.cm_home / "backups"
    for fact in FACTS[:5]:
        user.run("find", user.cm_home, "-name", "*.zst", "-exec", "touch", "-t", "202001010000", "{}", "+")
        user.cm("remember", fact)
    user.cm("remember", FACTS[5])
    assert sorted(path.name[:6] for path in folder.glob("*.zst")) == ["000003", "000004", "000005"]
