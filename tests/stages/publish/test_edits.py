import textwrap

import pytest
from support.blocks import END, FACTS, bullets, delete_line, memory, publish, replace

RULE = "Always use pnpm, never npm."


def test_a_deleted_line_stays_deleted_until_it_is_said_again(user):
    session = user.says(RULE)
    user.cm("dream")
    delete_line(user.claude_md, "pnpm")
    user.says("Thanks, now add a test.", session=session)
    user.says(RULE)
    user.cm("dream")
    assert memory(user, "pnpm")["status"] == "forgotten"
    assert not user.claude_md.exists() or "pnpm" not in user.claude_md.read_text()
    user.clock = user.clock.now().astimezone()
    user.says(RULE)
    user.cm("dream")
    assert "pnpm" in user.claude_md.read_text()


def test_an_edited_line_keeps_its_id_and_is_never_superseded(user):
    user.says(RULE)
    user.cm("dream")
    before = memory(user, "pnpm")
    replace(user.claude_md, "never npm.", "never npm, also in CI.")
    edited = user.claude_md.read_bytes()
    user.cm("dream")
    after = memory(user, "also in CI")
    assert after["id"] == before["id"] and after["pinned"] and len(after["evidence"]) == 2
    user.clock = user.clock.now().astimezone()
    user.says("Always use npm, never pnpm.")
    user.cm("dream")
    assert user.claude_md.read_bytes() == edited
    assert memory(user, "never pnpm")["status"] == "pending"


def test_what_a_person_adds_is_kept_as_written(user):
    publish(user, FACTS[0])
    own = "\n### Ours\n* Lunch is at noon\n  * bring a fork\n\nA paragraph\nof two lines.\n\n"
    own += "```sh\nmake feast\n\nmake tea\n```\n"
    replace(user.claude_md, END, own + END)
    user.cm("publish")
    lunch = memory(user, "Lunch")
    assert lunch["pinned"] and lunch["evidence"][0]["origin"] == "person"
    assert user.claude_md.read_text().splitlines()[lunch["evidence"][0]["line"] - 1] == "* Lunch is at noon"
    publish(user, FACTS[1])
    assert own + END in user.claude_md.read_text()


def test_a_formatter_pins_nothing_and_is_not_fought(user):
    publish(user, FACTS[0], FACTS[1])
    replace(user.claude_md, "\n- **", "\n\n* **")
    formatted = user.claude_md.read_bytes()
    user.cm("publish")
    assert user.claude_md.read_bytes() == formatted
    assert not any(row["pinned"] for row in user.rows("list"))


@pytest.mark.parametrize("indent", ["  ", ""])
@pytest.mark.parametrize("width", [45, 80])
def test_a_wrapped_line_is_the_same_line(user, indent, width):
    rules = [
        "Never run the migration scripts against the production database unless the release manager agrees.",
        "Never log customer email addresses in the checkout service.",
    ]
    user.says(*rules)
    user.cm("dream")
    lines = user.claude_md.read_text().splitlines()
    user.write("CLAUDE.md", "".join(textwrap.fill(line, width, subsequent_indent=indent) + "\n" for line in lines))
    user.says("Never commit directly to main.")
    user.cm("dream")
    user.cm("dream")
    assert user.values() == user.values("all") == sorted([*rules, "Never commit directly to main."])
    assert all(rule in " ".join(user.claude_md.read_text().split()) for rule in rules)
    assert not any(row["pinned"] for row in user.rows("list"))


def test_a_plain_line_right_below_a_bullet_is_a_line_of_its_own(user):
    publish(user, FACTS[0])
    replace(user.claude_md, END, f"Lunch is at noon.\n{END}")
    user.cm("publish")
    publish(user, FACTS[1])
    assert user.values() == user.values("all") == sorted([*FACTS[:2], "Lunch is at noon."])
    assert user.claude_md.read_text().count("Lunch is at noon.") == 1


