"""In the request that the model gets from each real client, a rule stands once, and `cm context` agrees.

A sample runs by default, each client in one layout. CM_TEST_MATRIX=1 runs every client in every layout.
"""

import json
import os
import re
from pathlib import Path

import pytest
from support.blocks import FACTS, memory, publish
from support.layouts import AGENTS, LAYOUTS, lay_out, mark, uses

SAMPLE = [
    ("a worktree", "claude"),
    ("CLAUDE.md", "codex"),
    ("a shared repository", "gemini"),
    ("a shared repository", "opencode"),
    ("an import", "copilot"),
    ("a worktree", "pi"),
]
MATRIX = [(layout, agent) for layout in LAYOUTS for agent in AGENTS]
# Codex runs only hooks that a person has trusted, and OpenCode asks the model for a title unless it has one.
FLAGS = {"codex": ["--dangerously-bypass-hook-trust"], "opencode": ["--title", "work"]}


def talk(clients, agent, prompt, **options):
    """The last request."""
    return json.dumps(getattr(clients, agent)(prompt, *FLAGS.get(agent, []), **options).requests[-1])


def install(user):
    user.cm("config", "set", "hooks.dream_on_end", "false")
    user.cm("install", "--yes", "--agent", *AGENTS)


@pytest.mark.parametrize(("layout", "agent"), MATRIX if os.environ.get("CM_TEST_MATRIX") else SAMPLE)
def test_a_rule_stands_once(user, clients, layout, agent):
    folder = lay_out(user, layout)
    install(user)
    uses(user, *AGENTS)
    user.cm("remember", FACTS[1], "--scope", "global")
    publish(user, FACTS[0], cwd=folder)

    sent = talk(clients, agent, "Why are invoices rendered late by the billing worker?", cwd=folder)
    assert [sent.count(fact) for fact in FACTS[:2]] == [1, 1]
    loaded = {
        Path(row["file"]).resolve() for row in user.rows("context", "--agent", agent, cwd=folder) if row["loaded"]
    }
    written = {(root / name).resolve() for root in (user.project, folder) for name in LAYOUTS[layout]}
    assert {file for file in written if mark(file) in sent} == written & loaded
    supplied = " ".join(re.findall(r"standing instructions for this project(.*?)/cm-memory", sent))
    for fact in FACTS[:2]:
        assert (fact in supplied) != any(fact in file.read_text() for file in loaded)


# For each agent: files that hold only their mark, and files with other text.
UNUSUAL = {
    "claude": (
        ["CLAUDE.md", "AGENTS.md", ".claude/rules/a.md", ".claude/rules/c.md"],
        {".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md", "**/{a,b}.md"]}'},
    ),
    "codex": (["../.codex/AGENTS.md", "AGENTS.md"], {"../.codex/AGENTS.override.md": ""}),
    "gemini": (["../outside.md", "docs/a.md"], {"GEMINI.md": "@../outside.md\n@docs/a.md\n"}),
    "copilot": (
        [".github/instructions/a.md", ".github/instructions/b.instructions.md", "../outside.md", "docs/a.md"],
        {"AGENTS.md": "@../outside.md\n@docs/a.md\n"},
    ),
    "opencode": (
        ["docs/a.md", "docs/deep/b.md", "lib/x/y/R.md", "../mine/m.md", "a1.md", "a3.md", "dot.md", "own.md"],
        {
            "opencode.jsonc": '{"instructions": ["docs/*.md", "lib/**/R.md", "~/mine/*.md", "a{1,2}.md",]} // ours',
            ".opencode/opencode.json": '{"instructions": ["./dot.md"]}',
            "../.config/opencode/opencode.json": '{"instructions": ["own.md"]}',
        },
    ),
}


@pytest.mark.parametrize("agent", UNUSUAL if os.environ.get("CM_TEST_MATRIX") else ["opencode"])
def test_context_agrees_on_settings_and_imports(user, clients, agent):
    user.git("init", "-q")
    marked, others = UNUSUAL[agent]
    files = {user.write(name, mark(user.project / name)).resolve() for name in marked}
    for name, text in others.items():
        user.write(name, text)
    sent = talk(clients, agent, "Hello")
    loaded = {Path(row["file"]).resolve() for row in user.rows("context", "--agent", agent) if row["loaded"]}
    assert {file for file in files if mark(file) in sent} == files & loaded != set()


@pytest.mark.parametrize(("first", "second"), [("pi", "codex"), ("copilot", "claude")])
def test_a_rule_typed_to_one_agent_reaches_another(user, clients, first, second):
    user.git("init", "-q")
    install(user)
    talk(clients, first, "Always use pnpm here, never npm. Now look at the build.")
    user.cm("dream")
    if first == "copilot":
        assert memory(user, "pnpm")["reason_code"] == "by_script", "it marks these runs as headless"
        user.cm("review", "accept", memory(user, "pnpm")["id"])
    learnt = memory(user, "pnpm")
    assert learnt["status"] == "active" and learnt["evidence"][0]["source"].startswith(f"{first}:")
    assert talk(clients, second, "Add a date library.").count(learnt["value"]) == 1
    user.cm("dream")
    assert memory(user, "pnpm")["evidence"] == learnt["evidence"]


@pytest.mark.parametrize("agent", ["opencode", "copilot", "pi"])
def test_memories_guards_and_the_server_work_in_the_other_agents(user, clients, agent):
    install(user)
    user.says("The quokka dashboard times out on Mondays")
    user.cm("dream")
    user.cm("remember", FACTS[0], "--scope", "session")
    user.cm("remember", FACTS[4], "--paths", "db/**")
    user.cm("guard", "add", "Markers are made by hand.", "--deny", "touch")
    file = str(user.write("db/001.sql", "select 1;\n"))
    read, search = {
        "opencode": (("read", {"filePath": file}), ("cm_search", {"query": "quokka"})),
        "copilot": (("view", {"path": file}), ("cm-search", {"query": "quokka"})),
        "pi": (
            ("read", {"path": file}),
            ("codemode", {"code": "text(await tools.mcp__cm__search({query: 'quokka'}))"}),
        ),
    }[agent]
    calls = [("bash", {"command": "touch marker", "description": "Mark"}), read, search]
    calls.append(("bash", {"command": f"cm remember '{FACTS[2]}'", "description": "Note"}))
    script = {"billing": [{"tool": tool, "input": arguments} for tool, arguments in calls]}

    sent = talk(clients, agent, "Why are invoices rendered late by the billing worker?", script=script)
    expected = [FACTS[0], FACTS[4], "Markers are made by hand", "times out on Mondays"]
    assert [text for text in expected if text not in sent] == []
    assert not (user.project / "marker").exists()
    assert memory(user, FACTS[2])["status"] == "pending", "an agent's words wait for review"
    user.cm("dream")
    assert len(memory(user, FACTS[0])["evidence"]) == 1
