"""Each broken link is named with a fix, and the fix mends it."""

import json
import shutil

import pytest
from support.blocks import END, replace, snapshot
from support.schedulers import give_schedulers
from support.user import BIN


@pytest.fixture
def user(user):
    give_schedulers(user, "crontab")
    (user.home / ".codex").mkdir()
    user.says("Always use pnpm here, never npm.")
    user.cm("install", "--yes")
    user.cm("dream")
    return user


def problem(user):
    (found,) = [row for row in user.rows("doctor", code=1) if row["status"] == "problem"]
    return found


def problems_without_path(user):
    rows = user.rows("doctor", code=1, env={"PATH": str(user.home)})
    return {row["check"]: row for row in rows if row["status"] == "problem"}


def statuses(user):
    return {row["check"]: row["status"] for row in user.rows("doctor")}


def change_settings(user, **values):
    path = user.home / ".claude/settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


def test_a_sound_set_up_has_no_problem_and_is_left_as_it_is(user):
    user.run("cm-hook", "Stop", "--agent", "claude", stdin="{}")
    before = snapshot(user.home)
    found = statuses(user)
    assert {check for check, status in found.items() if status != "ok"} == {"model", "embeddings", "codex"}
    assert {"store", "backups", "transcripts", "projects", "programs", "claude", "schedule"} < set(found)
    assert snapshot(user.home) == before


def test_another_program_called_cm_is_noticed(user):
    def clashes():
        rows = user.run("claude-memory", "doctor", "--json").stdout.splitlines()
        return [row["fix"] for row in map(json.loads, rows) if "another program" in row["detail"]]

    assert clashes() == []
    other = user.write("other/cm", "#!/bin/sh\n")
    other.chmod(0o755)
    user.env["PATH"] = f"{other.parent}:{user.env['PATH']}"
    assert clashes() == ["type claude-memory wherever these messages say cm"]


def test_not_having_installed_is_no_problem(user):
    user.cm("uninstall", "--yes")
    assert [statuses(user)[check] for check in ("claude", "schedule")] == ["note", "note"]


@pytest.mark.parametrize(
    ("lost", "check"),
    [(".claude/settings.json", "claude"), (".codex/config.toml", "codex"), ("scheduler/table", "schedule")],
)
def test_what_was_installed_and_is_gone(user, lost, check):
    (user.home / lost).unlink()
    found = problem(user)
    assert (found["check"], found["fix"]) == (check, "cm install")
    user.cm("install", "--yes")
    user.cm("doctor")


def test_hooks_that_are_switched_off(user):
    change_settings(user, disableAllHooks=True)
    assert "disableAllHooks" in problem(user)["detail"]


def test_the_plugin_needs_its_programs_on_the_path(user):
    change_settings(user, enabledPlugins={"cm@claude-memory": True})
    user.cm("install", "--yes")
    user.cm("doctor")
    assert str(BIN) in problems_without_path(user)["claude"]["fix"]


@pytest.mark.parametrize("file", [".claude/settings.json", "cm/config.toml"])
def test_a_file_that_does_not_parse_is_named(user, file):
    (user.home / file).write_text("{ = ")
    assert file in problem(user)["detail"]


def test_a_damaged_block(user):
    replace(user.claude_md, END, "")
    assert "CLAUDE.md:" in problem(user)["detail"]


def test_a_model_that_is_not_installed(user):
    user.cm("config", "set", "model.backend", "codex")
    assert "`codex` is not on the PATH" in problems_without_path(user)["model"]["detail"]


def test_a_nightly_run_that_failed(user):
    user.run("touch", "-t", "202001010000", user.cm_home / "last-dream")
    (user.cm_home / "nightly.log").write_text("cm: it broke\n")
    assert "nightly.log" in problem(user)["fix"]


def test_a_nightly_run_that_no_longer_starts(user):
    user.run("touch", "-t", "202001020000", user.cm_home / "nightly.log")
    assert statuses(user)["schedule"] == "note"


def test_a_missing_program(user):
    alone = shutil.copy(BIN / "cm", user.project)
    assert f"{user.project}/cm-hook" in user.run(alone, "doctor", code=1).stdout
