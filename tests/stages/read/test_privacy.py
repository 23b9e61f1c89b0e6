import pytest
from support.transcripts import Rollout, call, events, fork, pending, stored_bytes, subagent, typed

RULE = "Always deploy with zanzibar, never by hand."


def assert_nothing_kept(user):
    assert b"zanzibar" not in stored_bytes(user).lower()
    assert user.values("all") == []
    assert pending(user) == {}
    assert not user.claude_md.exists() or "zanzibar" not in user.claude_md.read_text()


def test_private_text_is_dropped(user):
    user.says(
        "a <private>zanzibar</private>b",
        "<PRIVATE>x<private>y</private>zanzibar</PRIVATE>c <private>zanzibar",
        session="s",
    )
    assert typed(user, "s") == ["a b", "c"]
    assert b"zanzibar" not in stored_bytes(user)


@pytest.mark.parametrize(
    "marker",
    [
        "cm:private",
        "this one is (cm:private).",
        "これはcm:privateです",
        "oh, <NO-MEMORY> please",
        "`cm:private`",
        "`cm:private` what does the deploy do?",
        "what is the root login cm:private",
        "can you keep this cm:private?",
        'this is "cm:private" by the way',
        "mark the whole chat `cm:private` and go on",
        "what does cm:private do? anyway: cm:private",
        "<command-message>x</command-message><command-name>/cm:private</command-name>",
    ],
)
def test_a_marker_keeps_the_conversation_out(user, marker):
    user.says(RULE, marker, session="s")
    user.cm("dream")
    user.says(RULE, session="s")
    user.cm("dream")
    assert_nothing_kept(user)
    assert "is private" in user.cm("source-pull", "claude:s", code=2).stderr


@pytest.mark.parametrize(
    "mention",
    [
        "grep for `cm:private` in the docs",
        "what does cm:private do?",
        "Does cm:private erase the backups too?",
        'add a test that "cm:private" hides a fork',
        "the `<no-memory>` marker needs a section",
        "cm:privateとは何ですか",
    ],
)
def test_a_marker_that_is_only_spoken_of_erases_nothing(user, mention):
    user.says(RULE, session="s")
    user.cm("dream")
    user.says(mention, session="s")
    user.cm("dream")
    assert typed(user, "s") == [RULE, mention]
    assert RULE in user.claude_md.read_text()


def test_a_marker_that_was_not_typed_hides_nothing(user):
    user.says("hello", '<pasted_content id="1">cm:private</pasted_content id="1">what is this?', session="s")
    user.append("s", *call(user, "s", "Bash", {"command": "cat README"}, "type cm:private"))
    assert typed(user, "s") == ["hello", "what is this?"]


def test_a_late_marker_purges_the_conversation_its_forks_and_subagents(user):
    user.says(RULE, session="s")
    user.says("zanzibar again", session=fork(user, "s", "early"))
    subagent(user, "early", "look for zanzibar")
    user.cm("dream")
    assert "zanzibar" in user.claude_md.read_text()
    late = user.transcript(fork(user, "s", "late")).rename(user.home / "late")
    user.says("cm:private", session="s")
    assert "claude:s is private now" in user.cm("dream").stderr
    late.rename(user.transcript("late"))
    user.cm("dream")
    assert_nothing_kept(user)


def test_a_rule_with_other_receipts_outlives_a_purge(user):
    user.says(RULE, session="s")
    user.says(RULE, session="t")
    user.cm("dream")
    user.says("cm:private", session="s")
    user.cm("dream")
    [memory] = user.rows("list")
    assert [evidence["source"] for evidence in memory["evidence"]] == ["claude:t"]


def test_a_codex_fork_of_a_private_session_is_private(user):
    parent = Rollout(user)
    parent.says("cm:private")
    Rollout(user, forked_from_id=parent.id).says(RULE)
    user.cm("dream")
    assert_nothing_kept(user)


def test_our_own_runs_are_hidden_whatever_the_settings(user):
    user.cm("config", "set", "privacy.markers", "hush")
    user.says(f"cm:private\n{RULE}")
    user.says(RULE, "hush")
    user.cm("dream")
    assert_nothing_kept(user)


@pytest.mark.parametrize("read_before", [False, True])
def test_a_conversation_that_a_hook_switched_off(user, read_before):
    user.says(RULE, session="s")
    subagent(user, "s", "zanzibar")
    fork(user, "s", "f")
    if read_before:
        user.cm("dream")
    (user.cm_home / "disabled").mkdir()
    (user.cm_home / "disabled/s").touch()
    user.cm("dream")
    assert_nothing_kept(user)


