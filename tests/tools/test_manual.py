"""Man pages and completions, in the real programs that read them."""

import pytest


def test_every_command_has_a_page_that_groff_reads_without_a_warning(user):
    user.cm("man-pages", "man1")
    pages = sorted((user.project / "man1").iterdir())
    assert {page.name for page in pages} == {"cm.1"} | {f"cm-{verb}.1" for verb in user.cm("--verbs").stdout.split()}
    result = user.run("groff", "-man", "-Tutf8", "-P-cbou", "-ww", "-rLL=200n", *pages)
    assert result.stderr == ""
    assert "cm forget --purge 'the" in result.stdout


def in_bash(user, line):
    script = 'source ./_cm; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _cm "$1" "${!#}"; echo "${COMPREPLY[@]}"'
    return user.run("bash", "-c", script, "bash", *line.split()).stdout


def in_fish(user, line):
    return user.run("fish", "--no-config", "-c", "source ./_cm; complete -C $argv[1]", line).stdout


def in_zsh(user, line):
    """zsh completes only on a terminal, so an inner one is typed to."""
    script = """zmodload zsh/zpty; zpty inner zsh -f
        zpty -w inner 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'
        zpty -w inner 'finish() { print -r -- $BUFFER > completed; exit }'
        zpty -w inner 'zle -N finish; bindkey "^G" finish; echo RE""ADY'
        zpty -r inner seen '*READY*'
        zpty -w -n inner "$1"$'\\t\\a'
        while zpty -r inner seen; do :; done"""
    user.run("zsh", "-f", "-c", script, "zsh", line, env={"TERM": "xterm"})
    return (user.project / "completed").read_text()


@pytest.mark.parametrize(("shell", "complete"), [("bash", in_bash), ("zsh", in_zsh), ("fish", in_fish)])
def test_verbs_and_flags_complete(user, shell, complete):
    user.write("_cm", user.cm("completions", shell).stdout)
    assert "doctor" in complete(user, "cm doct")
    assert "--purge" in complete(user, "cm forget --pur")
    assert "--dry-run" in complete(user, "cm-dream --dry")
    assert "--purge" not in complete(user, "cm dream --pur")


def test_man_pages_replace_only_their_own(user):
    user.cm("man-pages", "man")
    user.cm("man-pages", "man")
    page = user.write("man/cm.1", ".TH CM 1 another program\n")
    user.cm("man-pages", "man", code=2)
    assert "another program" in page.read_text()
