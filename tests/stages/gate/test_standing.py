"""Standing follows from what was said and decided, and from nothing else."""

import random
from datetime import timedelta

import pytest
from support.blocks import FACTS, memory, publish
from support.user import User

SAYINGS = [
    "Always use pnpm, never npm.",
    "Always use npm, never pnpm.",
    "Use pnpm instead of npm.",
    "Never commit directly to main.",
    "Don't commit to main.",
    "Always deploy from the staging branch.",
    "From now on deploy from the release branch.",
    "Always run migrations before the deploy.",
    "Always run migrations after the deploy.",
    "We no longer follow this rule: never commit directly to main.",
    "We use Vitest for unit tests.",
    "Always indent with tabs.",
    "Always indent with spaces.",
]


def standings(user):
    rows = user.rows("list", "--status", "all") + user.rows("review")
    return {row["id"]: (row["value"], row["reason"], len(row["evidence"]), row["importance"]) for row in rows}


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_reading_a_second_run_and_an_undone_undo_change_nothing(user, tmp_path, seed):
    chance = random.Random(seed)
    start = user.clock
    said = list(enumerate(chance.choices(SAYINGS, k=10)))

    def tell(person, day, words):
        person.clock = start + timedelta(days=day)
        person.says(words, session=f"day-{day}")

    for day, words in said:
        tell(user, day, words)
    user.cm("dream")
    other = User(tmp_path / "other")
    for day, words in chance.sample(said, len(said)):
        tell(other, day, words)
        if chance.random() < 0.5:
            other.cm("dream")
    other.cm("dream")
    assert standings(other) == standings(user)

    for row in other.rows("review", "--limit", "2"):
        other.cm("review", chance.choice(["accept", "reject"]), row["id"])
    settled, block = standings(other), other.claude_md.read_text()
    other.cm("dream")
    assert standings(other) == settled
    for run in chance.sample(other.rows("log"), 3):
        other.cm("undo", run["id"])
        other.cm("undo", other.rows("log")[0]["id"])
        assert standings(other) == settled
    assert sorted(other.claude_md.read_text().splitlines()) == sorted(block.splitlines())


def test_undoing_a_night_returns_its_lines_to_the_inbox_and_keeps_later_decisions(user):
    user.says("Always use pnpm, never npm.", "Never commit directly to main.", "We use Vitest for unit tests.")
    night = user.rows("dream")[0]["run"]
    user.cm("review", "accept", memory(user, "Vitest")["id"])
    user.cm("forget", "pnpm")
    user.cm("undo", night)
    user.cm("dream")
    assert [memory(user, words)["status"] for words in ("Vitest", "pnpm", "main")] == ["active", "forgotten", "pending"]
    assert [row["value"] for row in user.rows("review", "--limit", "10")] == ["Never commit directly to main."]


@pytest.mark.parametrize(("answer", "stays"), [("accept", False), ("both", True)])
def test_a_conflict_is_shown_beside_the_line_that_accepting_it_replaces(user, answer, stays):
    publish(user, "Use pnpm, never npm.")
    user.cm("ideas-add", "Use npm, never pnpm.", code=1)
    assert "would replace: Use pnpm, never npm." in user.cm("review").stdout
    (row,) = user.rows("review")
    assert row["conflicts"][0]["text"] == "Use pnpm, never npm."
    user.cm("review", answer, row["id"])
    user.cm("dream")
    assert user.values() == ["Use npm, never pnpm."] + ["Use pnpm, never npm."] * stays


def test_an_edit_takes_no_other_line_away_and_its_key_follows(user):
    publish(user, "Use pnpm, never npm.", FACTS[0])
    edited = memory(user, "Invoices")
    assert "would replace" in user.cm("review", "edit", edited["id"], "Use npm, never pnpm.", code=1).stdout
    user.cm("dream")
    assert user.values() == ["Use pnpm, never npm."]
    assert memory(user, "never pnpm")["key"] == memory(user, "never npm")["key"] != edited["key"]
    assert "at most 600" in user.cm("review", "edit", edited["id"], "word " * 134, code=2).stderr


def test_a_line_that_was_blocked_is_published_once_the_file_no_longer_says_it(user):
    user.write("CLAUDE.md", "- Use pnpm, never npm.\n")
    user.says("Always use pnpm, never npm.")
    user.cm("dream")
    assert user.values("all") == [] and user.rows("review", "--limit", "10") == []
    user.write("CLAUDE.md", "# Shop\n")
    user.cm("publish")
    assert "never npm" in user.claude_md.read_text()


def test_people_are_shown_and_told_of_ten(user):
    ideas = [f"The {animal} service keeps {thing}." for animal, thing in zip(ANIMALS, THINGS, strict=True)]
    for idea in ideas:
        user.cm("ideas-add", idea)
    assert len(user.rows("review")) == len(ideas)
    assert user.cm("review").stdout.count("1 conversation") == 10
    assert user.cm("review", "--limit", "11").stdout.count("1 conversation") == 11
    assert user.rows("status")[0]["inbox"] == 10
    user.says("Add a footer to the basket page.")  # a dream with nothing new does not rank the inbox
    for command in ("status", "report", "dream"):
        shown = user.cm(command).stdout
        assert "10 " in shown and f"{len(ideas)} p" not in shown


ANIMALS = "otter heron badger lynx marten osprey beaver falcon weasel bison gecko walrus".split()  # noqa: SIM905
THINGS = "invoices avatars tariffs rosters coupons parcels ledgers permits recipes tickets badges quotas".split()  # noqa: SIM905
