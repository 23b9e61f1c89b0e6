"""Which waiting memories get a row, and in what order."""

from support.conversation import Conversation
from support.user import User

GUESSES = [
    "Use Redis for the session store.",
    "We deploy with Fly.io, not Heroku.",
    "Prefer composition over inheritance.",
    "Error messages should be lowercase with no trailing period.",
]
FIRST = "We use Alembic for database migrations."
REWORDED = "Database migrations should use Alembic."


def rows(user):
    """What a person is shown."""
    shown = user.cm("review").stdout
    return [row for row in user.rows("review") if row["value"] in shown]


def test_a_fact_has_one_row_and_its_rejection_holds_for_other_words(user):
    user.says(FIRST)
    user.says(REWORDED)
    user.cm("dream")
    [row] = rows(user)
    assert row["conversations"] == 2
    user.cm("review", "reject", row["id"])
    user.says("Let's use Alembic for all the database migrations.")
    user.cm("dream")
    assert rows(user) == []


def test_close_wordings_of_two_facts_keep_their_rows(user):
    user.says("Use pnpm for installs in the web package.")
    user.says("Don't use pnpm for installs in the web package.")
    user.cm("dream")
    assert len(rows(user)) == 2


def test_what_a_person_waits_for_comes_first_and_what_was_observed_last(user):
    for guess in GUESSES:
        user.says(guess)
    Conversation(user).says("Go on.").runs("cargo test").writes("ruff.toml", "line-length = 100")
    user.cm("dream")
    user.cm("ideas-add", "zebra crossing")
    values = [row["value"] for row in rows(user)]
    assert values[0] == "zebra crossing"
    assert set(values[1:5]) == set(GUESSES)
    assert len(values) == 7


def test_the_order_of_reading_does_not_change_the_ranking(tmp_path_factory):
    rankings = []
    for guesses in (GUESSES, GUESSES[::-1]):
        user = User(tmp_path_factory.mktemp("ranking").resolve())
        for guess in guesses:
            user.says(guess)
            user.cm("dream")
        rankings.append([row["value"] for row in user.rows("review")])
    assert rankings[0] == rankings[1]
    assert set(rankings[0]) == set(GUESSES)
