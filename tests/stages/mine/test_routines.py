import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from support.blog import releases, runs
from support.transcripts import write_lines
from support.user import User

SHIP = [
    "commit, push and open a PR",
    "ok, can you commit this, push and open a pull request?",
    "commit and push, then open the PR",
]
AGENT = {"CLAUDECODE": "1"}


def asks(user, *prompts):
    """Each on a day and in a conversation of its own."""
    sessions = []
    for prompt in prompts:
        user.clock += timedelta(days=1)
        sessions.append(user.says(prompt))
    user.cm("dream")
    return sessions


def names(user):
    return [row["name"] for row in user.rows("routines")]


def steps(skill):
    return [line.split("`")[1] for line in skill["content"].splitlines() if line[:1].isdigit()]


@pytest.fixture
def release(user):
    releases(user)
    user.cm("dream")
    (routine,) = user.rows("routines")
    return routine


def test_a_request_in_several_wordings_is_one_routine_with_receipts(user):
    asks(user, *SHIP, "fix the date picker", "why is the build slow?")
    (routine,) = user.rows("routines")
    assert (routine["name"], routine["text"]) == ("commit-push-open-pr", "Commit, push and open a PR.")
    assert routine["conversations"] == 3 and [piece["quote"] for piece in routine["evidence"]] == SHIP
    for piece in routine["evidence"]:
        with open(piece["file"]) as transcript:
            assert piece["quote"] in transcript.readlines()[piece["line"] - 1]


def test_the_most_asked_comes_first_and_keeps_what_is_always_said_with_it(user):
    issues = [f"Implement the issue #{number}. Keep the diff small." for number in range(31, 36)]
    asks(user, *SHIP, *issues)
    assert [row["text"] for row in user.rows("routines")] == [
        "Implement the issue <number>. Keep the diff small.",
        "Commit, push and open a PR.",
    ]


@pytest.mark.parametrize(
    "prompts",
    [
        ["yes, go ahead and proceed"] * 4,
        ["now run /review-pr on this branch"] * 4,
        ["Never push to the main branch."] * 4,
        [f"Why is the {part} slow? Please read the whole style guide before you answer." for part in "abcd"],
        SHIP[:2],
    ],
    ids=["acknowledgement", "slash command", "standing order", "template", "twice"],
)
def test_what_is_no_routine(user, prompts):
    asks(user, *prompts)
    assert names(user) == []


def test_one_conversation_and_its_copies_are_not_several(user):
    session = user.says(*SHIP)
    for copy in ("copy-1", "copy-2"):
        text = user.transcript(session).read_text().replace(session, copy)
        user.transcript(copy).write_text(text)
    user.cm("dream")
    assert names(user) == []


def test_a_skill_is_shown_first_written_by_a_person_and_undone(user, release):
    file = user.project / ".claude/skills/release-version/SKILL.md"
    assert "pnpm publish" in user.cm("routines", "save", release["id"], stdin="n\n").stdout
    user.cm("routines", "save", release["id"], code=2)
    user.cm("routines", "save", release["id"], "--yes", env=AGENT, code=2)
    assert not file.exists()

    (skill,) = user.rows("routines", "save", release["id"], stdin="y\n")
    assert file.read_text() == skill["content"] and names(user) == []
    assert steps(skill) == [
        "pnpm test",
        "pnpm version <version>",
        "./scripts/changelog.sh",
        "pnpm publish",
        "gh release create v<version>",
    ]
    user.cm("undo")
    assert not file.exists() and names(user) == [release["name"]]
    user.cm("routines", "save", release["id"], "--yes")
    assert file.exists()


def test_steps_recur_succeed_and_hold_nothing_private_or_passing(user):
    for target in ("alpha", "beta", "gamma"):
        user.clock += timedelta(days=1)
        runs(
            user,
            "deploy the preview site",
            "SITE_PASS=tangerine make site",
            f"scripts/upload.sh --quiet --only={target} /srv/private/site {target}",
            "make smoke | tail -1",
            "git reset --hard",
            f"make {target}",
        )
    runs(user, "deploy the preview site", "make broken", failed=True)
    runs(user, "deploy the preview site", "make broken", failed=True)
    user.cm("dream")
    (skill,) = user.rows("routines", "save", "deploy-preview-site", "--dry-run")
    assert steps(skill) == ["SITE_PASS=<value> make site", "scripts/upload.sh --quiet --only=<value> <path> <name>"]


def test_a_file_is_named_only_if_it_comes_up_nearly_every_time(user):
    for file in ("cart", "cart", "tax", "menu"):
        user.clock += timedelta(days=1)
        runs(user, "commit the release notes", f"git add NOTES.md src/{file}.py")
    user.cm("dream")
    (skill,) = user.rows("routines", "save", "commit-release-notes", "--dry-run")
    assert steps(skill) == ["git add NOTES.md <path>"]


def test_another_agent_and_name(user, release):
    user.cm("routines", "save", release["id"], "../up", "--yes", code=2)
    assert "$ship" in user.cm("routines", "save", release["id"], "ship", "--agent", "codex", "--yes").stdout
    assert 'name: "ship"' in (user.project / ".agents/skills/ship/SKILL.md").read_text()
    user.cm("routines", "save", release["id"], "ship", "--agent", "claude", "--yes")
    assert (user.project / ".claude/skills/ship/SKILL.md").exists()


