import json
import shutil
import sqlite3

import pytest
from support.blocks import FACTS, memory

MANIFEST = {
    "scripts": {"seed": "node seed.js", "test": "vitest"},
    "dependencies": {"moment": "^2.30.0", "zod": "^3.0.0"},
}
RELYING = [
    "Deploy with scripts/ship.sh from a clean tree.",
    "Fill the database with `npm run seed`.",
    "Format dates with moment.",
]


@pytest.fixture
def repository(user):
    user.git("init", "-q")
    user.write("scripts/ship.sh", "true\n")
    user.write("package.json", json.dumps(MANIFEST, indent=2))
    user.commit()
    for text in [*RELYING, "Validate input with zod.", "Plans are in docs/not-written-yet.md."]:
        user.cm("remember", text)
    return user


def remove_things(user):
    (user.project / "scripts/ship.sh").unlink()
    user.write("package.json", json.dumps({"scripts": {"test": "vitest"}, "dependencies": {"zod": "^4.0.0"}}, indent=2))
    user.commit()


def test_what_was_deleted_on_the_default_branch_goes_stale_and_revives(repository):
    remove_things(repository)
    repository.cm("consolidate")
    assert repository.values("stale") == sorted(RELYING)
    repository.git("revert", "--no-edit", "HEAD")
    repository.cm("consolidate")
    assert repository.values("stale") == []


def test_another_branch_or_a_missing_checkout_proves_nothing(repository):
    repository.git("checkout", "-qb", "side")
    remove_things(repository)
    repository.cm("consolidate")
    shutil.rmtree(repository.project)
    repository.cm("consolidate", "--all", cwd=repository.home)
    assert repository.rows("list", "--all", "--status", "stale", cwd=repository.home) == []


def test_a_ban_outlives_what_it_bans(user):
    user.git("init", "-q")
    user.write("scripts/ship.sh", "true\n")
    user.write("package.json", json.dumps(MANIFEST))
    user.commit()
    user.cm("remember", "Never use moment.")
    user.cm("remember", "Do not run scripts/ship.sh by hand.")
    remove_things(user)
    user.cm("consolidate")
    assert user.values("stale") == []


def test_an_undone_retirement_is_not_redone(repository):
    remove_things(repository)
    repository.cm("consolidate")
    repository.cm("undo")
    repository.cm("consolidate")
    assert repository.values("stale") == []


def test_projects_that_turn_out_to_be_one_are_merged(user):
    clone = user.home / "clone"
    clone.mkdir()
    user.cm("remember", "Use npm, never pnpm.")
    user.cm("remember", "Never log customer email addresses.")
    user.cm("remember", "Use pnpm, never npm.", cwd=clone)
    user.cm("remember", "Do not log the email addresses of customers.", cwd=clone)
    for folder in (user.project, clone):
        user.git("init", "-q", cwd=folder)
        user.git("remote", "add", "origin", "https://example.com/acme/shop.git", cwd=folder)
        user.cm("consolidate", cwd=folder)
    active = user.rows("list")
    assert len(active) == 2 and memory(user, "never npm")["status"] == "active"
    assert sorted(len(row["evidence"]) for row in active) == [1, 2]


def test_guesses_and_sessions_fade_but_rules_do_not(user):
    user.says("Always use pnpm, never npm.")
    user.cm("dream")
    user.cm("remember", FACTS[0], "--scope", "session")
    user.cm("ideas-add", FACTS[1])
    with sqlite3.connect(user.cm_home / "store.db") as store:
        year = 365 * 24 * 3600 * 1000
        store.execute("UPDATE memories SET added = added - ?", (year,))
        store.execute("UPDATE evidence SET time = time - ?", (year,))
    user.cm("consolidate")
    assert user.values("stale") == sorted(FACTS[:2]) and user.values() == ["Use pnpm, never npm."]


@pytest.mark.parametrize("decision", ["accept", "reject"])
def test_a_preference_from_several_projects_is_proposed_for_global(user, decision):
    for folder in (user.project, user.home / "blog", user.home / "game"):
        user.says("Always use pnpm, never npm.", cwd=folder)
    user.cm("dream", "--all")
    (proposal,) = user.rows("review")
    assert proposal["kind"] == "global" and not (user.home / ".claude/CLAUDE.md").exists()
    user.cm("review", decision, proposal["id"])
    user.cm("dream", "--all")
    assert user.rows("review", "--all", "--limit", "10") == []
    scopes = [row["scope"] for row in user.rows("list", "--all")]
    assert scopes == (["global"] if decision == "accept" else ["project"] * 3)
