from support.blog import WEBHOOKS, enrol_articles, explains, topics
from support.conversation import Conversation

POOL_STORY = "The cause was a connection pool for each worker. With 32 connections, p95 fell from 840 ms to 210 ms."


def test_what_no_note_covers_is_proposed_best_first_with_its_sources(user):
    enrol_articles(user)
    explains(user, "It turned out that the sitemap generator skips unpublished categories.")
    source = explains(user, WEBHOOKS)
    explains(user, POOL_STORY)
    explains(user, "Renamed the button. The tests pass.")
    explains(user, "Maybe the root cause is that the fonts load before the stylesheet?")
    best, second = user.rows("mine")
    assert (best["title"], best["sources"]) == ("Retried payment webhooks charge the customer twice", [source])
    assert best["evidence"][0]["line"] == 2 and best["score"] > second["score"]
    assert topics(user) == [best["title"], second["title"]]
    assert user.rows("mine") == [] and "cloud-bill §3.3" in user.cm("mine").stdout


def test_a_passing_reason_counts_only_when_it_recurs(user):
    explains(user, "Kafka consumers rebalance in a loop because the poll interval is too short.")
    assert user.rows("mine") == []
    explains(user, "The Kafka rebalance loop came from a short poll interval in the consumers.")
    (idea,) = user.rows("mine")
    assert len(idea["sources"]) == 2


def test_a_title_is_one_that_a_stranger_understands(user):
    finding = "The root cause is that `flushQueue()` in sync/queue.ts drops offline edits after the tab sleeps."
    explains(user, "The root cause is that it calls `parseRow` twice in csv_import.py, as I said above.")
    chat = Conversation(user).says("Why are offline edits lost?").runs("./reproduce").replies(finding)
    chat.runs('git commit -m "fix(sync): keep offline edits when a tab sleeps"').says("Is that all?")
    chat.replies("It turned out that the offline banner overlaps the toolbar on tablets.")
    user.cm("dream")
    assert [idea["title"] for idea in user.rows("mine")] == ["Keep offline edits when a tab sleeps"]


def test_memory_files_and_commits_are_mined_without_enrolling(user):
    user.git("init", "-q")
    user.commit("Stream the CSV export\n\nMemory use fell from 900 MB to 40 MB, because rows are no longer collected.")
    user.commit("Fix a typo")
    user.write(".claude/agent-memory/dev/MEMORY.md", "- We learnt that Safari drops cookies on cross-site redirects.\n")
    ideas = {idea["title"]: idea["sources"][0].split(":")[0] for idea in user.rows("mine")}
    assert ideas == {"Stream the CSV export": "commit", "Safari drops cookies on cross-site redirects": "memory"}
    assert not user.claude_md.exists()


def test_a_dry_run_stores_nothing_and_all_covers_every_project(user):
    explains(user, WEBHOOKS)
    assert len(user.rows("mine", "--dry-run")) == 1 and topics(user) == []
    assert len(user.rows("mine", "--all", cwd=user.home)) == 1 and len(topics(user)) == 1


def test_a_rejected_or_undone_idea_does_not_return(user):
    explains(user, WEBHOOKS)
    user.cm("review", "reject", user.rows("mine")[0]["id"])
    explains(user, "It turned out that the sitemap generator skips unpublished categories.")
    assert len(user.rows("mine")) == 1
    user.cm("undo")
    explains(user, WEBHOOKS)
    assert user.rows("mine") == [] and topics(user) == []


def test_recent_commits_show_subjects_unless_asked_for_more(user):
    user.git("init", "-q")
    assert user.rows("commits-recent") == []
    old = "2020-01-01T00:00:00Z"
    user.commit("An old one", env={"GIT_COMMITTER_DATE": old, "GIT_AUTHOR_DATE": old})
    user.write("価格 list.txt", "1")
    user.commit("Add prices\n\nThey are in cents.")
    plain = user.cm("commits-recent", "--since", "2 weeks ago").stdout
    assert plain.endswith(" Add prices\n") and plain.count("\n") == 1
    new, _ = user.rows("commits-recent", "--since", "2019-12-31", "--bodies", "--files")
    assert (new["body"], new["files"]) == ("They are in cents.", ["価格 list.txt"])
    assert "--since must be" in user.cm("commits-recent", "--since", "whenever", code=2).stderr
