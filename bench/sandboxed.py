"""Runs cm with a cleared environment and a temporary home."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

BINARY = Path(os.environ.get("CM_BUILD", Path(__file__).resolve().parents[1] / "build")).resolve() / "bin" / "cm"


def cleared_environment(home: Path, cm_home: Path, transcripts: Path) -> dict[str, str]:
    """`transcripts` holds `claude/` and `codex/`."""
    places = {
        "HOME": home,
        "CM_HOME": cm_home,
        "CLAUDE_CONFIG_DIR": transcripts / "claude",
        "CODEX_HOME": transcripts / "codex",
    }
    return {"PATH": "/usr/bin:/bin"} | {name: str(place) for name, place in places.items()}


def output_of(program: Path, home: Path, *words: str, stdin: str = "") -> str:
    """With the store in `home`/cm, and no transcripts."""
    env = cleared_environment(home, home / "cm", home)
    return subprocess.check_output([program, *words], input=stdin, env=env, cwd=home, encoding="utf-8")


class Sandbox:
    def __init__(self, home: Path, transcripts: Path) -> None:
        self.home = home
        home.mkdir(exist_ok=True)
        (home / "config.toml").write_text('[gate]\nmanaged_instructions = "~/managed/CLAUDE.md"\n')
        self.environment = cleared_environment(home, home, transcripts)

    def rows(self, *words: str) -> list[dict[str, Any]]:
        command = [str(BINARY), *words, "--json"]
        result = subprocess.run(command, cwd=self.home, env=self.environment, stdout=subprocess.PIPE, check=True)
        return [json.loads(line) for line in result.stdout.splitlines()]
