"""Fires hooks as the agents do."""

import json

from support.user import BIN


def payload(user, event, session="s1", **fields):
    base = {"session_id": session, "transcript_path": str(user.transcript(session)), "cwd": str(user.project)}
    return json.dumps(base | {"hook_event_name": event} | fields)


def fire(user, event, agent="claude", env=None, **fields):
    """The hook's reply, or None."""
    result = user.run(BIN / "cm-hook", event, "--agent", agent, stdin=payload(user, event, **fields), env=env)
    assert result.stderr == ""
    return json.loads(result.stdout) if result.stdout else None


def context(user, event, **fields):
    """What reaches the model."""
    reply = fire(user, event, **fields)
    if reply is None:
        return ""
    assert reply["hookSpecificOutput"]["hookEventName"] == event
    return reply["hookSpecificOutput"]["additionalContext"]


def is_denied(user, command):
    return fire(user, "PreToolUse", tool_name="Bash", tool_input={"command": command}) is not None


def prompt(user, text, **fields):
    return context(user, "UserPromptSubmit", prompt=text, **fields)


def start(user, source="startup", **fields):
    return context(user, "SessionStart", source=source, **fields)


def remember(user, text, *flags):
    return user.rows("remember", text, *flags)[0]["id"]


def tool_call(user, session, name, tool_input, error=None):
    call = f"call-{user.clock.timestamp()}"
    result = {"type": "tool_result", "tool_use_id": call, "content": error or "ok", "is_error": bool(error)}
    user.append(
        session,
        user.record(session, "assistant", [{"type": "tool_use", "id": call, "name": name, "input": tool_input}]),
        user.record(session, "user", [result]),
    )
