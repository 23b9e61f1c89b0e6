from support.user import BIN


def test_every_command_is_listed_with_a_link_and_an_example(user):
    overview = user.cm("--help").stdout
    for verb in user.cm("--verbs").stdout.split():
        assert f"\n  {verb} " in overview and (BIN / f"cm-{verb}").exists()
        assert "Example:" in user.cm(verb, "--help").stdout


def test_a_mistake_exits_2_with_an_example(user):
    assert "Example: cm dream" in user.cm("dream", "--no-such-flag", code=2).stderr
    assert "--help" in user.cm("no-such-command", code=2).stderr
