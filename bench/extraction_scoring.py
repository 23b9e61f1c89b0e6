"""Scores memories against labelled turns, whichever dreamer made them.

A data folder has `claude/` and `codex/`, `files.tsv` (columns `file` and `repo`) and `turns.jsonl`, whose rows have
`file`, `line`, `label` (keep, maybe or drop), `text`, `keywords` and optionally `also_lines`.
"""

import csv
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Memory = dict[str, Any]  # one line of `cm list --all --status all --json`

# Do not read this repository's turns or errors while changing the rules.
HELD_OUT = frozenset({"entireio/git-sync"})


@dataclass
class LabelledTurn:
    repo: str
    label: str
    text: str
    keywords: list[str]
    memories: list[Memory] = field(default_factory=list)

    def flagged(self, statuses: Iterable[str]) -> list[Memory]:
        return [memory for memory in self.memories if memory["status"] in statuses]


@dataclass(frozen=True)
class Score:
    turns: int
    keeps: int
    flagged: int
    correct: int
    worded: int  # correct, and a memory of the turn has all the turn's keywords

    @property
    def precision(self) -> float:
        return self.correct / max(self.flagged, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.keeps, 1)

    @property
    def share_flagged(self) -> float:
        return self.flagged / max(self.turns, 1)


PUBLISHED = ("active",)
WITH_POOL = ("active", "pending")


def labelled_turns(data: Path, memories: Iterable[Memory]) -> list[LabelledTurn]:
    """Every labelled turn, with the memories whose evidence points at it."""
    with (data / "files.tsv").open(encoding="utf-8-sig", newline="") as table:
        repos = {row["file"]: row["repo"] for row in csv.DictReader(table, delimiter="\t")}
    turns = []
    by_place = {}
    for line in (data / "turns.jsonl").read_text(encoding="utf-8-sig").split("\n"):
        if not line.strip():
            continue
        row = json.loads(line)
        turns.append(LabelledTurn(repos[row["file"]], row["label"], row["text"], row.get("keywords", [])))
        for number in [row["line"], *row.get("also_lines", [])]:
            by_place[(data / row["file"]).resolve(), number] = turns[-1]
    for memory in memories:
        for evidence in memory["evidence"]:
            turn = by_place.get((Path(evidence["file"] or "").resolve(), evidence["line"]))
            if turn and memory not in turn.memories:
                turn.memories.append(memory)
    return turns


def score(turns: Iterable[LabelledTurn], statuses: Iterable[str]) -> Score:
    """By turn, with `maybe` ignored."""
    judged = [turn for turn in turns if turn.label != "maybe"]
    flagged = [turn for turn in judged if turn.flagged(statuses)]
    correct = [turn for turn in flagged if turn.label == "keep"]
    worded = [
        turn
        for turn in correct
        if any(all(word in memory["value"].lower() for word in turn.keywords) for memory in turn.flagged(statuses))
    ]
    keeps = sum(turn.label == "keep" for turn in judged)
    return Score(len(judged), keeps, len(flagged), len(correct), len(worded))


def report(turns: list[LabelledTurn]) -> str:
    """A Markdown table of the tuned-on, held-out and whole data."""
    parts = {
        "tuned on": [turn for turn in turns if turn.repo not in HELD_OUT],
        "held out": [turn for turn in turns if turn.repo in HELD_OUT],
        "all": turns,
    }
    lines = ["| turns | memories | precision | recall | turns flagged | with the keywords |", "|---" * 6 + "|"]
    for part, members in parts.items():
        for name, statuses in (("published", PUBLISHED), ("with the pool", WITH_POOL)):
            got = score(members, statuses)
            lines.append(
                f"| {part} ({got.turns}) | {name} | {got.precision:.0%} ({got.correct}/{got.flagged}) "
                f"| {got.recall:.0%} ({got.correct}/{got.keeps}) | {got.share_flagged:.0%} "
                f"| {got.worded}/{got.correct} |"
            )
    return "\n".join(lines)
