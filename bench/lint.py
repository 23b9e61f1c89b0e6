"""Prints what `cm lint` finds in real instruction files, then adds labelled rules to them and counts its answers.

Usage: lint.py FOLDER, where FOLDER holds files/ and gate-cases.jsonl
       lint.py OLD.tar.gz NEW.tar.gz, two source releases of a project that has instruction files
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from sandboxed import BINARY

VERDICTS = {"duplicate-rule": "duplicate", "contradiction": "conflict"}


def run(home: Path, folder: Path, *command: str | Path) -> bytes:
    places = {name: str(home) for name in ("HOME", "CM_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
    (home / "config.toml").write_text('[gate]\nmanaged_instructions = "~/none"\n')
    result = subprocess.run(command, cwd=folder, env=places | {"PATH": os.environ["PATH"]}, capture_output=True)
    if result.returncode > (command[0] == BINARY):
        sys.exit(result.stderr.decode())
    return result.stdout


def lint(home: Path, text: str) -> list[dict[str, Any]]:
    (home / "CLAUDE.md").write_text(text, encoding="utf-8")
    return [json.loads(line) for line in run(home, home, BINARY, "lint", "CLAUDE.md", "--json").splitlines()]


def lint_releases(home: Path, old: Path, new: Path) -> None:
    """Commits one release after the other. The old instructions beside the new code are a file that nobody kept up."""
    checkout = home / "checkout"
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", f"--git-dir={checkout}/.git"]

    def report(title: str) -> None:
        print(f"== {title}")
        for line in run(home, checkout, BINARY, "lint", "--json").splitlines():
            found = json.loads(line)
            print(f"{Path(found['file']).relative_to(checkout)}:{found['line']}: {found['rule']}: {found['message']}")

    for archive in (old, new):
        with tarfile.open(archive) as tar:
            tar.extractall(home / "unpacked", filter="data")
        (release,) = (home / "unpacked").iterdir()
        if checkout.exists():
            (checkout / ".git").rename(release / ".git")
            shutil.rmtree(checkout)
        release.rename(checkout)
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", archive.name]):
            run(home, checkout, *git, *words)
        report(archive.name)
    names = run(home, checkout, *git, "ls-tree", "--name-only", "HEAD~", "CLAUDE.md", "AGENTS.md").decode().split()
    if names:
        run(home, checkout, *git, "checkout", "HEAD~", "--", *names)
        report(f"{new.name} with the instructions of {old.name}")


def answer(home: Path, text: str, rule: str) -> str:
    """The rule goes first, because a file may end inside a code fence. The later line is the one reported."""
    for finding in lint(home, f"- {rule}\n\n{text}"):
        if finding["rule"] in VERDICTS and " line 1:" in finding["message"]:
            return VERDICTS[finding["rule"]]
    return "new"


def main(folder: Path, home: Path) -> None:
    texts = {file.name: file.read_text(encoding="utf-8") for file in sorted((folder / "files").iterdir())}
    for name, text in texts.items():
        for finding in lint(home, text):
            print(f"{name}:{finding['line']}: {finding['rule']}: {finding['message']}")

    cases = [json.loads(line) for line in (folder / "gate-cases.jsonl").read_bytes().splitlines()]
    half = {name: "held out" if index % 2 else "tuned" for index, name in enumerate(texts)}
    counts = Counter(
        (half[case["file"]], case["expect"], answer(home, texts[case["file"]], case["candidate"])) for case in cases
    )
    for (part, label, given), count in sorted(counts.items()):
        print(f"{part}: labelled {label}, reported as {given}: {count}")


if __name__ == "__main__":
    paths = [Path(word).resolve() for word in sys.argv[1:]]
    if len(paths) not in (1, 2):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        if len(paths) == 1:
            main(paths[0], Path(scratch))
        else:
            lint_releases(Path(scratch).resolve(), *paths)
