import json
import random
import tomllib

import pytest
from support.user import BIN

JSON_FILES = [".claude/settings.json", ".claude/.claude.json", ".codex/hooks.json", ".gemini/settings.json"]
THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint --fix"}]}


def files_of(user):
    return {
        str(path.relative_to(user.home)): path.read_bytes()
        for path in user.home.rglob("*")
        if path.is_file() and user.cm_home not in path.parents
    }


def load(user, name):
    return json.loads((user.home / name).read_text(encoding="utf-8-sig"))


def test_each_agent_gets_hooks_and_a_server_by_absolute_path(user):
    user.cm("install", "--yes")
    stop = load(user, ".claude/settings.json")["hooks"]["Stop"][0]["hooks"][0]
    assert stop["command"] == f"CM_HOME={user.cm_home} {BIN}/cm-hook Stop --agent claude"
    assert load(user, ".codex/hooks.json")["hooks"]["PreToolUse"][0]["matcher"] == "Bash|apply_patch"
    assert load(user, ".gemini/settings.json")["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 5000
    assert load(user, ".codex/hooks.json")["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    for server in (
        load(user, ".claude/.claude.json")["mcpServers"]["cm"],
        load(user, ".gemini/settings.json")["mcpServers"]["cm"],
        tomllib.loads((user.home / ".codex/config.toml").read_text())["mcp_servers"]["cm"],
    ):
        assert (server["command"], server["env"]["CM_HOME"]) == (f"{BIN}/cm-mcp", str(user.cm_home))


def test_only_agents_that_are_there_are_set_up(user):
    (user.home / ".gemini").rmdir()
    before = files_of(user)
    user.cm("install", "--yes")
    assert not (user.home / ".gemini").exists()
    user.cm("install", "--yes", "--agent", "gemini")
    assert (user.home / ".gemini/settings.json").exists()
    user.cm("uninstall", "--yes")
    assert files_of(user) == before and not (user.home / ".gemini").exists()


def test_claude_codes_state_file_is_in_home_unless_its_folder_is_moved(user):
    del user.env["CLAUDE_CONFIG_DIR"]
    user.cm("install", "--yes")
    assert "cm" in load(user, ".claude.json")["mcpServers"]


def random_settings(rng):
    choices = {
        "hooks": [{}, {"Stop": []}, {"PreToolUse": [THEIR_HOOK]}, {"Notification": [THEIR_HOOK], "Stop": [THEIR_HOOK]}],
        "mcpServers": [{}, {"db": {"command": "pg", "args": []}}],
        "statusLine": ['a "quoted" } ] , \\ text', "ステータス"],
        "limits": [[1.50, 1e3, None, True, {}], 12345678901234567890],
    }
    keys = rng.sample(list(choices), rng.randint(0, 4))
    text = json.dumps(
        {key: rng.choice(choices[key]) for key in keys},
        indent=rng.choice([None, 2, 4, "\t", 0]),
        separators=rng.choice([(",", ": "), (" ,", " : "), (",", ":")]),
        ensure_ascii=rng.random() < 0.5,
    )
    text = text.replace("{}", rng.choice(["{}", "{ }", "{\n}"])) + rng.choice(["", "\n", "\n\n"])
    return (rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))).encode()


@pytest.mark.parametrize("seed", range(25))
def test_install_only_adds_and_uninstall_restores_every_byte(user, seed):
    rng = random.Random(seed)
    for name in JSON_FILES:
        (user.home / name).write_bytes(random_settings(rng))
    before = files_of(user)
    theirs = {name: load(user, name) for name in JSON_FILES}

    user.cm("install", "--yes")
    installed = files_of(user)
    for name, old in theirs.items():
        new = load(user, name)
        assert b"/cm-" in installed[name]
        assert all(new[key] == value for key, value in old.items() if key not in ("hooks", "mcpServers"))
        assert all(new["hooks"][event][: len(groups)] == groups for event, groups in old.get("hooks", {}).items())
        assert old.get("mcpServers", {}).items() <= new.get("mcpServers", {}).items()
        assert b"\r\n" not in before[name] or b"\n" not in installed[name].replace(b"\r\n", b"")

    assert "Already installed" in user.cm("install").stdout
    assert files_of(user) == installed
    user.cm("uninstall", "--yes")
    assert files_of(user) == before


