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
