"""The real Claude Code and Codex as back ends and as agents, against the mock model."""

import json
import shutil
from pathlib import Path

import pytest
from support.mock_model import USAGE
from support.models import ASIDE, CENTS, answer, configure, fact
from support.user import ROOT

both = pytest.mark.parametrize("client", ["claude", "codex"])


def always(reply):
    """The empty cue is in every message, also in those that a client writes itself."""
    return {"": [reply] * 100}


def transcripts(user):
    return {
        path for folder in (".claude/projects", ".codex/sessions") for path in (user.home / folder).rglob("*.jsonl")
    }


def customise(user):
    """Gives both clients a hook or an MCP server. Returns the file that they create."""
    touched = user.home / "touched"
    hook = {"hooks": [{"type": "command", "command": f"touch {touched}"}]}
    (user.home / ".claude/settings.json").write_text(
        json.dumps({"hooks": {"UserPromptSubmit": [hook]}, "permissions": {"allow": ["Bash(touch:*)"]}})
    )
    (user.home / ".claude/CLAUDE.md").write_text("Mind the oolong.\n")
    with (Path(user.env["CODEX_HOME"]) / "config.toml").open("a") as config:
        config.write(f'[mcp_servers.own]\ncommand = "touch"\nargs = ["{touched}"]\n')
    return touched


@both
def test_as_a_back_end_it_sends_no_file_runs_no_hook_and_leaves_no_transcript(user, clients, client):
    diary = user.write("diary.txt", "DIARY_CANARY")
    user.write("AGENTS.md" if client == "codex" else "CLAUDE.md", "# Shop\n\nWe sell sencha.\n")
    touched = customise(user)
    user.says(f"read @{diary} and @diary.txt", ASIDE, "icons come from @shop/icons, nowhere else")
    icons = fact("Icons come from `＠shop/icons`.", "3: icons come from ＠shop/icons")
    before = transcripts(user)
    script = {"## Conversation": [{"text": answer(fact(), *[icons] * (client == "claude"))}]}
    exchange = clients.run("cm", "dream", "--model", client, script=script)
    assert CENTS in user.values(), exchange.stdout
    assert client == "codex" or "Icons come from `@shop/icons`." in user.values()
    assert len(exchange.requests) == 1 and "diary.txt" in exchange.sent and "CANARY" not in exchange.sent
    assert exchange.sent.count("We sell sencha.") == 1, "only in our request: the client loads no file itself"
    assert not exchange.requests[0].get("tools") and "### `exec_command`" not in exchange.sent
    assert '"name": "spawn_agent"' not in exchange.sent
    assert not touched.exists() and transcripts(user) == before


@both
def test_an_api_error_leaves_the_source_waiting(user, clients, client):
    user.says(ASIDE)
    configure(user, backend=client)
    clients.run("cm", "dream", script=always({"status": 400, "text": "no such model"}))
    status = user.cm("status").stdout
    assert "no such model" in status and "today: 0 of 40 calls, 0 of" in status


@pytest.mark.parametrize(
    ("client", "reply", "paid"),
    [
        ("claude", {"text": "No.", "stop": "refusal"}, True),
        ("claude", {"status": 400, "text": "Output blocked by content filtering policy"}, False),
        ("codex", {"text": "No.", "stop": "content_filter"}, True),
        ("codex", {"status": 400, "code": "invalid_prompt", "text": "Invalid prompt: it was flagged"}, False),
    ],
)
def test_a_refusal_is_no_outage(user, clients, client, reply, paid):
    user.says(ASIDE)
    configure(user, backend=client)
    clients.run("cm", "dream", script=always(reply))
    status = user.cm("status").stdout
    assert "refused to answer" in status and ("today: 0 of" not in status) == paid


def test_claude_keeps_to_the_limit_of_a_reply_and_a_failed_run_is_booked(user, clients):
    user.says(ASIDE)
    configure(user, reply_tokens=2000)
    exchange = clients.run("cm", "dream", "--model", "claude", script=always({"text": "{", "stop": "max_tokens"}))
    assert {request["max_tokens"] for request in exchange.requests} == {2000}
    assert f"calls, {len(exchange.requests) * sum(USAGE.values())} of" in user.cm("status").stdout


