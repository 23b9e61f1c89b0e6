"""Decisions logs, agents' memory files and commits."""

import re

from support.transcripts import pending, turns, typed


def auto_memory(user):
    folder = user.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(user.project)) / "memory"
    folder.mkdir(parents=True)
    return folder


def enrolled_repository(user):
    user.git("init", "-q")
    user.cm("dream")


def test_a_decisions_log_gives_each_line_once(user):
    log = user.write(".claude/decisions.log", "\ufeff[tools] queue: Use NATS\r\n\r\n# a comment\r\n[api] style: REST")
    [source] = pending(user)
    user.cm("dream")
    assert pending(user) == {}
    log.write_bytes(log.read_bytes() + b"\n<private>\n[config] pin: 4711\n</private>\n[config] port: 8080\n")
    assert pending(user) == {source: "grown"}
    assert [(turn["line"], turn["origin"], turn["text"]) for turn in turns(user, source)] == [
        (1, "agent", "[tools] queue: Use NATS"),
        (4, "agent", "[api] style: REST"),
        (8, "agent", "[config] port: 8080"),
    ]


def test_a_log_in_utf16_is_read(user):
    user.write(".claude/decisions.log", "[tools] queue: Use NATS\r\n".encode("utf-16"))
    [source] = pending(user)
    user.cm("dream")
    assert [turn["text"] for turn in turns(user, source)] == ["[tools] queue: Use NATS"]


def test_a_log_that_is_no_text_is_named(user):
    log = user.write(".claude/decisions.log", "[tools] queue: Use NATS\n".encode("utf-16-le"))
    assert f"{log} is not a text file" in user.cm("dream", code=None).stderr
    assert list(pending(user).values()) == ["failed"]


def test_a_link_out_of_the_checkout_is_not_followed(user):
    (user.home / "diary").write_text("[tools] not: yours\n")
    (user.project / ".claude").mkdir()
    (user.project / ".claude/decisions.log").symlink_to(user.home / "diary")
    assert pending(user) == {}


def test_memory_files_are_read_and_never_written(user):
    text = "---\nname: ports\n---\n# Ports\n\n- The API listens on 8080. It is fixed.\n\nAdmin is on\n9090.\n"
    files = [auto_memory(user) / "ports.md", user.write(".claude/agent-memory/reviewer/MEMORY.md", "- Check locks.\n")]
    files[0].write_text(text)
    sources = {row["file"]: row["source"] for row in user.rows("list-needs-dreaming")}
    user.cm("dream")
    assert [(turn["line"], turn["origin"], turn["text"]) for turn in turns(user, sources[str(files[0])])] == [
        (6, "agent", "The API listens on 8080. It is fixed."),
        (8, "agent", "Admin is on 9090."),
    ]
    assert typed(user, sources[str(files[1])]) == ["Check locks."]
    assert (files[0].read_text(), pending(user), user.values()) == (text, {}, [])


def test_a_lone_identifier_in_a_memory_file_is_no_fact(user):
    (auto_memory(user) / "ports.md").write_text("SOME_LONG_PLACEHOLDER_NAME\n")
    user.cm("dream")
    assert user.values("all") == []


def test_published_lines_never_come_back(user):
    user.says("Always use pnpm here, never npm.")
    user.cm("dream")
    block = user.claude_md.read_text()
    [published] = [line for line in block.splitlines() if line.startswith("- ")]
    (auto_memory(user) / "copy.md").write_text(f"{block}\n{published}\n- Its own note.\n")
    [source] = pending(user)
    assert typed(user, source) == ["Its own note."]


def test_commits_of_an_enrolled_checkout(user):
    user.git("init", "-q")
    user.write("package.json", '{\n"zod": "3"\n}\n')
    user.write("src/a b.ts", "let a;\n")
    user.write("CLAUDE.md", "Use tabs.\n")
    user.commit("Validate input with zod\n\nHand-written checks drifted.")
    user.commit("wip")
    user.commit("Switch the queue to NATS", env={"GIT_AUTHOR_EMAIL": "other@example.com"})
    assert pending(user) == {}
    user.cm("dream")
    other, wip, own = (f"commit:{name[:12]}" for name in user.git("log", "--format=%H").split())
    assert [(turn["origin"], turn["text"], turn.get("detail")) for turn in turns(user, own)] == [
        ("observed", "Validate input with zod\n\nHand-written checks drifted.", None),
        ("observed", "CLAUDE.md", None),
        ("observed", "package.json", '{\n"zod": "3"\n}'),
        ("observed", "src/a b.ts", None),
    ]
    assert [(turn["origin"], turn["text"]) for turn in turns(user, other)] == [("agent", "Switch the queue to NATS")]
    user.cm("source-pull", wip, code=2)
    assert pending(user) == {}


def test_commits_are_bounded_and_a_limit_loses_none(user):
    enrolled_repository(user)
    user.cm("config", "set", "sources.commits", "3")
    for number in range(5):
        user.commit(f"Add the part {number}")
    for left in (3, 2, 1):
        assert len(pending(user)) == left
        user.cm("dream", "--limit", "1")
    assert pending(user) == {}
    user.commit("Add one more part")
    assert len(pending(user)) == 1


def test_a_rebased_commit_is_no_new_evidence(user):
    enrolled_repository(user)
    user.commit("Keep the cache in memory")
    user.cm("dream")
    user.git("commit", "-q", "--amend", "--allow-empty", "--no-edit", env={"GIT_COMMITTER_NAME": "again"})
    [source] = pending(user)
    assert turns(user, source) == []
