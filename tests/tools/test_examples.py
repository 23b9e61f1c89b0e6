"""Runs each command of the manual, and each example of --help, as it is printed."""

import re
import shutil
import subprocess

import pytest
from support.conversation import Conversation
from support.user import BIN, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
VERBS = sorted({path.name.removeprefix("cm-") for path in BIN.glob("cm-*")} - {"dispatcher", "web"})
COMMAND = re.compile(r"^ *(cm[ -][^\n]*<<'END'\n.*?\n *END$|cm[ -][^\n]*)", re.MULTILINE | re.DOTALL)

# These need something that a test cannot have, and must say what.
NEEDS = {
    "cm models pull": "offline",
    "cm models server": "127.0.0.1",
    "cm agent-cycle": "claude",
    "cm install --yes --agent claude --model claude": "claude",
}
# What an example takes for granted.
BEFORE = {
    "cm draft-commit pool-sizing": "cm draft-append pool-sizing < opening.md",
    "cm draft-outline": "cm ideas-add --kind topic 'Why order mail came twice'",
    "cm draft-write": "cm ideas-add --kind topic 'Why order mail came twice'",
    "cm usage-count cloud-bill": "cm notes add articles && cm dream",
    "cm usage-count --import": "cm notes add articles && cm dream",
    "cm concepts merge": "cm concepts alias 'job runner' runner; cm concepts alias 'job queue' jobq",
    "cm import memory.jsonl": "cm export memory.jsonl",
    "cm promote": "cm remember 'Use pnpm, never npm.'",
    "cm review accept": "cm ideas-add 'Refunds need a supervisor.'",
    "cm review edit": "cm ideas-add 'The warehouse feed arrives over SFTP.'",
    "cm review reject": "cm ideas-add 'Write migration names in the past tense.'",
    "cm projects join": "git init -q ~/old/shop && cm dream --project ~/old/shop",
}


@pytest.fixture
def shop(user):
    shutil.copytree(ROOT / "examples/blog/project", user.project, dirs_exist_ok=True)
    shutil.copytree(user.project / "articles", user.home / "blog/articles")
    shutil.copy(ROOT / "examples/blog/opening.md", user.project)
    (user.home / ".local/share/bash-completion/completions").mkdir(parents=True)
    for name in ("CLAUDE.md", "docs/api.md", "base.md", "ours.md", "theirs.md"):
        user.write(name, "# Shop\n")
    user.write("payload.json", "{}")
    user.git("init", "-q")
    user.commit()
    for subject in ("coupons", "refunds", "totals"):
        talk = Conversation(user)
        if subject == "coupons":
            talk.id = "7f3a0000-0000-4000-8000-000000000000"
        talk.says(f"Keep the {subject} in Postgres. No, always use pnpm here, never npm.").writes(
            "src/cart.ts", subject
        )
        talk.says("Commit, push and open a pull request.").runs("gh pr create --fill")
    user.cm("dream")
    return user


def with_real_ids(user, command):
    if "3f9a1c" in command:
        rows = user.rows(command.split()[1] if re.match("cm (review|routines)", command) else "list")
        command = command.replace("3f9a1c", next(row["id"] for row in rows if row.get("kind") != "ignored"))
    if "t412" in command:
        command = command.replace("t412", user.rows("search", "--kind", "turn", "coupons")[0]["id"])
    if re.match(r"cm (log|undo) 12", command):
        command = command.replace("12", str(max(row["id"] for row in user.rows("log"))))
    return command


def shell(user, script, **options):
    # The other machine of an example is this one.
    return user.run("bash", "-c", 'ssh() { "${@:2}"; }\n' + script, env={"HF_HUB_OFFLINE": "1"}, **options)


def check(user, command):
    for start, step in BEFORE.items():
        if command.startswith(start):
            shell(user, step, code=None)
    command = with_real_ids(user, re.sub(r"\n *END$", "\nEND", command))
    if command.startswith("cm serve"):
        with subprocess.Popen(command.split(), cwd=user.project, env=user.env, stdout=subprocess.PIPE) as server:
            assert b"http://127.0.0.1:" in server.stdout.readline()
            server.terminate()
        return
    asks = re.match("cm (install|uninstall|routines save)", command)
    result = shell(user, command, code=None, stdin="y\n" if asks else "")
    need = next((need for start, need in NEEDS.items() if command.startswith(start)), None)
    if result.returncode == 2 and need:
        assert need in result.stderr.lower() and "Example:" not in result.stderr, f"{command}\n{result.stderr}"
    else:
        may_say_no = re.match(r"cm (ideas-|lint|doctor|remember|review edit)", command)
        assert result.returncode in ((0, 1) if may_say_no else (0,)), f"{command}\n{result.stdout}{result.stderr}"


def commands_in(page):
    return [
        found
        for fence in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
        for found in COMMAND.findall(fence)
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_the_manual(shop, page):
    for command in commands_in(page):
        check(shop, command)


@pytest.mark.parametrize("verb", [verb for verb in VERBS if verb != "mcp"])  # its example is the client's command
def test_the_help(shop, verb):
    commands = COMMAND.findall(shop.cm(verb, "--help").stdout.partition("Example:")[2])
    assert commands
    for command in commands:
        check(shop, command)