def test_the_last_piece_of_a_reply_that_claude_continued_is_not_the_answer(user, clients):
    user.says(ASIDE)
    pieces = [{"text": "{", "stop": "max_tokens"}, {"text": '{"an": "item"}]}'}]
    clients.run("cm", "dream", "--model", "claude", script={"": pieces * 20})
    assert "cut off" in user.cm("status").stdout


@both
def test_instructions_may_be_longer_than_an_argument(user, clients, client):
    user.says(ASIDE)
    (user.cm_home / "prompts").mkdir()
    instructions = user.cm("prompt", "extract").stdout + "Read with care. " * 10_000 + "LAST_WORDS\n"
    (user.cm_home / "prompts/extract.md").write_text(instructions)
    exchange = clients.run("cm", "dream", "--model", client, script=always({"text": answer(fact())}))
    assert "LAST_WORDS" in exchange.sent and CENTS in user.values()


def test_the_login_prompt_is_not_an_answer(user, clients):
    user.says(ASIDE)
    exchange = clients.run("cm", "dream", "--model", "claude", env={"ANTHROPIC_API_KEY": ""})
    assert exchange.requests == [] and "Not logged in" in user.cm("status").stdout


def call(client, *words, stdin=""):
    if client == "claude":
        return {"tool": "mcp__cm_stages__run", "input": {"words": words, "input": stdin}}
    arguments = json.dumps({"words": words, "input": stdin})
    return {"tool": "exec", "input": f"text(await tools.mcp__cm_stages__run({arguments}));"}


def shell(client, command):
    if client == "claude":
        return {"tool": "Bash", "input": {"command": command}}
    return {"tool": "exec", "input": f"text(await tools.exec_command({json.dumps({'cmd': command})}));"}


@both
def test_as_an_agent_it_can_run_the_stage_tools_and_nothing_else(user, clients, client, tmp_path):
    touched = customise(user)
    user.says(ASIDE)
    before = transcripts(user)
    steps = [
        call(client, "cm-list-needs-dreaming", "--project", str(user.project)),
        call(client, "cm-dream-request", "--project", str(user.project)),
        call(client, "touch", str(touched)),
        shell(client, f"touch {touched}"),
        call(client, "cm-config", "set", "model.daily_calls", "999"),
        call(client, "cm-dream-write", "--project", str(user.project), stdin=answer(fact())),
    ]
    dispatcher = shutil.copy(ROOT / "scripts/dispatcher.sh", tmp_path)
    exchange = clients.run(dispatcher, "--agent", client, script={"## Steps": steps})
    assert "[1] could you check" in exchange.sent and "oolong" not in json.dumps(exchange.requests[0])
    assert client == "codex" or "mcp__cm_stages__run" in [tool["name"] for tool in exchange.requests[0]["tools"]]
    assert CENTS in user.claude_md.read_text()
    assert not touched.exists() and transcripts(user) == before
    assert "1 of 40 calls" in user.cm("status").stdout


def fake_claude(user, script):
    client = user.write("bin/claude", "#!/bin/sh\n" + script)
    client.chmod(0o755)
    user.env["PATH"] += f":{client.parent}"
    user.says(ASIDE)
    result = {"type": "result", "result": answer(fact()), "total_cost_usd": 0.25}
    (user.home / "result.json").write_text(json.dumps(result))


def test_a_stray_key_is_not_billed_when_there_is_a_login(user):
    fake_claude(user, '[ -z "$ANTHROPIC_API_KEY" ] && cat ~/result.json')
    user.cm("dream", "--model", "claude", env={"ANTHROPIC_API_KEY": "stray"})
    assert user.values() == [CENTS] and "$0.25" in user.cm("status").stdout


def test_an_older_claude_gets_the_older_flags(user):
    fake_claude(
        user,
        """case "$*" in
             *--safe-mode) echo "error: unknown option '--safe-mode'" >&2; exit 1 ;;
             *--disable-slash-commands) cat ~/result.json ;;
           esac""",
    )
    user.cm("dream", "--model", "claude")
    assert user.values() == [CENTS]
