import pytest


@pytest.fixture
def user(user):
    """One who has all three agents, and whose installs reach no real scheduler."""
    for folder in (".claude", ".codex", ".gemini"):
        (user.home / folder).mkdir()
    user.cm("config", "set", "install.scheduler", "none")
    return user
