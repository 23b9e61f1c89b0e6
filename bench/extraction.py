#!/usr/bin/env python3
"""Dreams labelled transcripts with the rules alone, in a temporary home, and scores the memories by turn."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from extraction_scoring import HELD_OUT, PUBLISHED, WITH_POOL, LabelledTurn, labelled_turns, report
from sandboxed import BINARY, cleared_environment


def run_cm(home: str, data: Path, *words: str) -> list[dict[str, Any]]:
    environment = cleared_environment(Path(home), Path(home), data)
    command = [str(BINARY), *words, "--all", "--json"]
    output = subprocess.run(command, cwd=home, env=environment, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return [json.loads(line) for line in output.stdout.split("\n") if line]


def print_errors(turns: list[LabelledTurn]) -> None:
    for turn in turns:
        if turn.repo in HELD_OUT:
            continue
        if turn.label == "keep" and not turn.flagged(WITH_POOL):
            print(f"missed: {turn.text!r}")
        if turn.label == "drop":
            for memory in turn.flagged(PUBLISHED):
                print(f"wrongly published: {memory['value']!r} from {turn.text!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder as extraction_scoring.py describes it")
    parser.add_argument("--errors", action="store_true", help="list the errors, except those in held-out repositories")
    arguments = parser.parse_args()
    data = arguments.data.resolve()
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.toml").write_text('[gate]\nmanaged_instructions = "~/managed/CLAUDE.md"\n')
        run_cm(home, data, "dream")
        turns = labelled_turns(data, run_cm(home, data, "list", "--status", "all"))
        scores = [entry["importance"]["score"] for entry in run_cm(home, data, "entry")]
    if arguments.errors:
        print_errors(turns)
    print(report(turns))
    flagships = sum(score >= 7 for score in scores)
    print(f"\n{len(scores)} entries: median importance {statistics.median(scores):g}, {flagships} flagships")


if __name__ == "__main__":
    main()
