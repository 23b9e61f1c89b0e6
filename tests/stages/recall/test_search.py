import json
import random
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
    ],
)
def test_finds_other_scripts_spellings_and_forms(user, query, text):
    dreamt(user, "is this unrelated?", text, "これは関係ない？")
    assert texts(user, query) == [text]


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
