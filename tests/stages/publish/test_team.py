"""Two people, each with a store and a clone, share memories through real git."""

import random

import pytest
from support.blocks import END, FACTS, bullets, delete_line, memory, replace
from support.user import User

TEAM_FILE = ".claude/team-memory.md"


@pytest.fixture
def pair(tmp_path):
    people = [User(tmp_path.resolve() / name) for name in ("one", "two")]
    remote = tmp_path / "shop.git"
    people[0].git("init", "-q", "--bare", remote)
    for number, person in enumerate(people):
        person.git("config", "--global", "user.name", f"dev{number}")
        person.git("config", "--global", "user.email", f"dev{number}@example.com")
        person.git("clone", "-q", remote, ".")
        person.write("CLAUDE.md", "# Shop\n\nA web shop.\n")
        push(person)
    people[0].git("pull", "-q")
    for person in people:
        person.cm("publish")
    return people


def push(person):
    person.commit()
    person.git("push", "-q", "origin", "HEAD")


def sync(*people, how="--no-rebase"):
    """Each in turn commits, pulls, lets cm run and pushes."""
    for person in people:
        person.commit()
        person.git("pull", "-q", how, "--no-edit")
        person.cm("dream")
        push(person)


def share(person, *facts):
    for fact in facts:
        person.cm("remember", "--scope", "team", fact)


def assert_agreed(pair, facts):
    one, two = pair
    for name in (TEAM_FILE, "CLAUDE.md"):
        assert (one.project / name).read_text() == (two.project / name).read_text()
    assert sorted(line.split("**: ")[1] for line in bullets(one.claude_md)) == sorted(facts)
    for person in pair:
        assert person.values() == sorted(facts)
        person.cm("dream")
        assert person.git("status", "--porcelain") == ""


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_both_add_and_end_with_all_lines_once(pair, how):
    one, two = pair
    share(one, *FACTS[:3])
    share(two, *FACTS[2:5])
    sync(one, two, one, how=how)
    assert_agreed(pair, FACTS[:5])
    lines = [line for line in (one.project / TEAM_FILE).read_text().splitlines() if line.startswith("- ")]
    assert len(lines) == 5
    assert lines == sorted(lines)


def test_two_clones_of_one_person_that_each_make_the_first_claude_md(pair):
    one, two = pair
    for person in pair:
        person.git("config", "--global", "user.name", "dev0")
    one.claude_md.unlink()
    sync(one, two)
    share(one, *FACTS[:2])
    share(two, *FACTS[1:3])
    sync(one, two, one)
    assert_agreed(pair, FACTS[:3])


def test_a_line_typed_into_the_block_and_pushed_before_cm_ran(pair):
    one, two = pair
    share(one, FACTS[0])
    replace(one.claude_md, END, f"- **logs**: {FACTS[1]}\n{END}")
    push(one)
    sync(two, one, two)
    assert_agreed(pair, FACTS[:2])


def test_two_wordings_of_one_rule_end_as_the_older(pair):
    one, two = pair
    share(one, "Use pnpm, never npm.")
    share(two, "Always use pnpm instead of npm.")
    sync(one, two, one)
    assert_agreed(pair, ["Use pnpm, never npm."])


def test_of_two_that_conflict_the_newer_wins_in_both(pair):
    one, two = pair
    share(one, "Indent with tabs.")
    share(two, "Indent with spaces.")
    sync(two, one, two)
    assert_agreed(pair, ["Indent with spaces."])


@pytest.mark.parametrize("where", ["command", TEAM_FILE, "CLAUDE.md"])
def test_a_removal_reaches_the_other_while_they_add(pair, where):
    one, two = pair
    share(one, *FACTS[:2])
    sync(one, two)
    if where == "command":
        two.cm("forget", "invoices")
    else:
        delete_line(two.project / where, "Invoices")
        two.cm("publish")
    share(one, FACTS[2])
    sync(one, two, one)
    assert_agreed(pair, FACTS[1:3])


