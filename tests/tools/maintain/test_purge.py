"""`cm forget --purge` leaves the text in nothing that cm keeps."""

from datetime import timedelta

import pytest
from support.blocks import END, FACTS, memory, replace
from support.transcripts import call, everything_kept, stored_bytes

WORD = "zanzibarquux"


@pytest.fixture
def session(user):
    user.clock -= timedelta(days=80)  # old enough for its reply to be compressed
    session = user.says(f"Always deploy through the {WORD} bastion, never directly.", "Never commit directly to main.")
    user.append(
        session,
        user.record(session, "assistant", f'I will use "{WORD.upper()}" from now on. ' + "It is a fine host. " * 40),
        *call(user, session, "Bash", {"command": f"ssh {WORD}"}, f"Exit code 1\nerror: no route to {WORD}", True),
    )
    user.cm("dream")
    user.cm("remember", FACTS[0])
    assert WORD in user.claude_md.read_text()
    return session


def test_a_word_leaves_every_table_index_log_and_backup(user, session):
    assert user.rows("gc")[0]["compressed"] == 1
    assert WORD.encode() in everything_kept(user)
    user.cm("forget", "--purge", WORD)
    assert WORD.encode() not in everything_kept(user)
    assert WORD not in user.cm("export").stdout.lower()
    assert user.rows("search", WORD, code=None) == []
    assert user.values() == [FACTS[0], "Never commit directly to main."]
    assert "fine host" in user.rows("search", "fine host")[0]["text"]


def test_it_is_not_read_again_when_the_transcript_grows_or_after_a_repair(user, session):
    user.cm("forget", "--purge", WORD)
    user.says("Always write dates in ISO format.", session=session)
    user.cm("dream")
    assert WORD.encode() not in everything_kept(user)
    (user.cm_home / "store.db").unlink()
    user.cm("doctor", "--repair")
    assert WORD.encode() not in everything_kept(user)
    assert "ISO" in user.claude_md.read_text()


def test_an_id_purges_the_memory_and_its_quotes(user, session):
    user.cm("forget", "--purge", memory(user, WORD)["id"])
    assert b"bastion, never" not in everything_kept(user)
    user.cm("dream")
    assert not any(WORD in value for value in user.values("all"))


def test_text_that_was_not_yet_read_is_purged_too(user, session):
    user.says("the door code is flibber 4471 gibbet", session=session)
    user.cm("forget", "--purge", "Flibber  4471 gibbet")
    user.cm("dream")
    assert b"flibber" not in everything_kept(user)


@pytest.mark.parametrize("text", ['say "a\\b" 100% (now)', "ポスグレの合言葉は山と川"])
def test_any_characters_are_plain_text(user, session, text):
    user.cm("remember", f"The greeting {text} opens the vault.")
    user.cm("forget", "--purge", text)
    assert b"opens the vault" not in everything_kept(user)


def test_a_rival_whose_reason_quotes_the_text_stays(user):
    user.cm("publish")
    user.cm("remember", f"Indent with tabs, as {WORD} does.")
    user.cm("remember", "Indent with spaces.", env={"CLAUDECODE": "1"}, code=None)
    assert WORD in user.cm("why", "spaces").stdout
    user.cm("forget", "--purge", WORD)
    assert user.values("all") == ["Indent with spaces."]
    assert WORD.encode() not in stored_bytes(user)


def test_a_secret_or_heading_that_a_person_typed_into_the_block(user):
    secret = "ghp_" + "a1B2c3" * 6
    user.cm("remember", FACTS[0])
    user.cm("publish")
    replace(user.claude_md, END, f"\n### {WORD}\n- {FACTS[1]}\n- Deploy with the token {secret} only.\n{END}")
    user.cm("publish")
    assert secret not in user.cm("export").stdout
    for text in (secret, WORD):
        user.cm("forget", "--purge", text)
        assert text.lower().encode() not in everything_kept(user)
    assert user.values() == FACTS[:2]


