import shutil

import pytest
from support.blog import WEBHOOKS, explains, releases, topics
from support.user import ROOT


@pytest.mark.parametrize(("agent", "call"), [("claude", "/ship"), ("codex", "$ship")])
def test_an_agent_loads_a_saved_routine(user, clients, agent, call):
    releases(user)
    user.cm("dream")
    user.cm("routines", "save", "release-version", "ship", "--agent", agent, "--yes")
    assert "gh release create v<version>" in getattr(clients, agent)(call).sent


@pytest.mark.parametrize(("agent", "trusting"), [("pi", ["--approve"]), ("opencode", []), ("copilot", [])])
def test_an_agent_is_offered_a_saved_routine(user, clients, agent, trusting):
    releases(user)
    user.cm("dream")
    user.cm("routines", "save", "release-version", "ship", "--agent", agent, "--yes")
    assert "Use when the user asks for this." in getattr(clients, agent)("hello", *trusting).sent


def test_claude_code_may_run_the_commands_of_the_draft_prompt(user, clients, tmp_path):
    explains(user, WEBHOOKS)
    slug = user.rows("mine")[0]["slug"]
    project = f"--project {user.project}"
    text = '---\ntitle: "Charged twice"\ndraft: true\n---\n\nA webhook came again.\n\n## Sources\n\nOne conversation.\n'
    commands = [
        (f"cm-draft-outline {project} --print", ""),
        (f"cm-draft-append {project} {slug} --restart --chunk 1", text),
        (f"cm-draft-commit {project} {slug}", ""),
    ]
    calls = [{"words": command.split(), "input": stdin} for command, stdin in commands]
    replies = [{"tool": "mcp__cm_stages__run", "input": call} for call in calls] + [{"text": "done"}]
    dispatcher = shutil.copy(ROOT / "scripts/dispatcher.sh", tmp_path)
    exchange = clients.run(dispatcher, "draft", "--agent", "claude", script={"Write the first draft": replies})
    assert "idempotency key" in exchange.sent
    assert (user.project / f"_drafts/{slug}.md").read_text() == text and topics(user) == []
