"""Input past the limits in docs/limits.md, under a cap on memory."""

import json

import pytest
from support.transcripts import typed
from support.user import SANITIZED

# The sanitizers reserve terabytes of address space.
CAPPED = ["cm"] if SANITIZED else ["sh", "-c", 'ulimit -d 250000 && exec cm "$@"', "-"]
DEEP = "[" * 200_000 + "]" * 200_000


@pytest.mark.parametrize(
    "line",
    [lambda: "x" * 100_000_000, lambda: f'{{"a":{DEEP}}}', lambda: '{"a":[' + "[]," * 9_000_000 + "0]}"],
    ids=["long", "deep", "many values"],
)
def test_a_transcript_line_is_skipped(user, line):
    user.says("look at the cart", session="s")
    with user.transcript("s").open("a") as file:
        file.write(line() + "\n")
    user.says("look at the till", session="s")
    result = user.run(*CAPPED, "dream")
    assert "1 line" in result.stdout + result.stderr
    assert typed(user, "claude:s") == ["look at the cart", "look at the till"]


@pytest.mark.parametrize("command", [["dream-write"], ["import", "-"]])
def test_deep_json_is_refused(user, command):
    assert "nested" in user.run(*CAPPED, *command, stdin=DEEP + "\n", code=2).stderr


def test_endless_standard_input_is_refused(user):
    result = user.run("sh", "-c", 'yes | "$@"', "-", *CAPPED, "dream-write", code=2)
    assert "standard input" in result.stderr and "larger" in result.stderr


def test_a_huge_instruction_file_is_named_and_left_alone(user):
    user.cm("remember", "Use pnpm.")
    with user.claude_md.open("w") as file:
        file.truncate(2 << 30)
    result = user.run(*CAPPED, "publish", code=2)
    assert str(user.claude_md) in result.stderr and "larger" in result.stderr
    assert user.claude_md.stat().st_size == 2 << 30


@pytest.mark.parametrize("text", [">" * 50_000, "- " * 50_000, "[" * 50_000, "`a " * 50_000], ids=list("qlbc"))
def test_deep_markdown_is_still_text(user, text):
    user.write("CLAUDE.md", f"Never log customer email addresses.\n\n{text}\n")
    result = user.run(*CAPPED, "ideas-check", "Never log customer email addresses.", "--json", code=1)
    assert json.loads(result.stdout)["verdict"] == "duplicate"
