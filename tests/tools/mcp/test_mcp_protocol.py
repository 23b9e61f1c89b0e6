"""What an SDK would never send, and what the agents' own clients do."""

import fcntl
import json
import random
import subprocess

import pytest
from support.user import BIN


def request(method, number=1, **parameters):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": parameters})


def answers(user, *lines, **options):
    return [json.loads(line) for line in user.cm("mcp", stdin="\n".join(lines), **options).stdout.split("\n")[:-1]]


@pytest.mark.parametrize(("asked", "agreed"), [("2025-06-18", "2025-06-18"), ("2026-07-28", "2025-11-25")])
def test_the_handshake_agrees_on_a_version_that_has_one(user, asked, agreed):
    probe, greeting, pong = answers(
        user,
        "\ufeff" + request("server/discover", "probe") + "\r\n",
        request("initialize", 0, protocolVersion=asked),
        '{"jsonrpc": "2.0", "method": "notifications/initialized"}',
        request("ping"),
    )
    assert probe["id"] == "probe" and agreed in probe["result"]["supportedVersions"]
    assert (greeting["id"], greeting["result"]["protocolVersion"]) == (0, agreed)
    assert pong == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert not (user.cm_home / "store.db").exists()


def test_the_current_revision_needs_no_handshake(user):
    def under(version):
        return {"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}}

    unknown, *served = answers(
        user,
        request("tools/list", _meta=under("2099-01-01")),
        request("server/discover", 2, _meta=under("2026-07-28")),
        request("tools/list", 3, _meta=under("2026-07-28")),
        request("tools/call", 4, name="search", arguments={"query": "walrus"}, _meta=under("2026-07-28")),
    )
    discovered, listed, called = (answer["result"] for answer in served)
    assert unknown["error"]["code"] == -32022
    assert unknown["error"]["data"] == {"supported": discovered["supportedVersions"], "requested": "2099-01-01"}
    assert discovered["supportedVersions"][0] == "2026-07-28" and "search" in discovered["instructions"]
    assert discovered["resultType"] == listed["resultType"] == called["resultType"] == "complete"
    assert listed["tools"] and (listed["ttlMs"], listed["cacheScope"]) == (0, "private")
    assert "Nothing found" in called["content"][0]["text"]


def test_a_cancelled_call_writes_nothing_and_a_ping_does_not_wait(user):
    def remember(number, text):
        return request("tools/call", number, name="remember", arguments={"text": text})

    def cancel(number):
        return json.dumps({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}})

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([BIN / "cm-mcp"], cwd=user.project, env=user.env, **pipes) as server,
        (user.cm_home / "store.lock").open("w") as dream,
    ):

        def first_answer(*lines):
            print(*lines, sep="\n", file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["id"]

        fcntl.flock(dream, fcntl.LOCK_EX)
        assert first_answer(remember(1, "Use tabs."), remember(2, "Deploy on Fridays."), request("ping", 3)) == 3
        search = request("tools/call", 4, name="search", arguments={"query": "tabs"})
        assert first_answer(cancel(2), cancel(1), cancel("never sent"), search) == 4
        assert first_answer(remember(5, "Invoices live in the ledger bucket."), cancel("5"), request("ping", 6)) == 6
        fcntl.flock(dream, fcntl.LOCK_UN)
        assert [json.loads(line)["id"] for line in server.communicate()[0].splitlines()] == [5]
    assert user.values("all") == ["Invoices live in the ledger bucket."]


def test_bad_messages_get_errors_and_the_next_is_served(user):
    bad = ["{", "3", "[]", request("ping", pad="x" * 5_000_000), "[" * 100_000]
    batch = f"[{request('ping', 7)}, {request('tools/call', 8, name='nothing')}]"
    *errors, (pong, no_tool) = answers(user, *bad, batch)
    assert [error["error"]["code"] for error in errors] == [-32700, -32600, -32600, -32600, -32700]
    assert not any("id" in error for error in errors)
    assert (pong["id"], no_tool["id"], no_tool["error"]["code"]) == (7, 8, -32602)


def test_damaged_calls_never_end_the_server(user):
    chance = random.Random(2)
    call = request("tools/call", name="pull", arguments={"id": "t1 \ud83d", "around": 1e300})
    damaged = ["".join(c for c in call if chance.random() > 0.01) for _ in range(200)]
    last = answers(user, *damaged, call.replace('"id": 1,', '"id": "last",'))[-1]
    assert last["id"] == "last" and last["result"]["isError"]


def test_cm_disable_offers_no_tools(user):
    greeting, listed = answers(user, request("initialize"), request("tools/list"), env={"CM_DISABLE": "1"})
    assert "instructions" not in greeting["result"] and listed["result"]["tools"] == []
