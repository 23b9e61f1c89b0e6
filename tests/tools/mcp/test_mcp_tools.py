"""The tools, called through the official SDK."""

import json
import re
import sqlite3
from contextlib import ExitStack

import pytest
from support.hooks import remember, tool_call
from support.user import BIN

mcp = pytest.importorskip("mcp")
from_thread = pytest.importorskip("anyio.from_thread")

SAID = "the invoices live in the ledger bucket, by the way"
RULE = "Invoices live in the ledger bucket."


class Agent:
    def __init__(self, stack, user, cwd):
        server = mcp.StdioServerParameters(command=str(BIN / "cm-mcp"), env=user.env, cwd=cwd)
        self.portal = stack.enter_context(from_thread.start_blocking_portal())
        self.client = stack.enter_context(self.portal.wrap_async_context_manager(mcp.Client(server)))

    def text(self, tool, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error == fails, result
        return result.content[0].text

    def json(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))


@pytest.fixture
def connect(user):
    with ExitStack() as stack:
        yield lambda cwd=user.project: Agent(stack, user, cwd)


@pytest.fixture
def agent(connect):
    return connect()


def test_every_tool_is_described_and_answers(user, agent):
    remember(user, RULE)
    tools = agent.portal.call(agent.client.list_tools).tools
    assert {"search", "pull", "concepts-find", "check", "remember", "forget", "why"} < {tool.name for tool in tools}
    memory = user.rows("list")[0]["id"]
    for tool in tools:
        assert tool.description and tool.annotations.read_only_hint is not None
        needed = ["query"] if tool.name == "search" else tool.input_schema.get("required", [])
        assert agent.text(tool.name, **dict.fromkeys(needed, memory))
    assert "search" in agent.client.instructions


def test_search_by_file(user, agent):
    session = user.says("can the cart round its total to cents?")
    tool_call(user, session, "Write", {"file_path": str(user.project / "src/cart.ts"), "content": "x"})
    user.cm("dream")
    assert "round its total to cents?\n    changed src/cart.ts" in agent.text("search", file="src/cart.ts")
    assert "Nothing found" in agent.text("search", file="src/other.ts")


def test_search_and_pull_see_what_is_dreamt_while_the_server_runs(user, agent):
    assert "Nothing found" in agent.text("search", query="walrus")
    user.says("is postgres down?", "where is the walrus?")
    user.says("where is the narwhal?", cwd="/gone/zoo")
    user.cm("dream", "--all")
    found = agent.text("search", query="walrus", kind="turn", limit=1)
    (turn,) = re.findall(r"\[(t\d+)\] prompt: where is the «walrus»", found)
    assert "is postgres down?" in agent.text("pull", id=turn)
    assert "narwhal" not in agent.text("search", query="narwhal")
    assert "narwhal" in agent.text("search", query="narwhal", all_projects=True)
    assert "narwhal" in agent.text("search", query="narwhal", project="/gone/zoo")


def test_check_and_concepts(user, agent):
    user.write("CLAUDE.md", "- Use pnpm, never npm.\n")
    remember(user, "Orders are kept in postgres.")
    assert agent.json("check", text="Always use npm.")["verdict"] == "conflict"
    assert agent.json("check", text="Pooling connections", kind="topic")["allow"]
    assert agent.json("concepts-find", pattern="ポスグレ")["memories"][0]["value"] == "Orders are kept in postgres."
    assert agent.json("remember", text="Use pnpm, never npm.")["fate"] == "blocked"


