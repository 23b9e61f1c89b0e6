from support.blocks import FACTS, bullets, delete_line, memory, publish, replace
from support.conversation import Conversation


def test_undoing_a_dream_restores_the_bytes_and_is_not_redone(user):
    before = b"\xef\xbb\xbf# Shop\r\nno final line end"
    user.write("CLAUDE.md", before)
    session = user.says("Always use pnpm, never npm.")
    user.cm("dream")
    user.cm("undo")
    assert user.claude_md.read_bytes() == before and user.values() == []
    user.says("Now fix the footer.", session=session)
    user.cm("dream")
    assert user.claude_md.read_bytes() == before


def test_undo_removes_a_file_that_the_run_made_and_can_be_undone(user):
    user.says("Always use pnpm, never npm.")
    user.cm("dream")
    written = user.claude_md.read_bytes()
    user.cm("undo")
    assert not user.claude_md.exists()
    user.cm("undo", user.rows("log")[0]["id"])
    user.cm("dream")
    assert user.claude_md.read_bytes() == written and not user.rows("list")[0]["pinned"]


def test_undo_brings_back_what_was_superseded(user):
    publish(user, "Use npm, never pnpm.")
    before = user.claude_md.read_bytes()
    user.cm("remember", "Use pnpm, never npm.")
    user.cm("undo")
    user.cm("dream")
    assert user.claude_md.read_bytes() == before and user.values() == ["Use npm, never pnpm."]


def test_an_earlier_run_is_undone_around_later_work(user):
    user.write("CLAUDE.md", "# Shop\n")
    user.cm("publish")
    user.cm("remember", FACTS[0])
    first = user.rows("log")[0]["id"]
    user.cm("remember", FACTS[1])
    replace(user.claude_md, "# Shop", "# Our shop")
    user.cm("undo", first)
    assert user.claude_md.read_text().startswith("# Our shop\n") and user.values() == [FACTS[1]]
    assert len(bullets(user.claude_md)) == 1
    assert "already undone" in user.cm("undo", first, code=2).stderr


def test_undoing_a_publish_holds_its_lines_back(user):
    publish(user, FACTS[0])
    user.cm("undo")
    user.cm("publish")
    assert not user.claude_md.exists() and user.values("pending") == [FACTS[0]]


def test_a_forget_and_a_deletion_can_be_undone(user):
    publish(user, *FACTS[:3])
    before = user.claude_md.read_bytes()
    user.cm("forget", FACTS[0])
    user.cm("undo")
    delete_line(user.claude_md, FACTS[1])
    user.cm("dream")
    user.cm("undo")
    assert user.claude_md.read_bytes() == before and user.values() == sorted(FACTS[:3])


def test_undo_keeps_to_the_project(user):
    other = user.home / "other"
    other.mkdir()
    user.cm("remember", FACTS[0])
    user.cm("remember", FACTS[1], cwd=other)
    user.cm("undo")
    assert user.values() == [] and user.values(cwd=other) == [FACTS[1]]
    assert "nothing to undo" in user.cm("undo", code=2).stderr


def test_the_log_the_report_and_why_tell_what_happened(user):
    publish(user, "Use npm, never pnpm.")
    user.cm("remember", "Use pnpm, never npm.")
    last = user.rows("log")[0]
    assert sorted(change["what"] for change in last["changes"]) == ["learnt", "superseded"]
    assert "+- **package manager**: Use pnpm, never npm." in user.cm("log", last["id"]).stdout
    assert "contradicted by the newer" in user.cm("report").stdout
    history = user.rows("why", memory(user, "never pnpm")["id"])[0]["history"]
    assert [event["what"] for event in history] == ["learnt", "superseded"]


def test_undoing_a_night_publishes_none_of_its_runners_up(user):
    user.says("Always indent with tabs.")
    user.says("From now on indent with spaces.")
    for command in ("make test", "make test", "cargo test", "go test ./..."):
        Conversation(user).says("Carry on with the cart.").runs(command).runs(command)
    user.cm("dream")
    published = user.claude_md.read_bytes()
    assert len(user.values()) == 2
    user.cm("undo")
    user.cm("dream")
    assert user.values() == [] and not user.claude_md.exists()
    user.cm("undo", next(run["id"] for run in user.rows("log") if run["undoes"]))
    assert user.claude_md.read_bytes() == published
