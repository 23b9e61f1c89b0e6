#!/usr/bin/env python3
"""Scores the gate on labelled candidates: bench/gate_quality.py FOLDER

FOLDER holds files/ and gate-cases.jsonl, whose rows have file, candidate, expect, line and kind.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# Nothing was tuned on these files, and --errors never shows their cases.
HELD_OUT = ("claudecode.nvim", "kotlin-sdk", "CodexBar", "similarity", "xiaohongshu-mcp")


def judge(cases: list[Row], folder: Path, program: Path, model: Path | None) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        home = Path(name).resolve()
        env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(home),
            "CM_HOME": str(home / "cm"),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "CODEX_HOME": str(home / ".codex"),
        }
        env |= {key: value for key, value in os.environ.items() if key.startswith("T_")}

        def cm(*words: str, stdin: str = "") -> str:
            return subprocess.run(
                [str(program), *words], input=stdin, env=env, cwd=home, stdout=subprocess.PIPE, text=True, check=True
            ).stdout

        cm("config", "set", "gate.managed_instructions", str(home / "managed.md"))
        for file in {case["file"] for case in cases}:
            (home / file).mkdir()
            shutil.copy(folder / "files" / file, home / file / "CLAUDE.md")
        questions = [json.dumps({"text": case["candidate"], "project": str(home / case["file"])}) for case in cases]
        return [json.loads(line) for line in cm("ideas-check", "--batch", stdin="\n".join(questions)).splitlines()]


def share(results: list[tuple[Row, Row]], expected: str, verdicts: set[str]) -> str:
    answers = [answer["verdict"] for case, answer in results if case["expect"] == expected]
    hits = sum(verdict in verdicts for verdict in answers)
    return f"{100 * hits / max(len(answers), 1):5.1f}% ({hits}/{len(answers)})"


def report(title: str, results: list[tuple[Row, Row]]) -> None:
    stopped = {"duplicate", "conflict"}
    print(title)
    print("  duplicates stopped         ", share(results, "duplicate", stopped))
    print("  new wrongly stopped        ", share(results, "new", stopped))
    print("  conflicts named            ", share(results, "conflict", {"conflict"}))
    print("  conflicts called duplicates", share(results, "conflict", {"duplicate"}))
    print("  duplicates called conflicts", share(results, "duplicate", {"conflict"}))


def show_errors(results: list[tuple[Row, Row]], folder: Path) -> None:
    for case, answer in results:
        if answer["verdict"] == case["expect"]:
            continue
        print(f"{case['expect']} called {answer['verdict']}: {case['candidate']}")
        if case["line"]:
            lines = (folder / "files" / case["file"]).read_text(encoding="utf-8").split("\n")
            print(f"    label {case['line']}: {lines[case['line'] - 1].strip()[:220]}")
        decisive = [match for match in answer["conflicts"] if match["relation"] != "new"]
        for match in (decisive or answer["conflicts"])[:1]:
            text = "" if match["line"] == case["line"] else match["text"][:160]
            print(f"    {match['similarity']:.2f} {match['why'] or ''} {match['line']}: {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cm", type=Path, default=Path(__file__).parents[1] / "build/bin/cm")
    parser.add_argument("--errors", action="store_true", help="list the wrong verdicts on the tuning files")
    parser.add_argument("--held-out", action="store_true", help="also score the files that were held out")
    arguments = parser.parse_args()

    lines = (arguments.folder / "gate-cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    held_out = [case for case in cases if any(name in case["file"] for name in HELD_OUT)]
    tuning = [case for case in cases if case not in held_out]
    for title, part in [("tuning files", tuning), ("held-out files", held_out if arguments.held_out else [])]:
        if not part:
            continue
        results = list(zip(part, judge(part, arguments.folder, arguments.cm.resolve(), None), strict=True))
        if arguments.errors and part is tuning:
            show_errors(results, arguments.folder)
        report(title, results)


if __name__ == "__main__":
    main()