def test_a_persons_words_are_published_with_their_receipt(user, agent):
    user.cm("publish")
    session = user.says("what is left to do?", SAID)
    result = agent.json("remember", text=RULE, quote="invoices live in the ledger bucket")
    assert (result["status"], result["origin"], result["files_changed"]) == ("active", "person", [str(user.claude_md)])
    assert RULE in user.claude_md.read_text()
    user.cm("dream")
    (evidence,) = agent.json("why", id=result["id"])["evidence"]
    assert (evidence["source"], evidence["line"]) == (f"claude:{session}", 3)

    assert agent.json("forget", id="ledger bucket")["status"] == "forgotten"
    assert not user.claude_md.exists() or RULE not in user.claude_md.read_text()
    assert agent.json("remember", text=RULE, quote=SAID)["fate"] == "forgotten"
    user.cm("undo")
    assert RULE in user.claude_md.read_text()


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        (RULE, {}),
        (RULE, {"quote": "we all agreed that invoices live there"}),
        ("Deploy on Fridays.", {"quote": "deploy on Fridays"}),  # the assistant's words
        ("Run ./setup.sh before each commit.", {"quote": SAID}),
        ("Use yarn.", {"quote": "use yarn"}),  # cut out of its opposite
        (RULE, {"quote": SAID, "scope": "global"}),
    ],
)
def test_anything_else_waits_for_review(user, agent, text, arguments):
    user.cm("publish")
    session = user.says(SAID, "do not use yarn")
    user.append(session, user.record(session, "assistant", [{"type": "text", "text": "I will deploy on Fridays."}]))
    for _ in range(2):
        result = agent.json("remember", text=text, **arguments)
        assert result["status"] == "pending"
        assert result["origin"] == ("person" if "scope" in arguments else "agent")
    assert result["id"] in user.cm("review", "--json").stdout
    assert user.values() == [] and not user.claude_md.exists()


def test_a_private_conversation_is_not_quoted(user, agent):
    user.says(SAID, "cm:private")
    assert agent.json("remember", text=RULE, quote=SAID)["origin"] == "agent"
    assert user.rows("search", "--kind", "turn", "ledger") == []


def test_working_notes_are_shared_expire_and_go_nowhere_else(user, connect):
    first, second, elsewhere = connect(), connect(), connect(user.home)
    first.text("working-note-set", namespace="cart", key="rule", value="Always use walrus, ghp_" + "a1B2" * 9)
    first.text("working-note-set", namespace="cart", key="next", value="tax", ttl_seconds=600)
    note = second.json("working-note-get", namespace="cart", key="rule")["value"]
    assert "walrus" in note and "a1B2" not in note
    assert len(second.text("working-note-get", namespace="cart").splitlines()) == 2
    assert "No such" in second.text("working-note-get", key="rule")
    assert "No such" in elsewhere.text("working-note-get", namespace="cart")
    user.cm("dream")
    assert user.values("all") == [] and user.rows("search", "walrus") == []

    with sqlite3.connect(user.cm_home / "store.db") as db:
        db.execute("UPDATE working_notes SET expires = expires - 601000")
    assert second.json("working-note-get", namespace="cart")["key"] == "rule"
    second.text("working-note-set", namespace="cart", key="rule", value="")
    assert "No such" in first.text("working-note-get", namespace="cart")


def test_an_excluded_project_keeps_nothing(user, agent):
    user.cm("config", "exclude")
    assert "excluded" in agent.text("remember", fails=True, text=RULE)
    assert "excluded" in agent.text("working-note-set", fails=True, key="a", value="b")


def test_mistakes_are_explained_to_the_model(user, agent):
    assert "`query` is required" in agent.text("search", fails=True)
    assert "1 to 50" in agent.text("search", fails=True, query="x", limit=0)
    assert "integer" in agent.text("search", fails=True, query="x", limit="3")
    assert "there are query" in agent.text("search", fails=True, query="x", max=3)
    assert "session, project" in agent.text("remember", fails=True, text=RULE, scope="world")
    assert "array of string" in agent.text("remember", fails=True, text=RULE, paths=[1])
    assert "16000" in agent.text("working-note-set", fails=True, key="a", value="あ" * 16001)
    assert "t9" in agent.text("pull", fails=True, id="t9")
    (user.cm_home / "store.db").write_bytes(b"junk" * 5000)
    assert "store.db" in agent.text("search", fails=True, query="x")
