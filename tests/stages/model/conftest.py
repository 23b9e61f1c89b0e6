import pytest
from support.clients import clients  # noqa: F401
from support.models import Program, Server, configure


@pytest.fixture
def server():
    server = Server()
    yield server
    server.close()


@pytest.fixture
def program(user):
    program = Program(user)
    configure(user, backend=program.backend)
    return program
