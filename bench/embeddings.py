#!/usr/bin/env python3
"""Compares cm's tokens, vectors and speed with those of sentence-transformers, which this Python must have.

FOLDER holds instruction files as files/*.md; their lines are the texts.
"""

import argparse
import importlib
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from model_choice import HELP, borrow_model

Result = TypeVar("Result")

CANDIDATE = "Make sure that the linter is happy before you push."
# What `cm ideas-check` does with the model, in Python: the file's vectors are already there, as cm's are.
PYTHON_CHECK = """
import sys, numpy
from sentence_transformers import SentenceTransformer
vector = SentenceTransformer(sys.argv[1], device="cpu").encode(sys.argv[3], normalize_embeddings=True)
print((numpy.load(sys.argv[2]) @ vector).max())
"""


def timed(work: Callable[[], Result]) -> tuple[Result, float, float]:
    """With its wall and CPU seconds."""

    def clocks() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    wall, cpu = clocks()
    result = work()
    wall_after, cpu_after = clocks()
    return result, wall_after - wall, cpu_after - cpu


def compare(title: str, ours: tuple[float, float], theirs: tuple[float, float]) -> None:
    for clock, own, other in zip(("wall", "CPU"), ours, theirs, strict=True):
        print(f"{title}, {clock}: cm {own:.2f} s, Python {other:.2f} s, {other / own:.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cm", type=Path, default=Path(__file__).parents[1] / "build/bin/cm")
    parser.add_argument("--embeddings", type=Path, required=True, help=HELP)
    parser.add_argument("--reference", required=True, help="the same model's name or folder, for sentence-transformers")
    parser.add_argument("--texts", type=int, default=1000)
    arguments = parser.parse_args()
    files = sorted((arguments.folder / "files").glob("*.md"))
    lines = [line.strip() for file in files for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]
    texts = lines[:: max(1, len(lines) // arguments.texts)][: arguments.texts]
    numpy = importlib.import_module("numpy")
    reference = importlib.import_module("sentence_transformers").SentenceTransformer(arguments.reference, device="cpu")
    reference.encode(texts[:8])

    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        borrow_model(arguments.embeddings, home / "cm")
        env = {key: str(home / key) for key in ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
        env |= {"PATH": "/usr/bin:/bin", "CM_HOME": str(home / "cm")}

        def cm(*words: str, stdin: str = "") -> str:
            command = [str(arguments.cm.resolve()), *words]
            result = subprocess.run(command, input=stdin, env=env, cwd=home, capture_output=True, encoding="utf-8")
            if result.stderr:
                sys.exit(result.stderr)
            return result.stdout

        batch = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        output, wall, cpu = timed(lambda: cm("models", "embed", stdin=batch))
        expected, their_wall, their_cpu = timed(lambda: reference.encode(texts, normalize_embeddings=True))
        rows = [json.loads(line) for line in output.splitlines()]
        tokens = reference.tokenizer(texts, truncation=True, max_length=reference.max_seq_length)["input_ids"]
        same = sum(row["tokens"] == ids for row, ids in zip(rows, tokens, strict=True))
        lowest = min(vector @ row["vector"] for row, vector in zip(rows, expected, strict=True))
        print(f"{len(texts)} texts: the same tokens for {same}, lowest cosine {lowest:.6f}")
        compare("Embedding (cm from a cold process, Python already loaded)", (wall, cpu), (their_wall, their_cpu))

        cm("config", "set", "gate.managed_instructions", str(home / "managed.md"))
        shutil.copy(files[0], home / "CLAUDE.md")
        cm("ideas-check", CANDIDATE)
        numpy.save(home / "lines.npy", expected[:100])
        python = [sys.executable, "-c", PYTHON_CHECK, arguments.reference, str(home / "lines.npy"), CANDIDATE]
        offline = os.environ | {"HF_HUB_OFFLINE": "1"}
        ours = min(timed(lambda: cm("ideas-check", CANDIDATE))[1:] for _ in range(5))
        theirs = min(
            timed(lambda: subprocess.run(python, env=offline, capture_output=True, check=True))[1:] for _ in range(2)
        )
        compare("One check from a cold process", ours, theirs)


if __name__ == "__main__":
    main()