@pytest.mark.parametrize(
    "config",
    [
        "",
        "\n",
        "\ufeff",
        'model = "o"',
        '\ufeff# mine\r\nmodel = "o"\r\n\r\n',
        '[mcp_servers.db]\ncommand = "pg" # local\n\n# the end\n',
        'note = """\n[mcp_servers.cm]\n"""\n',
    ],
)
def test_codex_config_is_restored(user, config):
    file = user.home / ".codex/config.toml"
    file.write_bytes(config.encode())
    user.cm("install", "--yes")
    assert file.read_bytes().startswith(config.encode())
    assert "cm" in tomllib.loads(file.read_text(encoding="utf-8-sig"))["mcp_servers"]
    assert user.rows("install", "--yes") == []
    user.cm("uninstall", "--yes")
    assert file.read_bytes() == config.encode()


@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  // the look\n  "theme": "a // b" /* c, } */\n}\n// end',
        '{\r\n  "theme": "dark" // "quoted\r\n}\r\n',
        "{\n  // nothing yet\n}\n",
        '{ /* a */ "context": { "fileName": "AGENTS.md" } }',
        '{\n  "context": {\n    "fileName": [\n      // first\n      "AGENTS.md" // only\n    ]\n  }\n}\n',
        '{"context": { }, "hooks": { /* none */ }}',
        '{"context": {"fileName": ["GEMINI.md"]}}',
        '{"context": {"fileName": ["GEMINI.local.md"]}}',
    ],
)
def test_geminis_comments_and_file_names_are_kept(user, text):
    file = user.write("../.gemini/settings.json", text)
    user.cm("install", "--yes")
    names = ["GEMINI.md", "GEMINI.local.md"] + (["AGENTS.md"] if "AGENTS.md" in text else [])
    for name in names:
        user.write(name, "# Shop\n")
    loaded = [row["file"] for row in user.rows("context", "--agent", "gemini") if row["loaded"]]
    assert sorted(loaded) == sorted(str(user.project / name) for name in names)
    assert user.rows("install", "--yes") == []
    user.cm("uninstall", "--yes")
    assert file.read_bytes() == text.encode()


def test_the_other_agents_are_wired_and_unwired(user):
    for folder in (".copilot", ".pi/agent", ".local/share/opencode"):
        (user.home / folder).mkdir(parents=True)
    before = files_of(user)
    user.cm("install", "--yes")
    assert load(user, ".copilot/mcp-config.json")["mcpServers"]["cm"]["command"] == f"{BIN}/cm-mcp"
    for name in (
        ".copilot/hooks/cm-memory.json",
        ".pi/agent/extensions/cm-memory.js",
        ".config/opencode/plugins/cm-memory.js",
    ):
        assert f"{BIN}/cm-hook" in (user.home / name).read_text()
    user.cm("uninstall", "--yes")
    assert files_of(user) == before


def test_what_was_added_since_survives_uninstall(user):
    user.cm("install", "--yes")
    settings = load(user, ".claude/settings.json") | {"model": "opus"}
    settings["hooks"]["Stop"].append(THEIR_HOOK)
    settings["hooks"]["SessionEnd"][0]["hooks"] += THEIR_HOOK["hooks"]
    (user.home / ".claude/settings.json").write_text(json.dumps(settings, indent=4))
    config = user.home / ".codex/config.toml"
    added = '\n[tui]\ntheme = "dark"\n\n[mcp_servers.cm.tools.search]\napproval_mode = "approve"\n'
    config.write_text(config.read_text() + added)

    user.cm("uninstall", "--yes")
    assert load(user, ".claude/settings.json") == {
        "hooks": {"Stop": [THEIR_HOOK], "SessionEnd": [{"hooks": THEIR_HOOK["hooks"]}]},
        "model": "opus",
    }
    assert tomllib.loads(config.read_text()) == {"tui": {"theme": "dark"}}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".gemini/settings.json", '{"theme": "dark",}'),
        (".gemini/settings.json", "[]"),
        (".codex/hooks.json", '{"hooks": []}'),
        (".codex/hooks.json", '{"hooks": {"Stop": "x"}}'),
        (".codex/config.toml", "model = "),
        (".codex/config.toml", 'mcp_servers = { db = { command = "pg" } }'),
    ],
)
def test_one_file_that_does_not_parse_stops_all_changes(user, name, text):
    (user.home / name).write_text(text)
    before = files_of(user)
    assert name in user.cm("install", "--yes", code=2).stderr
    assert files_of(user) == before


