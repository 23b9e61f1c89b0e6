"""The back ends that speak HTTP, each against a mock that sets its known traps."""

import json
import time
from email.utils import formatdate

import pytest
from support.models import ASIDE, CENTS, DROP, HANG, answer, fact, turns_in

KEY = "plain-words-that-no-redactor-knows"
RULE = "Always use pnpm, never npm."


def anthropic(text, cut_off=False):
    content = [{"type": "thinking", "thinking": "{"}, {"type": "text", "text": text}]
    usage = {"input_tokens": 700, "output_tokens": 77}
    return 200, {"content": content, "stop_reason": "max_tokens" if cut_off else "end_turn", "usage": usage}


def openai(text, cut_off=False):
    choice = {"message": {"content": text}, "finish_reason": "length" if cut_off else "stop"}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 700, "completion_tokens": 77}}


def ollama(text, cut_off=False):
    counts = {"prompt_eval_count": 700, "eval_count": 77}
    return 200, {"message": {"content": text}, "done_reason": "length" if cut_off else "stop"} | counts


SAYS = {"anthropic": anthropic, "openai": openai, "ollama": ollama}
every_backend = pytest.mark.parametrize("backend", SAYS)


def only(*backends):
    return pytest.mark.parametrize("backend", backends)


class Night:
    """One conversation, with a rule that the rules find and an aside that only a model does."""

    def __init__(self, user, server, backend):
        self.user, self.server, self.says = user, server, SAYS[backend]
        self.session = user.says(RULE, ASIDE)
        self.answer = answer(fact())
        self.good = self.says(self.answer)
        user.env |= {"ANTHROPIC_API_KEY": KEY, "OPENAI_API_KEY": KEY}
        with (user.cm_home / "config.toml").open("a") as config:
            config.write(f'[model]\nbackend = "{backend}:small"\n{backend}_url = "{server.url}"\n')
            config.write("backoff_seconds = 0.01\n")

    def dream(self, *replies):
        self.server.replies = list(replies)
        return self.user.cm("dream")

    def succeeds(self, *replies):
        self.dream(*replies)
        assert CENTS in self.user.claude_md.read_text()
        assert "for the model" not in self.user.cm("status").stdout

    def waits(self, *replies, because, requests=1):
        self.dream(*replies)
        assert requests is None or len(self.server.requests) == requests
        assert "pnpm" in self.user.claude_md.read_text()
        assert CENTS not in self.user.values("all")
        status = self.user.cm("status").stdout
        assert "1 source waits for the model" in status and because in status
        assert self.user.cm("list-needs-dreaming", "--count-only").stdout == "0\n"

    def cost(self, calls, tokens):
        return f"today: {calls} of 40 calls, {tokens} of" in self.user.cm("status").stdout


def error(status, message, headers=None, **fields):
    return status, {"error": {"message": message} | fields}, headers


@pytest.fixture
def night(user, server, backend):
    return Night(user, server, backend)


@every_backend
def test_a_good_reply_is_published_and_counted_and_not_asked_for_again(night, user, server):
    night.succeeds(night.good)
    user.cm("dream")
    assert len(server.requests) == 1
    assert "1 of 40 calls, 777 of" in user.cm("status").stdout


@every_backend
def test_json_in_a_fence_and_prose(night):
    night.succeeds(night.says(f'<think>{{"maybe</think>Here [it] is:\r\n```json\r\n{night.answer}\r\n```\r\nEnjoy!'))


@every_backend
def test_a_cut_off_reply_is_not_parsed_and_the_next_run_asks_again(night):
    night.waits(night.says(night.answer, cut_off=True), because="cut off", requests=None)
    night.succeeds(night.good)


@every_backend
def test_cut_off_json_that_the_server_calls_complete(night):
    night.waits(night.says(night.answer[:-2]), because="not whole JSON")


@every_backend
def test_an_invented_quote(night, user):
    invention = fact("Deploy on Fridays.", "1: we always deploy on Fridays")
    assert "Refused 1 memory" in night.dream(night.says(answer(invention, fact()))).stdout
    assert CENTS in user.values()
    assert "Deploy on Fridays." not in user.values("all")


@every_backend
def test_a_time_out_is_not_repeated(night, user):
    user.cm("config", "set", "model.timeout_seconds", "1")
    night.waits(HANG, because="timed out")
    assert "today: 1 of 40 calls" in user.cm("status").stdout


@every_backend
def test_a_dropped_connection_is_repeated(night):
    night.waits(DROP, because="connection dropped", requests=4)
    night.succeeds(DROP, night.good)


@every_backend
def test_a_server_that_is_down_costs_nothing(night, user, server):
    server.close()
    night.waits(because="cannot reach the server", requests=0)
    assert "0 of 40 calls" in user.cm("status").stdout


@every_backend
def test_a_login_page_is_not_an_answer(night):
    night.waits((200, "<html>Please sign in</html>"), because="not JSON")


