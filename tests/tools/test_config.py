from concurrent.futures import ThreadPoolExecutor

import pytest


def test_set_get_and_unset(user):
    user.cm("config", "set", "publish.max_lines", "12")
    assert user.cm("config", "get", "publish.max_lines").stdout == "12\n"
    user.cm("config", "unset", "publish.max_lines")
    assert user.cm("config", "publish.max_lines").stdout == "40\n"


def test_a_setting_that_is_gone_stops_nothing_and_can_be_unset(user):
    with (user.cm_home / "config.toml").open("a") as config:
        config.write("[model]\nretries = 5\ndaily_calls = 7\n")
    user.write(".claude/cm.toml", "[memory]\nfade_days = 1\n")
    user.says("Always use pnpm here, never npm.")
    warnings = user.cm("dream").stderr
    assert "unknown setting model.retries" in warnings and "unknown setting memory.fade_days" in warnings
    assert "pnpm" in user.claude_md.read_text()
    user.cm("config", "unset", "model.retries")
    user.cm("config", "unset", "--local", "memory.fade_days")
    result = user.cm("config", "model.daily_calls")
    assert (result.stdout, result.stderr) == ("7\n", "")
    assert "there is no setting" in user.cm("config", "unset", "model.retries", code=2).stderr


@pytest.mark.parametrize("bom,end", [("", "\n"), ("\ufeff", "\r\n")])
def test_a_change_keeps_comments_and_layout(user, bom, end):
    def saved(text):
        return (bom + text.replace("\n", end)).encode()

    file = user.cm_home / "config.toml"
    file.write_bytes(saved('# 設定\n[publish]\ntarget = "メモ.md" # mine\n'))
    user.cm("config", "set", "publish.target", 'a "b".md')
    user.cm("config", "set", "publish.max_lines", "9")
    assert file.read_bytes() == saved('# 設定\n[publish]\nmax_lines = 9\ntarget = "a \\"b\\".md" # mine\n')


def test_a_wrong_value_names_the_file_and_line(user):
    assert "whole number" in user.cm("config", "set", "publish.max_lines", "many", code=2).stderr
    (user.cm_home / "config.toml").write_text('\n[publish]\nmax_lines = "x"\n')
    assert "config.toml:3: publish.max_lines" in user.cm("config", code=2).stderr


def test_a_project_cannot_set_what_reaches_outside_it(user):
    user.write(".claude/cm.toml", '[publish]\nmax_lines = 7\nallow_outside = ["/"]\n')
    assert user.cm("config", "get", "publish.max_lines").stdout == "7\n"
    result = user.cm("config", "get", "publish.allow_outside")
    assert result.stdout == "[]\n"
    assert "is ignored" in result.stderr


def test_exclude_and_include(user):
    user.cm("config", "exclude")
    assert user.rows("config", "get", "privacy.exclude")[0]["value"] == [str(user.project)]
    user.cm("config", "include", ".")
    assert user.rows("config", "get", "privacy.exclude")[0]["value"] == []


@pytest.mark.parametrize("text", ["[a,b]", "--force is banned", "- a bullet"])
def test_text_that_looks_like_syntax_stays_text(user, text):
    user.cm("config", "set", "publish.target", text)
    assert user.cm("config", "get", "publish.target").stdout == text + "\n"


@pytest.mark.parametrize(
    "key,careful,careless",
    [("hooks.inject", "false", "true"), ("hooks.token_budget", "100", "9000"), ("notes.scope", '"all"', '"project"')],
)
def test_a_project_can_only_be_more_careful(user, key, careful, careless):
    for own, projects in ((careful, careless), (careless, careful)):
        user.cm("config", "set", key, own.strip('"'))
        user.write(".claude/cm.toml", f"{key} = {projects}\n")
        assert user.cm("config", "get", key).stdout.strip() == careful.strip('"')


def test_commands_at_once_lose_no_change(user):
    changes = [("exclude", f"/clients/{number}") for number in range(8)] + [("set", "publish.max_lines", "9")]
    with ThreadPoolExecutor(len(changes)) as pool:
        list(pool.map(lambda words: user.cm("config", *words), changes))
    assert sorted(user.rows("config", "get", "privacy.exclude")[0]["value"]) == [words[1] for words in changes[:8]]
    assert user.cm("config", "publish.max_lines").stdout == "9\n"
