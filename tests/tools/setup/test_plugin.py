"""The plugin's files say what `cm install` and the binary say."""

import json

from support.user import BIN, ROOT


def test_its_hooks_are_those_that_install_writes(user):
    user.cm("install", "--yes", "--agent", "claude")
    installed = (user.home / ".claude/settings.json").read_text().replace(f"CM_HOME={user.cm_home} {BIN}/", "")
    assert json.loads((ROOT / "plugin/hooks/hooks.json").read_text()) == json.loads(installed)


def test_its_version_is_the_programs(user):
    manifest = json.loads((ROOT / "plugin/.claude-plugin/plugin.json").read_text())
    assert user.cm("--version").stdout.split() == ["cm", manifest["version"]]