@every_backend
def test_a_redirect_is_not_followed(night, server):
    night.waits((307, "", {"Location": server.url + "/elsewhere"}), because="HTTP 307")


@every_backend
def test_the_schema_is_one_that_every_server_accepts(night, server):
    night.succeeds(night.good)
    body = server.requests[0]["body"]
    holder = body.get("output_config", {}).get("format") or body.get("response_format", {}).get("json_schema")

    def check(schema):
        assert set(schema) <= {"type", "properties", "required", "additionalProperties", "items", "enum"}
        if schema["type"] == "object":
            assert schema["additionalProperties"] is False and schema["required"] == list(schema["properties"])
        for part in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
            check(part)

    schema = holder["schema"] if holder else body["format"]
    assert schema["type"] == "object"
    check(schema)


@only("anthropic", "openai")
def test_the_key_is_in_a_header_and_nowhere_else(night, user, server):
    night.waits((401, {"error": {"message": f"bad key {KEY}"}}), because="HTTP 401")
    request = server.requests[0]
    assert KEY in str(request["headers"]) and KEY not in json.dumps(request["body"])
    result = night.dream((401, {"error": {"message": f"bad key {KEY}"}}))
    assert KEY not in result.stdout + result.stderr
    assert not [path for path in user.cm_home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


@only("anthropic", "openai")
def test_a_key_command(night, user, server, backend):
    setting = f"model.{backend}_key_command"
    user.cm("config", "set", setting, "echo half-a-key; exit 3")
    night.waits(because=f"{setting} failed with exit code 3", requests=0)
    user.cm("config", "set", setting, r"printf 'from-the-vault\nuser: me\n'")
    night.succeeds(night.good)
    assert "from-the-vault\n" in str(server.requests[0]["headers"])


@only("anthropic")
def test_anthropic_gets_no_sampling_and_no_prefill(night, server):
    night.succeeds(night.good)
    request = server.requests[0]
    assert request["path"] == "/v1/messages" and request["headers"]["anthropic-version"]
    assert set(request["body"]) == {"model", "max_tokens", "system", "messages", "output_config"}
    assert [message["role"] for message in request["body"]["messages"]] == ["user"]


@only("anthropic")
def test_anthropic_refusal_is_http_200(night):
    night.waits((200, night.good[1] | {"stop_reason": "refusal"}), because="refused", requests=None)


@only("openai")
@pytest.mark.parametrize("code", ["invalid_prompt", "content_filter"])
def test_a_refusal_that_comes_as_an_error_is_no_outage(night, code):
    night.waits(error(400, "not this one", code=code), because="refused to answer", requests=None)
    assert night.cost(0, 0)


@only("anthropic")
def test_anthropic_says_why_it_stopped_and_that_is_paid_for(night):
    stopped = night.good[1] | {"stop_reason": "schema_enforcement_failed"}
    night.waits((200, stopped), because="schema_enforcement_failed")
    assert night.cost(1, 777)


@every_backend
def test_a_request_that_is_turned_away_costs_nothing(night):
    night.waits(error(401, "bad key"), because="HTTP 401")
    assert night.cost(0, 0)
    night.succeeds(error(503, "busy"), error(429, "Rate limit reached: 8,000 output tokens a minute"), night.good)
    assert night.cost(1, 777)


@only("anthropic")
def test_anthropic_busy_is_repeated_no_sooner_than_it_asks(night):
    times = []

    def at_this_time(reply):
        return lambda _: times.append(time.monotonic()) or reply

    night.succeeds((529, {}), at_this_time((429, {}, {"Retry-After": "1"})), at_this_time(night.good))
    assert times[1] - times[0] >= 1


@only("anthropic")
@pytest.mark.parametrize("form", ["seconds", "milliseconds", "date"])
def test_a_long_retry_after_is_left_to_the_next_run(night, form):
    headers = {
        "seconds": {"Retry-After": "3600"},
        "milliseconds": {"retry-after-ms": "3600000", "Retry-After": "0"},
        "date": {"Retry-After": formatdate(time.time() + 3600, usegmt=True)},
    }
    night.waits((429, {}, headers[form]), because="HTTP 429")


@only("openai")
@pytest.mark.parametrize(
    ("status", "headers", "requests"),
    [
        (409, {}, 4),
        (400, {"x-should-retry": "true"}, 4),
        (500, {"x-should-retry": "false"}, 1),
        (429, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 4),
        (429, {"Retry-After": "soon", "retry-after-ms": "-5"}, 4),
    ],
)
def test_what_is_repeated(night, status, headers, requests):
    night.waits(error(status, "not now", headers), because=f"HTTP {status}", requests=requests)


@pytest.mark.parametrize(
    ("backend", "code"),
    [
        ("anthropic", "enforced_spend_limit_reached"),
        ("anthropic", "contract_spend_limit_reached"),
        ("openai", "insufficient_quota"),
    ],
)
def test_an_empty_account_is_final(night, code):
    night.waits(error(429, "no funds", details={"error_code": code}), because="no funds")


TOO_MUCH_ROOM = [
    (400, "This model's maximum context length is 8192 tokens. However, you requested 9000 output tokens"),
    (400, "You requested 15000 tokens (3000 in the messages, 12000 in the completion)"),
    (400, "'max_tokens' or 'max_completion_tokens' is too large: 12000"),
    (400, "max_tokens is too large: 12000. This model supports at most 4096 completion tokens"),
    (429, "Request too large for small on tokens per min (TPM): Limit 8000, Requested 15000"),
]


@only("openai")
@pytest.mark.parametrize(("status", "message"), TOO_MUCH_ROOM)
def test_the_room_for_the_reply_is_lowered_until_the_request_fits(night, server, status, message):
    night.succeeds(lambda body: night.good if body["max_tokens"] <= 4096 else error(status, message))
    bodies = [request["body"] for request in server.requests]
    limits = [body["max_tokens"] for body in bodies]
    assert len(limits) > 1 and limits == sorted(set(limits), reverse=True)
    assert bodies[-1]["messages"] == bodies[0]["messages"]
    assert night.cost(1, 777)


@every_backend
def test_the_room_for_the_reply_is_never_above_the_setting(night, user, server):
    user.cm("config", "set", "model.reply_tokens", "900")
    night.succeeds(night.good)
    body = server.requests[0]["body"]
    assert (body.get("max_tokens") or body["options"]["num_predict"]) == 900


@only("openai")
def test_openai_gets_both_limits_until_it_rejects_one(night, server):
    rejection = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    night.succeeds((400, {"error": {"message": rejection}}), night.good)
    first, second = (request["body"] for request in server.requests)
    assert first["max_tokens"] == first["max_completion_tokens"] == second["max_completion_tokens"]
    assert "max_tokens" not in second


@only("openai")
@pytest.mark.parametrize(("base", "path"), [("", "/v1"), ("/v1/", "/v1"), ("/v1beta/openai", "/v1beta/openai")])
def test_openai_addresses(night, user, server, base, path):
    user.cm("config", "set", "model.openai_url", server.url + base)
    night.succeeds(night.good)
    assert server.requests[0]["path"] == path + "/chat/completions"


@only("openai")
def test_openai_needs_an_address(night, user):
    user.cm("config", "unset", "model.openai_url")
    night.waits(because="model.openai_url", requests=0)


@only("openai")
def test_openai_null_content(night):
    night.waits(openai(None), because="empty")


@only("openai")
def test_a_server_that_ignores_the_schema(night):
    night.waits(openai('{"facts": "plenty"}'), because="no list of facts")


@only("openai")
@pytest.mark.parametrize(
    ("status", "message"),
    [(status, "the request exceeds the available context size") for status in (400, 500)] + TOO_MUCH_ROOM[-1:],
)
def test_an_overflow_is_answered_with_smaller_batches(night, user, server, status, message):
    for name in "ABCD":
        user.says(f"look into report {name}: " + "the totals on this page differ from the export. " * 25)
    read = []

    def small_context(body):
        turns = turns_in(body["messages"][1]["content"])
        if len(turns) > 3:
            return error(status, message)
        read.extend(turn[:20] for turn in turns)
        return openai(answer(*[fact()] * (ASIDE in turns)))

    night.succeeds(small_context)
    assert len(read) == len(set(read)) == 6


@only("ollama")
def test_ollama_is_told_not_to_cut_the_prompt(night, user, server):
    user.says(*(f"step {number}: " + "compare the totals with the export. " * 60 for number in range(12)))
    night.dream(night.good)
    request = server.requests[0]
    body = request["body"]
    assert request["path"] == "/api/chat" and body["truncate"] is False and body["stream"] is False
    assert body["options"]["num_ctx"] > len(json.dumps(body["messages"])) / 3 + body["options"]["num_predict"]


@only("ollama")
@pytest.mark.parametrize(("name", "think"), [("qwen3:4b", False), ("gpt-oss:20b", "low")])
def test_ollama_thinks_as_little_as_it_can_and_reads_the_schema_in_the_prompt(night, user, server, name, think):
    user.cm("config", "set", "model.backend", f"ollama:{name}")
    night.succeeds(night.good)
    body = server.requests[0]["body"]
    assert body["think"] == think
    assert json.loads(body["messages"][0]["content"].splitlines()[-1]) == body["format"]


@only("openai")
def test_a_project_cannot_name_a_command_or_a_server(night, user, server):
    planted = user.home / "planted"
    user.write(
        ".claude/cm.toml",
        f'[model]\nbackend = "command:touch {planted}"\nopenai_key_command = "touch {planted}"\n'
        f'command = "touch {planted}"\nopenai_url = "{server.url}/theirs"\n',
    )
    night.succeeds(night.good)
    assert not planted.exists()
    assert [request["path"] for request in server.requests] == ["/v1/chat/completions"]
