"""Times a backfill from transcripts to CLAUDE.md, and a night with nothing new, beside `jq empty` on the same files.

Usage: backfill.py BIN_FOLDER [MEGABYTES | HISTORY_FOLDER]

With a size (1000 by default) it makes up a history with history.py and publishes to its projects. A folder holds
claude/ and codex/, and is only indexed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from history import write_history


@dataclass(order=True)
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


def report(cm: str, history: Path, home: Path, projects: list[Path]) -> None:
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "CM_HOME": str(home / "cm"),
        "CLAUDE_CONFIG_DIR": str(history / "claude"),
        "CODEX_HOME": str(history / "codex"),
    }

    def output(*words: str) -> str:
        return subprocess.run([cm, *words], env=env, capture_output=True, text=True, check=True).stdout

    output("config", "set", "gate.managed_instructions", str(home / "managed.md"))
    for project in projects:
        output("publish", "--project", str(project))
    files = [file for agent in ("claude", "codex") for file in (history / agent).rglob("*.jsonl")]
    megabytes = sum(file.stat().st_size for file in files) / 1e6

    # jq goes first, so that both find the files in the page cache.
    jq = measure(["xargs", "-0", "jq", "empty"], env, "\0".join(map(str, files))) if shutil.which("jq") else None
    backfill = measure([cm, "dream", "--all"], env)
    if output("list-needs-dreaming", "--all", "--count-only") != "0\n":
        sys.exit("the backfill left sources pending")
    night = min(measure([cm, "dream", "--all"], env) for _ in range(5))
    store = sum(file.stat().st_size for file in (home / "cm").glob("store.db*")) / 1e6
    memories = output("list", "--all", "--status", "all", "--json").count("\n")
    blocks = sum((project / "CLAUDE.md").exists() for project in projects)

    print(f"history      {megabytes:.0f} MB, {len(files)} transcripts, {memories} memories, {blocks} blocks")
    print(f"backfill     {backfill.seconds:.2f} s, {megabytes / backfill.seconds:.0f} MB/s")
    print(f"  CPU        {backfill.cpu_seconds:.2f} s on {os.cpu_count()} cores")
    if jq:
        ratios = (
            f"{jq.seconds / backfill.seconds:.1f} times as long, {jq.cpu_seconds / backfill.cpu_seconds:.1f} in CPU"
        )
        print(f"jq empty     {jq.seconds:.2f} s, {ratios}")
    print(f"nothing new  {night.seconds * 1000:.0f} ms, {night.seconds / backfill.seconds:.1%} of the backfill")
    print(f"peak memory  {backfill.peak_mb:.0f} MB")
    print(f"store        {store:.1f} MB, {store / megabytes:.1%} of the transcripts")


def main() -> None:
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    cm = str(Path(sys.argv[1]).resolve() / "cm")
    wanted = sys.argv[2] if len(sys.argv) > 2 else "1000"
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        if wanted.isdigit():
            write_history(home / "history", int(wanted))
            report(cm, home / "history", home, sorted((home / "history/projects").iterdir()))
        else:
            report(cm, Path(wanted).resolve(), home, [])


if __name__ == "__main__":
    main()
