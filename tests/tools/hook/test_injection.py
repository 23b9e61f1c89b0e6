import json
import sqlite3

import pytest
from support.hooks import context, fire, payload, prompt, remember, start
from support.user import BIN

RULE = "Stripe webhooks are verified in billing/hooks.py before parsing."
ASK = "add a handler for the Stripe refund webhook"


@pytest.fixture
def unpublished(user):
    return remember(user, RULE, "--scope", "session")


def test_injects_once_a_conversation_and_again_after_compaction(user, unpublished):
    assert RULE in prompt(user, ASK)
    assert prompt(user, ASK) == ""
    assert RULE in prompt(user, ASK, session="s2")
    assert RULE in prompt(user, ASK, agent_id="helper")
    start(user, "resume")
    assert prompt(user, ASK) == ""
    start(user, "compact")
    assert RULE in prompt(user, ASK)


def test_usually_injects_nothing(user, unpublished):
    for text in (
        "fix the failing test",
        "yes",
        "",
        "parse the file before that",
        f"<task-notification>{ASK}</task-notification>",
    ):
        assert prompt(user, text) == ""


def test_injects_what_is_over_the_budget_and_not_what_is_in_the_block(user):
    user.cm("config", "set", "publish.max_lines", "6")
    rules = {ASK: RULE, "resize the avatar thumbnails": "Avatar thumbnails are resized by the imgproxy sidecar."}
    for rule in rules.values():
        remember(user, rule)
    user.cm("publish")
    published = [rule in user.claude_md.read_text() for rule in rules.values()]
    assert sorted(published) == [False, True]
    assert [rule not in prompt(user, ask) for ask, rule in rules.items()] == published


def test_start_does_not_supply_what_is_over_the_budget(user):
    user.cm("config", "set", "publish.max_lines", "7")
    for name in "walrus", "narwhal", "beluga", "manatee", "dugong", "otter":
        remember(user, f"The {name} lives in {name}/main.py.")
    user.cm("publish")
    assert list(user.project.glob(".claude/cm-topics/*.md"))
    assert start(user) == ""


def test_words_that_the_projects_prompts_keep_using_are_no_subject(user, unpublished):
    assert prompt(user, "the Stripe webhook is slow")
    user.says(*(f"is Stripe webhook {number} done?" for number in range(12)))
    user.cm("dream")
    assert prompt(user, "the Stripe webhook is slow", session="s2") == ""


@pytest.mark.parametrize(
    "text",
    ["read https://example.com/stripe/webhooks", "why?\n```\nstripe webhook\n```", "open /srv/stripe/webhooks/a.txt"],
)
def test_addresses_and_code_are_no_subject(user, unpublished, text):
    assert prompt(user, text) == ""


def test_never_what_an_import_already_says(user, unpublished):
    user.write("CLAUDE.md", "See @docs/billing.md\n")
    user.write("docs/billing.md", "* " + RULE.replace("billing/hooks.py", "`billing/hooks.py`\r\n"))
    assert prompt(user, ASK) == ""
    assert RULE in prompt(user, ASK, agent="codex")


@pytest.mark.parametrize("name", ["../CLAUDE.md", "../managed/CLAUDE.md"])
def test_never_what_a_file_outside_the_project_says(user, unpublished, name):
    user.write(name, f"- {RULE}\n")
    assert prompt(user, ASK) == ""
    assert RULE in prompt(user, ASK, agent="codex")


def test_start_supplies_a_block_that_a_parents_file_hides(user):
    agents = user.write("AGENTS.md", "# Shop\n")
    remember(user, RULE)
    user.cm("publish")
    assert RULE in agents.read_text() and start(user) == ""
    user.write("../CLAUDE.md", "# All my projects\n")
    assert RULE in start(user, session="s2")


def test_only_active_memories_of_this_project(user, unpublished):
    other = user.home / "other"
    other.mkdir()
    assert prompt(user, ASK, cwd=str(other)) == ""
    user.cm("forget", unpublished)
    assert prompt(user, ASK) == ""


