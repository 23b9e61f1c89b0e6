"""Prints how cm does on a long history: a first dream, its growth, a quiet night, search and a hook.

For each profile of history.py it makes up a history of the given size and one of a tenth. Each figure is a median, and
stands beside a yardstick that ran in turn with it: `jq empty`, `rg` or `/bin/true`. It needs jq and ripgrep.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from history import PROFILES, write_history
from recall_speed import hook_times, search_times
from search import environment, run

Column = dict[str, str]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def measure(command: list[str], env: dict[str, str], stdin: str = "") -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as child:
        assert child.stdin
        child.stdin.write(stdin)
        child.stdin.close()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*((c.seconds, c.cpu_seconds, c.peak_mb) for c in costs), strict=True)))


class Machine:
    """A made-up history, and a home in which cm meets it for the first time."""

    def __init__(self, cm: str, folder: Path, megabytes: int, profile: str) -> None:
        self.cm, self.home, self.history = cm, folder / "home", folder / "history"
        self.files = write_history(self.history, megabytes, profile)
        self.projects = sorted((self.history / "projects").iterdir())
        self.start_over()

    def start_over(self) -> None:
        for folder in self.home, *self.projects:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        self.env = environment(self.home, self.history)

    def output(self, *words: str) -> str:
        return run([self.cm, *words], self.env)

    def parse(self) -> Cost:
        return measure(["xargs", "-0", "jq", "empty"], self.env, "\0".join(map(str, self.files)))

    def dream(self, *words: str) -> Cost:
        return measure([self.cm, "dream", *words], self.env)

    def first_dream_of_one(self) -> Cost:
        self.start_over()
        return self.dream("--project", str(self.projects[0]))

    def first_dream(self) -> Cost:
        self.start_over()
        for project in self.projects:
            self.output("publish", "--project", str(project))
        for backup in self.home.glob("cm/backups/*.zst"):  # the first backup is part of a first dream
            backup.unlink()
        cost = self.dream("--all")
        if self.output("list-needs-dreaming", "--all", "--count-only") != "0\n":
            sys.exit("the first dream left sources pending")
        if not any(self.projects[0].glob("*.md")):
            sys.exit("the first dream published nothing")
        return cost

    def night(self) -> Cost:
        return median(self.dream("--all") for _ in range(5))


def against(ours: Cost, theirs: Cost) -> str:
    return f"{ours.seconds / theirs.seconds:.1f}× ({ours.cpu_seconds / theirs.cpu_seconds:.1f}× in CPU)"


def share(part: Cost, whole: Cost) -> str:
    return f"{part.seconds:.3f} s, {part.seconds / whole.seconds:.1%}"


def column_for(programs: Path, folder: Path, megabytes: int, profile: str, rounds: int) -> Column:
    cm = str(programs / "cm")
    full, tenth = (
        Machine(cm, folder / "full", megabytes, profile),
        Machine(cm, folder / "tenth", megabytes // 10, profile),
    )
    one = median(full.first_dream_of_one() for _ in range(rounds))
    turns = [(full.parse(), full.first_dream(), tenth.first_dream()) for _ in range(rounds)]
    jq, first, small = map(median, zip(*turns, strict=True))
    night, small_night = full.night(), tenth.night()
    memories = full.output("list", "--all", "--status", "all", "--json").count("\n")
    store = sum(file.stat().st_size for file in (full.home / "cm").glob("store.db*")) / 1e6
    search = search_times(cm, full.env, full.home, full.history)["the commonest three"]
    hooks = hook_times(programs, full.env, full.home)
    hook, true = hooks["prompt, injects"], hooks["true, the program"]
    return {
        "transcripts, memories": f"{len(full.files)}, {memories}",
        "first dream with no model": f"{first.seconds:.2f} s ({first.cpu_seconds:.2f} s of CPU)",
        "its speed against `jq empty`": against(jq, first),
        "its time against a tenth of the history": against(first, small),
        "its peak memory": f"{first.peak_mb:.0f} MB",
        "first dream in one project": f"{share(one, first)}, one of {len(full.projects)}",
        "a night with nothing new": share(night, first),
        "the same on a tenth": share(small_night, small),
        "search against `rg`, the commonest words": f"{search['all']:.0f} ms, {search['rg'] / search['all']:.1f}×",
        "a hook that injects, against `/bin/true`": f"{hook:.1f} ms, {hook / true:.1f}×",
        "the store, without backups": f"{store:.0f} MB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of an optimised cm and cm-hook")
    parser.add_argument("megabytes", type=int, nargs="?", default=1000)
    parser.add_argument("--profile", choices=PROFILES, help="only this one")
    parser.add_argument("--rounds", type=int, default=3, help="how often to run each first dream")
    options = parser.parse_args()
    if options.megabytes < 100 or options.rounds < 1:
        parser.error("give at least 100 megabytes and one round")
    if not (shutil.which("jq") and shutil.which("rg")):
        parser.error("install jq and ripgrep")
    columns: dict[str, Column] = {}
    for profile in [options.profile] if options.profile else PROFILES:
        with tempfile.TemporaryDirectory() as folder:
            place = Path(folder).resolve()
            columns[profile] = column_for(options.programs.resolve(), place, options.megabytes, profile, options.rounds)
    print(f"| {options.megabytes} MB, {os.cpu_count()} cores | {' | '.join(columns)} |")
    print("|---" * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")


if __name__ == "__main__":
    main()
