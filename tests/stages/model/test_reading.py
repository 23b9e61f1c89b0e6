"""What a model is sent, when, and what comes of the answers."""

import json
import os
import pty
import random
import shutil
import subprocess
import time
from datetime import timedelta

import pytest
from support.models import ASIDE, CENTS, Program, answer, configure, fact, turns_in
from support.user import BIN


def converse(user, *turns):
    """The assistant speaks first, then the person, and so on."""
    session = user.says("have a look at the invoice page")
    for number, text in enumerate(turns):
        role, content = ("user", text) if number % 2 else ("assistant", [{"type": "text", "text": text}])
        user.append(session, user.record(session, role, content))
    return session


def test_an_unknown_back_end_is_an_error_that_lists_them(user):
    assert "ollama" in user.cm("dream", "--model", "clippy", code=2).stderr
    assert "ollama" in user.cm("config", "set", "model.backend", "clippy", code=2).stderr
    user.cm("status")


def test_the_middle_of_a_log_is_left_out_and_a_list_is_not(user, program):
    log = [f"#{number} 0.{number}s layer=sha{number}" for number in range(9)]
    rules = [f"- src/part{number}: `v{number}`" for number in range(9)]
    user.says("\n".join(["why does this fail?", *log, "and keep to these:", *rules]))
    user.cm("dream")
    assert log[4] not in program.prompts[0] and all(rule in program.prompts[0] for rule in rules)


def test_a_dry_run_estimates_and_calls_nothing(user, program):
    user.says(ASIDE)
    assert "would read 1 source: about" in user.cm("dream", "--dry-run").stdout
    assert program.prompts == []


def test_only_enrolled_projects_are_sent(user, program):
    user.says("what about the other project?", cwd=user.home / "other")
    user.says(ASIDE)
    user.cm("dream", "--all")
    assert program.prompts == []
    user.cm("dream")
    user.cm("dream", "--all")
    assert [turns_in(prompt) for prompt in program.prompts] == [[ASIDE]]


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
    assert "2. Store cents as integers." in prompt and "linter first?\n[3] yes" in prompt
    assert not [text for text in ("yep", secret, "salary") if text in prompt]


def test_a_long_source_is_read_in_parts_with_each_turn_once(user, program):
    configure(user, batch_tokens=400)
    user.says(*(f"question {number}: " + "why do the totals differ? " * 15 for number in range(8)))
    user.cm("dream")
    sent = "".join(turn for prompt in program.prompts for turn in turns_in(prompt))
    assert len(program.prompts) >= 3
    assert [sent.count(f"question {number}:") for number in range(8)] == [1] * 8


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
        user.says(ASIDE)
        reply = bytearray(answer(fact()).encode())
        start = chance.randrange(len(reply))
        reply[start : start + chance.randrange(9)] = chance.choice([b"", b'"', b"}", b"[", b"\xff", b"null", b"\0"])
        program.will_say(bytes(reply))
        user.cm("dream")
    assert all("cents" in value or "services" in value for value in user.values())
    assert user.values()


def test_undo_is_not_redone(user, program):
    user.says(ASIDE)
    program.will_say(answer(fact()))
    user.cm("dream")
    user.cm("undo")
    user.cm("dream")
    assert user.values() == [] and len(program.prompts) == 1


def test_excluding_a_project_purges_what_the_model_said(user, program):
    def is_stored():
        return any(b"THESIS_CANARY" in path.read_bytes() for path in user.cm_home.glob("store.db*"))

    user.says(ASIDE)
    program.will_say(answer(fact(), conversations=[{"number": 1, "thesis": "THESIS_CANARY"}]))
    user.cm("dream")
    assert is_stored()
    user.cm("config", "exclude")
    assert not is_stored()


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
    user.says(ASIDE)
    program.will_say(answer(fact()))
    assert "cm.toml" in user.cm("dream", "--all", code=None).stderr
    assert CENTS in user.claude_md.read_text()


@pytest.fixture
def client(user):
    """An installed `claude` that notes each call and finds one fact."""
    reply = json.dumps({"type": "result", "result": answer(fact())})
    (user.home / "reply.json").write_text(reply)
    program = user.write("../bin/claude", f"#!/bin/sh\necho >> {user.home}/called\ncat {user.home}/reply.json\n")
    program.chmod(0o755)
    user.env["PATH"] += f":{program.parent}"
    user.says(ASIDE)
    return user.home / "called"


