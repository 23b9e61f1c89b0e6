import pytest
from support.hooks import fire, remember


def denial(user, command, **fields):
    reply = fire(user, "PreToolUse", tool_name="Bash", tool_input={"command": command}, **fields)
    if reply is None:
        return None
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    return reply["hookSpecificOutput"]["permissionDecisionReason"]


def test_off_until_turned_on_and_gone_with_its_memory(user):
    memory = remember(user, "Use pnpm, never npm.")
    assert denial(user, "npm install") is None
    user.cm("guard", "add", memory)
    assert "Use pnpm, never npm." in denial(user, "npm install")
    assert denial(user, "npm install", env={"CM_DISABLE": "1"}) is None
    assert denial(user, "npm install", cwd=str(user.home)) is None
    gemini = fire(user, "BeforeTool", agent="gemini", tool_name="run_shell_command", tool_input={"command": "npm i"})
    assert gemini["decision"] == "deny" and "pnpm" in gemini["reason"]
    user.cm("forget", memory)
    assert denial(user, "npm install") is None


def test_denies_commands_and_not_mentions(user):
    user.cm("guard", "add", "pnpm, never npm")
    user.cm("guard", "add", "Be careful.", "--deny", "git push --force", "rm -rf", "doas")
    denied = ["cd web && npm i", "git -C web push origin --force", "rm -f -r out", "doas ls"]
    assert [command for command in [*denied, "grep npm README.md"] if denial(user, command)] == denied


@pytest.mark.parametrize(
    ("rule", "commands"),
    [
        ("Use pnpm instead of npm or yarn.", ["npm", "yarn"]),
        ("Never run `pip install` here; use uv", ["pip install"]),
        ("Do not use git push --force on main", ["git push --force"]),
    ],
)
def test_reads_the_command_from_the_rule(user, rule, commands):
    assert [guard["command"] for guard in user.rows("guard", "add", rule)] == commands


def test_everywhere_and_removal(user):
    assert "--deny" in user.cm("guard", "add", "Be careful.", code=2).stderr
    user.cm("guard", "add", "pnpm, never npm", "--all")
    assert denial(user, "npm i", cwd=str(user.home))
    user.cm("guard", "remove", "npm")
    assert user.rows("guard", "list") == [] and denial(user, "npm i") is None


def edit(user, name, new="new", old="old", **fields):
    given = {"file_path": str(user.project / name), "old_string": old, "new_string": new}
    reply = fire(user, "PreToolUse", tool_name="Edit", tool_input=given, **fields)
    return reply and reply["hookSpecificOutput"]


def test_edits_are_denied_by_path_and_flagged_by_the_text_that_they_add(user):
    user.cm("guard", "add", "Never edit `dist/`.")
    user.cm("guard", "add", "Use the logger.", "--adding", "console.log(", "--paths", "*.ts", "--flag")
    assert "Never edit" in edit(user, "dist/app.js")["permissionDecisionReason"]
    flagged = edit(user, "src/app.ts", "console.log(1)")
    assert "Use the logger." in flagged["additionalContext"] and "permissionDecision" not in flagged
    assert edit(user, "src/app.ts", "console.log(1)\nnext()", old="console.log(1)") is None
    assert edit(user, "src/app.js", "console.log(1)") is None
    assert fire(user, "PreToolUse", tool_name="Read", tool_input={"file_path": "dist/app.js"}) is None
    patch = {"command": "*** Begin Patch\n*** Update File: a.js\n*** Move to: dist/a.js\n+x\n*** End Patch"}
    assert "deny" in str(fire(user, "PreToolUse", agent="codex", tool_name="apply_patch", tool_input=patch))
    written = {"file_path": "dist/a.js", "content": "x"}
    assert fire(user, "BeforeTool", agent="gemini", tool_name="write_file", tool_input=written)["decision"] == "deny"
    user.cm("guard", "remove", "dist/")
    assert edit(user, "dist/app.js") is None


def test_a_commit_is_held_back_once_until_the_command_has_run(user):
    user.cm("guard", "add", "Run `make lint` before you commit.")
    assert denial(user, "git commit -m nothing") is None
    edit(user, "a.c")
    assert denial(user, "git commit -m a", session="other") is None
    assert "make lint" in denial(user, "git commit -m a")
    assert denial(user, "git commit -m a") is None
    edit(user, "a.c")
    assert [denial(user, command) for command in ("make -j2 lint", "git commit -m b")] == [None, None]


def test_a_stop_is_held_back_once(user):
    user.cm("guard", "add", "Test your work.", "--before-stop", "pytest", "--paths", "*.py")
    edit(user, "a.js")
    assert fire(user, "Stop") is None
    edit(user, "a.py")
    held = fire(user, "Stop")
    assert held["decision"] == "block" and "Test your work." in held["reason"]
    assert fire(user, "Stop") is None
    edit(user, "a.py")
    assert fire(user, "Stop", stop_hook_active=True) is None
    denial(user, ".venv/bin/python -m pytest -q")
    assert fire(user, "Stop") is None
