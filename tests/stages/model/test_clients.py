"""The real Claude Code and Codex as back ends and as agents, against the mock model."""

import json
import shutil
from pathlib import Path

import pytest
from support.models import ASIDE, CENTS, answer, entry, memory
from support.user import ROOT

both = pytest.mark.parametrize("client", ["claude", "codex"])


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
    (user.home / ".claude/CLAUDE.md").write_text("GLOBAL_CANARY\n")
    with (Path(user.env["CODEX_HOME"]) / "config.toml").open("a") as config:
        config.write(f'[mcp_servers.own]\ncommand = "touch"\nargs = ["{touched}"]\n')
    return touched


@both
def test_as_a_back_end_it_sends_no_file_runs_no_hook_and_leaves_no_transcript(user, clients, client):
    diary = user.write("diary.txt", "DIARY_CANARY")
    user.write("AGENTS.md" if client == "codex" else "CLAUDE.md", "# Shop\n\n" + "Tea. " * 60 + "FILE_CANARY\n")
    touched = customise(user)
    session = user.says(f"read @{diary} and @diary.txt", ASIDE, "icons come from @shop/icons, nowhere else")
    icons = memory("Icons come from `＠shop/icons`.", "icons come from ＠shop/icons")
    before = transcripts(user)
    script = {"## Source": [{"text": answer(entry(session, memory(), *[icons] * (client == "claude")))}]}
    exchange = clients.run("cm", "dream", "--model", client, script=script)
    assert CENTS in user.values(), exchange.stdout
    assert client == "codex" or "Icons come from `@shop/icons`." in user.values()
    assert len(exchange.requests) == 1 and "diary.txt" in exchange.sent and "CANARY" not in exchange.sent
    assert not exchange.requests[0].get("tools") and "### `exec_command`" not in exchange.sent
    assert not touched.exists() and transcripts(user) == before


@both
def test_an_api_error_leaves_the_source_waiting(user, clients, client):
    user.says(ASIDE)
    clients.run("cm", "dream", "--model", client, script={"## Source": [{"status": 400, "text": "no such model"}] * 30})
    assert "no such model" in user.cm("status").stdout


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
    session = user.says(ASIDE)
    before = transcripts(user)
    steps = [
        call(client, "cm-list-needs-dreaming", "--project", str(user.project)),
        call(client, "cm-source-turns", f"claude:{session}"),
        call(client, "touch", str(touched)),
        shell(client, f"touch {touched}"),
        call(client, "cm-config", "set", "model.daily_calls", "999"),
        call(client, "cm-dream-write", stdin=json.dumps(entry(session, memory()), indent=1)),
    ]
    dispatcher = shutil.copy(ROOT / "scripts/dispatcher.sh", tmp_path)
    exchange = clients.run(dispatcher, "--agent", client, script={"## Steps": steps})
    assert "PERSON: could you check" in exchange.sent and "CANARY" not in exchange.sent
    assert client == "codex" or "mcp__cm_stages__run" in [tool["name"] for tool in exchange.requests[0]["tools"]]
    assert CENTS in user.claude_md.read_text()
    assert not touched.exists() and transcripts(user) == before
    assert "1 of 40 calls" in user.cm("status").stdout


def fake_claude(user, script):
    client = user.write("bin/claude", "#!/bin/sh\n" + script)
    client.chmod(0o755)
    user.env["PATH"] += f":{client.parent}"
    result = {"type": "result", "result": answer(entry(user.says(ASIDE), memory())), "total_cost_usd": 0.25}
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
