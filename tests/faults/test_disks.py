"""Full and read-only file systems, mounted in a namespace of the test's own."""

import shutil
import subprocess

import pytest
from support.blocks import bullets

can_mount = shutil.which("unshare") and subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode == 0
pytestmark = pytest.mark.skipif(not can_mount, reason="this system gives no mount namespace")

# Takes a folder, the kilobytes to leave free in it, and a command. What the command left there is kept.
ON_A_FULL_DISK = """
set -e
folder=$1 free=$2 copy=$HOME/copy
shift 2
cp -a "$folder" "$copy"
mount -t tmpfs -o size=16m full "$folder"
cp -a "$copy/." "$folder"
cat /dev/zero > "$folder/ballast" 2>/dev/null || truncate -s "-${free}K" "$folder/ballast"
code=0
(cd "$HOME/shop" && "$@") || code=$?
rm -r "$folder/ballast" "$copy"
cp -a "$folder" "$copy"
exit $code
"""


def assert_next_run_is_clean(user, rules):
    user.cm("dream")
    assert user.values() == rules
    assert len(bullets(user.claude_md)) == len(rules)
    assert [path.name for path in user.project.iterdir()] == ["CLAUDE.md"]
    assert user.run("sqlite3", user.cm_home / "store.db", "PRAGMA integrity_check").stdout == "ok\n"


@pytest.mark.parametrize(("full", "free"), [("shop", 0), *(("cm", size) for size in (0, 36, 60, 100, 160, 240, 400))])
def test_a_full_disk(user, rules, full, free):
    folder = user.home / full
    before = user.claude_md.read_bytes()
    result = user.run("unshare", "-rm", "sh", "-c", ON_A_FULL_DISK, "-", folder, free, "cm", "dream", code=None)
    shutil.rmtree(folder)
    (user.home / "copy").rename(folder)
    assert result.returncode == 2 or (free > 0 and result.returncode == 0)
    assert result.returncode == 0 or str(folder) in result.stderr
    assert user.claude_md.read_bytes() == before or len(bullets(user.claude_md)) == len(rules)
    assert_next_run_is_clean(user, rules)


@pytest.mark.parametrize("locked", ["shop", "cm"])
def test_a_read_only_folder(user, rules, locked):
    folder = user.home / locked
    before = user.claude_md.read_bytes()
    script = 'mount --bind "$1" "$1" && mount -o remount,bind,ro "$1" && cd "$HOME/shop" && cm dream'
    assert str(folder) in user.run("unshare", "-rm", "sh", "-c", script, "-", folder, code=2).stderr
    assert user.claude_md.read_bytes() == before
    assert_next_run_is_clean(user, rules)
