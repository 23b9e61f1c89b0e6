"""Measures `cm search` on LoCoMo questions, and times it beside ripgrep.

Usage: search.py BIN_FOLDER RECALL_FOLDER [TRANSCRIPTS_FOLDER]

RECALL_FOLDER holds claude/projects/ and questions.jsonl, whose rows are {project, question, evidence: [{file, line}]}.
With TRANSCRIPTS_FOLDER (claude/ and codex/), it also times one query from a cold process on those.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def environment(home: Path, transcripts: Path) -> dict[str, str]:
    (home / "cm").mkdir(exist_ok=True)
    (home / "cm/config.toml").write_text('[gate]\nmanaged_instructions = "~/managed.md"\n')
    return {
        "PATH": "/usr/bin:/bin",
        "HOME": str(home),
        "CM_HOME": str(home / "cm"),
        "CLAUDE_CONFIG_DIR": str(transcripts / "claude"),
        "CODEX_HOME": str(transcripts / "codex"),
    }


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


def median_ms(command: list[str], env: dict[str, str]) -> float:
    times = []
    for _ in range(21):
        start = time.perf_counter()
        run(command, env)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def report_speed(cm: str, env: dict[str, str], transcripts: Path) -> None:
    print(f"cm search: {median_ms([cm, 'search', '--all', 'flaky test timeout'], env):.1f} ms")
    if rg := shutil.which("rg"):
        folders = [str(transcripts / "claude"), str(transcripts / "codex")]
        print(f"rg:        {median_ms([rg, '-i', '-c', 'flaky|test|timeout', *folders], env):.1f} ms")


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    cm = str(Path(sys.argv[1]).resolve() / "cm")
    for index, folder in enumerate(Path(name).resolve() for name in sys.argv[2:]):
        with tempfile.TemporaryDirectory() as home:
            env = environment(Path(home), folder)
            run([cm, "dream", "--all"], env)
            if index == 0:
                lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
                report_quality(cm, env, [json.loads(line) for line in lines])
            else:
                report_speed(cm, env, folder)


if __name__ == "__main__":
    main()
