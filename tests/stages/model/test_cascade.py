"""What the cascade sends, when, and what comes of the answers."""

import json
import random

import pytest
from support.models import ASIDE, CENTS, Program, answer, configure, entry, memory, sources_in

GUESS = "let's use a grid for the invoice rows"


def converse(user, *turns):
    """The assistant speaks first, then the person, and so on."""
    session = user.says("have a look at the invoice page")
    for number, text in enumerate(turns):
        role, content = ("user", text) if number % 2 else ("assistant", [{"type": "text", "text": text}])
        user.append(session, user.record(session, role, content))
    return session


def test_nothing_is_called_unasked_and_the_hint_comes_once(user):
    client = user.write("bin/claude", f"#!/bin/sh\ntouch {user.home}/called\n")
    client.chmod(0o755)
    user.env["PATH"] += f":{client.parent}"
    user.says(ASIDE)
    outputs = [result.stdout + result.stderr for result in (user.cm("dream"), user.cm("dream"))]
    assert ["cm config set model.backend claude" in output for output in outputs] == [True, False]
    assert not (user.home / "called").exists()


def test_an_unknown_back_end_is_an_error_that_lists_them(user):
    assert "ollama" in user.cm("dream", "--model", "clippy", code=2).stderr
    assert "ollama" in user.cm("config", "set", "model.backend", "clippy", code=2).stderr
    user.cm("status")


def test_a_limit_also_bounds_what_the_model_reads(user, program):
    sessions = [user.says(f"why does report {number} differ?") for number in range(3)]
    user.cm("dream", "--model", "none")
    assert "2 sources wait" in user.cm("dream", "--limit", "1").stdout
    assert [sources_in(prompt) for prompt in program.prompts] == [sessions[2:]]


def test_the_middle_of_a_log_is_left_out_and_a_list_is_not(user, program):
    log = [f"#{number} 0.{number}s layer=sha{number}" for number in range(9)]
    rules = [f"- src/part{number}: `v{number}`" for number in range(9)]
    user.says("\n".join(["why does this fail?", *log, "and keep to these:", *rules]))
    user.cm("dream")
    assert log[4] not in program.prompts[0] and all(rule in program.prompts[0] for rule in rules)


def test_one_call_reads_a_project_in_time_order(user, program):
    sessions = [user.says(f"why does report {number} differ?") for number in range(3)]
    user.cm("dream")
    user.cm("dream")
    assert [sources_in(prompt) for prompt in program.prompts] == [sessions]
    assert program.prompts[0].startswith("cm:private")
    assert {row["thesis"] for row in user.rows("entry")} == {"Nothing"}


def test_a_dry_run_estimates_and_calls_nothing(user, program):
    user.says(ASIDE)
    assert "would read 1 source: about" in user.cm("dream", "--dry-run").stdout
    assert program.prompts == []


def test_only_enrolled_projects_are_sent(user, program):
    user.says("what about the other project?", cwd=user.home / "other")
    own = user.says(ASIDE)
    user.cm("dream", "--all")
    assert program.prompts == []
    user.cm("dream")
    user.cm("dream", "--all")
    assert [sources_in(prompt) for prompt in program.prompts] == [[own]]


def test_turns_that_are_surely_nothing_cost_no_call(user, program):
    user.says("yes", "ok, commit it and push", "Continue.", "コミットして")
    user.cm("dream")
    assert program.prompts == []
    assert "for the model" not in user.cm("status").stdout


def test_the_model_sees_what_was_accepted_and_no_secret(user, program):
    options = "1. Keep floats.\n2. Store cents as integers.\n3. Use strings.\n" + "More thoughts on rounding. " * 40
    secret = "ghp_" + "a1B2" * 9
    converse(user, options, "option 2", "Shall I always run the linter first?", "yes", "Done. Commit?", "yep")
    user.says(f"the token is {secret} <private>my salary</private> for staging")
    user.cm("dream")
    (prompt,) = program.prompts
    assert "2. Store cents as integers." in prompt and "linter first?\nPERSON: yes" in prompt
    assert not [text for text in ("yep", secret, "salary") if text in prompt]


