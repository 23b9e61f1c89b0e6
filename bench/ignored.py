"""Lists the `ignored` rows of dreamt histories, and counts the loaded facts that were said again and are among them.

Usage: ignored.py HOMES HISTORIES [NAME...] [--quiet]

HOMES has a home for each history, as `score_histories.py --keep HOMES` leaves it, with or without a model. HISTORIES
has a folder for each, with turns.jsonl and labels.jsonl. A fact counts if it is `in_start`, since each of its turns
then says it again. It is found if a row cites one of its turns and the row's rule has a keyword of the fact.

Only repeats since a line was there count, so this dates each project's CLAUDE.md back to before its history.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from sandboxed import BINARY

Row = dict[str, Any]
LONG_AGO = 1_000_000_000


def rows_in(text: str) -> list[Row]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def ignored_rows(home: Path) -> list[Row]:
    project = home / home.name
    os.utime(project / "CLAUDE.md", (LONG_AGO, LONG_AGO))
    places = {"HOME": "", "CM_HOME": "store", "CLAUDE_CONFIG_DIR": ".claude", "CODEX_HOME": ".codex"}
    env = {"PATH": "/usr/bin:/bin"} | {name: str(home / place) for name, place in places.items()}
    done = subprocess.run([BINARY, "review", "--json"], cwd=project, env=env, stdout=subprocess.PIPE, check=True)
    return [row for row in rows_in(done.stdout.decode()) if row["kind"] == "ignored"]


def show(row: Row) -> None:
    print(f"  {row['value']}\n    {row['reason']}")
    for seen in row["evidence"][-6:]:
        print(f"      {seen['origin']}: {' '.join(seen['quote'].split())[:160]}")
    for remedy in row["remedies"]:
        print(f"    {remedy['kind']}: {remedy['text'][:200]}")


def score(home: Path, history: Path, is_quiet: bool) -> Counter[str]:
    turns, labels = (rows_in((history / f"{part}.jsonl").read_text(encoding="utf-8")) for part in ("turns", "labels"))
    turn_at = {(Path(turn["file"]).name, n): turn["n"] for turn in turns for n in [turn["line"], *turn["also_lines"]]}
    rows = ignored_rows(home)

    def finds(row: Row, fact: Row) -> bool:
        cited = {turn_at.get((Path(seen["file"] or "").name, seen["line"])) for seen in row["evidence"]}
        words = [word for group in fact["keywords"] for word in group]
        return bool(cited & set(fact["turns"])) and any(word in row["value"].lower() for word in words)

    facts = [label for label in labels if label["type"] == "fact" and label["in_start"]]
    missed = [fact for fact in facts if not any(finds(row, fact) for row in rows)]
    if not is_quiet:
        for row in rows:
            show(row)
        for fact in missed:
            print(f"  missed ({fact['grade']}): {fact['text']}")
    return Counter(rows=len(rows), facts=len(facts), found=len(facts) - len(missed))


def summary(counts: Counter[str]) -> str:
    return f"{counts['rows']} rows; {counts['found']} of {counts['facts']} facts found"


def main() -> None:
    words = [word for word in sys.argv[1:] if word != "--quiet"]
    if len(words) < 2:
        sys.exit(__doc__)
    homes, histories = Path(words[0]).resolve(), Path(words[1])
    total = Counter[str]()
    for name in words[2:] or sorted(home.name for home in homes.iterdir()):
        counts = score(homes / name, histories / name, "--quiet" in sys.argv)
        print(f"{name}: {summary(counts)}", flush=True)
        total += counts
    print(f"all: {summary(total)}")


if __name__ == "__main__":
    main()
