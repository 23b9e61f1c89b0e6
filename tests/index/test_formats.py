"""A store of each format, as make_store.py wrote it, works with this build."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.blocks import FACTS, memory
from support.user import User

STORES = sorted((Path(__file__).parent / "stores").glob("*.sql"))


def layout(user):
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db:
        names = db.execute("SELECT type, name FROM sqlite_schema").fetchall()
        columns = db.execute("SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c").fetchall()
        return set(names + columns), db.execute("PRAGMA user_version").fetchone()[0]


def test_the_present_format_has_a_store(user):
    user.cm("publish")
    assert f"format-{layout(user)[1]}" in [path.stem for path in STORES]


@pytest.mark.parametrize("dump", STORES, ids=lambda path: path.stem)
def test_an_old_store_becomes_a_present_one_and_loses_nothing(user, tmp_path, dump):
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db:
        db.executescript(dump.read_text().replace("/home/dev", str(user.home)) + "PRAGMA journal_mode = WAL;")
    block = dump.with_suffix(".md").read_text()
    user.claude_md.write_text(block)
    user.cm("publish")
    newcomer = User(tmp_path / "new")
    newcomer.cm("publish")
    assert layout(user) == layout(newcomer), "a released format changes only through a new folder in index/schema"

    assert user.claude_md.read_text() == block
    assert memory(user, "commit directly")["status"] == "forgotten"
    assert memory(user, "tabs")["status"] == "superseded"
    assert memory(user, FACTS[1])["status"] == "pending"
    assert memory(user, "never npm")["evidence"][0]["source"] == "claude:first"
    assert "wombat" in user.rows("search", "wombat")[0]["text"]
    user.says("Always write dates in ISO format.")
    user.cm("dream")
    assert "ISO" in user.claude_md.read_text()