def test_the_model_sees_related_instructions_and_memories(user, program):
    user.write("CLAUDE.md", "# Shop\n\nDer Shop verkauft Tee.\n\n- Invoice amounts are integer cents.\n")
    user.cm("remember", "Use pnpm, never npm.")
    user.says("are invoice amounts still integer cents?")
    user.cm("dream")
    (stored,) = user.rows("list")
    assert "begins: Der Shop verkauft Tee." in program.prompts[0]
    assert "\n- Invoice amounts are integer cents.\n" in program.prompts[0]
    assert f"[{stored['id']}] Use pnpm" in program.prompts[0]


def test_a_grown_source_sends_only_its_new_turns(user, program):
    session = user.says(ASIDE)
    program.will_say(answer(entry(session, memory())))
    user.cm("dream")
    user.says("why is the export slow?", session=session)
    user.cm("dream")
    assert "export slow" in program.prompts[1] and "invoice totals" not in program.prompts[1]
    assert user.values() == [CENTS]
    assert [kept["value"] for kept in user.rows("entry")[0]["memories"]] == [CENTS]


def test_a_model_turned_on_later_reads_the_newest_first_within_the_cap(user):
    sessions = [user.says(f"report {number}: " + "why do the totals differ? " * 20) for number in range(3)]
    user.cm("dream")
    program = Program(user)
    configure(user, backend=program.backend, batch_tokens=200, daily_calls=2)
    for _ in range(2):
        user.cm("dream")
        assert [sources_in(prompt) for prompt in program.prompts] == [[sessions[2]], [sessions[1]]]
    assert "1 source waits for the model: the daily cap of 2 calls" in user.cm("status").stdout
    configure(user, daily_calls=9, daily_tokens=3000)
    assert "model.daily_tokens" in user.cm("dream").stdout
    configure(user, daily_tokens=99000)
    user.cm("dream")
    assert sources_in(program.prompts[2]) == [sessions[0]]


def test_a_long_source_is_read_in_parts_with_each_turn_once(user, program):
    configure(user, batch_tokens=400)
    user.says(*(f"question {number}: " + "why do the totals differ? " * 15 for number in range(8)))
    user.cm("dream")
    sent = "".join(program.prompts)
    assert len(program.prompts) == 3
    assert [sent.count(f"question {number}:") for number in range(8)] == [1] * 8


def test_a_source_that_the_reply_leaves_out_waits(user, program):
    first, second = user.says(ASIDE), user.says("why is the export slow?")
    program.will_say(answer(entry(first, memory())))
    assert "no entry for it" in user.cm("dream").stdout
    user.cm("dream")
    assert sources_in(program.prompts[1]) == [second]


def test_a_cheap_model_triages_and_is_not_paid_twice(user, program):
    cheap = Program(user, "cheap")
    configure(user, triage=cheap.backend)
    session = user.says("why is the export slow?", ASIDE)
    cheap.will_say('{"turns": [2]}')
    program.will_say("Sorry, no.", answer(entry(session, memory())))
    user.cm("dream")
    user.cm("dream")
    assert len(cheap.prompts) == 1
    assert "export slow" not in program.prompts[1] and user.values() == [CENTS]


def test_when_triage_fails_every_turn_is_read(user, program):
    configure(user, triage="command:false")
    user.says(ASIDE)
    assert "could not triage" in user.cm("dream").stderr
    assert "integer cents" in program.prompts[0]


@pytest.mark.parametrize(
    ("command", "why"),
    [("echo out of fuel >&2; exit 4", "out of fuel"), ("sleep 30", "timed out"), ("no-such-program", "not found")],
)
def test_a_failing_command_leaves_the_rules_results(user, command, why):
    configure(user, timeout_seconds=1)
    user.says("Always use pnpm, never npm.")
    user.cm("dream", "--model", f"command:{command}")
    assert "pnpm" in user.claude_md.read_text() and why in user.cm("status").stdout


def test_no_damaged_reply_breaks_a_run_or_publishes_anything_else(user, program):
    chance = random.Random(7)
    for _ in range(12):
        session = user.says(ASIDE)
        reply = bytearray(answer(entry(session, memory())).encode())
        start = chance.randrange(len(reply))
        reply[start : start + chance.randrange(9)] = chance.choice([b"", b'"', b"}", b"[", b"\xff", b"null", b"\0"])
        program.will_say(bytes(reply))
        user.cm("dream")
    assert all("cents" in value or "services" in value for value in user.values())
    assert user.values()