def test_one_takes_out_the_last_line_while_the_other_adds(pair):
    one, two = pair
    share(one, FACTS[0])
    sync(one, two)
    two.cm("forget", "invoices")
    share(one, FACTS[1])
    sync(one, two, one)
    assert_agreed(pair, [FACTS[1]])


def test_quotes_paths_and_personal_memories_stay_out_of_git(pair):
    one, two = pair
    session = one.says("I am so tired of this. Always use pnpm here, never npm.", "Never commit directly to main.")
    one.cm("dream")
    one.cm("promote", "pnpm", "--to", "team")
    sync(one, two)
    shared = one.git("log", "-p")
    assert "pnpm" in shared
    assert not [text for text in ("tired", session, str(one.home), "commit directly") if text in shared]
    assert [piece["source"] for piece in memory(two, "pnpm")["evidence"]] == ["team"]


def test_an_older_branch_forgets_nothing(pair):
    one, two = pair
    share(one, FACTS[0])
    sync(one, two)
    two.git("branch", "old")
    share(one, FACTS[1])
    sync(one, two)
    two.git("switch", "-q", "old")
    two.cm("dream")
    assert two.git("status", "--porcelain") == ""
    two.git("switch", "-q", "main")
    sync(two, one)
    assert_agreed(pair, FACTS[:2])


def test_without_trust_a_line_waits_and_is_not_erased(pair):
    one, two = pair
    two.cm("config", "set", "team.trust", "false")
    share(one, FACTS[0])
    sync(one, two, one)
    assert two.values("pending") == [FACTS[0]]
    assert FACTS[0] in one.claude_md.read_text()
    assert FACTS[0] in (one.project / TEAM_FILE).read_text()


def test_a_file_written_by_hand_on_windows_keeps_its_words_and_line_ends(pair):
    one, _ = pair
    path = one.write(TEAM_FILE, f"\ufeffAsk before you change these.\r\n\r\n*\u00a0[Design]\u00a0{FACTS[0]}\r\n")
    share(one, FACTS[1])
    assert one.values() == FACTS[:2]
    assert path.read_bytes().startswith("\ufeff".encode())
    assert b"Ask before you change these.\r\n" in path.read_bytes()


@pytest.mark.parametrize(
    "prose", ["Notes\n=======\n\nWrite:\n\n```\n- [design] An example.\n\nok\nok\n```", "```\nNever closed"]
)
def test_free_text_stays_as_it_is_written(user, prose):
    path = user.write(TEAM_FILE, f"{prose}\n\n- [design] {FACTS[0]}\n")
    user.cm("publish")
    written = path.read_text()
    user.cm("publish")
    assert f"\n\n{prose}\n\n" in written == path.read_text()
    assert user.values() == [FACTS[0]]


def test_a_conflict_outside_the_block_is_still_a_conflict(pair):
    one, two = pair
    for number, person in enumerate(pair):
        person.write("CLAUDE.md", f"# Shop {number}\n\nA web shop.\n")
        share(person, FACTS[number])
    sync(one)
    two.commit()
    two.git("pull", "--no-rebase", code=1)
    assert two.claude_md.read_text().count("<<<<<<<") == 1
    assert len(bullets(two.claude_md)) == 2


def test_uninstall_takes_the_merge_driver_out(pair):
    one, _ = pair
    before = (one.project / ".git/config").read_text()
    share(one, FACTS[0])
    assert "cm-merge-block" in (one.project / ".git/config").read_text()
    one.cm("uninstall", "--yes")
    assert (one.project / ".git/config").read_text() == before
    assert not (one.project / ".git/info/attributes").exists()


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_adding_forgetting_and_syncing_converges(pair, seed):
    dice = random.Random(seed)
    unused, live = list(FACTS), set()
    for _ in range(14):
        person = dice.choice(pair)
        action = dice.random()
        if action < 0.5 and unused:
            live.add(unused[-1])
            share(person, unused.pop())
        elif action < 0.7 and (known := person.values()):
            fact = dice.choice(known)
            live.discard(fact)
            person.cm("forget", fact)
        else:
            sync(person, how=dice.choice(["--rebase", "--no-rebase"]))
    sync(*pair, *pair)
    assert_agreed(pair, live)
