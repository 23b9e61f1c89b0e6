import shutil
import sys

import pytest
from support.models import ASIDE, CENTS, Program, answer, configure, fact
from support.user import BIN, ROOT

DISPATCHER = ROOT / "scripts/dispatcher.sh"

# Follows the prompt: fetches the request, and answers that what follows a question is a fact.
AGENT = """
import json, os, re, subprocess, sys
def run(command, stdin=""):
    return subprocess.run(command, shell=True, input=stdin, text=True, capture_output=True, check=True).stdout
prompt = sys.stdin.read()
assert prompt.startswith("cm:private") and os.environ["CM_CHILD"] == "1"
print("cycle", file=open(sys.argv[1], "a"))
said = re.findall(r"^\\[(\\d+)\\] .*\\? (.*)", run(re.search(r"cm-dream-request .*", prompt)[0]), re.MULTILINE)
facts = [{"value": words.capitalize() + ".", "turns": [f"{turn}: {words}"], "grade": "sure"} for turn, words in said]
answer = {"facts": facts, "conversations": [{"number": 1, "thesis": "Some work"}]}
run(re.search(r"cm-dream-write .*(?=<<)", prompt)[0], json.dumps(answer))
"""


@pytest.fixture
def dispatch(user, tmp_path):
    """Runs a copy of the script that finds the tools on PATH, so that it tests the build under test."""
    copy = shutil.copy(DISPATCHER, tmp_path)
    return lambda *flags, **options: user.run(copy, *flags, **options)


@pytest.fixture
def agent(user):
    (user.home / "agent.py").write_text(AGENT)
    return f"{sys.executable} -SI {user.home}/agent.py {user.home}/cycles"


def cycles(user):
    log = user.home / "cycles"
    return len(log.read_text().split()) if log.exists() else 0


def pending(user):
    return int(user.cm("list-needs-dreaming", "--count-only", "--all").stdout)


def test_batches_until_nothing_is_pending_and_a_second_run_changes_nothing(user, dispatch):
    for _ in range(5):
        user.says("Always use pnpm, never npm.")
    assert dispatch("--limit", "2").stderr.count("cycle") == 3
    before = user.claude_md.stat().st_mtime_ns
    assert pending(user) == 0 and user.claude_md.read_text().count("never npm") == 1
    assert "cycle" not in dispatch().stderr
    assert user.claude_md.stat().st_mtime_ns == before


def test_all_indexes_everything_and_writes_nowhere(user, dispatch):
    user.says("Always use pnpm, never npm.")
    dispatch("--all", cwd=user.home)
    assert pending(user) == 0 and user.values() and not user.claude_md.exists()


def test_a_project_with_an_awkward_name(user, dispatch):
    folder = user.home / "it's a $shop"
    folder.mkdir()
    user.says("Always use pnpm, never npm.", cwd=folder)
    user.says("Always use tabs.")
    dispatch(f"--project={folder}")
    assert "pnpm" in (folder / "CLAUDE.md").read_text() and pending(user) == 1


def test_it_stops_after_thirty_cycles(user, dispatch):
    for number in range(32):
        user.says(f"what is in report {number}?")
    assert "after 30 cycles" in dispatch("--limit", "1").stderr
    assert pending(user) == 2


def test_an_unreadable_file_does_not_spin_it(user, dispatch):
    user.says("Always use pnpm, never npm.")
    broken = user.home / ".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-broken.jsonl.zst"
    broken.parent.mkdir(parents=True)
    broken.write_bytes(b"not zstd at all")
    errors = dispatch("--all", code=None).stderr
    assert "no progress" in errors and broken.name in errors and "cycle 3" not in errors
    assert pending(user) == 1 and user.values()


def test_sources_that_wait_only_for_a_model_are_read(user, dispatch):
    user.says(ASIDE)
    dispatch()
    program = Program(user)
    program.will_say(answer(fact()))
    configure(user, backend=program.backend)
    assert pending(user) == 1
    dispatch()
    assert CENTS in user.claude_md.read_text()


