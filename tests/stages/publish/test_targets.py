import pytest
from support.blocks import END, FACTS, START, bullets, delete_line, memory, publish


def commit_as_colleague(user):
    user.git("init", "-q")
    user.commit(env={"GIT_AUTHOR_NAME": "colleague", "GIT_AUTHOR_EMAIL": "colleague@example.com"})


def test_nothing_to_say_makes_no_file(user):
    user.says("Fix the typo in the footer.")
    user.cm("dream")
    assert list(user.project.iterdir()) == []


def test_a_lone_agents_file_is_not_hidden(user):
    agents = user.write("AGENTS.md", "# Shop\n")
    assert "would hide" in publish(user, FACTS[0]).stdout
    assert FACTS[0] in agents.read_text() and not user.claude_md.exists()


def test_our_own_file_gives_way_to_a_new_agents_file(user):
    publish(user, FACTS[0])
    agents = user.write("AGENTS.md", "# Shop\n")
    user.cm("publish")
    assert FACTS[0] in agents.read_text() and not user.claude_md.exists()
    assert user.values() == [FACTS[0]]


@pytest.mark.parametrize("shared,own", [("CLAUDE.md", "CLAUDE.local.md"), ("AGENTS.md", ".claude/rules/cm-memory.md")])
def test_a_shared_file_gets_only_team_lines(user, shared, own):
    user.write(shared, "# Shop\n")
    commit_as_colleague(user)
    publish(user, FACTS[0])
    assert FACTS[0] in (user.project / own).read_text() and user.git("status", "--porcelain") == ""
    user.cm("remember", FACTS[1], "--scope", "team")
    assert [FACTS[1] in line for line in bullets(user.project / shared)] == [True]
    assert [FACTS[0] in line for line in bullets(user.project / own)] == [True]


def test_all_indexes_everything_and_enrols_nothing(user):
    user.says("Always use pnpm, never npm.")
    user.cm("dream", "--all")
    assert user.values() and not user.claude_md.exists()


def test_a_project_that_does_not_exist_is_not_made(user):
    gone = user.home / "gone"
    user.says("Always use pnpm, never npm.", cwd=gone)
    user.cm("dream", "--project", gone)
    assert user.rows("list", "--project", gone) and not gone.exists()


def test_the_budget_is_filled_by_importance_and_the_rest_is_pointed_to(user):
    user.cm("config", "set", "publish.max_lines", "10")
    for fact in FACTS:
        user.cm("remember", fact, "--category", "pitfalls" if fact == FACTS[3] else "config")
    assert "over the budget" in user.cm("publish").stdout
    text = user.claude_md.read_text()
    assert len(text.splitlines()) <= 10 and FACTS[3] in text and "`.claude/cm-topics/config.md`" in text
    topics = user.project / ".claude/cm-topics/config.md"
    assert len(bullets(user.claude_md)) + len(bullets(topics)) == len(FACTS) == len(user.values())
    user.cm("config", "unset", "publish.max_lines")
    user.cm("publish")
    assert len(bullets(user.claude_md)) == len(FACTS) and not topics.exists()


def test_the_byte_budget_holds(user):
    user.cm("config", "set", "publish.max_bytes", "420")
    publish(user, *FACTS)
    assert bullets(user.claude_md) and len(user.claude_md.read_bytes()) <= 420


def test_the_order_does_not_depend_on_when_lines_came(user):
    other = user.home / "other"
    other.mkdir()
    publish(user, *FACTS)
    user.cm("publish", cwd=other)
    publish(user, *reversed(FACTS), cwd=other)
    assert (other / "CLAUDE.md").read_text() == user.claude_md.read_text()


def test_a_memory_bound_to_paths_becomes_a_rule_file(user):
    user.cm("publish")
    user.cm("remember", FACTS[0], "--paths", "billing/**")
    (rule,) = (user.project / ".claude/rules").iterdir()
    assert (
        rule.read_text().startswith(f'---\npaths:\n  - "billing/**"\n---\n\n{START}\n') and not user.claude_md.exists()
    )
    delete_line(rule, FACTS[0])
    user.cm("publish")
    assert user.values("forgotten") == [FACTS[0]] and not rule.exists()


def test_a_session_memory_is_never_written(user):
    user.cm("remember", FACTS[0], "--scope", "session")
    user.cm("publish")
    assert user.values() == [FACTS[0]] and not user.claude_md.exists()


def test_promoting_moves_a_line_to_the_global_file(user):
    publish(user, *FACTS[:2])
    user.cm("promote", memory(user, FACTS[1])["id"])
    assert FACTS[1] not in user.claude_md.read_text()
    assert (user.home / ".claude/CLAUDE.md").read_text().endswith(f"{FACTS[1]}\n{END}\n")
    user.cm("remember", FACTS[1], "--project", user.home / "other", code=1)


def test_a_rule_written_by_hand_later_leaves_the_block(user):
    publish(user, *FACTS[:2])
    user.write("CLAUDE.md", f"- {FACTS[1]}\n\n" + user.claude_md.read_text())
    user.cm("publish")
    assert user.claude_md.read_text().count(FACTS[1]) == 1


def test_nothing_is_written_where_git_does_not_work(user):
    user.git("init", "-q")
    user.write("CLAUDE.md", "# Shop\n")
    user.commit()
    user.cm("remember", FACTS[0])
    user.write(".git/config", "[broken\n")
    assert "git status" in user.cm("publish", code=2).stderr
    assert user.claude_md.read_text() == "# Shop\n"
