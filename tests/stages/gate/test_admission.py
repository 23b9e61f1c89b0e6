import pytest
from support.blocks import FACTS, bullets, memory, snapshot

PNPM, NPM = "Always use pnpm, never npm.", "Always use npm, never pnpm."


def test_a_rule_said_three_times_is_one_line_with_three_receipts(user):
    sessions = [user.says(text) for text in (PNPM, "no, always use pnpm here, never npm", "Use pnpm instead of npm.")]
    user.cm("dream")
    assert len(bullets(user.claude_md)) == 1
    evidence = user.rows("why", "pnpm")[0]["evidence"]
    assert [piece["source"] for piece in evidence] == [f"claude:{session}" for session in sessions]
    for piece, session in zip(evidence, sessions, strict=True):
        assert piece["file"] == str(user.transcript(session))
        assert piece["quote"] in user.transcript(session).read_text().splitlines()[piece["line"] - 1]


def test_a_second_run_and_a_dry_run_change_no_byte(user):
    user.git("init", "-q")
    user.says(PNPM)
    before = snapshot(user.home)
    assert "+- **" in user.cm("dream", "--dry-run").stdout
    assert snapshot(user.home) == before
    user.cm("dream")
    before = snapshot(user.home)
    user.cm("dream")
    assert snapshot(user.home) == before


def test_a_hand_written_rule_is_not_published_unless_overruled(user):
    user.write("CLAUDE.md", "- Use pnpm, not npm.\n")
    user.says(PNPM)
    user.cm("dream")
    assert user.values("all") == [] and bullets(user.claude_md) == []
    (item,) = user.rows("review")
    assert item["kind"] == "blocked" and item["conflicts"][0]["line"] == 1
    user.cm("review", "accept", item["id"])
    user.cm("dream")
    assert len(bullets(user.claude_md)) == 1


def test_a_conflict_with_a_hand_written_line_waits(user):
    user.write("CLAUDE.md", "- Use npm, not pnpm.\n")
    user.says(PNPM)
    user.says(PNPM)
    user.cm("dream")
    assert user.claude_md.read_text() == "- Use npm, not pnpm.\n"
    assert memory(user, "pnpm")["reason"] == f"contradicts {user.claude_md}:1"
    user.cm("remember", PNPM, code=1)


@pytest.mark.parametrize("newer_is_read_first", [False, True])
def test_the_newer_statement_wins_in_any_order(user, newer_is_read_first):
    older = user.transcript(user.says(NPM))
    user.says(PNPM)
    if newer_is_read_first:
        aside = older.rename(user.home / "aside")
        user.cm("dream")
        aside.rename(older)
    user.cm("dream")
    assert user.values() == ["Use pnpm, never npm."] and user.values("superseded") == ["Use npm, never pnpm."]


def test_a_mind_can_change_back(user):
    for rule in (NPM, PNPM, NPM):
        user.says(rule)
        user.cm("dream")
    assert user.values() == ["Use npm, never pnpm."] and len(bullets(user.claude_md)) == 1


def test_what_an_agent_remembers_waits_for_a_person(user):
    agent = {"CLAUDECODE": "1"}
    user.cm("remember", "Use pnpm, never npm.", env=agent)
    user.cm("remember", "Use pnpm, never npm.", env=agent, code=1)
    waiting = memory(user, "pnpm")
    assert waiting["status"] == "pending" and waiting["evidence"][0]["origin"] == "agent"
    assert "only a person" in user.cm("review", "accept", waiting["id"], env=agent, code=2).stderr
    assert "only a person" in user.cm("review", "edit", waiting["id"], "Use yarn.", env=agent, code=2).stderr
    assert memory(user, "pnpm") == waiting
    user.says(PNPM)
    user.cm("dream")
    assert memory(user, "pnpm")["status"] == "active"


def test_an_agent_cannot_overturn_or_revive(user):
    user.cm("remember", "Use pnpm, never npm.")
    user.cm("remember", FACTS[0])
    user.cm("forget", FACTS[0])
    for text in ("Use npm, never pnpm.", FACTS[0]):
        user.cm("remember", text, env={"CLAUDECODE": "1"}, code=1)
    assert user.values() == ["Use pnpm, never npm."]


def test_review_mode_publishes_nothing_unreviewed(user):
    user.cm("config", "set", "memory.require_review", "true")
    user.says(PNPM)
    user.cm("dream")
    assert not user.claude_md.exists()
    user.cm("review", "--accept", memory(user, "pnpm")["id"])
    assert "pnpm" in user.claude_md.read_text()


def test_an_idea_goes_through_the_gate_into_the_pool(user):
    user.write("CLAUDE.md", f"- {FACTS[1]}\n")
    user.cm("ideas-add", FACTS[0])
    assert user.rows("ideas-add", FACTS[0], code=1)[0]["conflicts"][0]["kind"] == "pool_dup"
    assert user.rows("ideas-add", FACTS[1], code=1)[0]["conflicts"][0]["kind"] == "instruction"
    user.cm("ideas-add", "--kind", "topic", "Sizing a connection pool")
    user.cm("ideas-add", "--kind", "topic", "Sizing a connection pool", code=1)
    assert [(row["kind"], row["text"]) for row in user.rows("ideas-list")] == [
        ("topic", "Sizing a connection pool"),
        ("memory", FACTS[0]),
    ]
    assert user.values() == []


def test_a_secret_given_by_hand_is_not_stored(user):
    key = "sk-ant-" + "api03-" + "Zx9Qw" * 8
    user.cm("remember", f"The staging key is {key} <private>and the door code</private>")
    stored = b"".join(snapshot(user.home).values())
    assert key.encode() not in stored and b"door code" not in stored
    assert [row["reason_code"] for row in user.rows("review")] == ["sensitive"]


def test_a_limit_is_resumed(user):
    for fact in ("Never log customer email addresses.", PNPM, "Always write commit messages in English."):
        user.says(fact)
    assert user.rows("dream", "--limit", "2")[0]["waiting"] == 1
    assert user.rows("dream")[0]["sources"] == 1 and len(bullets(user.claude_md)) == 3


def test_a_rule_for_some_paths_overturns_nothing_elsewhere(user):
    user.cm("remember", "Use pnpm, never npm.")
    user.cm("remember", "Use npm, never pnpm.", "--paths", "legacy/**")
    assert user.values() == ["Use npm, never pnpm.", "Use pnpm, never npm."]


def test_a_rule_said_again_for_other_paths_holds_for_both(user):
    for paths in ("web/**", "api/**"):
        user.cm("remember", "Use pnpm, never npm.", "--paths", paths, code=None)
    user.cm("publish")
    (rules,) = user.project.glob(".claude/rules/*.md")
    assert '- "web/**"\n  - "api/**"' in rules.read_text()


def test_a_repository_cannot_turn_review_off(user):
    user.cm("config", "set", "memory.require_review", "true")
    user.write(".claude/cm.toml", "[memory]\nrequire_review = false\n")
    user.says(PNPM)
    user.cm("dream")
    assert user.values() == [] and len(user.values("pending")) == 1
