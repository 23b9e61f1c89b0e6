#!/usr/bin/env python3
"""Scores the gate on labelled candidates: bench/gate_quality.py FOLDER

FOLDER holds files/ and gate-cases.jsonl, whose rows have file, candidate, expect, line and kind.
"""

import argparse
import functools
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from model_choice import HELP, borrow_model
from sandboxed import output_of

Row = dict[str, Any]

# Nothing was tuned on these files, and --errors never shows their cases.
HELD_OUT = ("kotlin-sdk", "xiaohongshu-mcp", "clinic", "notes-app", "trails")

# The label of the cases that each measure is about, and the verdicts that it counts.
MEASURES = {
    "duplicates stopped": ("duplicate", {"duplicate", "conflict"}),
    "new wrongly stopped": ("new", {"duplicate", "conflict"}),
    "conflicts named": ("conflict", {"conflict"}),
    "conflicts called duplicates": ("conflict", {"duplicate"}),
    "duplicates called conflicts": ("duplicate", {"conflict"}),
}


def judge(cases: list[Row], folder: Path, program: Path, embeddings: Path | None) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        home = Path(name).resolve()
        borrow_model(embeddings, home / "cm")
        cm = functools.partial(output_of, program, home)
        cm("config", "set", "gate.managed_instructions", str(home / "managed.md"))
        for file in {case["file"] for case in cases}:
            (home / file).mkdir()
            shutil.copy(folder / "files" / file, home / file / "CLAUDE.md")
        questions = [json.dumps({"text": case["candidate"], "project": str(home / case["file"])}) for case in cases]
        return [json.loads(line) for line in cm("ideas-check", "--batch", stdin="\n".join(questions)).splitlines()]


def count(results: list[tuple[Row, Row]], expected: str, verdicts: set[str]) -> tuple[int, int]:
    answers = [answer["verdict"] for case, answer in results if case["expect"] == expected]
    return sum(verdict in verdicts for verdict in answers), len(answers)


def report(title: str, results: list[tuple[Row, Row]]) -> None:
    print(title)
    for name, measure in MEASURES.items():
        hits, total = count(results, *measure)
        print(f"  {name:27} {100 * hits / max(total, 1):5.1f}% ({hits}/{total})")


def shares(results: list[tuple[Row, Row]]) -> dict[str, float]:
    counts = {name: count(results, *measure) for name, measure in MEASURES.items()}
    return {name: hits / max(total, 1) for name, (hits, total) in counts.items()}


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
    parser.add_argument("--embeddings", type=Path, help=HELP)
    parser.add_argument("--errors", action="store_true", help="list the wrong verdicts on the tuning files")
    parser.add_argument("--held-out", action="store_true", help="also score the files that were held out")
    parser.add_argument("--json", action="store_true", help="print the shares as one JSON object")
    arguments = parser.parse_args()

    lines = (arguments.folder / "gate-cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    results = list(
        zip(cases, judge(cases, arguments.folder, arguments.cm.resolve(), arguments.embeddings), strict=True)
    )
    held_out = [result for result in results if any(name in result[0]["file"] for name in HELD_OUT)]
    parts = {"tuning files": [result for result in results if result not in held_out]}
    if arguments.held_out:
        parts |= {"held-out files": held_out, "all files": results}
    if arguments.errors:
        show_errors(parts["tuning files"], arguments.folder)
    if arguments.json:
        print(json.dumps({title: shares(part) for title, part in parts.items()}))
        return
    for title, part in parts.items():
        report(title, part)


if __name__ == "__main__":
    main()
