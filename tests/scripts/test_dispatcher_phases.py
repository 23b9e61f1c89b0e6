import shutil

import pytest
from support.blog import WEBHOOKS, enrol_articles, explains, topics
from support.user import ROOT


@pytest.fixture
def dispatcher(tmp_path):
    """A copy finds the tools under test on PATH."""
    return shutil.copy(ROOT / "scripts/dispatcher.sh", tmp_path)


def test_mine_and_draft_run_only_when_named(user, dispatcher):
    explains(user, WEBHOOKS)
    user.run(dispatcher)
    assert topics(user) == []
    user.run(dispatcher, "mine")
    assert len(topics(user)) == 1
    assert "an outline" in user.run(dispatcher, "--phase", "draft").stdout
    assert len(list(user.project.glob("_drafts/*.md"))) == 1
    assert "unknown argument" in user.run(dispatcher, "publish", code=2).stderr


def test_an_agent_gets_the_prompt_and_cannot_pass_the_gate(user, dispatcher):
    enrol_articles(user)
    agent = (
        "cat >~/prompt; cd ~/shop; cm-ideas-add --kind topic 'Connection pool sizing'; cm-ideas-add --kind topic Hiring"
    )
    user.run(dispatcher, "draft", "--agent", agent)
    assert not (user.home / "prompt").exists()
    user.run(dispatcher, "mine", "--agent", agent)
    assert f"cm-ideas-add --project {user.project}" in (user.home / "prompt").read_text().replace("'", "")
    assert topics(user) == ["Hiring"]
