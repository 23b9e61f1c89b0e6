"""Saves each view of the page, in light, dark and narrow, on an invented project and an empty one.

Usage: PYTHONPATH=tests python tests/web/screenshots.py FOLDER
"""

import shutil
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from playwright.sync_api import sync_playwright
from support.conversation import Conversation
from support.server import Server
from support.shop import furnish
from support.user import User

LOOKS = {"light": ("light", 1280, 800), "dark": ("dark", 1280, 800), "narrow": ("light", 400, 800)}


def save_search(page, file):
    page.keyboard.type("/postgres connection\n")
    page.get_by_role("button", name="Copy the resume command").wait_for()
    page.screenshot(path=file)
    page.reload()
    page.locator("main > .review").wait_for()


def add_a_day(user):
    """A learnt rule is broken, and one request comes a third time."""
    user.clock = datetime.now().astimezone()
    talk = Conversation(user).says("Check the address form with zod.").runs("npm install zod")
    talk.says("No, always use pnpm here, never npm.").runs("pnpm add zod")
    for prompt in ("commit, push and open a PR", "commit and push, then open the PR", "commit, push, open a PR"):
        user.says(prompt)
    user.cm("dream")


def save_views(browser, url, folder, name, look):
    scheme, width, height = LOOKS[look]
    page = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": height})
    for view in ("editor", "review", "pictures"):
        page.goto(f"{url}#view={view}")
        if view == "editor":
            page.get_by_role("region", name="Findings").get_by_text("finding").wait_for()
        elif view == "review":
            page.locator("main > .review").wait_for()
            if name != "empty":
                save_search(page, folder / f"{name}-search-{look}.png")
                page.locator(".receipt:not([aria-busy])").wait_for(state="attached")
        else:
            page.set_viewport_size({"width": width, "height": 2 * height})
            page.get_by_role("button", name="Run the backtest").click()
            page.get_by_text("Replaying").wait_for(state="detached")
        page.screenshot(path=folder / f"{name}-{view}-{look}.png")
    page.close()


def main(folder, scratch):
    user = User(scratch)
    with sync_playwright() as playwright, Server(user) as server:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), env=user.env)
        save_views(browser, server.url, folder, "empty", "light")
        furnish(user)
        add_a_day(user)
        for look in LOOKS:
            save_views(browser, server.url, folder, "shop", look)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as home:
        main(Path(sys.argv[1]), Path(home).resolve())
