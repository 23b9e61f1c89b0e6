import json
import sys

import pytest
from support.user import BIN, ROOT


def batch(user, *lines, **options):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    result = user.cm("ideas-check", "--batch", stdin=text, **options)
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("text", "verdict", "code"),
    [("Always use pnpm, not npm", "duplicate", 1), ("Use yarn", "conflict", 1), ("Sign every release", "new", 0)],
)
def test_verdict_and_exit_code(user, text, verdict, code):
    user.write("CLAUDE.md", "- Use pnpm, never npm.\n")
    (answer,) = user.rows("ideas-check", text, code=code)
    assert (answer["verdict"], answer["allow"]) == (verdict, code == 0)
    assert user.cm("ideas-check", text, code=code).stdout.split("\n")[0] == verdict


def test_short_rules_of_one_shape_are_not_duplicates(user):
    user.write(
        "CLAUDE.md", "- Never commit to main.\n- Run `pnpm test` before every commit.\n- Keep functions small.\n"
    )
    texts = ["Never commit secrets", "Use pnpm, never npm", "Run the linter before every commit", "Keep PRs small"]
    assert [answer["verdict"] for answer in batch(user, *({"text": text} for text in texts))] == ["new"] * len(texts)


def test_a_conflict_names_its_line_and_its_cause(user):
    user.write("CLAUDE.md", "# Server\n\n- The dev server reloads on save.\n- The dev server runs on port 3000.\n")
    (answer,) = user.rows("ideas-check", "The dev server runs on port 8080", code=1)
    closest = answer["conflicts"][0]
    assert (closest["kind"], closest["file"], closest["line"]) == ("instruction", str(user.claude_md), 4)
    assert (closest["section"], closest["why"]) == ("Server", "8080 against 3000")
    similarities = [match["similarity"] for match in answer["conflicts"]]
    assert similarities == sorted(similarities, reverse=True)


def test_the_store_is_compared_too(user):
    user.cm("remember", "Store timestamps in UTC.")
    user.cm("ideas-add", "Retry failed webhooks three times.")
    user.cm("remember", "Indent with tabs.")
    user.cm("forget", "Indent with tabs.")
    texts = ["Timestamps are stored in UTC", "Failed webhooks are retried 3 times", "Use tabs for indentation"]
    answers = batch(user, *({"text": text} for text in texts))
    assert [answer["verdict"] for answer in answers] == ["duplicate"] * 3
    assert [answer["conflicts"][0]["kind"] for answer in answers] == ["memory", "pool_dup", "forgotten"]


def test_checking_stores_nothing(user):
    before = sorted(user.home.rglob("*"))
    answers = batch(user, {"text": "Use pnpm"}, {"text": "Use pnpm"})
    assert [answer["verdict"] for answer in answers] == ["new", "new"]
    assert sorted(user.home.rglob("*")) == before


def test_each_line_of_a_batch_has_its_own_project(user):
    user.write("CLAUDE.md", "Use pnpm.\n")
    other = user.write("../blog/CLAUDE.md", "Use yarn.\n").parent
    projects = [None, str(other), str(user.home / "absent")]
    answers = batch(user, *({"text": "Use pnpm", "kind": "memory", "project": project} for project in projects))
    assert [answer["verdict"] for answer in answers] == ["duplicate", "conflict", "new"]


def test_a_bad_line_keeps_the_answers_in_step(user):
    bad = ["{broken", "[]", {"text": 3}, {"text": " "}, {"text": "Use pnpm", "kind": "poem"}]
    answers = batch(user, *bad, {"text": "Use pnpm"})
    assert [answer["error"].split(" of ")[0] for answer in answers[:-1]] == [f"line {n + 1}" for n in range(len(bad))]
    assert [answer["allow"] for answer in answers] == [False] * len(bad) + [True]


def test_a_batch_saved_on_windows(user):
    user.write("CLAUDE.md", "Use pnpm.\n")
    answers = batch(user, '\ufeff{"text": "Use pnpm"}\r', "\r", '{"text": "Use npm"}\r')
    assert [answer["verdict"] for answer in answers] == ["duplicate", "conflict"]


def test_odd_text_is_only_text(user):
    user.write("CLAUDE.md", "Use pnpm.\n")
    texts = ["'; DROP TABLE memories; --", "!!!", "`", "🙂", "not", "a/" * 5000, "word " * 5000, "1e999 s", "ー"]
    assert [answer["verdict"] for answer in batch(user, *({"text": text} for text in texts))] == ["new"] * len(texts)


def test_the_example_files_meet_the_targets(user):
    bench = [sys.executable, ROOT / "bench/gate_quality.py", ROOT / "bench/data/gate", "--cm", BIN / "cm"]
    figures = json.loads(user.run(*bench, "--held-out", "--json").stdout)["all files"]
    assert figures["duplicates stopped"] >= 0.8
    assert figures["new wrongly stopped"] <= 0.1
    assert figures["conflicts named"] >= 0.6
    assert figures["conflicts called duplicates"] <= 0.2