def test_a_skill_is_for_the_agent_that_was_asked(user):
    for number, prompt in enumerate(SHIP):
        time = (user.clock + timedelta(days=number)).isoformat()
        head = {"type": "session", "version": 3, "id": f"s{number}", "cwd": str(user.project), "timestamp": time}
        said = {"type": "message", "id": "a", "timestamp": time, "message": {"role": "user", "content": prompt}}
        write_lines(user.home / f".pi/agent/sessions/shop/{number}.jsonl", [head, said])
    user.cm("dream")
    assert "Type /skill:ship" in user.cm("routines", "save", "commit-push-open-pr", "ship", "--yes").stdout
    assert (user.project / ".agents/skills/ship/SKILL.md").exists()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".claude/commands/ship.md", "Ship.\n\nRun `pnpm version`, `pnpm publish` and `gh release create`."),
        ("../.claude/skills/ship/SKILL.md", "\ufeff---\r\ndescription: Releases a new version\r\n---\r\nAsk Ops.\r\n"),
        (".claude/skills/release-version/SKILL.md", "Ask Operations."),
    ],
    ids=["commands", "purpose", "name"],
)
def test_the_gate_stops_what_a_skill_or_command_covers(user, release, file, text):
    theirs = user.write(file, text)
    (skill,) = user.rows("routines", "save", release["id"], "--yes", code=1)
    assert skill["conflicts"][0]["file"] == str(theirs.resolve()) and theirs.read_bytes() == text.encode()
    assert names(user) == [release["name"]]


def test_an_unrelated_skill_stops_nothing_and_a_link_out_of_the_project_is_not_followed(user, release):
    user.write("../elsewhere/check/SKILL.md", "Check the code.\n\nRun `pnpm test` before a release of any version.")
    (user.project / ".claude").mkdir()
    (user.project / ".claude/skills").symlink_to(user.project.parent / "elsewhere")
    assert "leads out" in user.cm("routines", "save", release["id"], "--yes", code=2).stderr


def test_a_dismissed_routine_stays_away_as_it_grows_and_travels(user, tmp_path):
    asks(user, *SHIP)
    user.cm("routines", "dismiss", "commit-push-open-pr")
    user.cm("undo")
    user.cm("routines", "dismiss", "commit-push-open-pr")
    asks(user, *["commit, push and open a draft PR"] * 4)
    assert names(user) == []
    other = User(tmp_path / "other")
    other.cm("import", other.write("export.jsonl", user.cm("export").stdout))
    assert other.rows("routines", "--all") == []


def read_by_a_model(user):
    """Imports what a model would have made of all that was typed so far."""
    records = [json.loads(line) for line in user.cm("export").stdout.splitlines()]
    turns = [row for row in records if row["type"] == "turn" and row["kind"] == "prompt"]
    evidence = [{**turn, "file": "", "quote": turn["text"], "turn": turn["id"]} for turn in turns]
    project = next(row["id"] for row in records if row["type"] == "project")
    text = "Commit the quokka work, push it and open a pull request."
    added = [{"type": "routine", "project": project, "name": "Ship it", "text": text, "evidence": evidence[:3]}]
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db, db:
        rows = [(turn["source"], turn["id"]) for turn in turns]
        db.executemany("INSERT INTO model_progress (source, read_to, problem, failures) VALUES (?, ?, '', 0)", rows)
    lines = "".join(json.dumps(row) + "\n" for row in [*records[:-1], *added, records[-1]])
    user.cm("import", user.write("../read.jsonl", lines))


def test_the_rules_add_only_what_no_model_has_read(user):
    asks(user, *SHIP, *["update the changelog file"] * 3)
    read_by_a_model(user)
    assert names(user) == ["Ship it"]
    asks(user, *SHIP, *["translate the help pages"] * 3)
    assert [(row["name"], row["conversations"]) for row in user.rows("routines")] == [
        ("Ship it", 6),
        ("translate-pages", 3),
    ]


def test_a_models_routine_outlives_retention_and_travels(user, tmp_path):
    user.clock -= timedelta(days=400)
    asks(user, *SHIP)
    read_by_a_model(user)
    user.cm("config", "set", "retention.conversation_days", "1")
    user.cm("gc")
    other = User(tmp_path / "other")
    other.cm("import", other.write("export.jsonl", user.cm("export").stdout))
    (routine,) = other.rows("routines", "--all")
    assert routine["name"] == "Ship it" and [piece["quote"] for piece in routine["evidence"]] == SHIP


@pytest.mark.parametrize("way", ["purge", "exclude"])
def test_a_models_wording_goes_with_a_purge_or_an_excluded_conversation(user, way):
    sessions = asks(user, *SHIP)
    read_by_a_model(user)
    if way == "purge":
        user.cm("forget", "--purge", "quokka")
    else:
        user.cm("config", "set", "privacy.exclude", json.dumps([str(user.transcript(sessions[0]))]))
        user.cm("dream")
    assert "Ship it" not in names(user) and b"quokka" not in (user.cm_home / "store.db").read_bytes()