def test_a_very_short_text_is_refused(user, session):
    assert "too short" in user.cm("forget", "--purge", "to", code=2).stderr
    assert len(user.values()) == 3


def test_excluding_a_project_clears_the_backups_too(user, session):
    assert b"fine host" in everything_kept(user)
    user.cm("config", "exclude", user.project)
    assert b"fine host" not in everything_kept(user)


def test_an_excluded_project_leaves_no_word_in_any_file(user, session):
    user.cm("remember", f"Ask {WORD} before a release.")
    user.cm("guard", "add", "Never wipe.", "--deny", f"{WORD} wipe")
    user.cm("checkpoint", "save", "here", "--note", WORD)
    (user.cm_home / "nightly.log").write_text(WORD)
    (user.cm_home / "vectors.db").write_text(WORD)
    assert "CLAUDE.md keeps its block" in user.cm("config", "exclude").stderr
    assert WORD.encode() not in everything_kept(user, with_block=False)


def test_more_than_one_memory_or_conversation_wants_a_yes(user, session):
    user.says(f"is {WORD} up?")
    result = user.cm("forget", "--purge", WORD, code=2)
    assert f"is {WORD} up?" in result.stdout
    assert "1 memory and the text in 2 sources" in result.stderr
    assert WORD in user.claude_md.read_text()
    user.cm("forget", "--purge", WORD, "--yes")
    assert WORD.encode() not in everything_kept(user)


def test_a_named_project_limits_the_purge(user, session):
    other = user.home / "other"
    other.mkdir()
    rule = f"Never restart the {WORD} queue."
    user.says(rule, f"is {WORD} slow?", cwd=other)
    user.cm("dream", cwd=other)
    user.cm("guard", "add", "Never wipe.", "--deny", f"{WORD} wipe", cwd=other)
    preview = user.cm("forget", "--purge", WORD, code=2)
    assert f"{other}:" in preview.stdout and f"{user.project}:" in preview.stdout and "2 projects" in preview.stderr

    def seen_there():
        return [user.rows(*words, cwd=other) for words in (["why", "queue"], ["guard", "list"])]

    before = seen_there()
    assert not user.cm("forget", "--purge", WORD, "--yes", "--project", user.project).stderr
    assert seen_there() == before and rule in (other / "CLAUDE.md").read_text()
    assert user.rows("search", WORD, cwd=other) and not user.rows("search", WORD, code=None)
    user.cm("forget", "--purge", WORD, "--yes", "--project", other)
    assert WORD.encode() not in everything_kept(user)


def test_a_purge_names_the_file_that_still_holds_the_text(user, session):
    user.claude_md.write_text(f"Ask about {WORD}.\n\n{user.claude_md.read_text()}")
    assert "CLAUDE.md still holds the text" in user.cm("forget", "--purge", WORD).stderr


@pytest.mark.parametrize("scope", ["project", "team"])
@pytest.mark.parametrize("way", ["stash", "branch"])
def test_git_does_not_bring_a_purged_line_back(user, way, scope):
    line = f"Deploy through the {WORD} bastion."
    user.git("init", "-q")
    user.cm("publish")
    user.cm("remember", FACTS[0], "--scope", scope)
    user.commit()
    user.cm("remember", line, "--scope", scope)
    if way == "stash":
        user.git("stash", "store", user.git("stash", "create").strip())
    else:
        user.commit()
        user.git("branch", "old")
    user.cm("forget", "--purge", WORD)
    if way == "stash":
        user.git("checkout", "--", ".")
        user.git("stash", "pop")
    else:
        user.commit()
        user.git("checkout", "old")
    assert WORD in user.claude_md.read_text()
    user.cm("dream")
    assert WORD.encode() not in everything_kept(user)
    assert user.values() == [FACTS[0]]
    user.cm("remember", line)
    assert line in user.values()
