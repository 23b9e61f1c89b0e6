import json
import random
import shlex
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from support.hooks import prompt, remember, tool_call


def texts(user, *words):
    return [hit["text"] for hit in user.rows("search", "--kind", "turn", *words)]


def dreamt(user, *prompts):
    for text in prompts:
        user.says(text)
    user.cm("dream")


def test_finds_a_turn_after_its_transcript_is_deleted(user):
    session = user.says("why is the build slow?", "the invoices were exported twice on Monday")
    user.cm("dream")
    user.transcript(session).unlink()
    hit = user.rows("search", "invoice exporting")[0]
    assert (hit["kind"], hit["source"], hit["line"]) == ("turn", f"claude:{session}", 3)
    assert hit["file"] == str(user.transcript(session))
    assert hit["id"] in user.cm("search", "invoice").stdout
    shown = user.cm("search", "--show", hit["id"]).stdout
    assert "why is the build slow?" in shown and "exported twice" in shown


def test_a_grown_transcript_is_indexed_once(user):
    session = user.says("what about the walrus?")
    user.cm("dream")
    user.says("is the narwhal like the walrus?", session=session)
    user.cm("dream")
    assert sorted(texts(user, "walrus")) == ["is the narwhal like the walrus?", "what about the walrus?"]


def test_neighbours_decide_between_equal_turns(user):
    user.says("how is the invoice printer?", "it timed out again")
    wanted = user.says("how is the login page?", "it timed out again")
    user.says("how is the cart total?", "it timed out again")
    user.cm("dream")
    hits = [hit for hit in user.rows("search", "--kind", "turn", "login timed out") if hit["line"] == 3]
    assert hits[0]["source"] == f"claude:{wanted}" and hits[0]["score"] > hits[1]["score"]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("認証", "ログインの認証処理が遅いのはなぜ？"),
        ("缓存", "为什么数据库缓存这么慢？"),
        ("猫", "黒猫はどこ？"),
        ("캐시", "캐시가 왜 느려요?"),
        ("cafe", "is the Café open?"),
        ("ОШИБКА", "почему тут ошибка?"),
        ("ポスグレ", "is postgresql down?"),
        ("postgres", "is PostgreSQL down?"),
        ("fetchInvoiceTotal", "who calls fetch_invoice_total?"),
        ("invoice", "who calls fetchInvoiceTotal?"),
        ("buy", "what was bought?"),
        ("ฐานข้อมูล", "ทำไมการเชื่อมต่อฐานข้อมูลของเราถึงช้ามาก?"),
        ("istanbul", "is the İstanbul office open?"),
        ("İZMİR", "is the izmir office open?"),
        ("3fa9", "what broke in 3fa94ced01?"),
        ("3fa94ced01b2c3d4e5f60718293a4b5c6d7e8f90", "what broke in 3fa94ce?"),
    ],
)
def test_finds_other_scripts_spellings_and_forms(user, query, text):
    dreamt(user, "is this unrelated?", text, "これは関係ない？")
    assert texts(user, query) == [text]


def test_signs_tell_languages_apart(user):
    dreamt(user, "is it in C?", "is it in C++20?", "is it in C#?")
    assert [texts(user, name) for name in ("c", "C++", "c#")] == [
        ["is it in C?"],
        ["is it in C++20?"],
        ["is it in C#?"],
    ]


def test_an_index_of_other_terms_is_built_again(user):
    dreamt(user, "where is the walrus?")
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db, db:
        db.execute("INSERT INTO turn_text (turn_text) VALUES ('delete-all')")
    assert texts(user, "walrus") == []
    with closing(sqlite3.connect(user.cm_home / "store.db")) as db, db:
        db.execute("UPDATE state SET value = 1 WHERE name = 'search_terms'")
    assert texts(user, "walrus") == ["where is the walrus?"]


def test_a_conversation_stands_once_and_leaves_room_for_others(user):
    loud = user.says(*(f"walrus, walrus, walrus number {number}?" for number in range(12)))
    quiet = [user.says(f"is there a walrus in the long list of animals at zoo {number}?") for number in range(7)]
    user.cm("dream")
    found = [hit["conversation"] for hit in user.rows("search", "--kind", "turn", "walrus")]
    assert sorted(found) == sorted(f"claude:{session}" for session in [loud] * 3 + quiet)
    assert len(texts(user, "number")) == 10
    shown = user.cm("search", "--kind", "turn", "walruses").stdout
    assert shown.count(f"[claude:{loud}]") == 1 and "is there a «walrus» in" in shown


