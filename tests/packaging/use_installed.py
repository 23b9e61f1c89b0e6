"""Uses the cm that is installed under PREFIX, from a new home. scripts/check-packages.sh runs it.

use_installed.py PREFIX GONE_FOLDER...
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

prefix, *gone = map(Path, sys.argv[1:])
assert os.geteuid() != 0
assert not any(folder.exists() and any(folder.iterdir()) for folder in gone)


class Stranger:
    def __init__(self, home):
        self.home = home
        self.project = home / "shop"
        self.project.mkdir()
        self.env = {
            "PATH": f"{prefix}/bin:/usr/bin:/bin",
            "HOME": str(home),
            "CM_HOME": str(home / "cm"),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "CODEX_HOME": str(home / ".codex"),
        }

    def run(self, *command, stdin="", path=None):
        env = self.env | ({"PATH": path} if path else {})
        result = subprocess.run(command, input=stdin, cwd=self.project, env=env, capture_output=True, text=True)
        assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
        return result.stdout

    def says(self, session, text):
        record = {"type": "user", "message": {"role": "user", "content": text}, "uuid": session, "sessionId": session}
        record |= {"cwd": str(self.project), "timestamp": "2026-03-02T09:00:00Z", "entrypoint": "cli"}
        transcript = self.home / f".claude/projects/shop/{session}.jsonl"
        transcript.parent.mkdir(parents=True, exist_ok=True)
        transcript.write_text(json.dumps(record) + "\n")

    def block(self):
        return (self.project / "CLAUDE.md").read_text()


def check_dreams(user):
    user.says("one", "Always use pnpm here, never npm.")
    user.run("cm", "dream")
    assert "pnpm" in user.block()
    user.says("two", "Never commit directly to main.")
    user.run(prefix / "bin/cm-dispatcher", "--all", path="/usr/bin:/bin")
    assert "commit directly" in user.block()


def check_hooks(user):
    user.run("cm", "install", "--yes", "--agent", "claude", "--agent", "codex", "--scheduler", "none")
    (group,) = json.loads((user.home / ".codex/hooks.json").read_text())["hooks"]["SessionStart"]
    payload = {"session_id": "three", "cwd": str(user.project), "hook_event_name": "SessionStart", "source": "startup"}
    assert "pnpm" in user.run("sh", "-c", group["hooks"][0]["command"], stdin=json.dumps(payload), path="/usr/bin:/bin")
    user.run("cm", "doctor")


def check_editor(user):
    with subprocess.Popen(["cm", "serve", "--json"], cwd=user.project, env=user.env, stdout=subprocess.PIPE) as server:
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<html" in direct.open(json.loads(server.stdout.readline())["url"], timeout=60).read()
        finally:
            server.terminate()


def check_files(user):
    share = prefix / "share"
    for verb in user.run("cm", "--verbs").split():
        assert os.access(prefix / f"bin/cm-{verb}", os.X_OK), verb
        assert (share / f"man/man1/cm-{verb}.1").read_text(), verb
    zsh = "vendor-completions" if prefix.name == "usr" else "site-functions"
    for name in ("bash-completion/completions/cm", "fish/vendor_completions.d/cm.fish", f"zsh/{zsh}/_cm"):
        assert "dream" in (share / name).read_text(), name
    assert json.loads((share / "cm/plugin/.claude-plugin/marketplace.json").read_text())["plugins"]


with tempfile.TemporaryDirectory() as folder:
    stranger = Stranger(Path(folder).resolve())
    stranger.run("cm", "config", "set", "gate.managed_instructions", "~/managed/CLAUDE.md")
    for check in (check_dreams, check_hooks, check_editor, check_files):
        check(stranger)
