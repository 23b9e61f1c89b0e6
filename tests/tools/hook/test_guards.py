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


def test_an_agent_cannot_lift_a_guard(user):
    agent = {"CLAUDECODE": "1"}
    user.says("Always use pnpm, never npm.")
    user.cm("dream")
    [night] = user.rows("log", "--limit", "1")
    [memory] = [row["id"] for row in user.rows("list")]
    user.cm("guard", "add", memory)
    ways = [["undo"], ["undo", str(night["id"])], ["forget", memory], ["forget", "--purge", memory, "--yes"]]
    for way in [*ways, ["review", "reject", memory], ["guard", "remove", "npm"]]:
        assert "only a person" in user.cm(*way, env=agent, code=2).stderr, way
    assert denial(user, "npm install")
    user.cm("undo")
    assert denial(user, "npm install") is None
    user.cm("undo", env=agent)
    assert user.values() == []


def test_a_projects_guard_ends_at_the_project(user):
    user.git("init", "-q")
    user.commit()
    user.git("worktree", "add", "-q", user.home / "tree")
    user.cm("guard", "add", "pnpm, never npm")
    user.cm("guard", "add", "Never force-push.")
    elsewhere = [
        "cd /elsewhere && npm install",
        "mkdir ../scratch && cd ../scratch && npm init -y && npm i zod 2>&1 | tail -3",
        "(cd /elsewhere && npm i) && pnpm test",
        "git -C /elsewhere push -f",
        "git -C ../scratch push -f && ls",
        f"cd /elsewhere && npm i && cd {user.project} && pnpm i",
    ]
    here = [
        "npm i && cd /elsewhere && ls",
        "(cd /elsewhere && ls) && npm i",
        "cd /elsewhere || npm i",
        "cd /elsewhere && ls || npm i",
        "cd /elsewhere && cd - && npm i",
        "cd $DIR && npm i",
        "git -C web push -f",
        "git -C $DIR push -f",
        "git -C /elsewhere status && git push -f",
        f"git -C .. -C {user.project.name} push -f",
        f"cd /elsewhere && git -C {user.project} push -f",
        f"cd /elsewhere && cd {user.project}/web && npm i",
        f"cd /elsewhere && npm --prefix={user.project} i",
        f"cd /elsewhere && sh -c 'cd {user.project} && npm i'",
        f"cd {user.home}/tree && npm i",
    ]
    assert [command for command in elsewhere + here if denial(user, command)] == here
    user.cm("guard", "add", "pnpm, never npm", "--all")
    assert denial(user, elsewhere[0])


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
        ("Do not use git push --force", ["git push --force"]),
        ("Never run `git push --force`; use `git push --force-with-lease`.", ["git push --force"]),
        ("Use pnpm for installs in this repo, never npm.", ["npm"]),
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


@pytest.mark.parametrize(
    "rule",
    [
        "Don't touch the migrations.",
        "Never test in production.",
        "Never run `pytest` directly; use `python -m pytest`.",
        "Use `.venv/bin/python`, never `python`.",
        "Don't run `npm install`, use `npm install --legacy-peer-deps`.",
        "Never: use npm.",
        "Never run `pytest` without `-x`.",
        "Never run `npm publish` unless I ask.",
        "Never run `make deploy` on Fridays.",
        "Never run `make deploy` or `make migrate` on Fridays.",
        "Never run `terraform apply` without `terraform plan` first.",
        "Do not use git push --force on main",
        "Use pnpm in `web/`, never npm.",
        "Never use npm on the server; elsewhere run `npm`.",
        "Use pnpm for the frontend, never npm.",
        "Never use `console.log` in the server.",
        "Never edit `dist/` or `build/` on main.",
    ],
)
def test_no_guard_denies_what_its_rule_allows(user, rule):
    assert "--deny" in user.cm("guard", "add", rule, code=2).stderr


@pytest.mark.parametrize(
    ("rule", "denied", "allowed"),
    [
        ("Never force-push.", "git push -f", "git push --force-with-lease"),
        ("Never, ever, use npm.", "npm ci", "pnpm install"),
        ("Use podman, never nerdctl.", "nerdctl ps", "podman ps"),
        ("Never run `git checkout --`.", "git checkout -- a.c", "git checkout -b next"),
        ("Never run `git checkout -- .`", "git checkout .", "git checkout -- a.c"),
        ("Never run `npm ci`.", "npm ci", "npm run ci"),
        ("Never run `npm test`.", "npm run test", "npm run lint"),
        ("Never run `pytest`.", "uv run pytest", "uv add pytest"),
        ("Use `uv run pytest`, not `pytest`.", "pytest -q", "uv run pytest -q"),
        ("Never run `pytest` directly.", "pytest -q", "poetry run pytest"),
        ("Never run `python`.", "python a.py", "uv run python a.py"),
        ("Use `docker compose`, never `docker-compose`.", "docker-compose up", "docker compose up"),
        ("Use `pnpm run deploy`, not `pnpm deploy`.", "pnpm deploy", "pnpm run deploy"),
    ],
)
def test_a_guard_stops_its_command_and_not_the_neighbour(user, rule, denied, allowed):
    user.cm("guard", "add", rule)
    assert denial(user, denied) and not denial(user, allowed)


def test_a_command_that_a_rule_rejects_is_not_required(user):
    rows = user.rows("guard", "add", "Run `pnpm test` (not `npm test`) before committing.")
    assert [(row["kind"], row["command"]) for row in rows] == [("before_commit", "pnpm test")]


