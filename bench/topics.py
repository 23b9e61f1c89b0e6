#!/usr/bin/env python3
"""Scores the topic gate and the importance of notes: bench/topics.py FOLDER

FOLDER holds the notes as LOCALE/SLUG.md, and idea-cases.jsonl, whose rows have title, angle, expect and slug.
bench/data/topic-ideas*.jsonl hold further ideas about the OpenTelemetry articles, model-written and model-labelled.
"""

import argparse
import json
import re
import statistics
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from model_choice import HELP, borrow_model
from sandboxed import output_of

Row = dict[str, Any]
Results = list[tuple[Row, Row]]


def parse_rows(text: str) -> list[Row]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


class Writer:
    """A user with an empty home."""

    def __init__(self, program: Path, home: Path) -> None:
        self.program = program
        self.home = home

    def cm(self, *words: str, stdin: str = "") -> str:
        return output_of(self.program, self.home, *words, stdin=stdin)

    def judge(self, cases: list[Row]) -> Results:
        questions = [json.dumps({"text": case["title"], "angle": case["angle"], "kind": "topic"}) for case in cases]
        answers = parse_rows(self.cm("ideas-check", "--batch", stdin="\n".join(questions)))
        return list(zip(cases, answers, strict=True))


def language_of(text: str) -> str:
    return "ja" if re.search("[\u3040-\u30ff]", text) else "zh" if re.search("[\u4e00-\u9fff]", text) else "en"


def has_right_verdict(case: Row, answer: Row) -> bool:
    return bool(answer["verdict"] == case["expect"])


def has_right_article(case: Row, answer: Row) -> bool:
    return any(match["slug"] == case["slug"] for match in answer["conflicts"][:1])


def share(hits: list[bool]) -> str:
    return f"{100 * sum(hits) / max(len(hits), 1):3.0f}% ({sum(hits)}/{len(hits)})"


def report(results: Results, folder: Path) -> None:
    duplicates = [(case, answer) for case, answer in results if case["expect"] == "duplicate"]
    foreign = [
        (case, answer)
        for case, answer in duplicates
        if not (folder / language_of(case["title"] + case["angle"]) / f"{case['slug']}.md").exists()
    ]
    print("  right verdict          ", share([has_right_verdict(*pair) for pair in results]))
    print("  duplicates stopped     ", share([has_right_verdict(*pair) for pair in duplicates]))
    print("  right article first    ", share([has_right_article(*pair) for pair in duplicates]))
    print("  both                   ", share([has_right_verdict(*p) and has_right_article(*p) for p in duplicates]))
    print("  cross-language stopped ", share([has_right_verdict(*pair) for pair in foreign]))


def show_errors(results: Results) -> None:
    for case, answer in results:
        if has_right_verdict(case, answer) and (case["expect"] == "new" or has_right_article(case, answer)):
            continue
        print(f"  {case['slug'] or 'new'}: {case['title']}. {case['angle']}")
        for match in answer["conflicts"][:2]:
            print(f"      {match['similarity']:.2f} {match['kind']} {match['slug']} {match['why'] or ''}")


def report_importance(notes: list[Row]) -> None:
    scores = defaultdict(set)
    for note in notes:
        scores[note["slug"]].add(note["importance"])
    of_works = [max(own) for own in scores.values()]
    print(f"importance of {len(of_works)} works: median {statistics.median(of_works)}")
    print("  works by score         ", dict(sorted(Counter(of_works).items())))
    print("  equal in translation   ", share([len(own) == 1 for own in scores.values()]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cm", type=Path, default=Path(__file__).parents[1] / "build/bin/cm")
    parser.add_argument("--embeddings", type=Path, help=HELP)
    parser.add_argument("--errors", action="store_true", help="list what went wrong")
    parser.add_argument("--ideas", type=Path, nargs="+", help="score only these files of ideas")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    own_ideas = sorted((Path(__file__).parent / "data").glob("topic-ideas*.jsonl"))

    with tempfile.TemporaryDirectory() as home:
        writer = Writer(arguments.cm.resolve(), Path(home).resolve())
        borrow_model(arguments.embeddings, writer.home / "cm")
        writer.cm("config", "set", "gate.managed_instructions", "~/managed.md")
        writer.cm("notes", "add", *[str(path) for path in sorted(folder.iterdir()) if path.is_dir()])
        writer.cm("dream")
        report_importance(parse_rows(writer.cm("notes", "list", "--json")))
        for file in arguments.ideas or [folder / "idea-cases.jsonl", *own_ideas]:
            print(file.name)
            results = writer.judge(parse_rows(file.read_text(encoding="utf-8")))
            if arguments.errors:
                show_errors(results)
            report(results, folder)


if __name__ == "__main__":
    main()
