import json

import pytest


def concepts(user, *flags):
    return {row["concept"]: row for row in user.rows("concepts", *flags)}


def verdict(user, text):
    return user.rows("ideas-check", text, code=None)[0]["verdict"]


def found(user, pattern):
    return {row["concept"]: len(row["sources"]) for row in user.rows("concepts-find", pattern)}


def write_entry(user, *names):
    """A conversation whose entry covers these concepts. Returns their canonical names."""
    source = "claude:" + user.says(f"Let us look at {' and '.join(names)} today.")
    user.cm("list-needs-dreaming")
    entry = {"source": source, "slug": "look", "thesis": "A look around", "concepts_covered": names}
    user.cm("dream-write", stdin=json.dumps(entry))
    return user.rows("entry", source)[0]["concepts_covered"]


def test_the_seed_has_three_languages(user):
    seed = concepts(user)
    assert {"データベース", "数据库"} <= set(seed["database"]["aliases"])
    assert not any(row["learnt"] for row in seed.values())
    assert concepts(user, "--used") == {}


@pytest.mark.parametrize("spelling", ["Postgres", "postgresql", "ポスグレ", "postgre*"])
def test_any_spelling_finds_a_concept(user, spelling):
    assert write_entry(user, "postgres") == ["PostgreSQL"]
    assert found(user, spelling) == {"PostgreSQL": 1}


def test_a_word_is_not_found_inside_another(user):
    user.cm("remember", "The login page needs a captcha.")
    user.cm("remember", "ログインには二要素認証を使う。")
    assert found(user, "log") == found(user, "ログ") == {}
    assert len(user.rows("concepts-find", "login")[0]["memories"]) == 2


def test_the_vocabulary_grows_from_entries(user):
    assert write_entry(user, "tea ledger") == ["tea ledger"]
    assert write_entry(user, "Tea-Ledgers") == ["tea ledger"]
    assert concepts(user, "--used")["tea ledger"] == {
        "concept": "tea ledger",
        "aliases": [],
        "learnt": True,
        "sources": 2,
    }


def test_the_vocabulary_grows_from_conversations(user):
    user.says("Why is the Quillon importer slow? I think Quillon reads each row twice in the Ordinary case.")
    user.says("please add a progress bar to quillon")
    user.cm("dream")
    learnt = [name for name, row in concepts(user).items() if row["learnt"]]
    assert learnt == ["Quillon"]
    assert found(user, "quillon") == {"Quillon": 2}


def test_an_alias_reaches_the_gate_and_can_be_undone(user):
    user.write("CLAUDE.md", "Never restart the ledger.\n")
    assert verdict(user, "Never restart kontor") == "new"
    user.cm("concepts", "alias", "ledger", "kontor", "台帳")
    assert concepts(user)["ledger"]["aliases"] == ["kontor", "台帳"]
    assert verdict(user, "Never restart kontor") == verdict(user, "台帳を再起動しない") == "duplicate"
    user.cm("undo")
    assert verdict(user, "Never restart kontor") == "new"


def test_an_alias_that_is_taken_changes_nothing(user):
    error = user.cm("concepts", "alias", "PostgreSQL", "elephant", "mysql", code=2).stderr
    assert "cm concepts merge" in error
    assert "elephant" not in concepts(user)["PostgreSQL"]["aliases"]


def test_merging_moves_sources_and_can_be_undone(user):
    write_entry(user, "job runner")
    write_entry(user, "job queue", "job runner")
    user.cm("concepts", "merge", "job runner", "job queue")
    assert "job runner" not in concepts(user)
    assert found(user, "job runner") == {"job queue": 2}
    user.cm("undo")
    assert found(user, "job runner") == {"job runner": 2}


def test_merging_back_keeps_every_spelling(user):
    user.cm("concepts", "merge", "MariaDB", "MySQL")
    assert "MariaDB" in concepts(user)["MySQL"]["aliases"]
    user.cm("concepts", "merge", "MySQL", "MariaDB")
    assert "MariaDB" in concepts(user)["MySQL"]["aliases"]


def test_merged_rivals_no_longer_conflict(user):
    user.write("CLAUDE.md", "Use Redis for the cache.\n")
    assert verdict(user, "Use Valkey for the cache") == "conflict"
    user.cm("concepts", "merge", "Valkey", "Redis")
    assert verdict(user, "Use Valkey for the cache") == "duplicate"


@pytest.mark.parametrize("words", [["merge", "nonesuch", "Redis"], ["alias", "Redis"], ["alias", "Redis", "!!"], ["x"]])
def test_a_wrong_request_is_an_error(user, words):
    assert user.cm("concepts", *words, code=2).stderr


def test_the_last_letter_of_an_acronym_is_no_plural(user):
    user.says("move the docs from shop.io to the new domain")
    user.says("the iOS app crashes at start")
    user.cm("dream")
    assert found(user, "ios") == {"iOS": 1}


@pytest.mark.parametrize("spelling", ["zwave", "Z-Wave", "z wave", "ZWaves"])
def test_a_subject_that_is_no_tag_is_found_however_it_is_joined(user, spelling):
    passing = user.says("Tidy the imports, and then see that zwave loads.")
    about = user.says("Z-Wave drops its keys at night.", "Does ZWave log that?")
    user.says("The wave of new users is over.")
    user.cm("dream")
    user.cm("remember", "Restart zwave after each upgrade.")
    [row] = user.rows("concepts-find", spelling)
    assert [source["source"] for source in row["sources"]] == [f"claude:{about}", f"claude:{passing}"]
    assert len(row["memories"]) == 1
    assert "Z-Wave drops its keys at night" in user.cm("concepts-find", spelling).stdout


def test_a_projects_own_subjects_can_be_merged(user):
    for words in ("Print the voucher.", "Hide the voucher.", "Print the coupon.", "Hide the coupon."):
        user.says(words)
    user.cm("dream")
    user.cm("concepts", "merge", "voucher", "coupon")
    user.says("Mail the voucher.")
    user.cm("dream")
    assert {name: row["sources"] for name, row in concepts(user, "--used").items()} == {"coupon": 5}
