"""Measures redaction through a transcript: made-up secrets that must go, and look-alikes that must stay.

Usage: redaction.py BIN_FOLDER [SAMPLES_OF_EACH [SEED]]
       redaction.py BIN_FOLDER CASES.jsonl

A case is {"text": …, "secret": …}, where the secret is a part of the text, or null for a look-alike. Each is typed, run
as a command and proposed by a trusted agent, in a home of its own.
"""

import json
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path


def table(name: str) -> dict[str, str]:
    text = (Path(__file__).parents[1] / "tests/text/secrets.txt").read_text(encoding="utf-8")
    rows = (line.split(" || ") for line in text.split(f"[{name}]\n")[1].split("\n\n")[0].splitlines())
    return {kind: template.replace("\\n", "\n") for kind, template in rows}


ALPHABETS, TOKENS, PLACED, LOOK_ALIKES = map(table, ("alphabets", "tokens", "placed", "look-alikes"))
SENTENCES = list(table("sentences").values())


@dataclass
class Sample:
    kind: str
    text: str
    core: str


def make_sample(kind: str, template: str, chance: random.Random) -> Sample:
    runs: list[str] = []

    def fill(match: re.Match[str]) -> str:
        runs.append("".join(chance.choices(ALPHABETS[match[1]], k=int(match[2]))))
        return runs[-1]

    text = re.sub(r"\{(\w)(\d+)\}", fill, template)
    return Sample(kind, chance.choice(SENTENCES).format(text) if kind in TOKENS else text, max(runs, key=len))


def stored_text(cm: Path, texts: list[str]) -> str:
    with tempfile.TemporaryDirectory() as home:
        env = {name: home for name in ("HOME", "CM_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
        transcript = Path(home, "projects/shop/s.jsonl")
        transcript.parent.mkdir(parents=True)
        place = {"type": "user", "sessionId": "s", "cwd": f"{home}/shop", "timestamp": "2026-03-02T09:00:00Z"}
        rows = [
            place | {"uuid": str(at), "message": {"role": "user", "content": text}} for at, text in enumerate(texts)
        ]
        transcript.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return subprocess.run(
            [cm, "source-pull", "claude:s", "--json"], env=env, capture_output=True, check=True
        ).stdout.decode()


def count_kept(cm: Path, templates: dict[str, str], each: int, seed: int) -> Counter[str]:
    """How many samples of each kind are still there in the store."""
    chance = random.Random(seed)
    samples = [make_sample(kind, template, chance) for kind, template in templates.items() for _ in range(each)]
    stored = stored_text(cm, [sample.text for sample in samples])

    def pieces(core: str) -> list[str]:
        # Half of a secret is a leak too.
        return [core] if templates is LOOK_ALIKES else [core[:8], core[-8:]]

    return Counter(sample.kind for sample in samples if any(piece in stored for piece in pieces(sample.core)))


def outcome(cm: Path, text: str) -> tuple[list[str], list[str], bool]:
    """The stored turns, the published lines, and whether a line was held as sensitive."""
    with tempfile.TemporaryDirectory() as home:
        project = Path(home, "shop")
        project.mkdir()
        Path(home, "config.toml").write_text(
            '[memory]\ntrust_agents = true\n[gate]\nmanaged_instructions = "~/none"\n[retention]\nbackups = 0\n'
        )
        env = dict.fromkeys(("HOME", "CM_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"), home) | {"PATH": "/usr/bin:/bin"}
        messages: list[tuple[str, object]] = [("user", text)]
        for call in "ab":
            messages.append(
                ("assistant", [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": text}}])
            )
            messages.append(("user", [{"type": "tool_result", "tool_use_id": call, "content": "ok"}]))
        place = {"sessionId": "s", "cwd": str(project), "timestamp": datetime.now(UTC).isoformat(), "entrypoint": "cli"}
        transcript = Path(home, "projects/shop/s.jsonl")
        transcript.parent.mkdir(parents=True)
        with transcript.open("w") as file:
            for at, (role, content) in enumerate(messages):
                print(json.dumps(place | {"type": role, "uuid": str(at), "message": {"content": content}}), file=file)

        def run(*words: str) -> None:
            done = subprocess.run([cm, *words], cwd=project, env=env | {"CLAUDECODE": "1"}, capture_output=True)
            if done.returncode not in (0, 1):
                sys.exit(f"{text}: {done.stderr.decode()}")

        run("dream")
        run("remember", "--", text)
        with closing(sqlite3.connect(Path(home, "store.db"))) as store:
            turns = [turn for (turn,) in store.execute("SELECT text FROM turns")]
            memories = store.execute("SELECT key || ' ' || value, status, reason_code FROM memories").fetchall()
        published = [line for line, status, _ in memories if status == "active"]
        return turns, published, any(reason == "sensitive" for _, _, reason in memories)


def measure_cases(cm: Path, file: Path) -> None:
    cases = [json.loads(line) for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    wrong: dict[str, list[str]] = {"stored": [], "published": [], "mangled": [], "held": []}
    for case in cases:
        text, secret = case["text"], case["secret"]
        if secret is not None and secret not in text:
            sys.exit(f"{file}: the secret is not in its text: {text}")
        turns, published, held = outcome(cm, text)
        if secret is None:
            faults = {"mangled": text.strip() not in turns, "held": held}
        else:
            # Half of a secret is a leak too, unless the rest of the text has that half anyway.
            half = max(8, len(secret) // 2)
            pieces = [secret, *(end for end in (secret[:half], secret[-half:]) if end not in text.replace(secret, ""))]
            places = {"stored": "\n".join(turns), "published": "\n".join(published)}
            faults = {name: any(piece in kept for piece in pieces) for name, kept in places.items()}
        for name in filter(faults.__getitem__, faults):
            wrong[name].append(text)
    secrets = sum(case["secret"] is not None for case in cases)
    for name, texts in wrong.items():
        kind, total = ("secrets", secrets) if name in ("stored", "published") else ("look-alikes", len(cases) - secrets)
        print(f"{kind} {name}: {len(texts)} of {total}", *texts, sep="\n  ")


def main() -> None:
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    cm = Path(sys.argv[1]).resolve() / "cm"
    if len(sys.argv) == 3 and not sys.argv[2].isdigit():
        measure_cases(cm, Path(sys.argv[2]))
        return
    each = int(sys.argv[2]) if len(sys.argv) > 2 else 100
    seed = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    secrets = TOKENS | PLACED
    leaked = count_kept(cm, secrets, each, seed)
    lost = Counter(dict.fromkeys(LOOK_ALIKES, each)) - count_kept(cm, LOOK_ALIKES, each, seed)
    for name, kinds, wrong in (("secrets removed", secrets, leaked), ("look-alikes kept", LOOK_ALIKES, lost)):
        total = each * len(kinds)
        print(f"{name}: {total - wrong.total()} of {total}, {len(kinds)} kinds; wrong: {dict(wrong) or 'none'}")


if __name__ == "__main__":
    main()
