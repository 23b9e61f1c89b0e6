import shutil

import pytest
from support.server import Server
from support.shop import furnish
from support.user import User

PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "the page's tests need chromium on PATH"
    expect.set_options(timeout=PATIENCE_MS)
    env = User(tmp_path_factory.mktemp("browser")).env
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, env=env)


@pytest.fixture
def server(user):
    with Server(user) as running:
        yield running


@pytest.fixture
def shop(user):
    furnish(user)


@pytest.fixture
def visit(browser, server):
    """Opens a view. A script error, a broken content policy or a request to another server fails the test."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(PATIENCE_MS)
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    own = f"http://127.0.0.1:{server.port}/"
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))

    def open_view(view="editor"):
        page.goto(f"{server.url}#view={view}")
        return page

    yield open_view
    page.close()
    assert faults == []
