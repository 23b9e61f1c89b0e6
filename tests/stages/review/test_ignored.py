"""A rule that is loaded and does not hold gets a row, a remedy and a line in the report."""

import contextlib
import os
import pty
import subprocess
from datetime import datetime, timedelta

import pytest
from support.blocks import memory
from support.conversation import Conversation
from support.hooks import is_denied
from support.models import Program, answer
from support.user import BIN

PNPM = "Use pnpm, never npm."
TEMPLATE = "When creating a PR, always use the PR template."
LINT = "Always run `make lint` before committing."


def instruct(user, *lines, ending="\n"):
    """The person's own lines, written at the time of the user's clock."""
    user.write("CLAUDE.md", ending.join(["# Shop", "", *(f"- {line}" for line in lines), ""]))
    os.utime(user.claude_md, (user.clock.timestamp(),) * 2)


def later(user):
    """Conversations from here on come after all that cm has done."""
    user.clock = datetime.now().astimezone() + timedelta(hours=1)


def ignored(user):
    return [row for row in user.rows("review") if row["kind"] == "ignored"]


def dreamt(user):
    user.cm("dream")
    return ignored(user)


def measured(user):
    return [row for row in user.rows("report") if row["what"] == "measured"]


def test_only_repeats_since_the_line_was_there_count_whatever_changes_the_file_later(user):
    user.says("Always use pnpm, never npm.")
    instruct(user, PNPM)
    assert dreamt(user) == []
    user.says("I told you: always use pnpm, never npm.")
    user.cm("remember", "Thumbnails are cached at the edge.")
    user.write("CLAUDE.md", user.claude_md.read_text() + "\nPrices are in cents.\n")
    [row] = dreamt(user)
    assert (row["value"], row["repeats"], row["memory"]) == (PNPM, 1, None)
    assert ["I told you" in seen["quote"] for seen in row["evidence"]] == [True]
    assert (row["conflicts"][0]["file"], row["conflicts"][0]["line"]) == (str(user.claude_md), 3)


def test_git_dates_each_line(user):
    def commit(*lines):
        user.write("CLAUDE.md", "".join(f"- {line}\n" for line in lines))
        user.commit(env={"GIT_COMMITTER_DATE": user.clock.isoformat(timespec="seconds")})

    user.git("init", "-q")
    commit(PNPM)
    user.says("Always use pnpm, never npm.", "Never log access tokens.")
    commit(PNPM, "Never log access tokens.")
    assert [row["value"] for row in dreamt(user)] == [PNPM]


def test_a_rider_in_two_conversations_is_a_repeat_and_talk_of_the_subject_is_none(user):
    instruct(user, TEMPLATE, "Always keep the invoice layout narrow.")
    user.says("fix the typo, then create a PR using the PR template")
    user.says("why is the invoice layout so narrow?")
    user.says("is the invoice layout narrow on phones?")
    assert dreamt(user) == []
    user.says("push it and create the PR, use the PR template")
    assert [(row["value"], row["repeats"]) for row in dreamt(user)] == [(TEMPLATE, 2)]


@pytest.mark.parametrize(
    ("rule", "said", "is_repeat"),
    [
        (PNPM, "No, use pnpm.", True),
        (PNPM, "Use npm here, not pnpm.", False),
        ("Never commit directly to main.", "stop. don't commit to main", True),
        ("Never commit directly to main.", "commit directly to main", False),
        ("When you open a PR, use the docs/PR_TEMPLATE.md template.", "push it, and use the PR template", True),
        ("When you open a PR, use the docs/PR_TEMPLATE.md template.", "push it and open a PR", False),
        ("Always open pull requests as drafts.", "fix it and open a pull request", False),
        ("Update CHANGELOG.md when you add a flag.", "update the flag", False),
    ],
)
def test_a_repeat_has_what_the_rule_demands(user, rule, said, is_repeat):
    instruct(user, rule)
    user.says(said)
    user.says(said)
    assert [row["repeats"] for row in dreamt(user)] == ([2] if is_repeat else [])


