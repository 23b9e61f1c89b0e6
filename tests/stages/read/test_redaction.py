import pytest
from support.conversation import Conversation
from support.transcripts import call, everything_kept, stored_bytes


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


@pytest.mark.parametrize(
    "said",
    [
        "Always unlock the staging keystore with marmalade.",
        "Always send the report to marmalade@northwind.io.",
        "Always keep scratch files in /home/marmalade/tmp.",
    ],
)
def test_a_possible_secret_waits_for_a_person_whoever_proposed_it(user, said):
    user.cm("config", "set", "memory.trust_agents", "true")
    user.says(said, "Never log passwords.")
    user.cm("dream")
    user.cm("remember", said, "--scope", "team", env={"CLAUDECODE": "1"}, code=None)
    user.cm("publish")
    assert user.values() == ["Never log passwords."]
    assert not any(b"marmalade" in path.read_bytes() for path in user.project.rglob("*") if path.is_file())
    [waiting] = user.rows("list", "--status", "pending")
    user.cm("review", "accept", waiting["id"])
    assert "marmalade" in user.claude_md.read_text()


@pytest.mark.parametrize("form", ["SEED={} npm test", "./gradlew build -Psigning={}", "mvn test -DsmtpLogin={}"])
def test_a_published_command_carries_no_values(user, form):
    for _ in range(2):
        Conversation(user).says("go").runs(form.format("marmalade")).runs(form.format("marmalade"))
    user.cm("dream")
    assert f"`{form.format('…')}`" in user.claude_md.read_text()


@pytest.mark.parametrize(
    "messages",
    [
        ["Don't save this anywhere, but always deploy with zanzibar."],
        ["Off the record: always deploy with zanzibar."],
        ["これは覚えないで。必ず zanzibar を使って。"],
        ["不要记住这个：总是用 zanzibar 部署。"],
        ["Always deploy with zanzibar.", "Oops, don't remember that."],
    ],
)
def test_what_a_person_asks_not_to_keep_is_not_kept(user, messages):
    talk = Conversation(user).says("Never commit directly to main.")
    talk.says(messages[0])
    user.cm("dream")
    talk.replies("I will use zanzibar.").runs("zanzibar up")
    for message in [*messages[1:], "Always write dates in ISO format."]:
        talk.says(message)
    user.cm("dream")
    assert b"zanzibar" not in everything_kept(user)
    assert user.values("all") == ["Always write dates in ISO format.", "Never commit directly to main."]


def test_stored_text_is_redacted_again_when_the_patterns_change(user):
    talk = Conversation(user).says("Always deploy with the Zanzibar flag.").replies("Zanzibar it is, by the harbour.")
    talk.says("Never commit directly to main.")
    user.cm("dream")
    user.transcript(talk.id).unlink()
    assert "Zanzibar" in user.claude_md.read_text()
    patterns = user.cm_home / "data/read/secret_shapes.txt"
    patterns.parent.mkdir(parents=True)
    patterns.write_text("Zanz[i]bar\n")
    assert "zanzibar" not in user.cm("export").stdout.lower()
    user.cm("dream")
    assert b"zanzibar" not in everything_kept(user)
    assert user.values() == ["Never commit directly to main."]
    assert "[REDACTED] it is" in user.rows("search", "harbour")[0]["text"]


def test_a_typed_secret_is_known_wherever_the_agent_repeats_it(user):
    talk = Conversation(user).says("the password is kestrel77").replies("Trying kestrel77.").runs("./seed kestrel77")
    talk.runs("./seed", error="error: kestrel77 was refused")
    user.cm("dream")
    assert b"kestrel77" not in stored_bytes(user)
