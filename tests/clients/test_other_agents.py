"""cm reads what the real pi, Copilot CLI and OpenCode write."""

import shlex

import pytest
from support.transcripts import events, pending, typed

PROMPT = "Always use pnpm, never npm."


def calls_of(agent, file):
    shell = ("bash", {"command": "ls missing", "description": "List"})
    return {
        "pi": [shell, ("write", {"path": file, "content": "one"}), ("read", {"path": file})],
        "copilot": [shell, ("create", {"path": file, "file_text": "one"}), ("view", {"path": file})],
        "opencode": [shell, ("write", {"filePath": file, "content": "one"}), ("read", {"filePath": file})],
    }[agent]


@pytest.mark.parametrize("agent", ["pi", "copilot", "opencode"])
def test_a_conversation_is_read(user, clients, agent):
    file = str(user.project / "a.txt")
    script = {"pnpm": [{"tool": tool, "input": arguments} for tool, arguments in calls_of(agent, file)]}
    # Without a title, OpenCode asks the model for one.
    done = getattr(clients, agent)(PROMPT, *(["--title", "pnpm"] if agent == "opencode" else []), script=script)
    assert done.returncode == 0, done.stderr

    [source] = pending(user)
    assert source.startswith(f"{agent}:")
    assert typed(user, source) == [PROMPT]
    assert events(user, source) == [("command", "ls missing", "failed"), ("write", file, "ok"), ("read", file, "ok")]


@pytest.mark.parametrize("agent", ["claude", "pi", "copilot", "opencode"])
def test_the_command_that_search_gives_resumes_the_conversation(user, clients, agent):
    ask = getattr(clients, agent)
    ask("where is the walrus?", *(["--title", "zoo"] if agent == "opencode" else []))
    user.cm("dream")
    hit = user.rows("search", "--kind", "turn", "walrus")[0]
    program, *flags = shlex.split(hit["resume"].split(" && ")[1])
    assert program == agent
    done = ask("and the narwhal?", *flags)
    assert done.returncode == 0, done.stderr
    assert typed(user, hit["conversation"]) == ["where is the walrus?", "and the narwhal?"]
