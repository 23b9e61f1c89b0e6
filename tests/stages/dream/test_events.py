"""Commands that ran, and files that were written."""

import pytest
from support.conversation import Conversation
from support.transcripts import Rollout


@pytest.mark.parametrize(
    ("failed", "error", "worked", "line"),
    [
        (
            "pytest",
            "bash: pytest: command not found",
            "uv run pytest",
            "Run the tests with `uv run pytest`, not `pytest`, which fails (command not found).",
        ),
        (
            "npm test",
            'npm error Missing script: "test"',
            "npm run test:unit",
            "Run the tests with `npm run test:unit`, not `npm test`, which fails (missing script).",
        ),
        (
            "python tools/seed.py",
            "python: command not found",
            "python3 tools/seed.py",
            "Use `python3`, not `python`, which fails (command not found).",
        ),
        (
            "npm install",
            "npm error code ERESOLVE",
            "npm install --legacy-peer-deps",
            "Use `npm install --legacy-peer-deps`, not `npm install`, which fails (dependencies conflict).",
        ),
    ],
)
def test_a_failed_command_and_the_variant_that_worked(user, chat, learnt, failed, error, worked, line):
    chat.runs(failed, error).runs("ls").runs(worked)
    assert learnt() == {line: "pending"}
    Conversation(user).says("And again.").runs(failed, error).runs(worked)
    assert learnt() == {line: "active"}
    [memory] = user.rows("list")
    assert [(piece["origin"], piece["quote"]) for piece in memory["evidence"]] == [("observed", worked)] * 2


def test_a_fix_is_learnt_from_codex_too(user, learnt):
    rollout = Rollout(user)
    rollout.says("Run the suite.")
    rollout.calls("exec_command", {"cmd": "pytest"}, "Process exited with code 127\nOutput:\npytest: command not found")
    rollout.calls("exec_command", {"cmd": "poetry run pytest"}, "Process exited with code 0\nOutput:\n3 passed")
    assert list(learnt()) == ["Run the tests with `poetry run pytest`, not `pytest`, which fails (command not found)."]


def test_failures_that_teach_nothing(chat, learnt):
    chat.runs("pytest", "1 failed").writes("cart.py", "total = 0").runs("uv run pytest")
    chat.runs("git commit -m x", "hook failed").runs("git commit -m x --no-verify")
    chat.runs("apt install jq", "Permission denied").runs("sudo apt install jq")
    chat.runs("make build", "timed out").runs("just build")
    chat.runs("mypy", "mypy: command not found").runs("pip install mypy").runs("python3 -m mypy")
    chat.runs("ruff", "ruff: command not found").runs("whereis ruff")
    chat.runs("./seed.sh", "Permission denied").runs("cat ./seed.sh")
    assert [value for value in learnt() if "fails" in value] == []


def test_commands_that_succeed_twice_are_published(chat, learnt):
    for _ in range(2):
        chat.runs("make lint && make test 2>&1").runs("cd web && pnpm build")
    assert learnt() == {
        "Lint with `make lint`.": "active",
        "Run the tests with `make test`.": "active",
        "Build with `pnpm build` in `web/`.": "active",
    }


@pytest.mark.parametrize("line", ["Run the tests with `make test`.", "Use pnpm, never npm.", "We use yarn."])
def test_a_working_command_yields_to_a_written_line_and_needs_no_decision(user, chat, learnt, line):
    user.write("CLAUDE.md", f"- {line}\n")
    chat.runs("npm test").runs("npm test")
    assert set(learnt().values()) <= {"blocked"}


@pytest.mark.parametrize("order_comes_first", [True, False])
def test_a_working_command_yields_to_an_order_about_its_program(user, chat, learnt, order_comes_first):
    steps = [lambda: user.says("Always use pnpm."), lambda: chat.runs("npm test").runs("npm test")]
    for step in steps if order_comes_first else reversed(steps):
        step()
        user.cm("dream")
    assert user.values() == ["Use pnpm."]


def test_a_working_command_of_the_chosen_program_is_published(user, chat, learnt):
    user.write("CLAUDE.md", "- Use pnpm, never npm.\n")
    chat.runs("pnpm test").runs("pnpm test").runs("make lint").runs("make lint")
    assert learnt() == {"Run the tests with `pnpm test`.": "active", "Lint with `make lint`.": "active"}


def test_one_success_waits_for_others(user, chat, learnt):
    chat.runs("cargo test")
    assert learnt() == {"Run the tests with `cargo test`.": "pending"}
    Conversation(user).says("And again.").runs("cargo test --quiet")
    assert learnt() == {"Run the tests with `cargo test`.": "active"}


@pytest.mark.parametrize(
    "command",
    ["make test | tail", "make test || true", "make test; echo done", "cd /elsewhere && make test", "pytest --help"],
)
def test_a_success_that_proves_nothing(chat, learnt, command):
    chat.runs(command).runs(command).runs("make lint", "2 errors").runs("make lint", "2 errors")
    assert learnt() == {}


@pytest.mark.parametrize(
    ("name", "content", "category", "line"),
    [
        (
            "src/theme.css",
            ":root {\n  --color-primary: #0b5fff;\n  --radius: 4px;\n}",
            "design",
            "Design tokens in `src/theme.css`: `--color-primary: #0b5fff`, `--radius: 4px`.",
        ),
        (
            "package.json",
            '{\n"version": "1.0.0",\n"dependencies": {\n"zod": "^3.2.0"\n}\n}',
            "tools",
            "Dependencies added to `package.json`: `zod`.",
        ),
        ("ruff.toml", "line-length = 100", "config", "Settings in `ruff.toml`: `line-length: 100`."),
        (
            "api/orders.ts",
            "router.get('/orders', list);\nrouter.post('/orders/:id/pay', pay);",
            "api",
            "Routes in `api/orders.ts`: `GET /orders`, `POST /orders/:id/pay`.",
        ),
    ],
)
def test_a_written_file_is_summarised_and_ranked_low(user, chat, learnt, name, content, category, line):
    chat.writes(name, content)
    assert learnt() == {line: "pending"}
    assert user.rows("list", "--status", "pending")[0]["category"] == category


def test_a_summary_is_short_and_has_the_latest_values(chat, learnt):
    chat.writes("a.css", "\n".join(f"--s{step}: {step}px;" for step in range(9))).writes("a.css", "--s0: 2em;")
    [line] = learnt()
    assert line.startswith("Design tokens in `a.css`: `--s0: 2em`, `--s1: 1px`")
    assert line.endswith("`--s5: 5px` and 3 more.")


def test_refused_writes_and_fixtures_say_nothing(user, chat, learnt):
    chat.refuses("Write", {"file_path": str(user.project / "a.css"), "content": "--brand: red;"})
    chat.writes("tests/fixtures/a.css", "--brand: red;").writes("../outside.css", "--brand: red;")
    assert learnt() == {}
