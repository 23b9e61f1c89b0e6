"""What an SDK would never send, and what the agents' own clients do."""

import json
import random

import pytest


def request(method, number=1, **parameters):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": parameters})


def answers(user, *lines, **options):
    return [json.loads(line) for line in user.cm("mcp", stdin="\n".join(lines), **options).stdout.split("\n")[:-1]]


@pytest.mark.parametrize(("asked", "agreed"), [("2025-06-18", "2025-06-18"), ("2099-01-01", "2025-11-25")])
def test_survives_the_probe_and_agrees_on_a_version(user, asked, agreed):
    probe, greeting, pong = answers(
        user,
        "\ufeff" + request("server/discover", "probe") + "\r\n",
        request("initialize", 0, protocolVersion=asked),
        '{"jsonrpc": "2.0", "method": "notifications/initialized"}',
        request("ping"),
    )
    assert (probe["id"], probe["error"]["code"]) == ("probe", -32601)
    assert (greeting["id"], greeting["result"]["protocolVersion"]) == (0, agreed)
    assert pong == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert not (user.cm_home / "store.db").exists()


def test_bad_messages_get_errors_and_the_next_is_served(user):
    bad = ["{", "3", "[]", request("tools/call", name="nothing"), request("ping", pad="x" * 5_000_000), "[" * 100_000]
    *errors, batch = answers(user, *bad, f"[{request('ping', 7)}, {request('ping', 8)}]")
    assert [error["error"]["code"] for error in errors] == [-32700, -32600, -32600, -32602, -32600, -32700]
    assert [answer["id"] for answer in batch] == [7, 8]


def test_damaged_calls_never_end_the_server(user):
    chance = random.Random(2)
    call = request("tools/call", name="pull", arguments={"id": "t1 \ud83d", "around": 1e300})
    damaged = ["".join(c for c in call if chance.random() > 0.01) for _ in range(200)]
    got = answers(user, call, *damaged, request("ping", "last"))
    assert got[0]["result"]["isError"] and got[-1]["id"] == "last"


def test_cm_disable_offers_no_tools(user):
    greeting, listed = answers(user, request("initialize"), request("tools/list"), env={"CM_DISABLE": "1"})
    assert "instructions" not in greeting["result"] and listed["result"]["tools"] == []
