"""Prints what `cm lint` finds in real instruction files, then adds labelled rules to them and counts its answers.

Usage: lint.py FOLDER, where FOLDER holds files/ and gate-cases.jsonl
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

CM = Path(os.environ.get("CM_BUILD", Path(__file__).resolve().parents[1] / "build")).resolve() / "bin/cm"
VERDICTS = {"duplicate-rule": "duplicate", "contradiction": "conflict"}


def lint(home: Path, text: str) -> list[dict[str, Any]]:
    (home / "CLAUDE.md").write_text(text, encoding="utf-8")
    places = {name: str(home) for name in ("HOME", "CM_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
    (home / "config.toml").write_text('[gate]\nmanaged_instructions = "~/none"\n')
    result = subprocess.run([CM, "lint", "CLAUDE.md", "--json"], cwd=home, env=places, capture_output=True)
    if result.returncode > 1:
        sys.exit(result.stderr.decode())
    return [json.loads(line) for line in result.stdout.splitlines()]


def answer(home: Path, text: str, rule: str) -> str:
    """The rule goes first, because a file may end inside a code fence. The later line is the one reported."""
    for finding in lint(home, f"- {rule}\n\n{text}"):
        if finding["rule"] in VERDICTS and " line 1:" in finding["message"]:
            return VERDICTS[finding["rule"]]
    return "new"


def main(folder: Path, home: Path) -> None:
    texts = {file.name: file.read_text(encoding="utf-8") for file in sorted((folder / "files").iterdir())}
    for name, text in texts.items():
        for finding in lint(home, text):
            print(f"{name}:{finding['line']}: {finding['rule']}: {finding['message']}")

    cases = [json.loads(line) for line in (folder / "gate-cases.jsonl").read_bytes().splitlines()]
    half = {name: "held out" if index % 2 else "tuned" for index, name in enumerate(texts)}
    counts = Counter(
        (half[case["file"]], case["expect"], answer(home, texts[case["file"]], case["candidate"])) for case in cases
    )
    for (part, label, given), count in sorted(counts.items()):
        print(f"{part}: labelled {label}, reported as {given}: {count}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
