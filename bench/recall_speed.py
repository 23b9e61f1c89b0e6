"""Times `cm search` beside ripgrep, and hooks beside `true`, each as a whole process.

Usage: recall_speed.py BIN_FOLDER [MEGABYTES | HISTORY_FOLDER] [--cpu]

With a size (1000 by default) it makes up a history with history.py; a folder is one that history.py wrote. The hooks
run in one further project with 1,000 memories of its own, a published block and 50 checks. --cpu counts CPU time
instead of elapsed time, for a busy machine.
"""

import json
import os
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from history import RULES, Author, Session, Step, claude_rows, write_history
from search import Row, environment, run

MEMORIES = 1000
CHECKS = 50
COUNTS_CPU = "--cpu" in sys.argv
Job = Callable[[int], tuple[list[str], str]]  # from the round to a command and its input


def milliseconds(command: list[str], stdin: str, env: dict[str, str], home: Path) -> float:
    """Leaves the output in the file `out`."""
    (home / "in").write_text(stdin)
    with (home / "in").open() as source, (home / "out").open("w") as sink:
        files = [(os.POSIX_SPAWN_DUP2, source.fileno(), 0), (os.POSIX_SPAWN_DUP2, sink.fileno(), 1)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, env, file_actions=files), 0)
        elapsed = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command} failed")
    return (usage.ru_utime + usage.ru_stime if COUNTS_CPU else elapsed) * 1000


def medians(jobs: dict[str, tuple[Job, bool]], rounds: int, env: dict[str, str], home: Path) -> dict[str, float]:
    """Runs the jobs in turn, so that all meet the same load. Each says whether it must print something."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for number in range(rounds):
        for name, (job, prints) in jobs.items():
            times[name].append(milliseconds(*job(number), env, home))
            if bool((home / "out").stat().st_size) != prints:
                sys.exit(f"{name}: printed {(home / 'out').read_text() or 'nothing'}")
    return {name: statistics.median(each) for name, each in times.items()}


def fixed(*command: str) -> Job:
    return lambda _: (list(command), "")


def search_times(cm: str, env: dict[str, str], home: Path, history: Path) -> dict[str, dict[str, float]]:
    rg = shutil.which("rg") or sys.exit("ripgrep is not installed")
    words = Author(1).words  # the commonest first
    project = str(min((history / "projects").iterdir()))
    queries = {"one rare word": [words[1500]], "three words": words[30:1000:400], "the commonest three": words[:3]}
    times = {}
    for name, query in queries.items():
        patterns = [part for word in query for part in ("-e", word)]
        jobs = {
            "rg": (fixed(rg, "-i", "-c", *patterns, str(history / "claude"), str(history / "codex")), True),
            "all": (fixed(cm, "search", "--json", "--all", *query), True),
            "one": (fixed(cm, "search", "--json", "--project", project, *query), True),
        }
        times[name] = medians(jobs, 9, env, home)
    return times


def report_search(cm: str, env: dict[str, str], home: Path, history: Path) -> None:
    for name, took in search_times(cm, env, home, history).items():
        print(f"{name:20} rg {took['rg']:6.0f} ms", end="")
        for key, label in ("all", "--all"), ("one", "one project"):
            print(f"; {label} {took[key]:5.1f} ms, {took['rg'] / took[key]:3.0f} times as fast", end="")
        print()


def fill_project(cm: str, env: dict[str, str], home: Path) -> tuple[Path, Row]:
    """Returns the project and a memory that is over the block's budget."""
    author = Author(2)
    project = home / "shop"
    project.mkdir()
    transcripts = home / "claude/projects/shop"
    transcripts.mkdir(parents=True)
    for _ in range(MEMORIES // 10):
        rules = [author.chance.choice(RULES).format(*(author.new_word() for _ in range(3))) for _ in range(10)]
        session = Session(author.identifier(), project, datetime.now(UTC), [Step("prompt", rule) for rule in rules])
        rows = "".join(json.dumps(row) + "\n" for row in claude_rows(session, author))
        (transcripts / f"{session.name}.jsonl").write_text(rows)
    run([cm, "dream", "--project", str(project)], environment(home, home))
    memories = [json.loads(line) for line in run([cm, "list", "--json", "--project", str(project)], env).splitlines()]
    print(f"{len(memories)} memories in the hooks' project", file=sys.stderr)
    loaded = "".join(file.read_text() for file in [project / "CLAUDE.md", *project.glob(".claude/rules/*.md")])
    return project, next(memory for memory in memories if memory["value"] not in loaded)


def add_checks(cm: str, project: Path, env: dict[str, str]) -> None:
    kinds = [("--deny", "make deploy{}"), ("--deny", "tool{}"), ("--paths", "made{}/**"), ("--adding", "old{}(")]
    kinds.append(("--before-commit", "make lint{}"))
    for number in range(CHECKS):
        flag, value = kinds[number % len(kinds)]
        run([cm, "guard", "add", f"Rule {number}.", flag, value.format(number), "--project", str(project)], env)


def hook_times(programs: Path, env: dict[str, str], home: Path) -> dict[str, float]:
    project, memory = fill_project(str(programs / "cm"), env, home)

    add_checks(str(programs / "cm"), project, env)

    def hook(event: str, **fields: object) -> Job:
        line = f"{shlex.quote(str(programs / 'cm-hook'))} {event} --agent claude"
        payload = {"cwd": str(project), "hook_event_name": event} | fields
        return lambda number: (["/bin/sh", "-c", line], json.dumps(payload | {"session_id": f"s{number}"}))

    edit = {"file_path": "src/cart.ts", "old_string": "let total", "new_string": "const total"}
    jobs = {
        "true, the program": (fixed("/bin/sh", "-c", shutil.which("true") or "/bin/true"), False),
        "true, the built-in": (fixed("/bin/sh", "-c", "true"), False),
        "Stop": (hook("Stop"), False),
        "prompt, injects": (hook("UserPromptSubmit", prompt=f"is this still so? {memory['value']}"), True),
        "prompt, nothing": (hook("UserPromptSubmit", prompt="why does the invoice page time out on Safari?"), False),
        "before a command": (hook("PreToolUse", tool_name="Bash", tool_input={"command": "make test"}), False),
        "before an edit": (hook("PreToolUse", tool_name="Edit", tool_input=edit), False),
        "SessionStart": (hook("SessionStart", source="startup"), False),
    }
    return medians(jobs, 201, env, home)


def report_hooks(programs: Path, env: dict[str, str], home: Path) -> None:
    took = hook_times(programs, env, home)
    for name, each in took.items():
        program, built_in = each / took["true, the program"], each / took["true, the built-in"]
        print(f"{name:20} {each:5.2f} ms, {program:4.1f} times the program, {built_in:4.1f} times the built-in")


def main() -> None:
    words = [word for word in sys.argv[1:] if word != "--cpu"]
    if not 1 <= len(words) <= 2:
        sys.exit(__doc__)
    programs = Path(words[0]).resolve()
    wanted = words[1] if len(words) > 1 else "1000"
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        history = home / "history" if wanted.isdigit() else Path(wanted).resolve()
        if wanted.isdigit():
            write_history(history, int(wanted))
        env = environment(home, history)
        run([str(programs / "cm"), "dream", "--all"], env)
        report_search(str(programs / "cm"), env, home, history)
        report_hooks(programs, env, home)


if __name__ == "__main__":
    main()
