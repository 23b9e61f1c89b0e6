"""A clock that jumps, by faketime."""

import shutil
from datetime import timedelta

import pytest
from support.blocks import bullets

pytestmark = pytest.mark.skipif(not shutil.which("faketime"), reason="faketime is not installed")


@pytest.mark.parametrize("jump", ["+3650d", "-3650d"])
def test_a_night_with_the_wrong_time_loses_nothing(user, rules, jump):
    for _ in range(2):
        user.run("faketime", "-f", jump, "cm", "dream", env={"NO_FAKE_STAT": "1"})
    assert user.values() == rules
    user.says("Never run the linter before pushing.")
    user.cm("dream")
    assert user.values("superseded") == ["Always run the linter before pushing."]
    assert len(bullets(user.claude_md)) == len(rules)
    user.cm("undo")
    assert user.values() == rules


def test_a_rule_dated_in_the_future_can_still_be_corrected(user):
    today = user.clock
    user.clock += timedelta(days=3650)
    user.says("Always use pnpm, never npm.")
    user.cm("dream")
    user.clock = today + timedelta(days=21)
    user.says("Always use npm, never pnpm.")
    user.cm("dream")
    assert user.values() == ["Use npm, never pnpm."]
