"""Where a line may go."""

import pytest
from support.blocks import FACTS, memory, publish

COLLEAGUE = {"GIT_AUTHOR_NAME": "colleague", "GIT_AUTHOR_EMAIL": "colleague@example.com"}


def files_with(user, text):
    files = (path for path in user.project.rglob("*") if path.is_file() and ".git" not in path.parts)
    return sorted(str(path.relative_to(user.project)) for path in files if text in path.read_text())


def assert_private(user, *facts):
    user.git("add", "-A")
    for fact in facts:
        assert files_with(user, fact), fact
        user.git("grep", "--cached", "-qF", fact, code=1)


LAYOUTS = {
    "no instruction file": {},
    "an instruction file": {"CLAUDE.md": "# Shop\n"},
    "a target that is none": {".claude/cm.toml": '[publish]\ntarget = "README.md"\n'},
    "a target that is one": {".claude/cm.toml": '[publish]\ntarget = "GEMINI.md"\n'},
    "a local file that links to a tracked one": {"CLAUDE.local.md": "->README.md"},
    "a local file that links to a new one": {"CLAUDE.local.md": "->NOTES.md"},
    "a tracked local file": {"CLAUDE.local.md": "# Oops\n"},
    "a .gitignore that lets the local file in": {".gitignore": "!CLAUDE.local.md\n"},
    "a linked folder": {"agents/keep": "", ".claude": "->agents"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_personal_lines_stay_out_of_a_shared_repository(user, layout):
    user.git("init", "-q")
    for name, content in ({"README.md": "# Shop\n"} | LAYOUTS[layout]).items():
        (user.project / name).symlink_to(content[2:]) if content.startswith("->") else user.write(name, content)
    user.commit(env=COLLEAGUE)
    user.cm("config", "set", "publish.max_lines", "10")
    user.cm("remember", FACTS[0], "--paths", "billing/**")
    publish(user, *FACTS[1:6])
    assert_private(user, *FACTS[:6])
    assert user.git("status", "--porcelain") == ""


@pytest.mark.parametrize("sign", ["shallow", "branch", "no identity", "team line", "namesake"])
def test_where_others_might_commit(user, sign):
    origin = user.home / "origin"
    user.git("init", "-q", origin)
    user.commit(cwd=origin)
    if sign == "branch":
        user.git("checkout", "-qb", "theirs", cwd=origin)
        user.commit(cwd=origin, env=COLLEAGUE)
        user.git("checkout", "-q", "main", cwd=origin)
    if sign == "namesake":
        user.commit(cwd=origin, env=COLLEAGUE | {"GIT_AUTHOR_NAME": "dev"})
    if sign == "shallow":
        user.commit(cwd=origin)
    user.git("clone", "-q", *(["--depth", "1"] if sign == "shallow" else []), f"file://{origin}", ".")
    if sign == "no identity":
        user.git("config", "--global", "--remove-section", "user")
    if sign == "team line":
        user.cm("remember", FACTS[1], "--scope", "team")
    publish(user, FACTS[0])
    assert_private(user, FACTS[0])


@pytest.mark.parametrize(
    "sign", ["settings", "<dev@example.com> <work@example.com>", "<work@example.com> <dev@example.com>"]
)
def test_one_person_with_two_addresses(user, sign):
    user.git("init", "-q")
    user.write("CLAUDE.md", "# Shop\n")
    user.commit()
    user.commit(env={"GIT_AUTHOR_EMAIL": "work@example.com"})
    user.git("config", "user.email", "work@example.com") if sign == "settings" else user.write(".mailmap", sign)
    publish(user, FACTS[0])
    assert files_with(user, FACTS[0]) == ["CLAUDE.md"]


def test_a_hard_link_carries_no_line_and_is_not_broken_in_silence(user):
    user.claude_md.hardlink_to(user.write("README.md", "# Shop\n"))
    assert "had a hard link" in publish(user, FACTS[0]).stderr
    assert files_with(user, FACTS[0]) == ["CLAUDE.md"]


def test_committed_lines_leave_when_a_colleague_arrives(user):
    user.git("init", "-q")
    user.cm("config", "set", "publish.max_lines", "10")
    user.cm("remember", FACTS[0], "--paths", "billing/**")
    publish(user, *FACTS[1:6])
    user.commit(env=COLLEAGUE)
    user.cm("publish")
    assert_private(user, *FACTS[:2])
    assert user.values() == sorted(FACTS[:6])


def test_a_stash_does_not_turn_a_personal_line_into_the_teams(user):
    user.git("init", "-q")
    user.write("CLAUDE.md", "# Shop\n")
    user.commit()
    publish(user, FACTS[0])
    user.git("stash")
    user.commit(env=COLLEAGUE)
    user.cm("publish")
    user.git("stash", "pop")
    user.cm("publish")
    assert memory(user, FACTS[0])["scope"] == "project"
    assert_private(user, FACTS[0])


def test_a_repository_names_only_an_instruction_file(user):
    user.write(".claude/cm.toml", '[publish]\ntarget = "README.md"\n')
    assert "no instruction file" in publish(user, FACTS[0]).stderr
    assert files_with(user, FACTS[0]) == ["CLAUDE.md"]
    user.write(".claude/cm.toml", '[publish]\ntarget = "AGENTS.md"\n')
    user.cm("publish")
    assert files_with(user, FACTS[0]) == ["AGENTS.md"]


def test_a_global_line_goes_to_the_users_own_file_alone(user):
    publish(user, FACTS[0])
    user.cm("remember", FACTS[1], "--scope", "global")
    assert files_with(user, FACTS[1]) == [] and FACTS[1] in (user.home / ".claude/CLAUDE.md").read_text()
