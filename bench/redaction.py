"""Measures redaction through a transcript: made-up secrets that must go, and look-alikes that must stay.

Usage: redaction.py BIN_FOLDER [SAMPLES_OF_EACH [SEED]]
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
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


def main() -> None:
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    cm = Path(sys.argv[1]).resolve() / "cm"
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
