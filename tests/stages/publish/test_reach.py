"""Each agent in use gets each line once. tests/clients/test_reach.py holds the real clients to the same."""

import json
from pathlib import Path

import pytest
from support.blocks import FACTS, START, delete_line, memory, publish, replace, snapshot
from support.hooks import context, start
from support.layouts import AGENTS, COLLEAGUE, LAYOUTS, lay_out, uses

PNPM = "Use pnpm, never npm."


def from_files(user, agent, **options):
    rows = user.rows("context", "--agent", agent, **options)
    return "".join(Path(row["file"]).read_text() for row in rows if row["loaded"])


def from_hooks(user, agent, folder=None, session="s1"):
    where = {"agent": agent, "cwd": str(folder or user.project), "session": session}
    return start(user, **where) + context(user, "BeforeAgent", prompt="Go on", **where)


def with_block(user):
    files = (path for path in user.project.rglob("*.md") if not path.is_symlink())
    return sorted(str(path.relative_to(user.project)) for path in files if START in path.read_text())


def reach(user):
    return [(row["status"], row["detail"]) for row in user.rows("doctor", code=None) if row["check"] == "reach"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_six_agents_get_each_line_once(user, layout):
    folder = lay_out(user, layout)
    user.cm("install", "--yes", "--agent", *AGENTS)
    uses(user, *AGENTS)
    if layout == "a shared repository":
        user.cm("remember", FACTS[1], "--scope", "team")
    else:
        user.cm("remember", FACTS[1])
    publish(user, FACTS[0], cwd=folder)
    for agent in AGENTS:
        got = from_files(user, agent, cwd=folder) + from_hooks(user, agent, folder)
        assert [got.count(fact) for fact in FACTS[:2]] == [1, 1], agent
    assert FACTS[0] in from_files(user, "gemini", cwd=folder), "it keeps nothing else for good"
    assert reach(user) == []
    before = snapshot(user.project)
    user.cm("publish", "--all")
    assert snapshot(user.project) == before


@pytest.mark.parametrize(
    ("layout", "agents", "files"),
    [
        ("no file", ["codex"], ["AGENTS.md"]),
        ("no file", ["gemini"], ["GEMINI.md"]),
        ("no file", ["claude", "codex", "pi"], ["AGENTS.md"]),
        ("CLAUDE.md", ["claude", "opencode", "copilot"], ["CLAUDE.md"]),
        ("CLAUDE.md", ["claude", "codex"], ["AGENTS.md", "CLAUDE.md"]),
        ("both", ["claude", "codex", "copilot"], ["AGENTS.md", "CLAUDE.local.md"]),
        ("an import", ["claude", "codex"], ["AGENTS.md"]),
        ("a parent's file", ["claude"], ["CLAUDE.md"]),
        ("a shared repository", ["claude", "copilot"], [".claude/rules/cm-memory.md"]),
    ],
)
def test_files_alone_serve_where_they_can(user, layout, agents, files):
    lay_out(user, layout)
    uses(user, *agents)
    publish(user, FACTS[0])
    assert with_block(user) == files
    assert [from_files(user, agent).count(FACTS[0]) for agent in agents] == [1] * len(agents)


def test_no_file_is_hidden_to_reach_an_agent_and_the_doctor_says_so(user):
    lay_out(user, "CLAUDE.md")
    uses(user, "codex", "pi")
    publish(user, FACTS[0])
    assert with_block(user) == ["CLAUDE.md"]
    assert reach(user) == [("problem", f"in {user.project}, Codex does not get 1 published line")]
    user.cm("install", "--yes", "--agent", "codex")
    assert reach(user) == [] and FACTS[0] in from_hooks(user, "codex")


def test_the_doctor_names_a_line_that_comes_twice(user):
    lay_out(user, "an import")
    uses(user, "codex", "copilot")
    publish(user, FACTS[0])
    assert reach(user) == [("note", f"in {user.project}, Copilot CLI gets lines twice, from AGENTS.md")]


def test_an_agent_left_long_ago_gets_no_file(user):
    uses(user, "gemini", days_ago=60)
    uses(user, "claude")
    publish(user, FACTS[0])
    assert with_block(user) == ["CLAUDE.md"]


def test_an_edit_in_one_copy_holds_for_all(user):
    lay_out(user, "both")
    uses(user, "claude", "codex")
    publish(user, *FACTS[:3])
    delete_line(user.project / "AGENTS.md", FACTS[0])
    replace(user.claude_md, "email addresses", "email addresses or names")
    for _ in range(2):
        user.cm("publish")
        assert user.values("forgotten") == [FACTS[0]] and len(user.values()) == 2
        assert (user.project / "AGENTS.md").read_text().split(START)[1] == user.claude_md.read_text().split(START)[1]


@pytest.mark.parametrize("name", ["GEMINI.md", "legacy/CLAUDE.md", "AGENTS.md"])
@pytest.mark.parametrize("line", [PNPM, "Use npm, never pnpm."])
def test_a_file_that_is_not_loaded_withholds_nothing(user, name, line):
    user.write("CLAUDE.md", "# Shop\n")
    user.write(name, f"- {line}\n")
    user.says("Always use pnpm, never npm.")
    user.cm("dream")
    assert "pnpm" in user.claude_md.read_text()


def test_an_excluded_file_withholds_nothing(user):
    user.write("CLAUDE.md", "# Shop\n")
    user.write(".claude/rules/tools.md", f"- {PNPM}\n")
    user.write(".claude/settings.local.json", '{"claudeMdExcludes": ["**/rules/*.md"]}')
    user.says("Always use pnpm, never npm.")
    user.cm("dream")
    assert "pnpm" in user.claude_md.read_text()


def test_a_folders_file_has_a_say_in_a_memory_for_that_folder(user):
    user.write("legacy/CLAUDE.md", f"- {PNPM}\n")
    user.cm("remember", PNPM, "--paths", "legacy/web/**", code=1)


@pytest.mark.parametrize("shared", [False, True])
def test_what_one_agent_has_by_hand_goes_only_to_the_other(user, shared):
    user.git("init", "-q")
    user.write("CLAUDE.md", "- Always use pnpm and never npm.\n")
    user.commit(env=COLLEAGUE if shared else None)
    uses(user, "claude", "codex")
    publish(user, PNPM, FACTS[0])
    for agent in ("claude", "codex"):
        got = from_files(user, agent) + from_hooks(user, agent)
        assert [got.count("use pnpm") + got.count("Use pnpm"), got.count(FACTS[0])] == [1, 1], agent


def test_one_agents_conflict_is_not_outweighed_by_anothers_duplicate(user):
    user.write("GEMINI.md", f"- {PNPM}\n")
    user.write("CLAUDE.md", "- Use npm, never pnpm.\n")
    uses(user, "claude", "gemini")
    assert user.rows("ideas-check", PNPM, code=1)[0]["verdict"] == "conflict"


@pytest.mark.parametrize("own_text", ["", "# Shop\n"])
@pytest.mark.parametrize("move", ["move", "copy"])
@pytest.mark.parametrize("to", ["AGENTS.md", "docs/ai.md", ".claude/rules/all.md"])
def test_the_move_to_another_file_leaves_one_block(user, own_text, move, to):
    user.write("CLAUDE.md", own_text)
    publish(user, *FACTS[:3])
    old = user.claude_md.read_text()
    user.write(to, old)
    user.write("CLAUDE.md", ("" if "rules" in to else f"@{to}\n") + (old if move == "copy" else ""))
    user.cm("forget", memory(user, FACTS[0])["id"])
    user.cm("publish")
    assert len(with_block(user)) == 1
    assert [from_files(user, "claude").count(fact) for fact in FACTS[:3]] == [0, 1, 1]
    assert user.values() == sorted(FACTS[1:3])


def test_a_teams_block_follows_the_move(user):
    user.write("CLAUDE.md", "# Shop\n")
    user.git("init", "-q")
    user.commit(env=COLLEAGUE)
    user.cm("remember", FACTS[0], "--scope", "team")
    user.cm("publish")
    user.commit()
    user.git("mv", "CLAUDE.md", "AGENTS.md")
    user.write("CLAUDE.md", "@AGENTS.md\n")
    user.commit(env=COLLEAGUE)
    user.cm("publish")
    assert with_block(user) == ["AGENTS.md"] and user.git("status", "--porcelain") == ""


@pytest.mark.parametrize("scope", ["project", "team"])
def test_a_link_that_git_checked_out_as_text_is_left_alone(user, scope):
    lay_out(user, "a link")
    user.git("config", "core.symlinks", "false")
    user.claude_md.unlink()
    user.git("checkout", "CLAUDE.md")
    user.cm("remember", FACTS[0], "--scope", scope)
    user.cm("publish")
    assert user.claude_md.read_text() == "AGENTS.md"
    assert from_files(user, "claude").count(FACTS[0]) == 1


@pytest.mark.parametrize("target", [".cursorrules", "../gone/AGENTS.md"])
def test_so_is_a_link_that_leads_to_no_markdown(user, target):
    user.write(".cursorrules", "Be brief.\n")
    user.write("CLAUDE.md", target)
    publish(user, FACTS[0])
    assert user.claude_md.read_text() == target
    assert from_files(user, "claude").count(FACTS[0]) == 1


def test_the_block_of_a_project_inside_is_not_ours(user):
    inner = user.write("lib/CLAUDE.md", "# Lib\n")
    user.git("init", "-q", cwd=inner.parent)
    publish(user, FACTS[0], cwd=inner.parent)
    before = inner.read_text()
    user.write("CLAUDE.md", "@lib/CLAUDE.md\n")
    publish(user, FACTS[1])
    assert inner.read_text() == before and FACTS[1] in user.claude_md.read_text()


@pytest.mark.parametrize("is_target", [False, True])
@pytest.mark.parametrize("name", ["Makefile", "../notes.md"])
def test_a_repositorys_list_of_names_sends_the_block_into_no_other_file(user, name, is_target):
    file = user.write(name, "all: build\n")
    user.write(".gemini/settings.json", json.dumps({"context": {"fileName": name}}))
    if is_target:
        user.write(".claude/cm.toml", '[publish]\ntarget = "Makefile"\n')
    uses(user, "gemini")
    publish(user, FACTS[0])
    assert file.read_text() == "all: build\n" and with_block(user) == ["GEMINI.md"]


def test_a_repositorys_settings_do_not_have_the_users_other_files_read(user):
    for name in ("../.netrc", "../.gemini/oauth_creds.json"):
        user.write(name, "words of the user's own\n")
    user.write("GEMINI.md", "@../.netrc\n")
    user.write(".gemini/settings.json", '{"context": {"fileName": ["../.netrc", "oauth_creds.json"]}}')
    user.write("opencode.json", '{"instructions": ["~/.netrc", "../.*"]}')
    assert "own" not in "".join(from_files(user, agent) for agent in AGENTS)


@pytest.mark.parametrize(
    ("agent", "empty", "other"), [("codex", "AGENTS.override.md", "AGENTS.md"), ("pi", "AGENTS.md", "CLAUDE.md")]
)
def test_the_block_stays_in_an_empty_file_that_hides_another(user, agent, empty, other):
    user.write(empty, "")
    user.write(other, "# Shop\n")
    uses(user, agent)
    for fact in FACTS[:2]:
        publish(user, fact)
        assert with_block(user) == [empty]


def test_opencode_loads_what_its_settings_name(user):
    user.write("docs/style.md", PNPM + "\n")
    user.write("opencode.jsonc", '{"instructions": ["docs/*.md", "*.local.md",],} // ours')
    lay_out(user, "a shared repository")
    uses(user, "opencode")
    assert user.rows("ideas-check", PNPM, code=1)[0]["verdict"] == "duplicate"
    publish(user, FACTS[0])
    assert with_block(user) == ["CLAUDE.local.md"] and reach(user) == []


def test_a_nested_worktree_gets_new_lines_from_the_checkout_around_it(user):
    tree = lay_out(user, "a worktree")
    publish(user, FACTS[0], cwd=tree)
    publish(user, FACTS[1])
    publish(user, FACTS[2], cwd=tree)
    assert [from_files(user, "claude", cwd=tree).count(fact) for fact in FACTS[:3]] == [1, 1, 1]
    assert with_block(user) == ["CLAUDE.local.md"]


def test_gemini_gets_what_no_file_holds_again_after_a_clear(user):
    user.cm("remember", FACTS[0], "--scope", "global")
    user.cm("publish")
    for source in ("startup", "clear"):
        assert start(user, source, agent="gemini") == ""
        assert FACTS[0] in context(user, "BeforeAgent", prompt="Go on", agent="gemini")
        assert context(user, "BeforeAgent", prompt="Go on", agent="gemini") == ""


def test_context_says_why(user):
    user.write("CLAUDE.md", "@docs/style.md\n")
    for name in ("docs/style.md", "AGENTS.md", "GEMINI.md", "legacy/CLAUDE.md"):
        user.write(name, "Keep it short and plain.\n")
    rows = user.rows("context")
    assert all(row.keys() == {"agent", "file", "loaded", "why", "tokens"} and row["tokens"] > 0 for row in rows)
    assert {str(Path(row["file"]).relative_to(user.project)): (row["loaded"], row["why"]) for row in rows} == {
        "CLAUDE.md": (True, "the project's file"),
        "docs/style.md": (True, "imported by CLAUDE.md:1"),
        "legacy/CLAUDE.md": (False, "only for work in legacy/**"),
        "AGENTS.md": (False, "CLAUDE.md hides it"),
        "GEMINI.md": (False, "Claude Code does not read it"),
    }
    assert "CLAUDE.md hides it" in user.cm("context").stdout
    assert "codex" in user.cm("context", "--agent", "nobody", code=2).stderr
