"""Measures what a key costs in the page's Raw mode: CPU time of Chromium's main thread, up to the next frame.

Usage: typing_lag.py [KILOBYTES ...]
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from sandboxed import BINARY, Sandbox

TYPED = "Run the linter before you push.\nKeep each commit small."
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def instructions(size: int) -> str:
    text = ""
    while len(text) < size:
        rules = (f"- Keep `module_{len(text)}_{rule}` **small**, and test it first.\n" for rule in range(8))
        text += f"## Part {len(text)}\n\n{''.join(rules)}\n"
    return text


def milliseconds_per_key(page: Page) -> list[float]:
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        page.evaluate(NEXT_FRAME)
        metrics = meter.send("Performance.getMetrics")["metrics"]
        return next(1000 * float(metric["value"]) for metric in metrics if metric["name"] == "TaskDuration")

    page.get_by_role("region", name="Findings").get_by_text("finding").wait_for()
    page.get_by_label("File text").press("Control+Home")
    costs, before = [], spent()
    for key in TYPED:
        page.keyboard.type(key)
        after = spent()
        costs.append(after - before)
        before = after
    return costs


def measure(kilobytes: int, folder: Path) -> list[float]:
    environment = Sandbox(folder / "home", folder).environment
    project = folder / "project"
    project.mkdir()
    (project / "CLAUDE.md").write_text(instructions(1000 * kilobytes))
    command = [str(BINARY), "serve", "--json"]
    with subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), env={**environment})
                page = browser.new_page()
                page.goto(json.loads(server.stdout.readline())["url"] + "#view=editor")
                return milliseconds_per_key(page)
        finally:
            server.terminate()


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["39"]):
        with tempfile.TemporaryDirectory() as scratch:
            costs = measure(size, Path(scratch).resolve())
        print(f"{size} KB: median {statistics.median(costs):.0f} ms a key, slowest {max(costs):.0f} ms")
