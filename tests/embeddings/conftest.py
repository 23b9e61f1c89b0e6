import pytest
from support.embeddings import FakeServer, prepared


@pytest.fixture
def server():
    with FakeServer() as running:
        yield running


@pytest.fixture
def bare_user(user):
    """A user with a runtime and no model."""
    user.cm("models", "runtime", prepared() / "cm/runtime")
    return user
