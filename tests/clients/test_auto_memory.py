"""cm looks for Claude Code's own notes where Claude Code does."""

import pytest

NOTE = "Indent with tabs."


def verdict(user, **options):
    return user.rows("ideas-check", NOTE, code=None, **options)[0]["verdict"]


def test_in_a_project_with_a_long_path(user, clients):
    project = user.home / ("a" * 120) / ("é😀" + "b" * 100)
    project.mkdir(parents=True)
    clients.claude("hello", cwd=project)
    [folder] = (user.home / ".claude/projects").iterdir()
    (folder / "memory").mkdir(exist_ok=True)
    (folder / "memory/MEMORY.md").write_text(NOTE)
    assert verdict(user, cwd=project) == "duplicate"


@pytest.mark.parametrize("settings", ["../.claude/settings.json", ".claude/settings.local.json"])
def test_in_a_folder_that_the_user_chose(user, clients, settings):
    user.git("init", "-q")
    user.write("../notes/MEMORY.md", NOTE)
    user.write(settings, '{"autoMemoryDirectory": "~/notes"}')
    assert NOTE in clients.claude("hello").sent
    assert verdict(user) == "duplicate"


def test_not_in_one_that_a_repository_chose(user):
    user.git("init", "-q")
    user.write("../notes/MEMORY.md", NOTE)
    user.write(".claude/settings.json", '{"autoMemoryDirectory": "~/notes"}')
    user.commit()
    assert verdict(user) == "new"
