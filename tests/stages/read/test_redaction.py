from support.transcripts import call, stored_bytes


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
