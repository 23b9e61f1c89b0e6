#!/usr/bin/env python3
"""Dreams labelled transcripts with a model, in a temporary home, and scores the memories by turn.

With --exchange, the model is a folder: each of cm's requests is saved as requests/NAME.txt and answered from
answers/NAME.txt. Run it once, have any model answer each request, and run it again.
"""

import argparse
import hashlib
import json
import re
import shlex
import sys
import tempfile
from pathlib import Path

from extraction import print_errors
from extraction_scoring import labelled_turns, report
from sandboxed import Sandbox


def replay(exchange: Path) -> None:
    """The `command` back end. Without a saved answer it finds nothing, so that the run reaches every request."""
    prompt = sys.stdin.buffer.read().decode()
    sources = re.findall(r"^## Source (\S+)$", prompt, re.MULTILINE)
    # The rest of a request depends on the answers before it.
    identity = " ".join(sources + re.findall(r"^PERSON: .{0,40}", prompt, re.MULTILINE)[:1]) if sources else prompt
    name = f"{'extract' if sources else 'pairs'}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}.txt"
    (exchange / "requests" / name).write_text(prompt, encoding="utf-8")
    answer = exchange / "answers" / name
    if answer.exists():
        sys.stdout.buffer.write(answer.read_bytes())
        return
    with (exchange / "unanswered").open("a") as log:
        print(name, file=log)
    print(json.dumps({"entries": [{"source": one, "thesis": "None", "memories": []} for one in sources], "pairs": []}))


def start_exchange(exchange: Path) -> str:
    for part in ("requests", "answers"):
        (exchange / part).mkdir(parents=True, exist_ok=True)
    (exchange / "unanswered").write_text("")
    return "command:" + shlex.join([sys.executable, str(Path(__file__).resolve()), "--replay", str(exchange)])


def main() -> None:
    if sys.argv[1:2] == ["--replay"]:
        return replay(Path(sys.argv[2]))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder as extraction_scoring.py describes it")
    parser.add_argument("--exchange", type=Path, required=True, help="the folder of requests and answers")
    parser.add_argument("--errors", action="store_true", help="list the errors, except those in held-out repositories")
    parser.add_argument("--keep", type=Path, help="use this empty folder as the home, and leave it")
    arguments = parser.parse_args()
    data, exchange = arguments.data.resolve(), arguments.exchange.resolve()
    with tempfile.TemporaryDirectory() as folder:
        home = Sandbox((arguments.keep or Path(folder)).resolve(), data)
        projects = sorted({row["project"] for row in home.rows("list-needs-dreaming", "--all")})
        if any(Path(project).exists() for project in projects):
            sys.exit("a project of these transcripts exists on this machine, and the run would write to it")
        for project in projects:
            home.rows("dream", "--project", project)
        (run,) = home.rows("dream", "--all", "--model", start_exchange(exchange))
        turns = labelled_turns(data, home.rows("list", "--all", "--status", "all"))
        spent = home.rows("status", "--all")[0]["model"]["last_30_days"]
    if unanswered := (exchange / "unanswered").read_text().split():
        print(f"Not yet in {exchange / 'answers'}: {' '.join(unanswered)}")
        if any(name.startswith("extract") for name in unanswered):
            sys.exit(1)
    if arguments.errors:
        print_errors(turns)
    print(report(turns))
    print(f"\n{spent['calls']} calls: {spent['input_tokens']} tokens in and {spent['output_tokens']} out, estimated")
    print(f"{run['model']['refused']} memories refused, {run['model']['waiting']} sources left waiting")


if __name__ == "__main__":
    main()
