import os
import pty
import subprocess

from support.blocks import FACTS, memory
from support.user import BIN


def test_decisions_by_id(user):
    user.cm("publish")
    ids = [user.rows("ideas-add", fact)[0]["id"] for fact in FACTS[:3]]
    user.cm("review", "accept", ids[0][:6])
    user.cm("review", "--reject", ids[1])
    user.cm("review", "edit", ids[2], "Flags are rows of the settings table.")
    assert user.values() == ["Flags are rows of the settings table.", FACTS[0]]
    assert user.values("forgotten") == [FACTS[1]] and user.rows("review") == []
    assert "Flags are rows" in user.claude_md.read_text()
    assert "nothing has the id" in user.cm("review", "accept", "zzzz", code=2).stderr


def test_a_full_block_tells_what_moved_out_and_keeps_what_was_accepted(user):
    user.cm("config", "set", "publish.max_bytes", "290")
    user.says("Always use pnpm here, never npm.")
    user.cm("dream")
    long = "The staging database listens on port 5544, and is wiped and filled again with sample orders each night."
    told = user.cm("review", "accept", user.rows("ideas-add", long)[0]["id"]).stdout
    assert "left to topic files and recall: Use pnpm" in told
    assert long in user.claude_md.read_text() and "pnpm" not in user.claude_md.read_text()


def test_runs_are_named_in_words_and_a_cut_log_says_so(user):
    name = user.rows("ideas-add", FACTS[0])[0]["id"]
    user.cm("review", "reject", name)
    user.cm("review", "restore", name)
    assert user.values("pending") == [FACTS[0]]
    user.cm("undo")
    titles = [run["title"].removesuffix(f' "{FACTS[0]}"') for run in user.rows("log")]
    assert titles == ["Undid: Restored", "Restored", "Rejected", "Suggested"]
    assert "older runs" in user.cm("log", "--limit", "3").stdout and "older runs" not in user.cm("log").stdout


def test_one_key_a_decision_on_a_terminal(user):
    for fact in FACTS[:4]:
        user.cm("ideas-add", fact)
    shown = [row["value"] for row in user.rows("review")]
    ours, theirs = pty.openpty()
    process = subprocess.Popen([BIN / "cm", "review"], stdin=theirs, stdout=theirs, cwd=user.project, env=user.env)
    os.close(theirs)

    def answer(prompt, keys):
        seen = b""
        while prompt not in seen:
            seen += os.read(ours, 1)
        os.write(ours, keys)

    for key in (b"a", b"r", b"e"):
        answer(b"[q]uit", key)
    answer(b"New wording: ", b"In my words.\n")
    answer(b"[q]uit", b"q")
    assert process.wait(timeout=60) == 0
    assert user.values() == sorted(["In my words.", shown[0]])
    assert user.values("forgotten") == [shown[1]] and user.values("pending") == [shown[3]]


def test_words_that_fit_several_memories_forget_none(user):
    user.cm("remember", "Invoices are rendered by the billing worker.")
    user.cm("remember", "The mail worker retries for an hour.")
    assert memory(user, "billing")["id"] in user.cm("forget", "worker", code=2).stderr
    assert "no memory matches" in user.cm("forget", "%", code=2).stderr
    assert len(user.values()) == 2


def test_forgetting_a_correction_does_not_bring_the_old_rule_back(user):
    user.says("Always deploy from the staging branch.")
    user.cm("dream")
    user.cm("ideas-add", "Deploy from the release branch.", code=None)
    user.cm("review", "accept", memory(user, "release")["id"])
    assert user.values() == ["Deploy from the release branch."]
    user.cm("forget", "release")
    assert user.values() == []
