import plistlib
import shutil

import pytest
from support.schedulers import give_schedulers
from support.user import BIN


def test_systemd_gets_a_persistent_timer(user):
    state = give_schedulers(user, "systemctl", "crontab")
    user.cm("install", "--yes")
    units = user.home / ".config/systemd/user"
    assert "Persistent=true" in (units / "cm-nightly.timer").read_text()
    service = (units / "cm-nightly.service").read_text()
    assert f'ExecStart="{BIN}/cm-dispatcher" --all' in service and f'"CM_HOME={user.cm_home}"' in service
    assert (state / "running").exists() and not (state / "table").exists()

    user.cm("uninstall", "--yes")
    assert not (state / "running").exists() and not (user.home / ".config").exists()


def test_installing_again_restarts_a_stopped_timer(user):
    state = give_schedulers(user, "systemctl")
    user.cm("install", "--yes")
    (state / "running").unlink()
    user.cm("install", "--yes")
    assert (state / "running").exists()


def test_launchd_gets_a_valid_job(user):
    state = give_schedulers(user, "launchctl")
    user.cm("config", "set", "install.hour", "5")
    user.cm("install", "--yes", env={"CODEX_HOME": str(user.home / "R&D <new>")})
    job = plistlib.loads((user.home / "Library/LaunchAgents/cm-nightly.plist").read_bytes())
    assert job["ProgramArguments"] == [f"{BIN}/cm-dispatcher", "--all"]
    assert job["StartCalendarInterval"]["Hour"] == 5
    assert job["EnvironmentVariables"]["CODEX_HOME"].endswith("R&D <new>")
    assert (state / "running").exists()


@pytest.mark.parametrize("table", [None, "", "MAILTO=me\n5 4 * * * backup\n"])
def test_the_crontab_keeps_its_other_lines(user, table):
    state = give_schedulers(user, "crontab")
    if table is not None:
        (state / "table").write_text(table)
    user.cm("install", "--yes")
    user.cm("install", "--yes")
    assert (state / "table").read_text().startswith(table or "")
    assert (state / "table").read_text().count("cm-dispatcher --all") == 1
    user.cm("uninstall", "--yes")
    assert ((state / "table").read_text() if (state / "table").exists() else None) == table


def test_the_cron_line_runs_once_a_day_from_an_awkward_folder(user):
    state = give_schedulers(user, "crontab")
    folder = user.home / "100% Ada's bin"
    folder.mkdir()
    shutil.copy(BIN / "cm", folder)
    (folder / "cm-dispatcher").write_text('#!/bin/sh\necho "$CM_HOME $*" >>"$HOME/runs"\n')
    (folder / "cm-dispatcher").chmod(0o755)
    user.run(folder / "cm", "install", "--yes")
    command = (state / "table").read_text().split(" ", 5)[5]
    assert "%" not in command.replace("\\%", "")

    def hourly():
        user.run("env", "-i", f"HOME={user.home}", "sh", "-c", command.replace("\\%", "%"), code=None)
        return (user.home / "runs").read_text().splitlines()

    assert hourly() == hourly() == [f"{user.cm_home} --all"]
    (user.cm_home / "nightly.date").write_text("2020-01-01\n")
    assert len(hourly()) == 2


def test_an_unreadable_crontab_is_not_taken_for_an_empty_one(user):
    state = give_schedulers(user, "crontab")
    (state / "table").write_text("5 4 * * * backup\n")
    (state / "table.locked").touch()
    assert "permission denied" in user.cm("install", "--yes", code=2).stderr
    assert (state / "table").read_text() == "5 4 * * * backup\n"


def test_a_change_of_scheduler_leaves_one_schedule(user):
    state = give_schedulers(user, "systemctl", "crontab")
    user.cm("install", "--yes")
    user.cm("install", "--yes", "--scheduler", "cron")
    assert (state / "table").exists() and not (state / "running").exists()
    assert user.rows("install", "--yes") == []


def test_without_a_scheduler_the_rest_is_installed(user):
    give_schedulers(user)
    assert "cm-dispatcher --all" in user.cm("install", "--yes").stderr
    assert (user.home / ".claude/settings.json").exists()


def test_the_night_gets_the_way_to_the_model_and_no_secret(user):
    give_schedulers(user, "launchctl")
    node = user.write("../fnm/v22/bin/node", "#!/bin/sh\n").resolve()
    node.chmod(0o755)
    link = user.home / "fnm_multishells/4711"
    link.parent.mkdir()
    link.symlink_to(node.parents[1])
    way = {"HTTPS_PROXY": "http://127.0.0.1:3128", "ANTHROPIC_BASE_URL": "http://127.0.0.1:4000"}
    secrets = {"ANTHROPIC_API_KEY": "zanzibar", "HTTP_PROXY": "http://dev:zanzibar@127.0.0.1"}
    done = user.cm("install", "--yes", env=way | secrets | {"PATH": f"{link}/bin:{user.env['PATH']}"})

    job = (user.home / "Library/LaunchAgents/cm-nightly.plist").read_bytes()
    variables = plistlib.loads(job)["EnvironmentVariables"]
    assert way.items() <= variables.items()
    assert str(node.parent) in variables["PATH"].split(":") and str(link) not in variables["PATH"]
    assert "HTTP_PROXY" in done.stderr and "zanzibar" not in done.stdout + done.stderr + job.decode()