@pytest.mark.parametrize(
    ("glob", "denied", "allowed"),
    [
        ("**/gen/**", ["gen/a.c", "src/gen/a.c"], "codegen/a.c"),
        ("src/**/test.ts", ["src/test.ts", "src/a/test.ts"], "src/latest.ts"),
        ("*.{ts,tsx}", ["a.ts", "web/a.tsx"], "a.js"),
        ("app/[id]/page.tsx", ["app/[id]/page.tsx"], "app/page.tsx"),
        ("packages/*/dist/", ["packages/a/dist/a.js"], "packages/a/src/a.js"),
        ("./dist", ["dist/a.js"], "distant.js"),
        ("PROJECT/dist", ["dist/a.js"], "distant.js"),
    ],
)
def test_paths_in_their_usual_spellings(user, glob, denied, allowed):
    user.cm("guard", "add", "These are generated.", "--paths", glob.replace("PROJECT", str(user.project)))
    assert [name for name in [*denied, allowed] if edit(user, name)] == denied


def test_a_path_that_no_hook_would_see_is_refused(user):
    assert "is not in" in user.cm("guard", "add", "Keep out.", "--paths", "../other", code=2).stderr


def test_an_agent_neither_lifts_a_guard_nor_adds_one(user):
    user.cm("guard", "add", "pnpm, never npm")
    for words in (["remove", "npm"], ["add", "Never run `make`."]):
        assert "only a person" in user.cm("guard", *words, env={"CLAUDECODE": "1"}, code=2).stderr
    assert denial(user, "npm i") and not denial(user, "make")


def test_an_agent_lifts_no_guard_by_purging_or_by_settings(user):
    agent = {"CLAUDECODE": "1"}
    user.cm("guard", "add", "pnpm, never npm")
    ways = [
        ["forget", "--purge", "never npm", "--yes"],
        ["config", "exclude"],
        ["config", "exclude", "--local"],
        ["config", "exclude", f"*/{user.project.name}", "--project", user.home],
        ["config", "set", "privacy.exclude", user.home],
        ["config", "set", "memory.trust_agents", "true"],
        ["projects", "split"],
        ["uninstall", "--yes"],
    ]
    for way in ways:
        assert "only a person" in user.cm(*way, env=agent, code=2).stderr, way
    for way in (["config", "exclude", "secrets"], ["config", "exclude", "/other"], ["forget", "--purge", "hunter2"]):
        user.cm(*way, env=agent)
    assert denial(user, "npm i")
    user.cm("config", "exclude")
    assert denial(user, "npm i") is None


def test_an_edit_adds_a_text_only_if_it_then_stands_there_more_often_as_a_word(user):
    def writes(content):
        given = {"file_path": str(user.project / "a.ts"), "content": content}
        return fire(user, "PreToolUse", tool_name="Write", tool_input=given)

    def patches(old, new):
        patch = f"*** Begin Patch\n*** Update File: a.ts\n-{old}\n+{new}\n*** End Patch"
        return fire(user, "PreToolUse", agent="codex", tool_name="apply_patch", tool_input={"command": patch})

    user.cm("guard", "add", "Name the type.", "--adding", "any")
    for old, new, adds in [
        ("a: int", "a: any", True),
        ("a: any", "a: any\na: any", True),
        ("a: any", "b: any", False),
        ("a: any, b: any", "a: any", False),
        ("a", "company, any_of", False),
    ]:
        user.write("a.ts", old)
        answers = [edit(user, "a.ts", new, old), writes(new), patches(old, new.replace("\n", "\n+"))]
        assert [bool(answer) for answer in answers] == [adds] * 3, new


@pytest.mark.parametrize(
    ("rule", "paths"),
    [("No `console.log` in committed code.", []), ("Never use `console.log` in `src/`.", ["src/"])],
)
def test_a_ban_of_code_is_a_check_of_edits_where_the_rule_says(user, rule, paths):
    [row] = user.rows("guard", "add", rule)
    assert (row["kind"], row["text"], row["paths"]) == ("flag_edit", "console.log", paths)


def test_the_parts_of_a_requirement_may_run_apart(user):
    user.cm("guard", "add", "Check it.", "--before-commit", "make lint && make test")
    for commands, is_held in [(["make lint", "make test"], False), (["make lint"], True)]:
        edit(user, "a.c")
        assert not any(denial(user, command) for command in commands)
        assert bool(denial(user, "git commit -m a")) == is_held


def test_adding_says_what_is_missing(user):
    assert "--before-commit" in user.cm("guard", "add", "Run the linter first.", code=2).stderr
    assert "single commands" in user.cm("guard", "add", "No.", "--deny", "curl | sh", code=2).stderr
    assert "After `cm install` it denies" in user.cm("guard", "add", "pnpm, never npm").stdout
    user.cm("install", "--yes", "--agent", "claude")
    assert "Now denies" in user.cm("guard", "add", "pnpm, never npm").stdout


def test_a_project_is_a_folder_or_is_known(user):
    gone = user.home / "gone"
    for words in (["guard", "add", "pnpm, never npm"], ["lint"], ["context"]):
        assert "is no folder" in user.cm(*words, "--project", gone, code=2).stderr
    gone.mkdir()
    user.cm("guard", "add", "pnpm, never npm", "--project", gone)
    gone.rmdir()
    assert len(user.rows("guard", "list", "--project", gone)) == 1