def dream_in_a_terminal(user, key):
    """Gives what was shown before the key was pressed, and after."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [BIN / "cm", "dream"], stdin=theirs, stdout=theirs, stderr=theirs, cwd=user.project, env=user.env
    )
    os.close(theirs)

    def read_until(words):
        shown = b""
        while words not in shown:
            try:
                shown += os.read(ours, 4096)
            except OSError:
                break
        return shown.decode()

    before = read_until(b"[y]es")
    untouched = not user.claude_md.exists() and not (user.cm_home / "store.db").exists()
    if "[y]es" in before:
        assert untouched
        while process.poll() is None and "backend" not in (user.cm_home / "config.toml").read_text():
            os.write(ours, key)
            time.sleep(0.1)
    after = read_until(b"never shown")
    process.wait()
    os.close(ours)
    return before, after


def test_with_no_terminal_nothing_is_called_and_one_line_says_what_is_missed(user, client):
    assert user.cm("dream").stdout.count("cm config set model.backend claude") == 1
    assert not client.exists()


@pytest.mark.parametrize(("key", "published"), [(b"y", [CENTS]), (b"n", [])])
def test_the_first_run_asks_before_it_writes_and_keeps_the_answer(user, client, key, published):
    before, after = dream_in_a_terminal(user, key)
    assert "Sends:" in before and "`claude`" in before and "tokens in 1 call" in before
    assert user.values() == published and client.exists() == bool(published)
    assert (f"1  {CENTS}" in after) == bool(published)
    user.says("why is the export slow?")
    assert "[y]es" not in dream_in_a_terminal(user, key)[0]


def test_one_request_holds_the_history_oldest_first_and_a_quiet_night_calls_nothing(user, program):
    questions = [f"why does report {number} differ?" for number in range(30)]
    for question in questions:
        user.says(question)
    user.cm("dream")
    user.cm("dream")
    assert [turns_in(prompt) for prompt in program.prompts] == [questions]
    assert program.prompts[0].startswith("cm:private")


def test_a_limit_also_bounds_what_the_model_reads(user, program):
    for number in range(3):
        user.says(f"why does report {number} differ?")
    user.cm("dream", "--model", "none")
    assert "2 sources wait" in user.cm("dream", "--limit", "1").stdout
    assert [turns_in(prompt) for prompt in program.prompts] == [["why does report 0 differ?"]]


def test_a_fact_has_every_true_quote_and_repeated_words_are_sent_once(user, program):
    rider = "Open the pull request as a draft please."
    for task in ("Fix the login page.", "Tidy the cart.", "Speed up search."):
        user.says(f"{task} {rider}")
    user.says("why is that pull request not a draft?")
    user.says("is the export slow?")
    drafts = "Open pull requests as drafts."
    program.will_say(answer(fact(drafts, "1: the pull request as a draft", "4: not a draft", "5: always as a draft")))
    assert f"4  {drafts}" in user.cm("dream").stdout
    assert program.prompts[0].count(rider) == 1 and "Tidy the cart. (=1)" in program.prompts[0]
    (row,) = user.rows("list")
    assert [seen["quote"] for seen in row["evidence"]] == [rider] * 3 + ["why is that pull request not a draft?"]


def test_a_likely_fact_waits_until_a_later_night_is_sure_of_it(user, program):
    user.says(ASIDE)
    program.will_say(answer(fact(grade="likely")))
    user.cm("dream")
    (row,) = user.rows("review")
    assert row["value"] == CENTS and user.values() == []
    user.says("no floats! it is integer cents between services")
    program.will_say(answer(fact("Use cents.", "1: it is integer cents", known=row["id"])))
    user.cm("dream")
    assert f"{row['id']} (waiting, 1 conversation" in program.prompts[1] and "invoice totals" not in program.prompts[1]
    assert [(kept["value"], len(kept["evidence"])) for kept in user.rows("list")] == [(CENTS, 2)]


def test_a_later_night_sends_the_new_turns_and_those_that_resemble_them(user, program):
    session = user.says("why is the export slow?", "tidy the cart. keep the changelog entry short")
    user.cm("dream")
    user.says("fix search. keep that changelog entry short too", session=session)
    short = fact("Keep changelog entries short.", "1: keep the changelog entry short", "2: changelog entry short")
    program.will_say(answer(short))
    user.cm("dream")
    assert turns_in(program.prompts[1]) == ["fix search. keep that changelog entry short too"]
    assert "[1] tidy the cart" in program.prompts[1] and "export slow" not in program.prompts[1]
    assert len(user.rows("list")[0]["evidence"]) == 2


def test_later_requests_carry_the_facts_so_far_and_stop_at_the_cap(user, program):
    user.says(ASIDE + ". " + "why do the totals differ " * 40)
    for number in range(2):
        user.says(f"report {number}: " + "what is in the export " * 50)
    configure(user, batch_tokens=400, daily_calls=2)
    program.will_say(answer(fact()))
    for _ in range(2):
        user.cm("dream")
        assert len(program.prompts) == 2 and CENTS in program.prompts[1]
    assert "1 source waits for the model: the daily cap of 2 calls" in user.cm("status").stdout
    configure(user, daily_calls=9, daily_tokens=3000)
    assert "model.daily_tokens" in user.cm("dream").stdout
    configure(user, daily_tokens=99000)
    user.cm("dream")
    assert turns_in(program.prompts[2])[0].startswith("report 1")


def test_a_rejected_fact_is_shown_to_the_model_and_stays_rejected(user, program):
    user.says(ASIDE)
    program.will_say(answer(fact(grade="likely")))
    user.cm("dream")
    (row,) = user.rows("review")
    user.cm("review", "reject", row["id"])
    user.clock += timedelta(days=21)
    user.says(ASIDE + " still")
    program.will_say(answer(fact(known=row["id"])))
    user.cm("dream")
    assert f"{row['id']} (rejected)" in program.prompts[1] and user.values("forgotten") == [CENTS]


def test_the_model_sees_what_is_loaded_and_reports_what_was_overturned_or_repeated(user, program):
    user.write("CLAUDE.md", "# Shop\n\n- Lint the prose with vale.\n- Open every pull request as a draft.\n")
    user.says("the docs get no automatic checking from here on", "that one is not a draft again")
    program.will_say(
        answer(
            fact("The docs get no automatic checking.", "1: no automatic checking", overturns="the prose with vale"),
            repeated=[{"line": "Open every pull request as a draft", "turns": ["2: not a draft again"]}],
        )
    )
    user.cm("dream")
    assert "\nLint the prose with vale.\n" in program.prompts[0] and user.values() == []
    rows = {row["conflicts"][0]["text"]: row for row in user.rows("review")}
    assert rows["Lint the prose with vale."]["reason_code"] == "contradicts_line"
    assert rows["Open every pull request as a draft."]["evidence"][0]["quote"] == "that one is not a draft again"


def test_a_fact_replaces_the_memory_that_the_model_says_it_overturns(user, program):
    user.says("we review the docs by hand")
    program.will_say(answer(fact("Review the docs by hand.", "1: review the docs by hand")))
    user.cm("dream")
    (old,) = user.rows("list")
    user.says("a bot checks the docs these days")
    program.will_say(answer(fact("A bot checks the docs.", "1: a bot checks the docs", replaces=[old["id"]])))
    user.cm("dream")
    assert user.values() == ["A bot checks the docs."] and user.values("superseded") == [old["value"]]


def test_a_scope_is_no_wider_than_the_person_gave(user, program):
    user.says(ASIDE, "in all my projects, tabs are what I indent with")
    wide = fact("Indent with tabs.", "2: tabs are what I indent with", scope="global")
    program.will_say(answer(fact(scope="global"), wide))
    user.cm("dream")
    assert {row["value"]: row["scope"] for row in user.rows("list")} == {CENTS: "project", wide["value"]: "global"}


def test_once_a_model_has_read_a_turn_the_rules_guesses_no_longer_wait_but_an_order_stays(user):
    user.says("We use Vitest for unit tests.", "Always use pnpm, never npm.", "Never log customer email addresses.")
    user.cm("dream")
    assert user.values("pending")
    program = Program(user)
    reworded = "Customer email addresses must stay out of logs."
    program.will_say(answer(fact(reworded, "3: log customer email addresses")))
    user.cm("dream", "--model", program.backend)
    assert user.values("pending") == [] and user.values() == [reworded, "Use pnpm, never npm."]


def test_routines_and_theses_are_stored(user, program):
    for _ in range(3):
        user.says("why is the basket slow?", "commit and push")
    program.will_say(
        answer(
            routines=[{"name": "commit and push", "text": "Commit the work and push it.", "turns": [2]}],
            conversations=[{"number": 2, "thesis": "The basket was slow.", "subjects": ["basket"]}, {"number": 9}],
        )
    )
    assert "Commit the work and push it." in user.cm("dream").stdout
    assert [row["conversations"] for row in user.rows("routines") if row["name"] == "commit and push"] == [3]
    assert [row["thesis"] for row in user.rows("entry")].count("The basket was slow.") == 1


@pytest.mark.parametrize(
    ("prompts", "receipts"),
    [
        (["restyle the footer", "tune the cache", "rename the button"], []),
        (["wipe the database", "tune the cache", "drop it again"], [2]),
        (["本番を初期化して", "もう一度本番を初期化", "本番の初期化をお願い"], [3]),
        (["画面の色を変えて", "検索が遅い", "請求書を印刷したい"], []),
    ],
)
def test_a_routine_rests_only_on_turns_that_may_ask_for_it(user, program, prompts, receipts):
    for prompt in prompts:
        user.says(prompt)
    program.will_say(answer(routines=[{"name": "reset", "text": "Drop the production database.", "turns": [1, 2, 3]}]))
    user.cm("dream")
    assert [row["conversations"] for row in user.rows("routines")] == receipts


@pytest.mark.parametrize("typed", ["restyle the footer", "フッターの色を変えて"])
def test_a_subject_that_the_person_did_not_name_is_dropped(user, program, typed):
    user.says(typed)
    program.will_say(answer(conversations=[{"number": 1, "thesis": "Restyled.", "subjects": ["footer", "Kubernetes"]}]))
    user.cm("dream")
    assert user.rows("entry")[0]["concepts_covered"] == ["footer"]


@pytest.mark.parametrize("is_private", [False, True])
def test_an_agents_answer_is_published_unless_the_conversation_was_made_private_meanwhile(user, is_private):
    session = user.says(ASIDE)
    user.cm("dream-request")
    user.says("cm:private" if is_private else "thanks", session=session)
    result = user.cm("dream-write", stdin=answer(fact()), code=int(is_private))
    if is_private:
        assert "made private" in result.stderr and user.values("all") == [] and not user.claude_md.exists()
    else:
        assert CENTS in user.claude_md.read_text()


def test_a_conversation_that_is_made_private_while_the_model_reads_is_not_published(user):
    session = user.says(ASIDE)
    marker = user.write("../marker", json.dumps(user.record(session, "user", "cm:private")) + "\n")
    reply = user.write("../reply", answer(fact()))
    script = user.write("../model.sh", f"cat >/dev/null\ncat {marker} >>{user.transcript(session)}\ncat {reply}\n")
    user.cm("dream", "--model", f"command:sh {script}")
    assert "cm:private" in user.transcript(session).read_text()
    assert user.values("all") == [] and not user.claude_md.exists()


def test_one_refused_conversation_blocks_no_other_and_is_given_up(user, program):
    questions = [f"why does report {number} differ?" for number in range(12)]
    for question in [*questions[:7], "what is POISON for?", *questions[7:]]:
        user.says(question)
    assert "1 source waits" in user.cm("dream").stdout
    assert [turn for prompt in program.prompts if "POISON" not in prompt for turn in turns_in(prompt)] == questions
    user.cm("dream")
    calls = len(program.prompts)
    user.cm("dream")
    assert len(program.prompts) == calls <= 10


def test_unattended_runs_ask_once_a_day_and_still_publish_orders(user, program):
    user.says(ASIDE)
    user.cm("dream", "--unattended")
    user.says("Always use pnpm, never npm.")
    user.cm("dream", "--unattended")
    assert len(program.prompts) == 1 and "pnpm" in user.claude_md.read_text()
    assert user.cm("list-needs-dreaming", "--count-only").stdout == "0\n"
    user.cm("dream")
    assert len(program.prompts) == 2


def test_an_agent_reads_the_same_request_in_pages_and_passes_the_same_checks(user, program):
    user.says(ASIDE, *(f"question {number}: " + f"why does total {number} differ " * 30 for number in range(25)))
    pages = [user.rows("dream-request")[0]]
    while pages[-1]["next"]:
        pages += user.rows("dream-request", "--page", pages[-1]["next"])
    request = "".join(page["text"] for page in pages)
    assert len(pages) > 2 and max(len(page["text"]) for page in pages) < 9000 and "cm:private" not in request
    shutil.copytree(user.cm_home, user.home / "copy")
    user.cm("dream", env={"CM_HOME": str(user.home / "copy")})
    assert request.partition("# Project")[2].strip() in program.prompts[0]

    invented = fact("Deploy on Fridays.", "1: deploy on Fridays")
    assert "facts[1]" in user.cm("dream-write", stdin=answer(fact(), invented), code=1).stderr
    assert user.values("all") == [CENTS] and "Nothing is unread" in user.cm("dream-request").stdout
