"""A store of each format, as make_store.py wrote it, works with this build."""

import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from support.blocks import FACTS, memory
from support.user import BIN, User

STORES = sorted((Path(__file__).parent / "stores").glob("*.sql"))


def layout(user):
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db:
        names = db.execute("SELECT type, name FROM sqlite_schema").fetchall()
        columns = db.execute("SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c").fetchall()
        return set(names + columns), db.execute("PRAGMA user_version").fetchone()[0]


def test_the_present_format_has_a_store(user):
    user.cm("publish")
    assert f"format-{layout(user)[1]}" in [path.stem for path in STORES]


def open_old(user, dump):
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db:
        db.executescript(dump.read_text().replace("/home/dev", str(user.home)) + "PRAGMA journal_mode = WAL;")
    user.claude_md.write_text(dump.with_suffix(".md").read_text())


def stored(user):
    """What every format holds under the same names."""
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db:
        queries = [
            "SELECT id, key, value, verbatim, status FROM memories WHERE status != 'blocked'",
            "SELECT memory, source, line, quote, time FROM evidence JOIN memories m ON m.id = memory"
            " WHERE status != 'blocked'",
            "SELECT * FROM turns",
            "SELECT project, command, rule, memory FROM guards",
            "SELECT * FROM runs",
            "SELECT * FROM file_changes",
        ]
        return [sorted(db.execute(query)) for query in queries]


def decisions_hold(user):
    assert memory(user, "commit directly")["reason_code"] == "forgotten"
    assert memory(user, "handlers thin")["reason_code"] == "rejected"
    assert memory(user, "Vitest")["reason_code"] == "accepted"
    assert memory(user, "two spaces")["reason_code"] == "written"
    assert memory(user, "tabs")["status"] == "superseded"
    assert memory(user, FACTS[0])["status"] == "active"
    assert memory(user, FACTS[1])["status"] == "pending"
    assert memory(user, "never npm")["status"] == "active"
    assert memory(user, "never npm")["evidence"][0]["source"] == "claude:first"


@pytest.mark.parametrize("dump", STORES, ids=lambda path: path.stem)
def test_an_old_store_becomes_a_present_one_and_loses_nothing(user, tmp_path, dump):
    open_old(user, dump)
    block, before = user.claude_md.read_text(), stored(user)
    user.cm("list")
    assert stored(user) == before
    user.cm("publish")
    newcomer = User(tmp_path / "new")
    newcomer.cm("publish")
    assert layout(user) == layout(newcomer), "a released format changes only through a new folder in index/schema"

    assert user.claude_md.read_text() == block
    decisions_hold(user)
    assert "Never edit generated files." in [row["value"] for row in user.rows("review") if row["kind"] == "blocked"]
    assert "wombat" in user.rows("search", "wombat")[0]["text"]
    user.says("Always write dates in ISO format.")
    user.cm("dream")
    assert "ISO" in user.claude_md.read_text()
    decisions_hold(user)


def test_an_unreviewed_line_that_no_longer_qualifies_moves_to_the_inbox_until_undone(user):
    open_old(user, STORES[0])
    zod = memory(user, "Zod")
    assert zod["status"] == "active"
    said = user.cm("dream").stdout
    assert any("cm review" in line and zod["value"] in line for line in said.splitlines())
    assert "Zod" not in user.claude_md.read_text()
    assert zod["id"] in [row["id"] for row in user.rows("review", "--limit", "10")]
    user.cm("undo")
    user.cm("dream")
    assert "Zod" in user.claude_md.read_text()


def test_old_entries_are_indexed_again_without_their_transcripts(user):
    open_old(user, STORES[0])
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db:
        stale = db.execute(
            """SELECT id, json_set(body, '$.thesis', 'stale', '$.concepts_covered', json('["stale"]')) FROM entries
               WHERE id LIKE 'claude:%' AND json_extract(body, '$.author') = 'rules'"""
        ).fetchall()
        db.executemany("UPDATE entries SET body = ?2 WHERE id = ?1", stale)
        db.commit()
    user.cm("dream")
    entries = [user.rows("entry", source)[0] for source, _ in stale]
    assert entries and not any("stale" in [entry["thesis"], *entry["concepts_covered"]] for entry in entries)


def test_a_mined_skill_leaves_the_pool_and_a_topic_stays(user):
    open_old(user, STORES[0])
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db, db:
        for idea, title, steps in [("5111", "Skill: release", '["pnpm publish"]'), ("7091", "Retrying rows", "[]")]:
            db.execute("INSERT INTO ideas SELECT ?, min(id), ?, '', 'pending', 0 FROM projects", [idea, title])
            db.execute("INSERT INTO mined_ideas VALUES (?, 3, ?)", [idea, steps])
    assert [(row["title"], row["score"]) for row in user.rows("ideas-list", "--kind", "topic")] == [
        ("Retrying rows", 3)
    ]


def test_a_run_from_before_the_migration_can_be_undone(user):
    open_old(user, STORES[0])
    (run,) = [row["id"] for row in user.rows("log", "--limit", "50") if row["command"] == "forget"]
    user.cm("undo", run)
    assert "commit directly" in user.claude_md.read_text()


@pytest.mark.parametrize("dump", STORES, ids=lambda path: path.stem)
def test_an_old_export_is_imported_with_its_decisions(user, dump):
    user.cm("import", dump.with_suffix(".jsonl"))
    decisions_hold(user)


def test_a_migration_that_is_killed_leaves_one_format_or_the_other(user):
    open_old(user, STORES[0])
    store = user.cm_home / "store.db"
    with closing(sqlite3.connect(store)) as db:
        # Enough rows for the migration to outgrow SQLite's cache, and so to write before it commits.
        db.execute(
            """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
               INSERT INTO evidence SELECT NULL, memory, 'claude:' || i, origin, file, line, hex(randomblob(1000)),
                 time, 0 FROM n, (SELECT * FROM evidence LIMIT 1)"""
        )
        db.commit()
    before, old = stored(user), layout(user)
    log, whole = store.with_name("store.db-wal"), store.read_bytes()
    # On a busy machine the kill may come too late.
    for _ in range(20):
        store.write_bytes(whole)
        process = subprocess.Popen([BIN / "cm", "list"], cwd=user.project, env=user.env, stdout=subprocess.DEVNULL)
        while process.poll() is None and not (log.exists() and log.stat().st_size > 0):
            time.sleep(0.001)
        process.kill()
        ending = process.wait()
        assert stored(user) == before
        if layout(user) == old:
            break
    assert (ending, layout(user)) == (-signal.SIGKILL, old)
    user.cm("list")
    assert layout(user) != old and stored(user) == before


def test_a_damaged_store_is_repaired_from_the_backups_of_an_old_format(user):
    open_old(user, STORES[0])
    store = user.cm_home / "store.db"
    (user.cm_home / "backups").mkdir()
    with closing(sqlite3.connect(store)) as db:
        db.execute("ATTACH ? AS ledger", [str(user.cm_home / "backups/ledger.db")])
        for table in ("projects", "checkouts", "memories", "evidence", "blocks", "guards", "model_backed", "state"):
            db.execute(f"CREATE TABLE ledger.{table} AS SELECT * FROM main.{table}")
        db.executescript("CREATE TABLE ledger.private_sources (id); PRAGMA ledger.user_version = 1")
    store.write_bytes(b"not a database" * 500)
    user.cm("doctor", "--repair", code=None)
    decisions_hold(user)