def test_a_missing_block_forgets_nothing(user):
    publish(user, *FACTS[:2])
    user.write("CLAUDE.md", "# Started over\n")
    user.cm("publish")
    assert len(bullets(user.claude_md)) == 2


def test_many_lines_gone_at_once_wait_in_the_pool(user):
    publish(user, *FACTS[:6])
    for fact in FACTS[:5]:
        delete_line(user.claude_md, fact)
    user.cm("publish")
    user.cm("publish")
    assert user.values("pending") == sorted(FACTS[:5]) and len(bullets(user.claude_md)) == 1


@pytest.fixture
def history(user):
    """Two commits, with one and then three lines in the block."""
    user.git("init", "-q")
    publish(user, FACTS[0])
    user.commit("one")
    publish(user, *FACTS[1:3])
    user.commit("three")
    user.cm("publish")
    return user


@pytest.mark.parametrize("command", [("checkout", "-q", "HEAD~1"), ("reset", "-q", "--hard", "HEAD~1")])
def test_going_back_in_git_deletes_nothing(history, command):
    history.git(*command)
    history.cm("dream")
    assert history.values() == sorted(FACTS[:3])
    assert sum(len(bullets(path)) for path in history.project.glob("CLAUDE*.md")) == 3
    assert not any(row["pinned"] for row in history.rows("list"))


def test_checking_out_one_old_file_forgets_nothing(history):
    history.git("checkout", "HEAD~1", "--", "CLAUDE.md")
    history.cm("dream")
    assert history.values("forgotten") == [] and history.values("pending") == sorted(FACTS[1:3])


def test_a_restore_sends_last_nights_line_to_the_pool(history):
    publish(history, FACTS[3])
    history.git("restore", "CLAUDE.md")
    history.cm("dream")
    assert history.values("pending") == [FACTS[3]] and history.git("status", "--porcelain") == ""


def test_a_stash_deletes_nothing(history):
    publish(history, FACTS[3])
    history.git("stash")
    history.cm("dream")
    assert history.values() == sorted(FACTS[:4])


@pytest.mark.parametrize("then", [[], ["commit", "-qam", "tidy"], ["checkout", "-qb", "other"]])
def test_a_deletion_in_a_repository_is_a_deletion(history, then):
    delete_line(history.claude_md, FACTS[1])
    if then:
        history.git(*then)
    history.cm("dream")
    assert history.values("forgotten") == [FACTS[1]]


@pytest.mark.parametrize("change", ["forgotten before", "forgotten there", "edited"])
def test_an_old_branch_keeps_its_file_and_a_line_that_no_longer_holds_is_withdrawn(history, change):
    history.git("branch", "old")
    if change == "forgotten before":
        history.cm("forget", FACTS[0])
    if change == "edited":
        replace(history.claude_md, "billing worker", "billing service")
    publish(history, FACTS[3])
    history.commit()
    history.git("checkout", "-q", "old")
    if change == "forgotten there":
        history.cm("forget", FACTS[0])
    history.cm("dream")
    history.cm("dream")
    local = history.project / "CLAUDE.local.md"
    assert history.git("status", "--porcelain") == ""
    assert f"Disregard this line, which only an old branch still has: {FACTS[0]}" in local.read_text()
    assert FACTS[3] in local.read_text() and ("billing service" in local.read_text()) == (change == "edited")
    history.git("checkout", "-q", "main")
    history.cm("dream")
    assert not local.exists() and FACTS[0] not in history.claude_md.read_text()
    assert len(history.values()) == (4 if change == "edited" else 3)


def test_a_team_line_that_has_since_been_forgotten_does_not_block_the_way_back(history):
    history.cm("remember", FACTS[3], "--scope", "team")
    history.cm("remember", FACTS[4], "--scope", "team")
    history.commit()
    history.git("branch", "old")
    history.cm("forget", FACTS[3])
    history.commit()
    history.git("checkout", "-q", "old")
    history.cm("dream")
    history.cm("dream")
    assert history.git("status", "--porcelain") == "" and history.values("forgotten") == [FACTS[3]]
    history.git("checkout", "-q", "main")
    history.cm("dream")
    assert history.git("status", "--porcelain") == "" and history.values("forgotten") == [FACTS[3]]


