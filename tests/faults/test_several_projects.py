"""What happens in one project stays there."""

import shutil

import pytest
from support.blocks import FACTS, bullets, memory, publish


@pytest.fixture
def other(user):
    folder = user.home / "atlas"
    folder.mkdir()
    return folder


def test_a_broken_settings_file_stops_only_its_project(user, rules, other):
    publish(user, FACTS[0], cwd=other)
    settings = user.write("../atlas/.claude/cm.toml", "<<<<<<< HEAD\n")
    assert str(settings.resolve()) in user.cm("dream", "--all", code=None).stderr
    assert len(bullets(user.claude_md)) == len(rules)


def test_another_repository_in_the_same_folder_starts_empty(user):
    for name in ("first", "second"):
        user.git("init", "-q", user.home / name)
        user.commit(cwd=user.home / name)
    folder = user.home / "scratch"
    user.git("clone", "-q", user.home / "first", folder)
    publish(user, FACTS[0], cwd=folder)
    user.git("remote", "set-url", "origin", "git@example.com:shop/renamed.git", cwd=folder)
    assert user.values(cwd=folder) == [FACTS[0]]
    shutil.rmtree(folder)
    user.git("clone", "-q", user.home / "second", folder)
    publish(user, FACTS[1], cwd=folder)
    assert user.values(cwd=folder) == [FACTS[1]]
    assert FACTS[0] not in (folder / "CLAUDE.md").read_text()


def test_two_projects_cannot_promote_opposite_rules(user, other):
    publish(user, "Use pnpm, never npm.")
    publish(user, "Use npm, never pnpm.", cwd=other)
    user.cm("promote", memory(user, "Use pnpm")["id"], "--to", "global")
    second = memory(user, "Use npm", cwd=other)["id"]
    assert "contradicts" in user.cm("promote", second, "--to", "global", cwd=other, code=2).stderr
    assert len(bullets(user.home / ".claude/CLAUDE.md")) == 1


def test_a_first_dream_in_one_project_reads_and_indexes_no_other(user, other):
    user.says("where is the walrus?")
    elsewhere = user.says("where is the narwhal?", cwd=other)
    assert user.rows("dream")[0]["sources"] == 1
    assert user.rows("search", "--all", "walrus") and not user.rows("search", "--all", "narwhal")
    assert [row["source"] for row in user.rows("list-needs-dreaming", "--all")] == [f"claude:{elsewhere}"]
