import pytest
from support.conversation import Conversation


@pytest.fixture
def chat(user):
    return Conversation(user).says("Carry on with the checkout page.")


@pytest.fixture
def learnt(user):
    """Dreams, and gives each memory's status by its value."""

    def dream():
        user.cm("dream")
        return {memory["value"]: memory["status"] for memory in user.rows("list", "--status", "all")}

    return dream