def test_a_session_memory_lapses_without_a_dream(user, unpublished):
    with sqlite3.connect(user.cm_home / "store.db") as db:
        db.execute("UPDATE memories SET stated = stated - 25 * 3600000")
    assert prompt(user, ASK) == ""


@pytest.mark.parametrize(
    "change", [("set", "hooks.token_budget", "5"), ("set", "hooks.inject", "false", "--local"), ("exclude",)]
)
def test_a_changed_setting_holds_at_once(user, unpublished, change):
    assert prompt(user, ASK)
    user.cm("config", *change)
    assert prompt(user, ASK, session="s2") == ""


def test_japanese(user):
    remember(user, "請求書の生成は夜間バッチで行う。", "--scope", "session")
    assert prompt(user, "ログイン画面を直して") == ""
    assert "夜間バッチ" in prompt(user, "請求書の生成を直して")


def test_a_file_brings_the_memories_that_name_it(user, unpublished):
    def edit(name, **fields):
        return context(
            user, "PreToolUse", tool_name="Edit", tool_input={"file_path": str(user.project / name)}, **fields
        )

    assert edit("web/hooks.py") == "" and edit("billing/hooks.pyi") == ""
    assert RULE in edit("billing/hooks.py")
    patch = {"command": "*** Begin Patch\n*** Update File: billing/hooks.py\n"}
    assert RULE in context(user, "PreToolUse", agent="codex", tool_name="apply_patch", tool_input=patch)
    gemini = {"agent": "gemini", "tool_name": "replace", "tool_input": {"file_path": "billing/hooks.py"}}
    assert fire(user, "BeforeTool", **gemini) is None
    assert RULE in context(user, "AfterTool", **gemini)


def test_a_workspace_memory_comes_with_its_paths(user):
    remember(user, "Colours come from the theme tokens.", "--paths", "web/**/*.tsx")
    user.cm("publish")

    def patch(name):
        command = {"command": f"*** Add File: {name}"}
        return context(user, "PreToolUse", agent="codex", tool_name="apply_patch", tool_input=command)

    assert "theme tokens" not in start(user, agent="codex") + patch("api/cart.tsx")
    assert "theme tokens" in patch("web/Button.tsx")


def test_start_supplies_the_block_only_where_it_is_not_loaded(user):
    user.git("init", "-q")
    user.commit()
    remember(user, RULE)
    user.cm("publish")
    assert start(user) == ""
    assert RULE in start(user, agent="codex")
    assert start(user, "resume", agent="codex") == "" and prompt(user, ASK, agent="codex") == ""
    user.git("worktree", "add", "-q", user.home / "second")
    assert RULE in start(user, session="s2", cwd=str(user.home / "second"))


def test_markers_in_a_fence_are_not_the_block(user, unpublished):
    user.write("CLAUDE.md", f"```\n<!-- claude-memory:start -->\n- {RULE}\n<!-- claude-memory:end -->\n```\n")
    remember(user, "Avatars are resized by imgproxy.")
    user.cm("publish")
    supplied = start(user, agent="codex")
    assert "imgproxy" in supplied and RULE not in supplied


def test_injected_text_is_not_learnt_again(user):
    remember(user, "Always use pnpm for Stripe webhooks, never npm.", "--scope", "session")
    user.says(prompt(user, ASK) + "\n" + ASK)
    user.cm("dream")
    assert [len(memory["evidence"]) for memory in user.rows("list", "--status", "all")] == [1]


@pytest.mark.parametrize("command", [["cm-hook"], ["cm", "hook"], ["cm", "hook", "UserPromptSubmit"]])
def test_the_payload_alone_tells_the_event(user, unpublished, command):
    text = "\ufeff" + payload(user, "UserPromptSubmit", prompt=ASK + " \ud83d") + "\r\n"
    reply = json.loads(user.run(BIN / command[0], *command[1:], stdin=text).stdout)
    assert RULE in reply["hookSpecificOutput"]["additionalContext"]
