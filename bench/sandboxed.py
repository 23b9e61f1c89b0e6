"""Runs cm with a cleared environment and a temporary home."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

BINARY = Path(os.environ.get("CM_BUILD", Path(__file__).resolve().parents[1] / "build")).resolve() / "bin" / "cm"


class Sandbox:
    def __init__(self, home: Path, transcripts: Path) -> None:
        """`transcripts` holds `claude/` and `codex/`."""
        self.home = home
        home.mkdir(exist_ok=True)
        (home / "config.toml").write_text('[gate]\nmanaged_instructions = "~/managed/CLAUDE.md"\n')
        self.environment = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(home),
            "CM_HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(transcripts / "claude"),
            "CODEX_HOME": str(transcripts / "codex"),
        }

    def rows(self, *words: str) -> list[dict[str, Any]]:
        command = [str(BINARY), *words, "--json"]
        result = subprocess.run(command, cwd=self.home, env=self.environment, stdout=subprocess.PIPE, check=True)
        return [json.loads(line) for line in result.stdout.splitlines()]
