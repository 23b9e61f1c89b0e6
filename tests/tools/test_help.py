from support.user import BIN


def test_every_command_is_listed_with_a_link_and_an_example(user):
    overview = user.cm("help", "--all").stdout
    for verb in user.cm("--verbs").stdout.split():
        assert f"\n  {verb} " in overview and (BIN / f"cm-{verb}").exists()
        assert "Example:" in user.cm(verb, "--help").stdout


def test_the_first_help_is_a_dozen_commands_in_the_order_of_use(user):
    overview = user.cm("--help").stdout
    listed = " ".join(line.split()[0] for line in overview.splitlines() if line.startswith("  "))
    assert listed == "dream install status review list why remember forget undo search serve doctor"
    assert "cm help --all" in overview and user.cm("help").stdout == user.cm().stdout == overview
    assert user.cm("help", "gc").stdout == user.cm("gc", "--help").stdout


def test_a_mistake_exits_2_with_an_example(user):
    assert "Example: cm dream" in user.cm("dream", "--no-such-flag", code=2).stderr
    assert "cm help --all" in user.cm("no-such-command", code=2).stderr
