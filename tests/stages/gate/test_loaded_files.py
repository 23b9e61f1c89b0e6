"""The gate knows every file that the agents in use load, and no other."""

import os
import re

import pytest
from support.layouts import uses

RULE = "Store money as integer cents."


def places(user, text=RULE, **options):
    """Where the gate finds the text already said."""
    (answer,) = user.rows("ideas-check", text, code=None, **options)
    return [(match["file"], match["line"]) for match in answer["conflicts"] if match["relation"] == "duplicate"]


def write_rule(user, name):
    return user.write(name, f"# Rules\n\n- {RULE}\n").resolve()


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("claude", "../managed/CLAUDE.md"),
        ("claude", "../.claude/CLAUDE.md"),
        ("claude", "../.claude/rules/money.md"),
        ("claude", "../CLAUDE.md"),
        ("claude", "CLAUDE.md"),
        ("claude", ".claude/CLAUDE.md"),
        ("claude", "CLAUDE.local.md"),
        ("claude", "AGENTS.md"),
        ("claude", ".claude/rules/backend/money.md"),
        ("codex", "../.codex/AGENTS.md"),
        ("codex", "AGENTS.override.md"),
        ("gemini", "../.gemini/GEMINI.md"),
        ("gemini", "GEMINI.md"),
        ("copilot", ".github/copilot-instructions.md"),
    ],
)
def test_a_loaded_file_blocks_its_rules(user, agent, name):
    uses(user, agent)
    path = write_rule(user, name)
    assert places(user) == [(str(path), 3)]


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "docs/rules.md",
        ".claude/rules/money.txt",
        "node_modules/left/CLAUDE.md",
        "../other/CLAUDE.md",
        "../.codex/AGENTS.md",
        "services/billing/CLAUDE.md",
    ],
)
def test_other_files_block_nothing(user, name):
    write_rule(user, name)
    assert places(user) == []


def test_a_repository_inside_is_another_project(user):
    user.git("init", "-q")
    write_rule(user, "inner/CLAUDE.md")
    user.git("init", "-q", "inner")
    assert places(user) == []


def test_the_root_is_seen_from_a_subfolder(user):
    user.git("init", "-q")
    path = write_rule(user, "CLAUDE.md")
    assert places(user, cwd=user.write("src/main.py", "").parent) == [(str(path), 3)]


@pytest.mark.parametrize(("line", "is_loaded"), [(200, True), (201, False)])
def test_auto_memory_counts_as_far_as_it_is_loaded(user, line, is_loaded):
    slug = re.sub("[^A-Za-z0-9]", "-", str(user.project))
    path = user.write(f"../.claude/projects/{slug}/memory/MEMORY.md", "\n" * (line - 1) + RULE + "\n").resolve()
    assert places(user) == ([(str(path), line)] if is_loaded else [])


@pytest.mark.parametrize(("depth", "is_loaded"), [(1, True), (4, True), (5, False)])
def test_imports_are_followed_to_depth_four(user, depth, is_loaded):
    user.write("CLAUDE.md", "See @docs/1.md for more.\n")
    for step in range(1, depth):
        user.write(f"docs/{step}.md", f"@{step + 1}.md\n")
    path = write_rule(user, f"docs/{depth}.md")
    assert places(user) == ([(str(path), 3)] if is_loaded else [])


def test_a_cycle_and_a_link_give_each_line_once(user):
    user.write("CLAUDE.md", "@a.md\n")
    path = user.write("a.md", f"@CLAUDE.md @a.md @missing.md\n\n{RULE}\n")
    (user.project / "AGENTS.md").symlink_to("a.md")
    (user.project / ".claude/rules").mkdir(parents=True)
    (user.project / ".claude/rules/loop").symlink_to(".")
    assert places(user) == [(str(path), 3)]


def test_an_import_from_the_home_folder(user):
    user.write("../.claude/CLAUDE.md", "@~/notes/mine.md\n")
    path = write_rule(user, "../notes/mine.md")
    assert places(user) == [(str(path), 3)]


def test_what_only_looks_like_an_import(user):
    user.write("CLAUDE.md", "`@rules.md`\n")
    write_rule(user, "rules.md")
    assert places(user) == []


def test_a_comment_is_not_loaded(user):
    user.write("CLAUDE.md", f"<!-- {RULE} -->\n")
    assert places(user) == []


@pytest.mark.parametrize(
    ("start", "line_end"), [(b"\xef\xbb\xbf", b"\r\n"), (b"", b"\r\n"), (b"\xff stray byte ", b"\n")]
)
def test_the_way_a_file_was_saved_changes_nothing(user, start, line_end):
    path = user.write("CLAUDE.md", start + line_end.join([b"# Rules", b"", b"- " + RULE.encode(), b""]))
    assert places(user) == [(str(path), 3)]


def test_utf16_is_read_and_what_is_no_text_is_named(user):
    path = user.write("CLAUDE.md", f"# Rules\r\n\r\n- {RULE}\r\n".encode("utf-16"))
    user.write("CLAUDE.local.md", RULE.encode("utf-16-le"))
    assert places(user) == [(str(path), 3)]
    assert "CLAUDE.local.md is not a text file" in user.cm("ideas-check", RULE, code=1).stderr


def test_a_file_that_cannot_be_instructions_is_named_and_the_rest_are_read(user):
    path = user.write("CLAUDE.md", f"@huge.md @pipe.md @docs\n\n{RULE}\n")
    user.write("huge.md", "x" * (5 << 20))
    os.mkfifo(user.project / "pipe.md")
    (user.project / "docs").mkdir()
    assert "huge.md" in user.cm("ideas-check", RULE, code=1).stderr
    assert places(user) == [(str(path), 3)]


@pytest.mark.parametrize(
    ("markdown", "candidate", "line"),
    [
        ("| Folder | Holds |\n|---|---|\n| `src/pay/` | Refund logic |\n", "The refund logic is in src/pay", 3),
        ("```sh\nmake seed  # fill the database\n```\n", "Fill the database with make seed", 2),
        ("We sell tea. Prices are\nrounded to cents. Ask\nabout discounts.\n", "Round prices to cents", 1),
        ("## Commit messages\n\n- Write them in English\n", "Write commit messages in English", 3),
        ("## Never\n\n- Use recursion\n", "Don't use recursion", 3),
        ("Call `loadUserProfile` first.\n", "Call load_user_profile first", 1),
    ],
)
def test_a_buried_statement_is_found(user, markdown, candidate, line):
    path = user.write("CLAUDE.md", markdown)
    assert places(user, candidate) == [(str(path), line)]


@pytest.mark.parametrize("command", ["remember", "ideas-add"])
def test_writing_passes_the_same_gate(user, command):
    user.write("CLAUDE.md", "@rules.md\n")
    write_rule(user, "rules.md")
    user.cm(command, "Money is stored in integer cents", code=1)
    assert user.values("all") == []