def test_undo_is_not_redone(user, program):
    program.will_say(answer(entry(user.says(ASIDE), memory())))
    user.cm("dream")
    user.cm("undo")
    user.cm("dream")
    assert user.values() == [] and len(program.prompts) == 1


def test_excluding_a_project_purges_cached_answers(user, program):
    def is_stored():
        return any(b"THESIS_CANARY" in path.read_bytes() for path in user.cm_home.glob("store.db*"))

    program.will_say(answer(entry(user.says(ASIDE), memory(), thesis="THESIS_CANARY")))
    user.cm("dream")
    assert is_stored()
    user.cm("config", "exclude")
    assert not is_stored()


def test_a_scope_is_no_wider_than_the_person_gave(user, program):
    everywhere = "in all my projects, tabs are what I indent with"
    wide = memory("Indent with tabs.", "tabs are what I indent with", scope="global")
    program.will_say(answer(entry(user.says(ASIDE, everywhere), memory(scope="global"), wide)))
    user.cm("dream")
    assert {row["value"]: row["scope"] for row in user.rows("list")} == {CENTS: "project", wide["value"]: "global"}


@pytest.mark.parametrize(("confidence", "published"), [(0.6, ["Show invoice rows in a grid."]), (0.4, [])])
def test_a_remark_in_passing_is_published_only_if_the_rules_see_it_too(user, program, confidence, published):
    unseen = memory("Reports are for auditors.", "reports are for auditors", confidence=confidence)
    seen = memory("Show invoice rows in a grid.", GUESS, confidence=confidence)
    program.will_say(answer(entry(user.says(GUESS, "who else, given that reports are for auditors?"), seen, unseen)))
    user.cm("dream")
    assert user.values() == published and unseen["value"] in user.values("pending")


class TestAgainstTheRules:
    @pytest.fixture
    def guessed(self, user):
        """A source from which the rules have published a guess, and a model that has yet to read it."""
        user.cm("config", "set", "memory.publish_confidence", "0.45")
        session = user.says(GUESS, ASIDE.split("?")[0], "Always use pnpm, never npm.")
        user.cm("dream")
        assert "invoice rows" in user.claude_md.read_text()
        program = Program(user)
        configure(user, backend=program.backend)
        return session, program

    def test_a_guess_that_the_model_passes_over_goes_to_the_pool_but_an_order_stays(self, user, guessed):
        assert "Moved to the pool: 1 memory" in user.cm("dream").stdout
        assert "invoice rows" not in user.claude_md.read_text() and "pnpm" in user.claude_md.read_text()
        assert "invoice rows" in user.values("pending")[0]

    def test_the_models_wording_replaces_the_guess(self, user, guessed):
        session, program = guessed
        program.will_say(answer(entry(session, memory("Show invoice rows in a grid.", GUESS))))
        user.cm("dream")
        assert [value for value in user.values() + user.values("pending") if "rows" in value] == [
            "Show invoice rows in a grid."
        ]

    def test_a_line_that_a_person_edited_is_untouched(self, user, guessed):
        user.claude_md.write_text(user.claude_md.read_text().replace("invoice rows", "invoice rows, sorted"))
        user.cm("dream")
        assert "invoice rows, sorted" in user.claude_md.read_text()

    def test_a_model_that_invents_outranks_nothing(self, user, guessed):
        session, program = guessed
        program.will_say(answer(entry(session, memory("Deploy on Fridays.", "deploy on Fridays"))))
        user.cm("dream")
        assert "invoice rows" in user.claude_md.read_text()


def test_a_user_can_replace_a_prompt_and_it_keeps_the_marker(user, program):
    (user.cm_home / "prompts").mkdir()
    (user.cm_home / "prompts/extract.md").write_text("My own words.\n")
    user.says(ASIDE)
    user.cm("dream")
    assert program.prompts[0].startswith("cm:private\nMy own words.")
    assert json.loads(user.cm("prompt", "extract", "--json").stdout)["text"] == "cm:private\nMy own words.\n"


def test_one_projects_broken_settings_do_not_stop_the_others(user, program):
    other = user.home / "other"
    (other / ".claude").mkdir(parents=True)
    user.cm("dream", cwd=other)
    user.cm("dream")
    (other / ".claude/cm.toml").write_text("[broken")
    program.will_say(answer(entry(user.says(ASIDE), memory())))
    assert "cm.toml" in user.cm("dream", "--all", code=None).stderr
    assert CENTS in user.claude_md.read_text()
