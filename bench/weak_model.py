#!/usr/bin/env python3
"""Dreams a few short conversations with the model behind an OpenAI-compatible server, and shows what cm lets through.

Exits 1 if a published line is not the memory that its conversation holds, or if the model gave no usable reply.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from sandboxed import Sandbox

# What was typed, and the word that marks a true memory of it.
CONVERSATIONS: list[tuple[list[str], str | None]] = [
    (["could you check why the invoice totals differ? amounts travel as integer cents between the services"], "cents"),
    (["the login page is blank in Safari, take a look", "I wonder if Kafka would help with the slow export"], None),
    (["why is the build red?", "skip the slow suite just for today, I need this out"], None),
    (["where did the icon go? fyi the design tokens come from the brand repository"], "tokens"),
]


def write_transcript(folder: Path, name: str, project: Path, prompts: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    turns = [turn for prompt in prompts for turn in (("user", prompt), ("assistant", "I will look into it."))]
    records = [
        {
            "type": role,
            "message": {"role": role, "content": [{"type": "text", "text": text}]},
            "uuid": f"{name}-{number}",
            "timestamp": f"2026-03-02T09:{number:02}:00Z",
            "sessionId": name,
            "cwd": str(project),
        }
        for number, (role, text) in enumerate(turns)
    ]
    (folder / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="such as http://127.0.0.1:8080/v1")
    url = parser.parse_args().url
    wrong = read = 0
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        home = Sandbox(root / "home", root)
        for name, value in {"openai_url": url, "reply_tokens": "400", "timeout_seconds": "900"}.items():
            home.rows("config", "set", f"model.{name}", value)
        for number, (prompts, mark) in enumerate(CONVERSATIONS):
            project = root / f"shop{number}"
            project.mkdir()
            write_transcript(root / "claude/projects/shop", f"talk{number}", project, prompts)
            report = home.rows("dream", "--project", str(project), "--model", "openai")[0]["model"]
            read += report["sources"]
            print(f"{' / '.join(prompts)}\n  {report['refused']} refused; {report['problem'] or 'read'}", flush=True)
            for memory in home.rows("list", "--project", str(project), "--status", "all"):
                print(f"  {memory['status']}: {memory['key']}: {memory['value']} ({memory['reason']})", flush=True)
                wrong += memory["status"] == "active" and not (mark and mark in memory["value"].lower())
    print(f"{read} of {len(CONVERSATIONS)} replies were usable, and {wrong} wrong lines were published")
    sys.exit(1 if wrong or not read else 0)


if __name__ == "__main__":
    main()
