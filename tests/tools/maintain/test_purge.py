"""`cm forget --purge` leaves the text in nothing that cm keeps."""

import subprocess

import pytest
from support.blocks import END, FACTS, memory, replace
from support.transcripts import call, stored_bytes

WORD = "zanzibarquux"


def everything_kept(user):
    backups = (user.cm_home / "backups").glob("*.zst")
    unpacked = [subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout for path in backups]
    assert unpacked
    return b"".join([stored_bytes(user), *unpacked, user.claude_md.read_bytes()]).lower()


@pytest.fixture
def session(user):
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
    user.cm("config", "set", "retention.cold_days", "1")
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