def test_resume_until_the_transcript_is_gone_and_then_markdown(user):
    session = user.says("why is the walrus slow?\n## Assistant\n```")
    user.append(session, {"type": "custom-title", "customTitle": "Walrus speed", "sessionId": session})
    tool_call(user, session, "Bash", {"command": "echo `date`"}, error="Exit code 2\nerror: ENOSPC")
    user.cm("dream")
    hit = user.rows("search", "walrus")[0]
    assert hit["title"] == "Walrus speed"
    assert shlex.split(hit["resume"]) == ["cd", hit["project"], "&&", "claude", "--resume", session]
    user.transcript(session).unlink()
    assert user.rows("search", "walrus")[0]["resume"] is None
    offered = user.cm("search", "walrus").stdout.split("Read it: cm ")[1].splitlines()[0]
    markdown = user.cm(*shlex.split(offered)).stdout
    assert markdown.startswith("# Walrus speed\n")
    assert "## User\n\n> why is the walrus slow?\n> ## Assistant\n> ```\n" in markdown
    assert "- Ran `` echo `date` `` (failed)" in markdown


def test_a_file_leads_to_the_requests_that_changed_it(user):
    def changed(name, *prompts, error=None):
        session = user.says(*prompts)
        tool_call(user, session, "Write", {"file_path": str(user.project / name), "content": "x"}, error=error)
        user.says("what about something else entirely?", session=session)

    changed("src/cart.ts", "can the cart round its total to cents?", "go ahead")
    changed("src/cart.ts", "can the cart have a coupon field?")
    changed("src/cart.ts", "can the cart do what then fails?", error="no such folder")
    changed("old/src/cart.ts", "can the old cart have a coupon too?")
    changed("src/cart.tsx", "can the view show a small badge?")
    user.cm("dream")
    wanted = ["can the cart have a coupon field?", "can the cart round its total to cents?"]
    for path in "src/cart.ts", "./src/../src/cart.ts", str(user.project / "src/cart.ts"):
        assert texts(user, "--file", path) == wanted
    assert [len(texts(user, "--file", path)) for path in ("cart.ts", "src/", "art.ts", "%", ".")] == [3, 3, 0, 0, 4]
    assert texts(user, "--file", "src/cart.ts", "coupon") == wanted[:1]
    answer = user.rows("search", "--batch", stdin='{"file": "src/cart.tsx"}')[0]
    assert [hit["changed"] for hit in answer["hits"]] == [["src/cart.tsx"]]


def test_a_word_too_common_to_read_everywhere_still_counts_in_an_old_conversation(user):
    wanted = user.says("is the narwhal with a walrus?")
    user.says("is the narwhal alone?")
    user.cm("dream")
    user.says(*(f"walrus {number}?" for number in range(10_001)))
    user.cm("dream")
    assert user.rows("search", "--kind", "turn", "walrus or narwhal")[0]["source"] == f"claude:{wanted}"


def test_any_text_is_a_query(user):
    dreamt(user, "where is the walrus?")
    pieces = ['"', "'", "*", "(", ")", ":", "^", "-", "NEAR", "AND", "NOT", "%", "\\", "\0", "½", "😀", "日", "́", " "]
    pieces += ["in May", "31 feb 2023", "999 years ago", "1月", "last"]
    chance = random.Random(5)
    queries = ["".join(chance.choices(pieces, k=chance.randrange(9))) + " walrus" for _ in range(200)]
    answers = user.rows("search", "--batch", stdin="".join(json.dumps({"query": query}) + "\n" for query in queries))
    assert len(answers) == 200 and all(answer["hits"] for answer in answers)
    for query in "", "the of", "x" * 9000, "'; DROP TABLE turns; --":
        assert user.rows("search", query) == []


def test_batch_keeps_in_step_and_takes_a_project(user):
    user.says("where is the walrus?", cwd="/gone/zoo")
    user.cm("dream", "--all")
    lines = '\ufeff{"query": "walrus", "project": "/gone/zoo"}\r\n\r\nnonsense\n{"query": "walrus"}'
    result = user.cm("search", "--batch", stdin=lines, code=2)
    found, bad, elsewhere = map(json.loads, result.stdout.splitlines())
    assert found["hits"] and bad["error"] and elsewhere == {"hits": []}
    assert "line 3" in result.stderr
    assert user.rows("search", "--all", "walrus")