def test_a_model_finds_a_repeat_in_other_words(user):
    rule = "Look for an existing helper before you write a new one."
    instruct(user, rule, PNPM)
    user.says("there is already a date formatter in utils, why did you make another")
    assert dreamt(user) == []
    model = Program(user)
    repeats = [
        {"line": "existing helper before you write", "turns": ["1: there is already a date formatter"]},
        {"line": PNPM, "turns": ["1: words that nobody typed"]},
    ]
    model.will_say(answer(repeated=repeats))
    user.cm("dream", "--model", model.backend)
    [row] = ignored(user)
    assert (row["value"], "date formatter" in row["evidence"][0]["quote"]) == (rule, True)
    assert user.values() == []


@pytest.mark.parametrize(
    ("rule", "acts", "breaches"),
    [
        ("Use pnpm.", ["npm i zod", "pnpm add zod", "grep npm README.md", "npm view zod"], 1),
        ("Use pnpm.", ["cd /elsewhere && npm install"], 0),
        ("Use pnpm.", ["cd web && npm install"], 1),
        ("Use pnpm, never npm, unless the package is published.", ["npm install"], 0),
        ("Use pnpm in `web/`, never npm.", ["cd api && npm install"], 0),
        ("Never run `jest`.", ["npx jest"], 1),
        ("Use `uv run pytest`, not `pytest`.", ["uv run pytest", "pytest"], 1),
        ("Never edit `dist/`.", ["+dist/app.js", "+src/dist.js"], 1),
        (LINT, ["+a.c", "git commit -m a", "+a.c", "make lint && git commit -m b", "+a.md", "git commit -m c"], 1),
        ("Run `make test` before you finish.", ["+a.c", "make test", "+a.c"], 1),
        ("Run `make test` before you finish.", ["+a.c", "make test"], 0),
    ],
)
def test_breaches_are_read_from_commands_and_edits(user, rule, acts, breaches):
    instruct(user, rule)
    talk = Conversation(user).says("Get on with it.")
    for act in acts:
        talk.writes(act[1:], "new") if act.startswith("+") else talk.runs(act)
    talk.replies("Done.")
    assert [row["breaches"] for row in dreamt(user)] == ([breaches] if breaches else [])


def test_a_check_is_replayed_waits_for_a_person_is_reported_and_is_undone(user):
    Conversation(user).says("Add dayjs.").runs("npm i dayjs")
    instruct(user, PNPM)
    Conversation(user).says("Add zod.").runs("npm install zod").says("No, always use pnpm, never npm.")
    [row] = dreamt(user)
    check = row["remedies"][0]
    assert (row["repeats"], row["breaches"], check["kind"], check["fired"]) == (1, 1, "check", 2)
    assert [seen["quote"] for seen in check["examples"]] == ["npm i dayjs", "npm install zod"]
    assert "would have fired 2 times" in user.cm("review").stdout
    user.cm("review", "check", row["id"], env={"CLAUDECODE": "1"}, code=2)
    assert not is_denied(user, "npm ci")

    user.cm("review", "check", row["id"])
    assert is_denied(user, "npm ci") and ignored(user) == []
    user.cm("undo")
    assert not is_denied(user, "npm ci") and ignored(user) == [row]
    assert "Waiting in `cm review`: 1 decision." in user.cm("report").stdout

    user.cm("review", "accept", row["id"])
    assert is_denied(user, "npm ci")
    later(user)
    Conversation(user).says("Install it all.").runs("npm ci", "The user's guard denies `npm`.").runs("pnpm install")
    assert dreamt(user) == []
    [effect] = measured(user)
    assert (effect["before"], effect["after"], effect["stopped"]) == (
        {"conversations": 1, "repeats": 1, "breaches": 1},
        {"conversations": 1, "repeats": 0, "breaches": 0},
        1,
    )
    assert "stopped 1 time" in user.cm("report").stdout


def test_one_key_takes_a_remedy(user):
    instruct(user, PNPM)
    Conversation(user).says("Add zod.").runs("npm install zod")
    user.cm("dream")
    ours, theirs = pty.openpty()
    with subprocess.Popen([BIN / "cm", "review"], stdin=theirs, stdout=theirs, cwd=user.project, env=user.env) as cm:
        shown = b""
        while b"[q]uit" not in shown:
            shown += os.read(ours, 4096)
        while cm.poll() is None:
            os.write(ours, b"c")
            with contextlib.suppress(subprocess.TimeoutExpired):
                cm.wait(0.2)
    os.close(ours)
    os.close(theirs)
    assert b"[c]heck  [w]ord" in shown and is_denied(user, "npm ci")


