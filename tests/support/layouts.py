"""The usual ways that a project keeps its instruction files, and a person who uses several agents in it."""

import sqlite3
from contextlib import closing
from datetime import datetime

AGENTS = ["claude", "codex", "gemini", "opencode", "copilot", "pi"]
COLLEAGUE = {"GIT_AUTHOR_NAME": "colleague", "GIT_AUTHOR_EMAIL": "colleague@example.com"}

# A file's text after its mark, or "->" and the target of a link.
LAYOUTS = {
    "no file": {},
    "CLAUDE.md": {"CLAUDE.md": ""},
    "AGENTS.md": {"AGENTS.md": ""},
    "both": {"CLAUDE.md": "", "AGENTS.md": ""},
    "an import": {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": ""},
    "a link": {"AGENTS.md": "", "CLAUDE.md": "->AGENTS.md"},
    "a shared repository": {"CLAUDE.md": "", "AGENTS.md": "", "GEMINI.md": ""},
    "a parent's file": {"../CLAUDE.md": "", "AGENTS.md": ""},
    "a subfolder": {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "", "web/CLAUDE.md": "", "legacy/AGENTS.md": ""},
    "a worktree": {"CLAUDE.md": "", ".claude/rules/style.md": ""},
    "a dot folder": {".claude/CLAUDE.md": ""},
    "an excluded file": {"CLAUDE.md": "", ".claude/rules/style.md": ""},
}


def mark(path):
    """The first line of each hand-written file, by which it is known in a request."""
    return f"Marker {path.resolve()} ends."


def lay_out(user, name):
    """Returns the folder that agents are started in."""
    user.git("init", "-q")
    for file, text in LAYOUTS[name].items():
        path = user.project / file
        path.symlink_to(text[2:]) if text.startswith("->") else user.write(file, f"{mark(path)}\n\n{text}")
    if name == "an excluded file":
        user.write(".claude/settings.json", '{"claudeMdExcludes": ["**/rules/style.md"]}')
    user.commit(env=COLLEAGUE if name in ("a shared repository", "a worktree") else None)
    if name != "a worktree":
        return user.project / "web" if name == "a subfolder" else user.project
    tree = user.project / ".claude/worktrees/task"
    user.git("worktree", "add", "-q", tree)
    for file in LAYOUTS[name]:
        (tree / file).write_text(mark(tree / file) + "\n")
    return tree


def uses(user, *agents, days_ago=0):
    """Puts a conversation with each agent in the store, as reading its transcript would."""
    user.cm("publish")
    ended = int((datetime.now().timestamp() - days_ago * 86400) * 1000)
    with closing(sqlite3.connect(user.cm_home / "store.db")) as store, store:
        (project,) = store.execute("SELECT project FROM checkouts WHERE root = ?", [str(user.project)]).fetchone()
        blank = {
            name: "" if kind == "TEXT" else 0
            for _, name, kind, _, default, _ in store.execute("PRAGMA table_info(sources)")
            if default is None
        }
        for agent in agents:
            row = blank | {"id": f"{agent}:1", "kind": agent, "project": project, "ended": ended, "cursor": "{}"}
            store.execute(
                f"INSERT INTO sources ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
            )
