import pytest

RULES = [
    "Always run the linter before pushing.",
    "Never log customer email addresses.",
    "Always write commit messages in English.",
]


@pytest.fixture
def rules(user):
    """One rule is published, and two more wait in transcripts."""
    user.write("CLAUDE.md", "# Shop\n")
    user.says(RULES[0])
    user.cm("dream")
    for rule in RULES[1:]:
        user.says(rule)
    return sorted(RULES)