def test_rewording_an_own_line_changes_only_that_line_and_is_undone_after_other_changes(user):
    instruct(user, "Prices are in cents. " + PNPM, "Deploy on Mondays.", ending="\r\n")
    original = user.claude_md.read_bytes()
    user.says("Always use pnpm, never npm.")
    [row] = dreamt(user)
    user.cm("review", "word", row["id"])
    run = user.rows("log")[0]["id"]
    assert user.claude_md.read_bytes() == original.replace(b"Use pnpm", b"IMPORTANT: Use pnpm")
    [effect] = measured(user)
    assert (ignored(user), effect["step"], effect["before"]["repeats"]) == ([], "word", 1)
    user.write("CLAUDE.md", user.claude_md.read_bytes() + b"- Ship small.\r\n")
    user.cm("undo", run)
    assert user.claude_md.read_bytes() == original + b"- Ship small.\r\n"
    assert [again["id"] for again in ignored(user)] == [row["id"]]


def test_a_line_of_the_block_comes_back_if_its_remedy_fails_and_a_dismissal_keeps_the_rule(user):
    user.says("Never log access tokens.", PNPM.replace("Use", "Always use"))
    assert dreamt(user) == [] and measured(user) == []
    user.clock = datetime.now().astimezone() - timedelta(minutes=1)
    user.says("Never log access tokens.")
    [row] = dreamt(user)
    assert row["memory"] == memory(user, "access tokens")["id"]
    assert [(effect["step"], effect["after"]["repeats"]) for effect in measured(user)] == [("published", 1)]
    user.cm("review", "edit", row["id"], "Never log access tokens, even in tests.")
    assert "even in tests" in user.claude_md.read_text() and ignored(user) == []
    later(user)
    user.says("Never log access tokens, even in tests.")
    assert [again["repeats"] for again in dreamt(user)] == [1]
    user.cm("review", "reject", row["id"])
    user.says("Never log access tokens, even in tests.")
    assert dreamt(user) == [] and "even in tests" in user.claude_md.read_text()


def test_a_rule_that_is_repeated_in_one_folder_moves_there(user):
    rule = "Never hard-code colours."
    user.cm("remember", rule)
    user.cm("dream")
    block = user.claude_md.read_text()
    later(user)
    for name in ("cart", "menu"):
        Conversation(user).says(f"Restyle the {name}.").writes(f"web/{name}/style.css", "a {}").says(rule)
        Conversation(user).says(f"Serve the {name}.").writes(f"api/{name}.go", "package api")
    [row] = dreamt(user)
    user.cm("review", "move", row["id"])
    assert memory(user, "colours")["paths"] == ["web/**"]
    assert [rule in path.read_text() for path in (user.project / ".claude/rules").iterdir()] == [True]
    user.cm("undo")
    assert user.claude_md.read_text() == block


def test_a_rule_that_no_hook_can_test_is_recalled_at_its_moment(user):
    instruct(user, TEMPLATE)
    for _ in range(2):
        Conversation(user).says("create a PR using the PR template").runs("gh pr create --fill")
    [row] = dreamt(user)
    assert (row["breaches"], row["remedies"][0]["fired"]) == (0, 2)
    user.cm("review", "check", row["id"])
    assert [is_denied(user, "gh pr create") for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("text", "is_breach"),
    [
        ("## Tools\n\n- Use npm\n", True),
        ("## Don't\n\n- Use npm\n", False),
        ("You must never:\n\n- Use npm\n", False),
        ("## Mistakes to avoid\n\n- Never use pnpm.\n", True),
        ("## When you publish\n\n- Never use pnpm.\n", False),
        ("## Legacy (`old/`)\n\n- Use npm\n", False),
    ],
)
def test_a_line_is_read_with_what_introduces_it(user, text, is_breach):
    os.utime(user.write("CLAUDE.md", text), (user.clock.timestamp(),) * 2)
    Conversation(user).says("Add zod.").runs("pnpm add zod")
    assert len(dreamt(user)) == is_breach


