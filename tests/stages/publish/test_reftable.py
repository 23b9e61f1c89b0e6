"""In git's reftable format, HEAD, its log and the signs of a cherry-pick are no files."""

import shutil

import pytest
from support.transcripts import pending


@pytest.fixture(autouse=True)
def repository(user):
    programs = user.home / "bin"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    user.env["PATH"] = f"{programs}:{user.env['PATH']}"
    if user.run("git", "init", "-q", "--ref-format=reftable", code=None).returncode:
        pytest.skip("needs git 2.45")
    user.commit()


@pytest.mark.parametrize("operation", ["cherry-pick", "revert"])
def test_nothing_is_written_during_a_conflict(user, operation):
    for price in "123":
        user.write("prices.txt", price)
        user.commit()
    user.git(operation, "HEAD~", code=1)
    user.says("Never commit the dist folder.")
    user.cm("dream")
    assert not user.claude_md.exists()

    user.git(operation, "--abort")
    user.cm("dream")
    assert "dist" in user.claude_md.read_text()


def test_the_branch_and_a_new_commit_are_seen(user):
    user.git("switch", "-q", "-c", "tax")
    user.says("Move the cart totals into their own module")
    user.commit("Keep the cache in memory")
    user.cm("dream")
    user.cm("checkpoint", "save", "before")
    assert user.rows("checkpoint", "list")[0]["branch"] == "tax"

    user.commit("Add one more part")
    assert [name.split(":")[0] for name in pending(user)] == ["commit"]
