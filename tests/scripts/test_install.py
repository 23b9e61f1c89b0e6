"""scripts/install.sh with small tarballs. scripts/check-packages.sh gives it the real one."""

import hashlib
import shutil

import pytest
from support.blocks import snapshot
from support.user import ROOT


def tarball(user, version, *verbs, runs=True):
    tree = user.home / f"cm-{version}"
    (tree / "bin").mkdir(parents=True)
    (tree / "bin/cm").write_text(f"#!/bin/sh\necho cm {version}\nexit {0 if runs else 126}\n")
    (tree / "bin/cm").chmod(0o755)
    for name in ("claude-memory", "cm-hook", *verbs):
        (tree / "bin" / name).symlink_to("cm")
    file = user.home / f"cm-{version}.tar.gz"
    shutil.make_archive(tree, "gztar", user.home, tree.name)
    file.with_name(f"{file.name}.sha256").write_text(f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n")
    return file


def install(user, *words, code=0):
    result = user.run("sh", ROOT / "scripts/install.sh", *words, code=code, env={"PATH": "/usr/bin:/bin"})
    return result.stdout + result.stderr


def programs(user):
    return {path.name: user.run(path).stdout.strip() for path in (user.home / ".local/bin").iterdir()}


def test_an_upgrade_brings_new_commands_and_drops_old_ones(user):
    assert "to your PATH" in install(user, tarball(user, "1", "cm-old"))
    install(user, tarball(user, "2", "cm-new"))
    assert programs(user) == dict.fromkeys(("cm", "claude-memory", "cm-hook", "cm-new"), "cm 2")
    assert [path.name for path in (user.home / ".local/lib").iterdir()] == ["claude-memory"]


@pytest.mark.parametrize("fault", ["changed", "no checksum", "other checksum", "does not run", "missing"])
def test_a_bad_tarball_leaves_the_old_version(user, fault):
    install(user, tarball(user, "1"))
    before = snapshot(user.home / ".local")
    file = tarball(user, "2", runs=fault != "does not run")
    if fault == "changed":
        file.write_bytes(file.read_bytes() + b"\0")
    if fault == "no checksum":
        file.with_name(f"{file.name}.sha256").unlink()
    if fault == "missing":
        file.unlink()
    assert file.name in install(user, file, *(["--sha256", "0" * 64] if fault == "other checksum" else []), code=2)
    assert snapshot(user.home / ".local") == before


def test_another_tools_cm_outlives_installing_and_removing(user):
    other = user.write("../.local/bin/cm", "#!/bin/sh\necho other\n")
    other.chmod(0o755)
    assert "type claude-memory" in install(user, tarball(user, "1"))
    assert programs(user) == {"cm": "other", "claude-memory": "cm 1", "cm-hook": "cm 1"}
    install(user, "--remove")
    assert programs(user) == {"cm": "other"}


def test_it_takes_over_from_a_build_that_was_installed_there(user):
    for name in ("cm", "cm-hook"):
        user.write(f"../.local/bin/{name}", "#!/bin/sh\necho built\n")
    (user.home / ".local/bin/cm-list-needs-dreaming").symlink_to("cm")
    install(user, tarball(user, "1", "cm-list-needs-dreaming"))
    assert set(programs(user).values()) == {"cm 1"}
