"""Replays typed prompts through cm-hook and prints each injected memory under its prompt, to be read.

Usage: injection.py BIN_FOLDER TRANSCRIPTS_FOLDER

TRANSCRIPTS_FOLDER holds claude/, codex/ and turns.jsonl, whose rows are {file, line, text, memory}. The store gets what
the rules find, and each row's `memory`. Nothing is published, so every memory may be injected. A memory that comes
back at the very turn that stated it proves nothing, and is only counted.
"""

import json
import sys
import tempfile
from functools import cache
from pathlib import Path

from search import Row, environment, run


@cache
def folder_of(transcript: Path) -> str:
    with transcript.open(encoding="utf-8") as lines:
        rows = (json.loads(line) for line in lines)
        return str(next(cwd for row in rows if (cwd := row.get("cwd") or row.get("payload", {}).get("cwd"))))


def injected(hook: Path, env: dict[str, str], transcript: Path, prompt: str) -> list[str]:
    payload = {"session_id": transcript.stem, "cwd": folder_of(transcript), "prompt": prompt}
    reply = run([str(hook), "UserPromptSubmit"], env, json.dumps(payload))
    context = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
    return [line for line in context.splitlines() if line.startswith("- ")]


def replay(programs: Path, data: Path, env: dict[str, str]) -> None:
    cm = str(programs / "cm")
    turns: list[Row] = [json.loads(line) for line in (data / "turns.jsonl").read_text(encoding="utf-8").splitlines()]
    run([cm, "dream", "--all"], env)
    for turn in turns:
        if turn.get("memory"):
            run([cm, "remember", turn["memory"], "--project", folder_of(data / turn["file"])], env, check=False)
    memories = [json.loads(line) for line in run([cm, "list", "--all", "--json"], env).splitlines()]

    shown = echoes = prompts = 0
    for turn in turns:
        place = (str(data / turn["file"]), turn["line"])
        own = [row["value"] for row in memories if place in {(one["file"], one["line"]) for one in row["evidence"]}]
        own += [turn["memory"]] if turn.get("memory") else []
        lines = injected(programs / "cm-hook", env, data / turn["file"], turn["text"])
        others = [line for line in lines if not any(value in line for value in own)]
        echoes += len(lines) - len(others)
        shown += len(others)
        if others:
            prompts += 1
            print(" ".join(turn["text"].split()), *others, sep="\n    ")
    print(f"\n{len(memories)} memories; {shown} injected at {prompts} of {len(turns)} prompts, and {echoes} echoes")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    programs, data = (Path(name).resolve() for name in sys.argv[1:])
    with tempfile.TemporaryDirectory() as home:
        replay(programs, data, environment(Path(home), data))


if __name__ == "__main__":
    main()