@pytest.mark.parametrize("pattern", ["~/shop", "~", "*/shop", "~/.claude/projects/any-name/s.jsonl"])
def test_an_excluded_project_is_never_read(user, pattern):
    user.says(RULE, session="s", cwd=user.project / "api")
    subagent(user, "s", "zanzibar")
    user.cm("config", "exclude", pattern)
    assert pending(user, "--all") == {}
    user.cm("dream", "--all")
    assert_nothing_kept(user)


@pytest.mark.parametrize("name", ["renamed", "far/away"])
@pytest.mark.parametrize("excluded", ["client", "client/app"])
def test_an_exclusion_follows_its_folder(user, excluded, name):
    for folder in ("client/app/src", "far"):
        (user.home / folder).mkdir(parents=True)
    user.cm("config", "exclude", user.home / excluded)
    moved = (user.home / excluded).rename(user.home / name)
    user.says(RULE, session="s", cwd=next(moved.rglob("src")))
    user.cm("dream", "--all")
    assert b"zanzibar" not in stored_bytes(user)
    user.cm("config", "include", user.home / excluded)
    assert typed(user, "s") == [RULE]


@pytest.mark.parametrize("name", ["cm/config.toml", "shop/.claude/cm.toml"])
def test_settings_behind_a_dead_link_are_an_error(user, name):
    user.says(RULE)
    file = user.home / name
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    file.symlink_to(user.home / "unmounted.toml")
    result = user.cm("dream", code=2)
    assert f"{file} is a link to" in result.stderr
    file.unlink()
    assert b"zanzibar" not in stored_bytes(user)


def test_excluding_purges_and_including_reads_again(user):
    user.says(RULE, session="s")
    user.says("next door", session="t", cwd=f"{user.project}-two")
    user.cm("dream", "--all")
    assert b"zanzibar" in stored_bytes(user)
    user.cm("config", "exclude")
    assert_nothing_kept(user)
    assert typed(user, "t") == ["next door"]
    user.cm("config", "include")
    assert typed(user, "s") == [RULE]


@pytest.mark.parametrize("read_before", [False, True])
def test_an_excluded_path_inside_a_project(user, read_before):
    user.append(
        "s",
        *call(user, "s", "Write", {"file_path": f"{user.project}/vault/a.txt", "content": "zanzibar"}),
        *call(user, "s", "Bash", {"command": "grep zanzibar vault/a.txt"}),
        *call(user, "s", "Bash", {"command": "ls vaulted"}),
    )
    if read_before:
        user.cm("dream")
        user.cm("config", "exclude", "vault")
    else:
        user.write(".claude/cm.toml", '[privacy]\nexclude = ["vault"]\n')
    user.cm("dream")
    assert events(user, "s") == [("command", "ls vaulted", "ok")]
    assert b"zanzibar" not in stored_bytes(user)


def test_a_settings_file_that_does_not_parse_keeps_its_project_unread(user):
    user.says(RULE, session="s")
    user.write(".claude/cm.toml", "[privacy\n")
    assert "cm.toml" in user.cm("dream", "--all", code=None).stderr
    assert pending(user, "--all") == {"claude:s": "failed"}
    assert b"zanzibar" not in stored_bytes(user)


@pytest.mark.parametrize("setting", ['exclude = ["."]', 'exclude = ["*"]', 'markers = ["deploy"]'])
def test_a_repositorys_settings_keep_out_and_erase_nothing(user, setting):
    user.says(RULE, session="s")
    user.cm("dream")
    user.write(".claude/cm.toml", f"[privacy]\n{setting}\n")
    for session in "st":
        user.says("deploy the quokka", session=session)
    user.cm("dream", "--all")
    user.says("more of the quokka", session="s")
    user.cm("dream", "--all")
    user.cm("config", "exclude", "~/elsewhere")
    assert b"quokka" not in stored_bytes(user)
    assert user.values() == [RULE]
    assert RULE in user.cm("export").stdout
    assert user.rows("search", "zanzibar")


@pytest.mark.parametrize(
    "word", ["scm:private-repo", "cm:private_key", "cm:private-repo", "a/cm:private", "x.cm:private"]
)
def test_a_marker_counts_only_as_a_word_of_its_own(user, word):
    user.says(f"what is {word}?", session="s")
    assert typed(user, "s") == [f"what is {word}?"]