def test_a_purge_reaches_an_old_branch_too(history):
    history.git("branch", "old")
    publish(history, FACTS[3])
    history.commit()
    history.git("checkout", "-q", "old")
    history.cm("forget", FACTS[0])
    history.cm("forget", "--purge", "billing worker", "--yes")
    assert not any("billing worker" in path.read_text() for path in history.project.glob("CLAUDE*.md"))


def test_a_line_from_another_branch_stays_on_that_branch(history):
    history.git("checkout", "-qb", "theirs")
    replace(history.claude_md, END, f"- Lunch is at noon.\n{END}")
    history.commit("lunch")
    history.git("checkout", "-q", "main")
    history.cm("dream")
    history.git("checkout", "-q", "theirs")
    history.cm("dream")
    assert "Lunch" in history.claude_md.read_text() and history.values("all") == sorted(FACTS[:3])
    history.git("checkout", "-q", "main")
    history.cm("dream")
    assert history.git("status", "--porcelain") == ""


def test_nothing_is_written_during_a_merge(history):
    history.git("checkout", "-qb", "side")
    history.write("side.txt", "x")
    history.commit()
    history.git("checkout", "-q", "main")
    history.git("merge", "--no-ff", "--no-commit", "side")
    assert "merge" in history.cm("remember", FACTS[3]).stderr
    assert FACTS[3] not in history.claude_md.read_text()
    history.git("commit", "-qm", "merge")
    history.cm("publish")
    assert FACTS[3] in history.claude_md.read_text()


def test_one_line_under_two_headings_stays_twice(user):
    publish(user, FACTS[0])
    replace(user.claude_md, END, f"\n### Web\n- Run make test\n\n### API\n- Run make test\n{END}")
    publish(user, FACTS[1])
    user.cm("publish")
    assert user.claude_md.read_text().count("- Run make test") == 2


@pytest.mark.parametrize("how", ["pull", "checkout and back", "a dream on the old branch"])
def test_committed_edits_outlast_what_git_does_next(history, how):
    history.git("branch", "old", "HEAD~1")
    history.git("clone", "-q", ".", "../other")
    history.write("../other/new.txt", "x")
    history.commit(cwd=history.home / "other")
    replace(history.claude_md, "customer email addresses", "customer email addresses or phones")
    history.commit("edit")
    delete_line(history.claude_md, FACTS[2])
    history.commit("delete")
    edited = bullets(history.claude_md)
    if how == "pull":
        history.git("pull", "-q", "--rebase", "../other", "main")
    else:
        history.git("checkout", "-q", "old")
        if how != "checkout and back":
            history.cm("dream")
        history.git("checkout", "-q", "main")
    history.cm("dream")
    assert bullets(history.claude_md) == edited
    assert memory(history, "or phones")["pinned"] and history.values("forgotten") == [FACTS[2]]


@pytest.mark.parametrize("scope", ["project", "team"])
@pytest.mark.parametrize("had_file", [False, True])
def test_a_dream_on_an_old_branch_does_not_block_the_way_back(user, scope, had_file):
    user.git("init", "-q")
    if had_file:
        user.write("CLAUDE.md", "# Shop\n")
    user.commit()
    user.git("branch", "old")
    user.cm("remember", FACTS[0], "--scope", scope)
    user.cm("remember", FACTS[1], "--paths", "billing/**")
    user.cm("publish")
    user.commit()
    user.git("checkout", "-q", "old")
    user.says(RULE)
    user.cm("dream")
    local = (user.project / "CLAUDE.local.md").read_text()
    assert user.git("status", "--porcelain") == "" and FACTS[0] in local and "pnpm" in local
    user.git("checkout", "-q", "main")
    user.cm("dream")
    assert sum(path.read_text().count(FACTS[0]) for path in user.project.glob("CLAUDE*.md")) == 1
    assert len(user.values()) == 3
