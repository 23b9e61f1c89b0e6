"""Replays typed prompts through cm-hook and prints each injected memory under its prompt, to be read.

Usage: injection.py BIN_FOLDER TRANSCRIPTS_FOLDER [pool]

TRANSCRIPTS_FOLDER holds claude/, codex/ and turns.jsonl, whose rows are {file, line, text, memory}. The store gets what
the rules find, and each row's `memory`. Nothing is published, so every memory may be injected. A memory that comes
back at the very turn that stated it proves nothing, and is only counted. With `pool`, the memories are
instead those that the rules left for review, all accepted.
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


def prompt_at(transcript: Path, line: int) -> str:
    row = json.loads(transcript.read_bytes().split(b"\n")[line - 1])
    content = row.get("attachment", {}).get("prompt") or (row.get("message") or row.get("payload") or row)["content"]
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)


def injected(hook: Path, env: dict[str, str], transcript: Path, prompt: str) -> list[str]:
    payload = {"session_id": transcript.stem, "cwd": folder_of(transcript), "prompt": prompt}
    reply = run([str(hook), "UserPromptSubmit"], env, json.dumps(payload))
    context = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
    return [line for line in context.splitlines() if line.startswith("- ")]


def listed(cm: str, env: dict[str, str], status: str) -> list[Row]:
    return [json.loads(line) for line in run([cm, "list", "--all", "--status", status, "--json"], env).splitlines()]


def replay(programs: Path, data: Path, env: dict[str, str], from_pool: bool) -> None:
    cm = str(programs / "cm")
    turns: list[Row] = [json.loads(line) for line in (data / "turns.jsonl").read_text(encoding="utf-8").splitlines()]
    run([cm, "dream", "--all"], env)
    if from_pool:
        pool = listed(cm, env, "pending")
        for memory in listed(cm, env, "active"):
            run([cm, "forget", memory["id"]], env)
        for memory in pool:
            run([cm, "review", "accept", memory["id"], "--all"], env, check=False)
    else:
        for turn in (turn for turn in turns if turn.get("memory")):
            run([cm, "remember", turn["memory"], "--project", folder_of(data / turn["file"])], env, check=False)
    memories = listed(cm, env, "active")

    shown = echoes = prompts = 0
    for turn in turns:
        prompt = prompt_at(data / turn["file"], turn["line"])
        own = [row["value"] for row in memories if any(piece["quote"] in prompt for piece in row["evidence"])]
        own += [turn["memory"]] if turn.get("memory") else []
        lines = injected(programs / "cm-hook", env, data / turn["file"], prompt)
        others = [line for line in lines if not any(value in line for value in own)]
        echoes += len(lines) - len(others)
        shown += len(others)
        if others:
            prompts += 1
            print(" ".join(turn["text"].split()), *others, sep="\n    ")
    print(f"\n{len(memories)} memories; {shown} injected at {prompts} of {len(turns)} prompts, and {echoes} echoes")


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[3:] not in ([], ["pool"]):
        sys.exit(__doc__)
    programs, data = (Path(name).resolve() for name in sys.argv[1:3])
    with tempfile.TemporaryDirectory() as home:
        replay(programs, data, environment(Path(home), data), from_pool=len(sys.argv) == 4)


if __name__ == "__main__":
    main()
