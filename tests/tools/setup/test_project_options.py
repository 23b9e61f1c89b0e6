import shutil

import pytest
from support.user import BIN


@pytest.fixture
def install(user):
    """Installs from a folder whose cm-hook only notes that it ran."""
    user.git("init", "-q")
    folder = user.home / "bin"
    folder.mkdir()
    shutil.copy(BIN / "cm", folder)
    (folder / "cm-hook").write_text('#!/bin/sh\necho "cm $*" >>"$HOME/order"\n')
    (folder / "cm-hook").chmod(0o755)
    return lambda **options: user.run(folder / "cm", "install", "--yes", "--git-hook", **options)


@pytest.mark.parametrize(
    "script",
    [
        '#!/bin/sh -e\necho "$(basename "$0")" >>"$HOME/order"\nexit 3\n',
        '#!/usr/bin/env bash\nexec echo "${0##*/}" >>"$HOME/order"',
        '#!/usr/bin/python3\nimport os\nopen(os.environ["HOME"] + "/order", "a").write("post-commit\\n")\n',
    ],
)
def test_ours_runs_after_an_existing_hook_which_is_later_restored(user, install, script):
    hook = user.write(".git/hooks/post-commit", script)
    hook.chmod(0o755)
    install()
    install()
    user.commit()
    assert (user.home / "order").read_text() == "post-commit\ncm post-commit\n"
    user.cm("uninstall", "--yes")
    assert hook.read_text() == script and list(hook.parent.glob("post-commit*")) == [hook]


def test_a_new_hook_follows_the_hooks_path_and_goes_again(user, install):
    user.git("config", "core.hooksPath", ".hooks")
    install()
    user.git("commit", "--allow-empty", "-m", "work")
    assert (user.home / "order").read_text() == "cm post-commit\n"
    user.cm("uninstall", "--yes")
    assert not (user.project / ".hooks").exists()


def test_a_hook_that_was_switched_off_stays_off(user, install):
    user.write(".git/hooks/post-commit", '#!/bin/sh\necho theirs >>"$HOME/order"\n')
    install()
    user.commit()
    assert (user.home / "order").read_text() == "cm post-commit\n"


def test_a_checked_in_hook_is_refused(user, install):
    user.git("config", "core.hooksPath", ".hooks")
    user.write(".hooks/post-commit", "#!/bin/sh\n")
    user.commit()
    assert "checked in" in install(code=2).stderr


def test_a_hook_of_every_repository_is_refused(user, install):
    user.git("config", "--global", "core.hooksPath", "~/hooks")
    assert "outside this repository" in install(code=2).stderr
    assert not (user.home / "hooks").exists()


def test_the_decisions_protocol_is_a_rule_file_of_its_own(user):
    user.cm("install", "--yes", "--decisions")
    assert "[category] key: value" in (user.project / ".claude/rules/cm-decisions.md").read_text()
    user.cm("uninstall", "--yes")
    assert list(user.project.iterdir()) == []