@pytest.mark.parametrize("place", ["installed", "source/build/bin"])
def test_it_finds_the_tools_beside_itself_or_in_the_build(user, tmp_path, place):
    tools = tmp_path / place
    folder = tools if place == "installed" else tmp_path / "source/scripts"
    folder.mkdir(parents=True)
    (user.home / "link").symlink_to(shutil.copy(DISPATCHER, folder))
    bare = {"PATH": "/usr/bin:/bin"}
    assert "cannot find cm-dream" in user.run(user.home / "link", env=bare, code=2).stderr
    tools.mkdir(parents=True, exist_ok=True)
    for tool in BIN.glob("cm-*"):
        (tools / tool.name).symlink_to(tool)
    user.says("Always use pnpm, never npm.")
    user.run(user.home / "link", env=bare)
    assert "pnpm" in user.claude_md.read_text()


@pytest.mark.parametrize("flags", [["--fast"], ["--project"], ["--limit", "0"], ["--all", "--project", "."]])
def test_wrong_flags(dispatch, flags):
    assert flags[0] in dispatch(*flags, code=2).stderr


def test_an_agent_is_started_again_until_nothing_is_pending(user, dispatch, agent):
    for text in [ASIDE, "yes"] + [f"what is in report {number}" for number in range(5)]:
        user.says(text)
    dispatch("--agent", agent, "--limit", "4")
    assert (cycles(user), pending(user)) == (2, 0) and CENTS in user.claude_md.read_text()
    dispatch("--agent", agent)
    assert cycles(user) == 2


def test_an_agent_stops_at_the_daily_cap(user, dispatch, agent):
    for number in range(3):
        user.says(f"what is in report {number}")
    configure(user, daily_calls=2)
    for _ in range(2):
        assert "daily cap" in dispatch("--agent", agent, "--limit", "1").stdout
        assert (cycles(user), pending(user)) == (2, 1)


@pytest.mark.parametrize(("ending", "code"), [("true", 0), ("exit 5", 2)])
def test_an_agent_that_makes_no_progress_runs_once(user, dispatch, ending, code):
    user.says(ASIDE)
    assert "no progress" in dispatch("--agent", f"echo cycle >> ~/cycles; {ending}", code=code).stderr
    assert (cycles(user), pending(user)) == (1, 1)


def test_an_agent_sees_only_enrolled_projects_and_the_rules_index_the_rest(user, dispatch, agent):
    user.cm("dream")
    user.says(ASIDE)
    user.says("what about the other project?", cwd=user.home / "other")
    user.says("Always use pnpm, never npm.", cwd=user.home / "other")
    dispatch("--all", "--agent", agent)
    assert (cycles(user), pending(user)) == (1, 0) and CENTS in user.claude_md.read_text()
    assert [row["thesis"] for row in user.rows("entry", "--all")].count("Some work") == 1
    assert "no enrolled project needs it" in dispatch("--all", "--agent", agent).stdout


def test_a_run_of_the_prompt_is_never_dreamt(user, dispatch):
    user.says(user.cm("prompt", "dream").stdout, "Always use pnpm, never npm.")
    dispatch()
    assert user.values("all") == [] and pending(user) == 0


def test_a_long_source_is_read_a_page_at_a_time(user):
    session = user.says(*(f"question {number}: " + "why do the totals differ? " * 30 for number in range(25)))
    pages = [user.cm("source-turns", session).stdout]
    while "Next page: " in pages[-1]:
        pages.append(user.run(*pages[-1].partition("Next page: ")[2].split()).stdout)
    assert max(map(len, pages)) < 9000
    assert ["".join(pages).count(f"question {number}:") for number in range(25)] == [1] * 25


def test_an_agent_is_shown_the_language_and_what_it_could_supersede(user):
    user.write("CLAUDE.md", "# Shop\n\nDer Shop verkauft Tee.\n")
    user.cm("remember", "Use pnpm, never npm.")
    page = user.cm("source-turns", user.says("is pnpm still right for us?")).stdout
    assert "Der Shop verkauft Tee." in page and f"{user.rows('list')[0]['id']} (published" in page
