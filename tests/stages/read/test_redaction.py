from redaction import LOOK_ALIKES, PLACED, TOKENS, count_kept
from support.transcripts import call, stored_bytes
from support.user import BIN


def test_secrets_go():
    assert count_kept(BIN / "cm", TOKENS | PLACED, each=10, seed=7) == {}


def test_look_alikes_stay():
    assert count_kept(BIN / "cm", LOOK_ALIKES, each=10, seed=7) == dict.fromkeys(LOOK_ALIKES, 10)


def test_no_kind_of_turn_carries_a_secret_into_the_store(user):
    secret = "ghp_" + "a1B2" * 9
    session = user.says(f"Always use {secret} for deploys.")
    user.append(session, user.record(session, "assistant", [{"type": "text", "text": f"Using {secret}."}]))
    user.append(session, *call(user, session, "Bash", {"command": f"login {secret}"}, f"error: {secret}", failed=True))
    user.append(session, *call(user, session, "Write", {"file_path": "config.ts", "content": f"key = '{secret}'"}))
    user.cm("dream")
    user.cm("remember", f"The deploy bot signs in with {secret}.", code=None)
    assert b"[REDACTED]" in stored_bytes(user)
    assert b"a1b2a1b2" not in stored_bytes(user).lower()
