"""The clients accept the mock's streams, so that the other tests here mean something."""


def test_claude_code_runs_a_scripted_tool_and_prints_the_reply(clients):
    script = {"add it up": [{"tool": "Bash", "input": {"command": "expr 4000 + 321"}}, {"text": "Added."}]}
    exchange = clients.claude("Please add it up", "--allowedTools", "Bash", script=script)
    assert exchange.stdout.strip() == "Added."
    assert "4321" in str(exchange.requests[-1]["messages"])


def test_codex_runs_a_scripted_tool_and_prints_the_reply(clients):
    exchange = clients.codex(
        "Please add it up", script={"add it up": [{"tool": "exec", "input": "text(4000 + 321);"}, {"text": "Added."}]}
    )
    assert exchange.stdout.strip() == "Added."
    assert "4321" in str(exchange.requests[-1]["input"])
