#!/usr/bin/env python3
"""Trains data/cues/worth.txt on whole project histories, and scores each project with weights from the others.

A history is a folder with `transcripts-*.tar.xz`, `start.md`, `turns.jsonl` and `labels.jsonl`. Build the target
bench_extraction_features first.
"""

import argparse
import json
import math
import random
import re
import subprocess
import tarfile
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sandboxed import BINARY, Sandbox

WEIGHTS = Path(__file__).resolve().parents[1] / "data/cues/worth.txt"
HEADER = (
    "# What a feature adds to a statement's log-odds of being worth keeping. Written by bench/extraction_training.py.\n"
)
# The other histories are held out.
TUNING = ("bmad-module-skill-forge", "cee", "cli", "git-sync", "lightfast", "lock_code_manager", "monodreams", "repiq")
INBOX = 10
# A word gets a weight only if most projects use it, so that no project's own words are kept.
PROJECTS_PER_WORD = 5
PENALTY = {"word": 25.0, "again": 5.0, "bias": 0.0}
OTHER_PENALTY = 15.0
# The cues that are weighed, by the weight that each is drawn towards. A few histories show most of them too seldom.
CUES = {
    0.8: "outright marked absolute decided",
    0.6: "preference project_fact practice choice routine generic_rule wide_scope",
    0.35: "generic_fact decision leaning description tool contrast component lasting limiting lasting_order",
    0.2: "prohibition norm directive reason explaining process identifier",
    0.0: "change wish behaviour workflow qualifying negation imperative ordering softened",
    -0.4: "definite requested instrumental task mechanism run_on in_view conditional past aside commissioning",
    -0.7: "trouble local of_this_task",
    -1.0: "temporary embedded hearsay musing steering",
}
PRIORS = {f"cue:{name}": weight for weight, names in CUES.items() for name in names.split()}
ROUNDS = 12

Json = dict[str, Any]
Weights = dict[str, float]


@dataclass
class Example:
    features: dict[str, float]
    is_right: bool
    weight: float


def json_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


class History:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        turns = json_lines((folder / "turns.jsonl").read_text(encoding="utf-8"))
        self.turn_at = {(Path(t["file"]).name, line): t["n"] for t in turns for line in [t["line"], *t["also_lines"]]}
        labels = json_lines((folder / "labels.jsonl").read_text(encoding="utf-8"))
        self.facts = [label for label in labels if label["type"] == "fact"]
        overturned = {fact.get("overturns") for fact in self.facts}
        self.due = {f["id"] for f in self.facts if f["grade"] == "keep" and not f["in_start"]} - overturned

    def facts_in(self, value: str, places: list[Json]) -> set[int]:
        """Those whose keywords the value has, and that one of the places states."""
        cited = {self.turn_at.get((Path(place["file"] or "").name, place["line"])) for place in places}
        return {
            fact["id"]
            for fact in self.facts
            if cited.intersection(fact["turns"])
            and all(any(word in value.lower() for word in group) for group in fact["keywords"])
        }

    def dream(self, home: Path, weights: Weights) -> Sandbox:
        sandbox = Sandbox(home, home)
        project = home / self.folder.name
        subprocess.run(["git", "init", "-q", project], env=sandbox.environment, check=True)
        (project / "CLAUDE.md").write_bytes((self.folder / "start.md").read_bytes())
        for archive in sorted(self.folder.glob("transcripts-*.tar.xz")):
            with tarfile.open(archive) as tar:
                for member in tar:
                    if file := tar.extractfile(member):
                        target = home / member.name
                        target.parent.mkdir(parents=True, exist_ok=True)
                        target.write_bytes(file.read().replace(f"/home/dev/{project.name}".encode(), bytes(project)))
        (home / "data/cues").mkdir(parents=True)
        (home / "data/cues/worth.txt").write_text(weights_text(weights))
        sandbox.rows("dream", "--all", "--model", "none")
        return sandbox

    def examples(self, statements: list[Json]) -> list[Example]:
        """A fact that is stated a hundred times must not count a hundredfold. One that is not due counts less."""
        found = [self.facts_in(statement["value"], [statement]) for statement in statements]
        times = Counter(fact for facts in found for fact in facts)
        examples = []
        for statement, facts in zip(statements, found, strict=True):
            due = facts & self.due
            weight = (2 if due else 1.4) / math.sqrt(min(times[fact] for fact in due or facts)) if facts else 1
            examples.append(Example(statement["features"], bool(facts), weight))
        return examples

    def score(self, sandbox: Sandbox, show: bool) -> Counter[str]:
        """A line is right if it is the first to bring a fact that is due. Observed commands are counted apart."""
        published = [
            row for row in sandbox.rows("list", "--all") if any(e["origin"] == "person" for e in row["evidence"])
        ]
        waiting = [row for row in sandbox.rows("review", "--all") if row["kind"] == "pending"][:INBOX]
        score = Counter[str]()
        seen: set[int] = set()
        for place, rows in (("published", published), ("inbox", waiting)):
            for row in rows:
                fresh = (self.facts_in(row["value"], row["evidence"]) & self.due) - seen
                seen |= fresh
                score.update({place: 1, f"{place} right": int(bool(fresh))})
                if show:
                    print(f"  {place:9} {'right' if fresh else '':5} {row['value']}")
        return score


