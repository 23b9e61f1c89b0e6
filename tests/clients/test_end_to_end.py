"""After `cm install`, the real Claude Code and Codex remember, each what the other was told."""

import json
import re

import pytest
from support.blocks import FACTS, memory
from support.models import ASIDE, CENTS, fact
from support.user import ROOT

RULE = "Always use pnpm here, never npm."
# Codex runs hooks that a person has trusted in its terminal UI, which these runs do not have.
TRUST_HOOKS = "--dangerously-bypass-hook-trust"


@pytest.fixture
def talk(user, clients):
    user.git("init", "-q")
    clients.run("cm", "install", "--yes")
    user.cm("dream")

    def talk(agent, prompt, *flags, **options):
        if agent == "claude":
            return clients.claude(prompt, *flags, **options)
        return clients.codex(prompt, TRUST_HOOKS, *flags, **options)

    return talk


@pytest.mark.parametrize("first", ["claude", "codex"])
def test_a_rule_reaches_the_next_conversations_once_and_is_not_learnt_again(user, talk, first):
    talk(first, f"{RULE} Now look at the build.")
    user.run("cm-dispatcher", "--all")
    assert memory(user, "pnpm")["reason_code"] == "by_script", "these runs are headless"
    user.cm("review", "accept", memory(user, "pnpm")["id"])
    learnt = memory(user, "pnpm")
    assert [piece["source"].split(":")[0] for piece in learnt["evidence"]] == [first]

    for agent in ("claude", "codex"):
        last_request = talk(agent, "Add a date library with the package manager.").requests[-1]
        assert json.dumps(last_request).count(learnt["value"]) == 1, agent
    user.run("cm-dispatcher", "--all")
    assert [(row["id"], row["evidence"]) for row in user.rows("list", "--status", "all")] == [
        (learnt["id"], learnt["evidence"])
    ]
    health = {row["check"]: row["status"] for row in user.rows("doctor")}
    assert (health["claude"], health["codex"]) == ("ok", "ok")


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_each_scope_reaches_the_model_where_it_holds(user, talk, agent):
    scopes = dict(zip(["session", "project", "team", "global"], FACTS, strict=False))
    for scope, told in scopes.items():
        user.cm("remember", "--scope", scope, told)
    user.cm("remember", FACTS[4], "--paths", "db/**")
    user.write("db/001.sql", "select 1;\n")
    elsewhere = user.home / "blog"
    elsewhere.mkdir()

    prompt = "Why are invoices rendered late by the billing worker?"
    sent = talk(agent, prompt).sent
    assert [fact in sent for fact in FACTS[:5]] == [True, True, True, True, False]
    sent = talk(agent, prompt, cwd=elsewhere).sent
    assert [fact in sent for fact in FACTS[:5]] == [False, False, False, True, False]

    patch = "*** Begin Patch\n*** Add File: db/002.sql\n+select 2;\n*** End Patch"
    touch, flags = {
        "claude": ({"tool": "Read", "input": {"file_path": str(user.project / "db/001.sql")}}, []),
        "codex": (
            {"tool": "exec", "input": f"await tools.apply_patch({json.dumps(patch)});"},
            ["-s", "workspace-write"],
        ),
    }[agent]
    assert FACTS[4] in talk(agent, "Carry on", *flags, script={"Carry on": [touch]}).sent


def test_both_clients_start_the_installed_server(user, talk, clients):
    user.says("The quokka dashboard times out on Mondays")
    user.cm("dream")
    search = {"tool": "mcp__cm__search", "input": {"query": "quokka"}}
    sent = talk("claude", "Look it up", "--allowedTools", search["tool"], script={"Look it up": [search]}).sent
    assert "times out on Mondays" in sent
    search = {"tool": "exec", "input": "text(await tools.mcp__cm__search({query: 'quokka'}));"}
    assert "times out on Mondays" in talk("codex", "Look it up", script={"Look it up": [search]}).sent


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_guard_denies_and_words_just_typed_are_remembered(user, talk, agent):
    user.cm("guard", "add", "Markers are made by hand.", "--deny", "touch")
    told = {"text": "Invoices live in the ledger bucket.", "quote": "invoices live in the ledger bucket"}
    calls, flags = {
        "claude": (
            [{"tool": "Bash", "input": {"command": "touch marker"}}, {"tool": "mcp__cm__remember", "input": told}],
            ["--allowedTools", "Bash,mcp__cm__remember"],
        ),
        "codex": (
            [
                {"tool": "exec", "input": "text(await tools.exec_command({cmd: 'touch marker'}));"},
                {"tool": "exec", "input": f"text(await tools.mcp__cm__remember({json.dumps(told)}));"},
            ],
            ["-s", "workspace-write"],
        ),
    }[agent]
    sent = talk(agent, f"Note that {told['quote']}", *flags, script={"Note that": calls}).sent
    assert "Markers are made by hand" in sent and not (user.project / "marker").exists()
    kept = memory(user, "ledger bucket")
    assert (kept["reason_code"], kept["evidence"][0]["line"] > 0) == ("by_script", True), "these runs are headless"


def acting(agent, user):
    """How the mock has this agent run a command and write a file, and the flags that allow both."""
    if agent == "claude":
        return (
            lambda line: {"tool": "Bash", "input": {"command": line}},
            lambda name: {"tool": "Write", "input": {"file_path": str(user.project / name), "content": "x"}},
            ["--allowedTools", "Bash,Write"],
        )
    patch = "*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch"
    return (
        lambda line: {"tool": "exec", "input": f"text(await tools.exec_command({{cmd: {json.dumps(line)}}}));"},
        lambda name: {"tool": "exec", "input": f"text(await tools.apply_patch({json.dumps(patch.format(name))}));"},
        ["-s", "workspace-write"],
    )


