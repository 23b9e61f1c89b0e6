"""kill -9 at random moments. CM_TEST_KILLS sets how many for each command."""

import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from support.blocks import FACTS, delete_line
from support.user import BIN

KILLS = int(os.environ.get("CM_TEST_KILLS", "8"))
RULES = [
    "Always use npm, never pnpm.",
    "Never log customer email addresses.",
    "Always use pnpm, never npm.",
    "Always write commit messages in English.",
    "Never log customer email addresses.",
]


def before_dream(user):
    user.cm("publish")
    for rule in RULES:
        user.says(rule)
    return ["dream"]


def before_first_dream(user):
    user.says(*RULES[:2])
    return ["dream"]


def before_publish(user):
    for fact in FACTS[:3]:
        user.cm("remember", fact)
    user.cm("publish")
    user.says(*RULES[:2])
    user.cm("dream", "--limit", "0")
    user.cm("config", "set", "publish.max_lines", "9")
    delete_line(user.claude_md, FACTS[0])
    return ["publish"]


def before_undo(user):
    user.cm("remember", FACTS[0])
    user.cm("publish")
    user.says(*RULES[:2])
    return ["undo", str(user.rows("dream")[0]["run"])]


def before_import(user):
    elsewhere = {"CM_HOME": str(user.home / "elsewhere")}
    shutil.copytree(user.cm_home, elsewhere["CM_HOME"])
    for fact in FACTS[:4]:
        user.cm("remember", fact, env=elsewhere)
    user.cm("export", user.home / "store.jsonl", "--all", env=elsewhere)
    user.cm("publish")
    return ["import", str(user.home / "store.jsonl")]


def instruction_files(user):
    return {path: path.read_bytes() for path in user.project.rglob("*.md")}


def restore(user, copy):
    """The project's folder itself stays: a new one in its place would be another project."""
    for path in {*user.home.iterdir(), *user.project.iterdir()} - {user.project}:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(copy, user.home, dirs_exist_ok=True)


def outcome(user):
    fields = ("id", "value", "status", "pinned", "confidence")
    memories = [([row[name] for name in fields], len(row["evidence"])) for row in user.rows("list", "--status", "all")]
    return sorted(memories), instruction_files(user), sorted(path for path in user.project.rglob("*") if path.is_file())


@pytest.mark.parametrize("prepare", [before_dream, before_first_dream, before_publish, before_undo, before_import])
def test_a_killed_run_ends_as_an_unbroken_one(user, tmp_path, prepare):
    user.write("CLAUDE.md", "# Shop\n")
    command = [BIN / "cm", *prepare(user)]
    shutil.copytree(user.home, tmp_path / "start")
    old = instruction_files(user)
    began = time.monotonic()
    user.run(*command)
    duration = time.monotonic() - began
    new = instruction_files(user)
    user.cm("publish")
    unbroken = outcome(user)

    chance = random.Random(prepare.__name__)
    killed = 0
    for attempt in range(KILLS * 10):
        restore(user, tmp_path / "start")
        process = subprocess.Popen(command, cwd=user.project, env=user.env, stdout=subprocess.DEVNULL)
        # A run that outlives its time was measured on a busy machine, so later kills come sooner.
        time.sleep(chance.uniform(0, duration) * KILLS / (KILLS + attempt - killed))
        process.kill()
        if process.wait() != -signal.SIGKILL:
            continue
        now = instruction_files(user)
        for path in old.keys() | new.keys() | now.keys():
            assert now.get(path) in (old.get(path), new.get(path))
        again = user.run(*command, code=None)
        assert again.returncode == 0 or "already undone" in again.stderr
        user.cm("publish")
        assert outcome(user) == unbroken
        killed += 1
        if killed == KILLS:
            break
    assert killed == KILLS
