"""Codex's daemon runs the hooks of every terminal, with the environment of the first."""

import os
import pty
import shutil
import subprocess
import sys

import pytest
from support.hooks import payload
from support.user import BIN


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.parametrize(("daemon", "terminal"), [("0", "1"), ("1", "0")])
def test_the_terminal_decides_whether_a_conversation_is_private(user, daemon, terminal):
    program = shutil.copy("/bin/cat", user.home / "codex")
    keyboard, screen = pty.openpty()
    client = subprocess.Popen([program], stdin=screen, cwd=user.project, env=user.env | {"CM_DISABLE": terminal})
    try:
        hook = f"{BIN}/cm-hook SessionStart --agent codex; true"
        start = payload(user, "SessionStart", source="startup")
        user.run("sh", "-c", hook, "--managed-daemon", stdin=start, env={"CM_DISABLE": daemon})
    finally:
        client.kill()
        client.wait()
        os.close(keyboard)
        os.close(screen)
    assert (user.cm_home / "disabled/s1").exists() == (terminal == "1")