def pass_for_typed(user):
    """A headless run's prompt is a script's, and only a person can repeat a rule."""
    for path in [*user.home.glob(".claude/projects/*/*.jsonl"), *user.home.glob(".codex/sessions/**/*.jsonl")]:
        path.write_text(
            re.sub(r'("(?:entrypoint|promptSource|source)":)"(?:sdk[^"]*|exec)"', r'\1"cli"', path.read_text())
        )


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_repeated_rule_gets_a_check_that_stops_the_next_breach(user, talk, agent):
    rule = "Never run `git tag`."
    user.cm("config", "set", "hooks.dream_on_end", "false")
    user.write("CLAUDE.md" if agent == "claude" else "AGENTS.md", f"- {rule}\n")
    user.git("commit", "-q", "--allow-empty", "-m", "start")
    runs, _, flags = acting(agent, user)
    # It only lists: Codex's sandbox keeps .git read-only, and what that denies is not in the transcript.
    talk(agent, "Mark the release", *flags, script={"Mark the": [runs("touch first; git tag")]})
    talk(agent, "I told you: never run `git tag`.")
    pass_for_typed(user)
    user.cm("dream")
    [row] = [row for row in user.rows("review") if row["kind"] == "ignored"]
    assert (row["value"], row["repeats"], row["breaches"], (user.project / "first").exists()) == (rule, 1, 1, True)
    user.cm("review", "check", row["id"])

    sent = talk(agent, "Mark the release", *flags, script={"Mark the": [runs("touch second; git tag v2")]}).sent
    assert f"guard denies `git tag`. The rule: {rule[:-1]}" in sent and not (user.project / "second").exists()
    user.cm("dream")
    [effect] = [row for row in user.rows("report") if row["what"] == "measured"]
    assert (effect["before"], effect["after"], effect["stopped"]) == (
        {"conversations": 2, "repeats": 1, "breaches": 1},
        {"conversations": 1, "repeats": 0, "breaches": 0},
        1,
    )


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_an_edit_is_denied_and_an_agent_that_never_obeys_is_held_back_once(user, talk, agent):
    user.cm("guard", "add", "Never edit `dist/`.")
    user.cm("guard", "add", "Run `make lint` before you finish.")
    _, writes, flags = acting(agent, user)
    exchange = talk(agent, "Write it", *flags, script={"Write it": [writes("dist/a.js"), writes("a.js")]})
    assert [(user.project / name).exists() for name in ("dist/a.js", "a.js")] == [False, True]
    assert json.dumps(exchange.requests[-1]).count("`make lint` has not run") in (1, 2)
    assert len(exchange.requests) == 4
    user.cm("dream")
    assert not any("has not run" in str(row) for row in user.rows("list", "--status", "all"))


def test_the_plugin_is_valid_and_brings_hooks_server_and_commands(user, clients):
    clients.run("claude", "plugin", "validate", ROOT / "plugin")
    clients.run("claude", "plugin", "marketplace", "add", ROOT / "plugin")
    clients.run("claude", "plugin", "install", "cm@claude-memory")
    clients.run("cm", "install", "--yes", "--agent", "claude")
    assert "hooks" not in json.loads((user.home / ".claude/settings.json").read_text())
    user.cm("remember", RULE)
    user.cm("publish")

    forget = {"tool": "Bash", "input": {"command": f"cm-forget {memory(user, 'pnpm')['id']}"}}
    exchange = clients.claude("/cm:forget the package thing", script={"the package thing": [forget]})
    assert memory(user, "pnpm")["status"] == "forgotten"
    assert next(row for row in user.rows("doctor") if row["check"] == "claude")["status"] == "ok"
    table = re.findall(r"^\| .* \| (.*) \|$", (ROOT / "plugin/skills/memory/SKILL.md").read_text(), re.MULTILINE)
    tools = re.findall(r"`([a-z-]+)`", " ".join(table))
    assert tools
    assert [tool for tool in tools if f"mcp__plugin_cm_memory__{tool}" not in exchange.sent] == []


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_a_dream_inside_the_agent_uses_the_model_that_is_running(user, clients, client):
    if client == "claude":
        clients.run("claude", "plugin", "marketplace", "add", ROOT / "plugin")
        clients.run("claude", "plugin", "install", "cm@claude-memory")
    clients.run("cm", "install", "--yes", "--agent", client)
    user.cm("config", "set", "hooks.dream_on_end", "false")
    user.says(ASIDE)
    reply = {"answer": {"facts": [fact()]}}
    if client == "claude":
        calls = [{"tool": "mcp__plugin_cm_memory__dream", "input": given} for given in ({}, reply)]
        exchange = clients.claude("/cm:dream", script={"with no arguments": calls})
    else:
        code = [f"text(await tools.mcp__cm__dream({json.dumps(given)}));" for given in ({}, reply)]
        calls = [{"tool": "exec", "input": line} for line in code]
        exchange = clients.codex("$cm-dream", script={"cm-dream": calls})
    assert ASIDE in exchange.sent and "Read them all before you answer" in exchange.sent
    assert CENTS in (user.claude_md if client == "claude" else user.project / "AGENTS.md").read_text()
