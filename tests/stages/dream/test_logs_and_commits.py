"""Decisions logs, agents' memory folders and commits: each with its origin."""


def origins(user):
    rows = user.rows("list", "--status", "all")
    return {row["value"]: [piece["origin"] for piece in row["evidence"]] for row in rows}


def test_a_logged_decision_keeps_its_category_and_key(user, learnt):
    user.write(
        ".claude/decisions.log",
        "[design] primary_color: #0b5fff\nnot a decision\n[odd] queue: Jobs go to NATS, in order\n",
    )
    assert set(learnt().values()) == {"pending"}
    assert {(row["category"], row["key"], row["value"]) for row in user.rows("list", "--status", "pending")} == {
        ("design", "primary_color", "primary color: #0b5fff"),
        ("conventions", "queue", "Jobs go to NATS, in order"),
    }
    assert list(origins(user).values()) == [["agent"], ["agent"]]


def test_a_setting_trusts_the_log(user, learnt):
    user.cm("config", "set", "memory.trust_agents", "true")
    user.write(".claude/decisions.log", "[api] pagination: Lists are paged by cursor, not by offset\n")
    assert learnt() == {"Lists are paged by cursor, not by offset": "active"}


def test_an_agents_note_is_published_once_a_person_says_it(user, learnt):
    user.write(
        ".claude/agent-memory/reviewer/MEMORY.md",
        "- [Ports](ports.md)\n- Never log access tokens.\n- Why: they leak into the dashboards.\n",
    )
    assert learnt() == {"Never log access tokens.": "pending"}
    user.says("never log access tokens")
    assert learnt() == {"Never log access tokens.": "active"}
    assert sorted(origins(user)["Never log access tokens."]) == ["agent", "person"]


def test_commits_give_replacements_rules_and_dependencies(user, learnt):
    user.git("init", "-q")
    user.commit("Use a map for the lookup")
    user.commit("Replace jest with vitest")
    user.commit("Tidy the importer\n\nFrom now on every importer must be safe\nto run twice.")
    user.write("requirements.txt", "httpx==0.27\n")
    user.commit("Fetch the rates")
    assert learnt() == {
        "The project uses vitest, not jest.": "pending",
        "Every importer must be safe to run twice.": "pending",
        "Dependencies added to `requirements.txt`: `httpx`.": "pending",
    }
    assert {origin for each in origins(user).values() for origin in each} == {"observed"}


def test_another_persons_commit_waits(user, learnt):
    user.git("init", "-q")
    user.commit("Switch from npm to pnpm", env={"GIT_AUTHOR_EMAIL": "other@example.com"})
    assert learnt() == {"The project uses pnpm, not npm.": "pending"}
    assert list(origins(user).values()) == [["agent"]]
