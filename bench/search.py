"""Measures `cm search` on LoCoMo questions.

Usage: search.py BIN_FOLDER RECALL_FOLDER

RECALL_FOLDER holds claude/projects/ and questions.jsonl, whose rows are {project, question, evidence: [{file, line}]}.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from model_choice import HELP, borrow_model
from sandboxed import cleared_environment

Row = dict[str, Any]


def environment(home: Path, transcripts: Path) -> dict[str, str]:
    (home / "cm").mkdir(exist_ok=True)
    (home / "cm/config.toml").write_text('[gate]\nmanaged_instructions = "~/managed.md"\n')
    return cleared_environment(home, home / "cm", transcripts)


def run(command: list[str], env: dict[str, str], stdin: str = "", check: bool = True) -> str:
    return subprocess.run(command, env=env, input=stdin, capture_output=True, text=True, check=check).stdout


def scores(question: Row, hits: list[Row]) -> tuple[float, float, float]:
    """Whether a right transcript is first, whether one is among five, and the share of evidence in ten hits."""
    evidence = {(Path(piece["file"]).name, piece["line"]) for piece in question["evidence"]}
    right = {name for name, _ in evidence}
    places = [(Path(hit["file"] or "").name, hit["line"]) for hit in hits]
    files = list(dict.fromkeys(name for name, _ in places))
    return bool(right & set(files[:1])), bool(right & set(files[:5])), len(evidence & set(places[:10])) / len(evidence)


def report_quality(cm: str, env: dict[str, str], questions: list[Row]) -> None:
    batch = "".join(json.dumps({"query": row["question"], "project": row["project"]}) + "\n" for row in questions)
    answers = run([cm, "search", "--batch", "--limit", "50"], env, batch).splitlines()
    results = [(row, scores(row, json.loads(line)["hits"])) for row, line in zip(questions, answers, strict=True)]
    projects = sorted({row["project"] for row in questions})
    for name, chosen in ("tuned on", projects[1::2]), ("held out", projects[0::2]), ("all", projects):
        rows = [result for row, result in results if row["project"] in chosen]
        first, five, ten = (statistics.mean(column) for column in zip(*rows, strict=True))
        print(f"{name:9} {len(rows):4} questions: first {first:.1%}, among five {five:.1%}, evidence in ten {ten:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_folder", type=Path)
    parser.add_argument("recall_folder", type=Path)
    parser.add_argument("--embeddings", type=Path, help=HELP)
    arguments = parser.parse_args()
    programs, data = arguments.bin_folder.resolve(), arguments.recall_folder.resolve()
    with tempfile.TemporaryDirectory() as home:
        env = environment(Path(home), data)
        borrow_model(arguments.embeddings, Path(home) / "cm")
        run([str(programs / "cm"), "dream", "--all"], env)
        lines = (data / "questions.jsonl").read_text(encoding="utf-8").splitlines()
        report_quality(str(programs / "cm"), env, [json.loads(line) for line in lines])


if __name__ == "__main__":
    main()
