"""Replaying a history."""

from datetime import datetime, timedelta

import pytest
from support.conversation import Conversation

RULE = "always use pnpm here, never npm"


def backtest(user, *words):
    rows = user.rows("backtest", *words)
    return [[row for row in rows if row["kind"] == kind] for kind in ("repeat", "rule", "summary")]


def files_of(user):
    return {path: path.read_bytes() for path in user.home.rglob("*") if path.is_file()}


def test_a_repeat_has_both_quotes_and_the_cost_of_the_block(user):
    first = user.says(RULE)
    user.says("Add a footer to the basket page.")
    again = user.says("Add a date picker.", "No, use pnpm, not npm.")
    [repeat], [rule], [summary] = backtest(user)
    assert repeat["value"] == rule["value"] == "Use pnpm, never npm."
    assert [(repeat[when]["file"], repeat[when]["line"], repeat[when]["quote"]) for when in ("first", "again")] == [
        (str(user.transcript(first)), 1, RULE),
        (str(user.transcript(again)), 3, "No, use pnpm, not npm."),
    ]
    assert repeat["correction"] is True
    assert (summary["conversations"], summary["conversations_with_block"], summary["turns"]) == (3, 2, 4)
    assert summary["total_tokens"] == 2 * repeat["block_tokens"]

    shown = user.cm("backtest").stdout
    assert all(part in shown for part in (RULE, "use pnpm, not npm.", f"{repeat['block_tokens']} tokens"))
    user.cm("dream")
    assert repeat["block_tokens"] == pytest.approx(len(user.claude_md.read_text()) / 4, abs=15)


@pytest.mark.parametrize(
    ("first", "again"),
    [
        (RULE, "I told you to use pnpm"),
        ("Never commit directly to main.", "stop. don't commit to main"),
        ("Always use Vitest for unit tests.", "Again: use vitest for the unit tests"),
        ("今後はコミットメッセージは英語で書いて", "だからコミットメッセージは英語で書いてください"),
        ("以后提交信息必须用英文", "我说过，提交信息要用英文"),
    ],
)
def test_a_repeat_in_other_words(user, first, again):
    user.says(first)
    user.says(again)
    assert len(backtest(user)[0]) == 1


@pytest.mark.parametrize(
    "later", ["Why is pnpm so slow today?", "Use yarn instead of pnpm.", "Never log access tokens."]
)
def test_a_mention_a_change_of_mind_or_another_rule_is_no_repeat(user, later):
    user.says(RULE)
    user.says(later)
    assert backtest(user)[0] == []


def test_only_what_would_confirm_a_rule_repeats_it(user):
    user.says("Never amend commits.")
    user.says("We don't need to commit.")
    user.says("Don't amend commits.")
    assert [repeat["again"]["quote"] for repeat in backtest(user)[0]] == ["Don't amend commits."]


def test_only_the_past_is_known(user):
    earlier = user.says(RULE, RULE)
    user.says(RULE)
    user.says("Thanks, that is all.", session=earlier)
    assert backtest(user)[0] == []


def test_what_waited_in_the_pool_saved_nothing(user):
    sessions = [user.says(f"{start}deploy through ArgoCD.") for start in ("We ", "Always ", "Always ")]
    [repeat] = backtest(user)[0]
    assert repeat["again"]["file"] == str(user.transcript(sessions[2]))


def test_a_superseded_rule_was_no_longer_in_the_block(user):
    for words in (RULE, "Always use yarn, never pnpm.", RULE):
        user.says(words)
    assert backtest(user)[0] == []


def test_a_message_sent_again_counts_once(user):
    user.says(RULE)
    Conversation(user).says("use pnpm, not npm").interrupts().says("use pnpm, not npm")
    assert len(backtest(user)[0]) == 1


def test_projects_do_not_share_a_block(user):
    user.says(RULE)
    user.says(RULE, cwd=user.home / "blog")
    repeats, rules, [summary] = backtest(user, "--all")
    assert (repeats, len(rules), summary["projects"]) == ([], 2, 2)


def test_corrections_and_failures_are_counted_before_and_after(user):
    Conversation(user).says("Add zod.").runs("npm install zod", "EUNSUPPORTEDPROTOCOL").says(RULE)
    Conversation(user).says("Add dayjs.").runs("npm install dayjs", "EUNSUPPORTEDPROTOCOL").runs("npm ci", "no lock")
    Conversation(user).says("Add a test.").runs("pnpm test", "1 failed").says("use pnpm, not npm")
    [rule] = backtest(user)[1]
    assert rule["before"] == {"conversations": 1, "corrections": 1, "failures": 1}
    assert rule["after"] == {"conversations": 2, "corrections": 1, "failures": 2}


def test_rules_that_met_no_friction_are_listed_on_request(user):
    user.says("Never log access tokens.", RULE)
    Conversation(user).says("Add zod.").refuses("Bash", {"command": "npm install zod"}, "use pnpm, not npm")
    assert "access tokens" not in user.cm("backtest").stdout
    assert "access tokens" in user.cm("backtest", "--rules").stdout


def test_a_rule_given_by_hand_counts_from_then(user):
    user.cm("remember", "Use pnpm, never npm.")
    user.says(RULE)
    assert backtest(user)[0] == []
    user.clock = datetime.now().astimezone() + timedelta(hours=1)
    user.says(RULE)
    assert len(backtest(user)[0]) == 1


def test_what_a_person_has_written_down_is_left_out(user):
    user.write("CLAUDE.md", "- Use pnpm, never npm.\n")
    user.says(RULE)
    user.says(RULE)
    repeats, rules, [summary] = backtest(user)
    assert (repeats, rules, summary["already_written"]) == ([], [], 1)


def test_the_result_is_the_same_after_a_dream_and_without_the_transcripts(user):
    sessions = [user.says(RULE), user.says("use pnpm, not npm")]
    [before] = backtest(user)[0]
    user.cm("dream")
    for session in sessions:
        user.transcript(session).unlink()
    assert backtest(user)[0] == [before]


@pytest.mark.parametrize("dreamt", [False, True])
def test_nothing_is_changed(user, dreamt):
    user.says(RULE)
    if dreamt:
        user.cm("dream")
    user.says(RULE)
    before = files_of(user)
    assert len(backtest(user)[0]) == 1
    assert files_of(user) == before


def test_no_history_says_where_it_looked(user):
    assert ".claude" in user.cm("backtest").stdout
    assert backtest(user)[2][0]["conversations"] == 0
