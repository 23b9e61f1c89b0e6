"""Transcripts that change while they are being read."""

import subprocess
import time

import pytest
from support.transcripts import call, typed
from support.user import BIN


def truncate(path, whole):
    with path.open("r+b") as file:
        file.truncate(len(whole) // 3)


def replace(path, whole):
    path.with_suffix(".new").write_bytes(whole[: len(whole) // 7])
    path.with_suffix(".new").replace(path)


def overwrite(path, whole):
    path.write_bytes(whole[len(whole) // 2 :])


def delete(path, whole):
    path.unlink()


@pytest.mark.parametrize("damage", [truncate, replace, overwrite, delete])
def test_each_turn_is_stored_once(user, rules, damage):
    prompts = [f"look at step {number}" for number in range(40)]
    for prompt in prompts:
        user.says(prompt, session="long")
        user.append("long", *call(user, "long", "Bash", {"command": "cat log"}, "ok " * 50_000))
    path = user.transcript("long")
    whole = path.read_bytes()
    with subprocess.Popen([BIN / "cm", "dream"], cwd=user.project, env=user.env, stdout=subprocess.DEVNULL) as dream:
        while dream.poll() is None:
            damage(path, whole)
            time.sleep(0.002)
            path.write_bytes(whole)
    assert dream.returncode in (0, 2)
    user.cm("dream")
    assert sorted(typed(user, "claude:long")) == sorted(prompts)
    assert user.values() == rules
    assert user.cm("list-needs-dreaming", "--count-only").stdout == "0\n"