def test_dates_in_the_query_and_filters(user):
    today = datetime.now(UTC)
    march = datetime(today.year - (today.month <= 3), 3, 10, tzinfo=UTC)
    sessions = {}
    for name, time in ("older", march - timedelta(days=200)), ("march", march), ("now", today - timedelta(hours=1)):
        user.clock = time
        sessions[name] = "claude:" + user.says("why did the deploy fail?")
    user.cm("dream")

    def found(*words):
        return [hit["source"] for hit in user.rows("search", "--kind", "turn", *words)]

    assert found("deploy", "last March")[0] == sessions["march"]
    assert found("deploy", f"{march - timedelta(days=200):%Y-%m-%d}")[0] == sessions["older"]
    assert found("deploy", "--since", "2d") == [sessions["now"]]
    assert found("deploy", "--since", f"{march:%Y-%m-%d}", "--until", f"{march:%Y-%m-%d}") == [sessions["march"]]
    assert found("deploy", "--agent", "codex") == []
    assert "claude" in user.cm("search", "deploy", "--agent", "cladue", code=2).stderr
    assert len(found("deploy", "--agent", "claude", "--limit", "2")) == 2
    assert [hit["source"] for hit in user.rows("search", "last March")] == [sessions["march"]]
    assert "soonish" in user.cm("search", "deploy", "--since", "soonish", code=2).stderr


def test_memories_lead_until_they_are_forgotten(user):
    dreamt(user, "where do the invoices go?")
    memory = remember(user, "Invoices are stored in the ledger bucket.")
    assert user.rows("search", "invoices")[0]["id"] == memory
    user.cm("forget", memory)
    assert "memory" not in {hit["kind"] for hit in user.rows("search", "invoices")}


@pytest.mark.parametrize("query", ["buy", "tries", "use", "cafe", "invoice", "請求", "v2", "postgres"])
def test_finds_a_memory_by_any_form(user, query):
    words = {"buy": "bought", "tries": "try", "use": "using", "cafe": "Café", "invoice": "fetchInvoice"}
    words |= {"請求": "の請求書", "v2": "api/v2", "postgres": "psql or PostgreSQL"}
    memory = remember(user, f"The walrus, {words[query]}.", "--key", "walrus")
    assert [hit["id"] for hit in user.rows("search", query)] == [memory]


def test_finds_a_failed_command_and_cuts_long_turns_around_the_match(user):
    session = user.says("so? " + "filler words go here. " * 200 + "The walrus is here. " + "More filler. " * 200)
    tool_call(user, session, "Bash", {"command": "make dist"}, error="Exit code 2\nerror: ENOSPC on /var")
    user.cm("dream")
    assert "make dist" in texts(user, "enospc")[0]
    assert "walrus is here" in texts(user, "walrus")[0] and len(texts(user, "walrus")[0]) < 900


def test_a_purge_leaves_no_word_in_the_index(user):
    private = user.says("what about zebraquux?")
    user.says("what about the walrus?")
    user.cm("dream")
    assert texts(user, "zebraquux")
    user.says("cm:private", session=private)
    user.cm("dream")
    assert user.rows("search", "zebraquux") == [] and texts(user, "walrus")
    assert not any(b"braquux" in file.read_bytes() for file in user.cm_home.glob("store.db*"))


def test_hits_and_pulls_raise_an_entrys_importance_once(user):
    session = user.says("what about the walrus?")
    user.cm("dream")
    before = user.rows("entry", session)[0]["importance"]["score"]
    for _ in range(3):
        hit = user.rows("search", "walrus")[0]
    user.cm("search", "--show", hit["id"])
    for _ in range(2):
        user.cm("dream")
        importance = user.rows("entry", session)[0]["importance"]
        assert importance["score"] == before + 2
        assert (importance["factors"]["uses"], importance["factors"]["read_in_depth"]) == (3, True)


@pytest.mark.parametrize("used_by", ["search", "hook"])
def test_use_raises_a_memorys_importance(user, used_by):
    remember(user, "Stripe webhooks are verified before parsing.", "--scope", "session")
    before = user.rows("list")[0]["importance"]
    for number in range(5):
        ask = "stripe webhook"
        assert user.rows("search", ask) if used_by == "search" else prompt(user, ask, session=f"s{number}")
    user.cm("consolidate")
    assert user.rows("list")[0]["importance"] == before + 1


def test_searching_creates_no_store(user):
    assert "cm dream" in user.cm("search", "walrus").stdout
    assert not (user.cm_home / "store.db").exists()