def statements_in(sandbox: Sandbox) -> list[Json]:
    program = BINARY.parents[1] / "bench_extraction_features"
    return json_lines(subprocess.check_output([program], env=sandbox.environment, encoding="utf-8"))


def least_weight(name: str) -> float:
    """Saying a thing again never counts against it, and saying just that counts for it."""
    if not name.startswith("again:"):
        return -math.inf
    return 0.2 if name.endswith("exactly_conversations") else 0


def train(projects: list[list[Example]]) -> Weights:
    """Logistic regression with a squared penalty, by one Newton step for each feature in turn."""
    users = Counter(name for examples in projects for name in {name for one in examples for name in one.features})
    examples = [one for project in projects for one in project]
    columns = defaultdict(list)
    for row, one in enumerate(examples):
        for name, value in one.features.items():
            is_general = users[name] >= PROJECTS_PER_WORD and re.fullmatch("word:[a-z]{2,}", name)
            if value and (is_general or not name.startswith("word:")):
                columns[name].append((row, value))
    weights = dict.fromkeys(columns, 0.0)
    log_odds = [0.0] * len(examples)
    names = sorted(columns)
    shuffler = random.Random(0)
    for _ in range(ROUNDS):
        shuffler.shuffle(names)
        for name in ["bias", *names]:
            penalty = PENALTY.get(name.split(":")[0], OTHER_PENALTY)
            slope, curve = penalty * (weights[name] - PRIORS.get(name, 0)), penalty
            for row, value in columns[name]:
                chance = 1 / (1 + math.exp(-log_odds[row]))
                slope += examples[row].weight * (chance - examples[row].is_right) * value
                curve += examples[row].weight * chance * (1 - chance) * value * value
            step = max(-1.0, min(1.0, -slope / curve), least_weight(name) - weights[name])
            weights[name] += step
            for row, value in columns[name]:
                log_odds[row] += step * value
    return PRIORS | {
        name: weight for name, weight in weights.items() if abs(weight) >= 0.05 or not name.startswith("word:")
    }


def weights_text(weights: Weights) -> str:
    return HEADER + "".join(f"{name} {weight:.2f}\n" for name, weight in sorted(weights.items()))


def report(score: Counter[str]) -> str:
    right, offered = score["published right"] + score["inbox right"], score["published"] + score["inbox"]
    parts = [f"{place} {score[f'{place} right']}/{score[place]}" for place in ("published", "inbox")]
    return f"{', '.join(parts)}, together {right / max(offered, 1):.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the histories")
    parser.add_argument("--write", action="store_true", help="replace data/cues/worth.txt")
    parser.add_argument("--lines", action="store_true", help="print what is offered")
    arguments = parser.parse_args()
    histories = [History(arguments.data / name) for name in TUNING]
    shipped = [line.split()[0] for line in WEIGHTS.read_text().splitlines() if not line.startswith("#")]
    projects = []
    for history in histories:
        with tempfile.TemporaryDirectory() as home:
            projects.append(history.examples(statements_in(history.dream(Path(home).resolve(), PRIORS))))
    total = Counter[str]()
    for left_out, history in enumerate(histories):
        # The shipped weights have seen this project, so each is overridden.
        weights = dict.fromkeys(shipped, 0.0) | train(projects[:left_out] + projects[left_out + 1 :])
        with tempfile.TemporaryDirectory() as home:
            score = history.score(history.dream(Path(home).resolve(), weights), arguments.lines)
        print(f"{history.folder.name}: {report(score)}", flush=True)
        total += score
    print(f"all: {report(total)}")
    if arguments.write:
        WEIGHTS.write_text(weights_text(train(projects)))


if __name__ == "__main__":
    main()
