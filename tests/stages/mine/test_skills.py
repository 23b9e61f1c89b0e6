import pytest
from support.blog import releases, runs


def skills(user):
    return [row for row in user.rows("mine") if row["kind"] == "skill"]


@pytest.fixture
def waiting(user):
    releases(user)
    (skill,) = skills(user)
    return skill


def test_a_recurring_procedure_is_drafted_and_waits_for_a_person(user, waiting):
    draft = user.project / "_drafts/skills/release/SKILL.md"
    steps = [line for line in draft.read_text().splitlines() if line[:1].isdigit()]
    assert steps == [
        "1. `pnpm test`",
        "2. `pnpm version <version>`",
        "3. `./scripts/changelog.sh`",
        "4. `pnpm publish`",
        "5. `gh release create v<version>`",
    ]
    assert len(waiting["sources"]) == 3 and not (user.project / ".claude/skills").exists()
    assert [(item["id"], item["kind"]) for item in user.rows("review", "list") if item["kind"] == "skill"] == [
        (waiting["id"], "skill")
    ]
    user.cm("review", "accept", waiting["id"], env={"CLAUDECODE": "1"}, code=2)

    edited = draft.read_text() + "\nTell the team.\n"
    draft.write_text(edited)
    user.cm("review", "accept", waiting["id"])
    skill = user.project / ".claude/skills/release/SKILL.md"
    assert skill.read_text() == edited and not draft.exists() and skills(user) == []
    user.cm("undo")
    assert draft.read_text() == edited and not skill.exists()


def test_a_rejected_skill_is_not_proposed_again(user, waiting):
    user.cm("review", "reject", waiting["id"])
    releases(user, ["1.6.0"])
    assert skills(user) == [] and not (user.project / "_drafts/skills").exists()


@pytest.mark.parametrize(
    "file", [".claude/commands/ship.md", ".claude/skills/ship/SKILL.md", "../.claude/skills/ship/SKILL.md"]
)
def test_an_existing_skill_or_command_blocks_it(user, file):
    user.write(file, "Run `pnpm version`, scripts/changelog.sh, then `pnpm publish` and `gh release create`.")
    releases(user)
    assert skills(user) == []


def test_the_gate_runs_again_at_acceptance(user, waiting):
    theirs = user.write(".claude/skills/release/SKILL.md", "Ask Operations.")
    user.cm("review", "accept", waiting["id"], code=1)
    assert theirs.read_text() == "Ask Operations."


def test_one_run_failed_runs_another_order_and_daily_routine_are_no_procedure(user):
    releases(user, ["1.4.0"])
    releases(user, failed=True)
    runs(user, "try it backwards", "gh release create v2.0.0", "pnpm publish", "./scripts/changelog.sh")
    for _ in range(4):
        runs(user, "commit this", "pnpm lint", "git add -A", 'git commit -m "Work"', "git push")
    assert skills(user) == []