def test_a_moved_installation_is_updated_in_place(user):
    user.cm("install", "--yes")
    installed = files_of(user)
    for name in [*JSON_FILES, ".codex/config.toml"]:
        (user.home / name).write_bytes(installed[name].replace(str(BIN).encode(), b"/old/bin"))
    user.cm("install", "--yes")
    assert files_of(user) == installed


def test_another_products_cm_server_and_a_hand_wired_hook_are_left_alone(user):
    hand_wired = [{"hooks": [{"type": "command", "command": "cm hook Stop"}]}]
    (user.home / ".claude/settings.json").write_text(json.dumps({"hooks": {"Stop": hand_wired}}))
    (user.home / ".claude/.claude.json").write_text('{"mcpServers": {"cm": {"command": "plastic"}}}')
    before = files_of(user)
    assert "left as it is" in user.cm("install", "--yes").stderr
    assert load(user, ".claude/settings.json")["hooks"]["Stop"] == hand_wired
    user.cm("uninstall", "--yes")
    assert files_of(user) == before


def test_the_plugin_replaces_claude_codes_own_wiring(user):
    user.cm("install", "--yes")
    plugin = {"enabledPlugins": {"cm@claude-memory": True}}
    (user.home / ".claude/settings.json").write_text(json.dumps(load(user, ".claude/settings.json") | plugin))
    user.cm("install", "--yes")
    assert load(user, ".claude/settings.json") == plugin


def test_a_linked_settings_file_stays_a_link(user):
    target = user.write("dotfiles/settings.json", "{}\n")
    (user.home / ".claude/settings.json").symlink_to(target)
    user.cm("install", "--yes")
    assert (user.home / ".claude/settings.json").is_symlink() and "cm-hook" in target.read_text()


def test_uninstall_needs_neither_the_receipt_nor_a_sound_store(user):
    user.cm("install", "--yes")
    (user.cm_home / "installed.json").unlink()
    (user.cm_home / "store.db").write_text("not a database" * 100)
    user.cm("uninstall", "--yes")
    assert not any(b"/cm-" in content for content in files_of(user).values())


def test_one_part_can_be_uninstalled(user):
    user.cm("install", "--yes")
    user.cm("uninstall", "codex", "--yes")
    assert not (user.home / ".codex/hooks.json").exists() and (user.home / ".claude/settings.json").exists()


def test_nothing_changes_without_a_yes(user):
    before = files_of(user)
    assert "cm-hook SessionStart" in user.cm("install", "--dry-run").stdout
    assert "settings.json" in user.cm("install", stdin="n\n").stdout
    assert "--yes" in user.cm("install", code=2).stderr
    assert files_of(user) == before and not (user.cm_home / "store.db").exists()


@pytest.mark.parametrize(("answer", "backend"), [("y", "claude"), ("", "none")])
def test_the_model_question_comes_once_and_yes_does_not_answer_it(user, answer, backend):
    program = user.write("bin/claude", "#!/bin/sh\n")
    program.chmod(0o755)
    user.env["PATH"] += f":{program.parent}"
    user.cm("install", "--yes")
    assert user.cm("config", "model.backend").stdout == "none\n"
    asked = user.cm("install", stdin=f"{answer}\ny\n").stderr
    assert "Sends" in asked and "Costs" in asked
    assert user.cm("config", "model.backend").stdout == f"{backend}\n"
    assert user.cm("install").stderr == ""
