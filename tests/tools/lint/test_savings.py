"""What `cm lint` says can go, once it has a project's conversations."""

import os
import pty
import subprocess

import pytest
from support.conversation import Conversation
from support.models import Program, answer, configure, fact
from support.user import BIN

LONG_AGO = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2020-01-01T00:00:00Z")
WIDGETS = (
    "## Widgets (`web/`)\n\n- Every widget takes its colours from the theme.\n- Keep each widget under one screen.\n"
)
BILLING = "# Invoices\n\nSee `round_cents`, `TaxTable` and `pay/ledger.py`.\n\n" + "Sums are exact. " * 300 + "\n"


def savings(user):
    return [row for row in user.rows("lint", code=None) if "tokens" in row]


def start(user, text):
    user.git("init", "-q")
    user.write("CLAUDE.md", text)
    for name in ("web/app.ts", "api/main.py"):
        user.write(name, "")
    user.commit(env=LONG_AGO)


def work(user, in_web=1, in_api=11):
    for number, name in enumerate(["web/app.ts"] * in_web + ["api/main.py"] * in_api):
        last = Conversation(user).says(f"Look into ticket {number}").writes(name, f"# {number}")
    user.cm("dream")
    return last


def fix(user, *keys):
    """Answers each question of `cm lint --fix` on a terminal, and gives what stood before each."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [BIN / "cm", "lint", "--fix"], stdin=theirs, stdout=theirs, cwd=user.project, env=user.env
    )
    os.close(theirs)
    screens = []
    for key in keys:
        seen = b""
        while b"[q]uit" not in seen:
            seen += os.read(ours, 1)
        screens.append(seen.decode())
        os.write(ours, key.encode())
    assert process.wait(timeout=60) in (0, 1)
    os.close(ours)
    return screens


def test_an_overruled_line_goes_only_after_a_yes(user):
    text = "\ufeff- Use tabs for indentation.\n- Be brief. Use npm to install packages.\n- Keep this.\n".replace(
        "\n", "\r\n"
    )
    start(user, text)
    user.says("Never use tabs for indentation.")
    user.says("From now on use pnpm to install packages.")
    user.cm("dream")
    original = user.claude_md.read_bytes()
    rows = savings(user)
    assert [(row["line"], row["rule"], row["fixable"]) for row in rows] == [(n, "overruled", True) for n in (1, 2)]
    assert rows[0]["evidence"][0]["quote"] == "Never use tabs for indentation." and rows[0]["tokens"] == 7

    user.cm("lint", "--fix", stdin="y\ny\n", code=1)
    assert "+- Be brief." in user.cm("lint", "--fix", "--dry-run", code=1).stdout
    fix(user, "n", "q")
    assert user.claude_md.read_bytes() == original

    assert "Use tabs" in fix(user, "n", "y")[0]
    assert user.claude_md.read_bytes() == original.replace(b" Use npm to install packages.", b"")
    user.cm("undo")
    assert user.claude_md.read_bytes() == original
    fix(user, "y", "y")
    user.cm("dream")
    assert user.claude_md.read_bytes().startswith("\ufeff- Be brief.\r\n- Keep this.\r\n".encode())
    assert "Never use tabs" in user.claude_md.read_text() and savings(user) == []


@pytest.mark.parametrize("since", ["written", "said again", "rejected"])
def test_a_line_that_has_the_last_word_stays(user, since):
    line = "- Use tabs for indentation.\n"
    start(user, "" if since == "written" else line)
    user.says("Never use tabs for indentation.")
    if since == "written":
        user.write("CLAUDE.md", line)
    if since == "said again":
        user.says("Always use tabs for indentation.")
    user.cm("dream")
    if since == "rejected":
        user.cm("review", "reject", user.rows("review")[0]["id"])
    assert savings(user) == []


def test_a_line_that_a_model_read_as_overturned(user):
    start(user, "- Lint the prose with vale before each release.\n")
    program = Program(user)
    configure(user, backend=program.backend)
    user.says("the docs should get no automatic checking any more")
    overturned = "the prose with vale before each"
    program.will_say(
        answer(fact("The docs get no automatic checking.", "1: no automatic checking", overturns=overturned))
    )
    user.cm("dream")
    (row,) = savings(user)
    assert row["rule"] == "overruled" and "no automatic checking" in row["message"]


@pytest.mark.parametrize(
    ("said", "is_reported"),
    [
        ("We no longer need to always run `make lint` before committing.", True),
        ("You no longer need to run `make lint` before committing.", True),
        ("You no longer need to run `make lint`.", True),
        ("You don't have to run make lint before committing anymore.", True),
        ("You don't need to run `make lint`.", False),
        ("You no longer need to run `make docs` before committing.", False),
        ("You no longer need to run `make lint` on the vendored parser.", False),
    ],
)
def test_a_line_that_was_taken_back(user, said, is_reported):
    start(user, "- Always run `make lint` before committing.\n")
    user.says(said)
    user.cm("dream")
    assert [row["rule"] for row in savings(user)] == ["overruled"] * is_reported
    assert user.values() == []


def test_a_line_that_git_does_not_track_has_its_date_too(user):
    user.says("Never use tabs for indentation.")
    user.write("CLAUDE.md", "- Use tabs for indentation.\n")
    user.cm("dream")
    assert savings(user) == []


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("## Web\n\nEvery widget takes its colours from the theme.", True),
        ("- React widgets under `web/` must take their colours from the theme.", True),
        ("- The widgets are in `web/`, and take their colours from the theme.", False),
    ],
)
def test_a_line_that_tells_where_things_are_is_no_path_rule(user, text, is_reported):
    start(user, text + "\n")
    work(user)
    assert len(savings(user)) == is_reported


def test_a_line_with_others_under_it_is_left_to_the_person(user):
    start(user, "- Use tabs for indentation.\n  - Also in scripts\n")
    user.says("Never use tabs for indentation.")
    user.cm("dream")
    assert [row["fixable"] for row in savings(user)] == [False]


def test_a_section_about_one_folder_becomes_a_path_rule(user):
    bullet = "- In `web/`, every string that people see goes through the translation table first.\n"
    start(user, f"# Shop\n\n{WIDGETS}\n## All\n\n- Be brief.\n{bullet}")
    original = user.claude_md.read_text()
    assert savings(user) == []
    work(user)
    section, _ = savings(user)
    assert (section["line"], section["rule"]) == (3, "one-folder") and "1 of 12" in section["message"]
    assert [seen["quote"] for seen in section["evidence"]] == ["web/app.ts"] and 20 < section["tokens"] < 30
    fix(user, "y", "y")
    rule = user.project / ".claude/rules/web.md"
    assert rule.read_text() == f'---\npaths:\n  - "web/**"\n---\n\n{WIDGETS}\n{bullet}'
    assert user.claude_md.read_text() == "# Shop\n\n## All\n\n- Be brief.\n"
    assert user.rows("lint") == []
    user.cm("undo")
    user.cm("undo")
    assert user.claude_md.read_text() == original and not rule.exists()


@pytest.mark.parametrize(
    ("text", "in_web", "in_api"),
    [
        (WIDGETS, 6, 6),
        (WIDGETS, 0, 4),
        (WIDGETS + "- Never edit these by hand.\n", 1, 11),
        (WIDGETS + "- Their data comes from `api/main.py`.\n", 1, 11),
        (WIDGETS + "- Check them with `npm test`.\n", 1, 11),
    ],
    ids=["often opened", "little history", "a ban", "two folders", "a command that is run elsewhere"],
)
def test_a_section_that_is_needed_elsewhere_stays(user, text, in_web, in_api):
    start(user, text)
    work(user, in_web, in_api).runs("npm test")
    user.cm("dream")
    assert savings(user) == []


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.local.md"])
def test_no_move_hides_lines_from_an_agent_or_shows_personal_ones(user, name):
    start(user, "")
    user.claude_md.unlink()
    user.write(name, WIDGETS)
    work(user)
    assert [(row["rule"], row["fixable"]) for row in savings(user)] == [("one-folder", False)]


def test_a_long_import_that_seldom_comes_up_is_read_on_demand(user):
    user.write("docs/billing.md", BILLING)
    user.write("docs/style.md", BILLING.replace("Sums are exact", "Names are short"))
    user.cm("config", "add", "lint.ignore", "duplicate-rule")
    start(user, "@docs/billing.md\n@docs/style.md\n")
    work(user).says("why is this invoice off by a cent?")
    user.cm("dream")
    (row,) = savings(user)
    assert (row["line"], row["rule"]) == (1, "long-import") and row["tokens"] > 1000
    assert "invoice" in row["evidence"][0]["quote"]
    fix(user, "y")
    assert user.claude_md.read_text() == "Read `docs/billing.md` when a task concerns: Invoices\n@docs/style.md\n"
    user.cm("undo")
    for number in range(6):
        Conversation(user).says(f"next ticket {number}").runs("grep -r round_cents .").writes("api/main.py", "")
    user.cm("dream")
    assert savings(user) == []


def test_a_line_whose_tool_was_replaced_and_banned_is_overruled(user):
    start(user, "- Use npm for installs.\n")
    user.says("From now on use pnpm for installs, never npm.")
    user.cm("dream")
    assert [row["rule"] for row in savings(user)] == ["overruled"]