def test_the_check_of_an_own_line_holds_while_the_file_asks_for_it(user):
    instruct(user, PNPM)
    Conversation(user).says("Add zod.").runs("npm install zod")
    [row] = dreamt(user)
    user.cm("review", "check", row["id"])
    for line, holds in [("Use npm.", False), (PNPM, True), ("Never run `npm`.", True), ("Be brief.", False)]:
        instruct(user, line)
        assert (is_denied(user, "npm ci"), len(user.rows("guard", "list"))) == (holds, holds)


@pytest.mark.parametrize(
    ("rule", "tool", "breach"),
    [("Use pnpm.", "npm i -g pnpm", "npm i zod"), ("Use uv.", "pip install -U uv", "pip install httpx")],
)
def test_installing_the_chosen_installer_is_no_breach(user, rule, tool, breach):
    instruct(user, rule)
    Conversation(user).says("Set it up.").runs(tool).runs(breach)
    [row] = dreamt(user)
    user.cm("review", "check", row["id"])
    assert row["breaches"] == 1
    assert [is_denied(user, line) for line in (tool, breach, f"{tool} && {breach}")] == [False, True, True]


@pytest.mark.parametrize("lead", ["", "I told you: "])
def test_a_line_of_any_form_that_is_typed_again_word_for_word_is_a_repeat(user, lead):
    lines = [
        "No emojis in commit messages.",
        "Ask before adding a dependency.",
        "All API responses must be camelCase.",
        "Commit messages are in English.",
        "Tests go in `tests/`, not next to the source.",
        "Prices are stored in cents.",
    ]
    instruct(user, *lines, "Thumbnails are cached at the edge.")
    for _ in range(2):
        user.says(*(lead + line for line in lines), "Thumbnails are cached at the edge?")
    assert {row["value"]: row["repeats"] for row in dreamt(user)} == dict.fromkeys(lines, 2)


def test_banned_code_in_two_conversations_is_a_breach_where_the_rule_holds(user):
    instruct(user, "Never use `console.log` in `src/`.")
    for name in ("scripts/a.ts", "scripts/b.ts", "src/a.ts"):
        Conversation(user).says("Add a feature.").writes(name, "console.log(1)")
    assert dreamt(user) == []
    Conversation(user).says("Add another.").writes("src/b.ts", "console.log(2)")
    assert [row["breaches"] for row in dreamt(user)] == [2]


def test_only_a_person_rejects_a_row_and_can_restore_it(user):
    instruct(user, PNPM)
    Conversation(user).says("Add zod.").runs("npm install zod")
    [row] = dreamt(user)
    assert "only a person" in user.cm("review", "reject", row["id"], env={"CLAUDECODE": "1"}, code=2).stderr
    user.cm("review", "restore", row["id"], code=2)
    user.cm("review", "reject", row["id"])
    assert ignored(user) == []
    assert "Back in the inbox" in user.cm("review", "restore", row["id"]).stdout
    assert ignored(user) == [row]


@pytest.mark.parametrize("is_own_line", [True, False])
def test_a_free_rewording_keeps_the_count_and_the_old_words_stay_away(user, is_own_line):
    old, new = "Always keep answers short and skip the summary.", "Reply in three lines at most."
    instruct(user, old) if is_own_line else user.says(old)
    user.cm("dream")
    for said in (old, "Always keep answers short, and skip summaries."):
        user.clock = datetime.now().astimezone() - timedelta(minutes=1)
        user.says(said)
    [row] = dreamt(user)
    user.cm("review", "edit", row["id"], new)
    user.cm("dream")
    [effect] = measured(user)
    assert (effect["value"], effect["before"]) == (new, {"conversations": 2, "repeats": 2, "breaches": 0})
    assert user.rows("review") == [] and "summar" not in user.claude_md.read_text()


def test_the_report_quotes_what_a_line_came_from_at_the_time(user):
    [row] = user.rows("remember", "Cache thumbnails for a day.")
    user.cm("review", "edit", row["id"], "Cache thumbnails for a week.")
    report = user.cm("report", "--since", "7d").stdout
    assert 'from "Cache thumbnails for a day."' in report and 'from "Cache thumbnails for a week."' not in report
