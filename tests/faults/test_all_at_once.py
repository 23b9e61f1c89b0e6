import json
from concurrent.futures import ThreadPoolExecutor

from support.blocks import FACTS, bullets
from support.hooks import fire
from support.server import Server
from support.user import ROOT

EVENTS = ["Stop", "UserPromptSubmit", "SessionStart", "PostToolUse"]


def test_hooks_dispatchers_mcp_and_the_editor(user, rules):
    def hook(number):
        for event in EVENTS:
            fire(user, event, session=f"s{number}", prompt="which linter runs before pushing?", source="startup")

    def dispatcher():
        user.run(ROOT / "scripts/dispatcher.sh", "--limit", "1")

    def mcp():
        calls = [("remember", {"text": fact}) for fact in FACTS[2:5]] + [("search", {"query": "linter"})]
        lines = [
            json.dumps(
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": given}}
            )
            for name, given in calls
        ]
        replies = [json.loads(line) for line in user.cm("mcp", stdin="\n".join(lines)).stdout.splitlines()]
        assert [bool(reply["result"].get("isError")) for reply in replies] == [False] * len(calls)

    def editor():
        with Server(user) as server:
            for number in range(4):
                saved = False
                while not saved:
                    base = user.claude_md.read_text()
                    saved = server.call("save", file=user.claude_md, base=base, text=f"Edit {number}\n{base}")["saved"]

    with ThreadPoolExecutor(20) as pool:
        jobs = [pool.submit(job) for job in (dispatcher, dispatcher, mcp, editor)]
        for job in jobs + [pool.submit(hook, number) for number in range(16)]:
            job.result()
    user.cm("dream")
    assert user.claude_md.read_text().startswith("Edit 3\nEdit 2\nEdit 1\nEdit 0\n# Shop\n")
    assert (user.values(), user.values("pending")) == (rules, sorted(FACTS[2:5]))
    assert len(bullets(user.claude_md)) == len(rules)
    assert [len(row["evidence"]) for row in user.rows("list")] == [1] * len(rules)
