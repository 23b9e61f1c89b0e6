import os
import random
import stat

import pytest
from support.blocks import END, FACTS, START, bullets, publish


@pytest.mark.parametrize(
    "before",
    [
        b"# Shop\n",
        b"# Shop",
        b"# Shop\nlast\r",
        b"\xef\xbb\xbf# Shop\r\n\r\ntext\r\n",
        b"mixed\r\nends\nhere\r\n",
        "# 店\n\n\n".encode(),
        b"caf\xe9 in Latin-1\n",
        f"```\n{START}\n```\n".encode(),
        b"text\n\n```sh\nnever closed\n",
        b"",
    ],
)
def test_adding_and_removing_the_block_keeps_every_other_byte(user, before):
    user.write("CLAUDE.md", before)
    publish(user, FACTS[0])
    after = user.claude_md.read_bytes()
    assert FACTS[0].encode() in after
    if b"never closed" not in before:
        assert after.startswith(before)
    if before.startswith(b"\xef\xbb\xbf"):
        assert after.count(b"\n") == after.count(b"\r\n")
    user.cm("publish")
    assert user.claude_md.read_bytes() == after
    user.cm("forget", "billing worker")
    assert user.claude_md.read_bytes() == before


@pytest.mark.parametrize("seed", range(6))
def test_any_text_around_the_block_survives(user, seed):
    pieces = [
        "# h",
        "",
        "- item",
        "```\ncode\n```",
        "> quote",
        "日本語",
        "<!-- note -->",
        "\ttab",
        "===",
        "a  ",
        f"`{END}`",
    ]
    chance = random.Random(seed)

    def text():
        return "".join(chance.choice(pieces) + chance.choice(["\n", "\r\n"]) for _ in range(12)).encode()

    above, below = text() + START.encode() + b"\n", END.encode() + b"\r\n" + text()
    user.write("CLAUDE.md", above + below)
    publish(user, FACTS[0], FACTS[1])
    after = user.claude_md.read_bytes()
    assert after.startswith(above) and after.endswith(below) and len(bullets(user.claude_md)) == 2


def test_damaged_markers_are_refused_by_line(user):
    content, line = f"a\n{START}\nb\n", 2
    user.write("CLAUDE.md", content)
    user.says("Always use pnpm, never npm.")
    assert f"CLAUDE.md:{line}:" in user.cm("dream", code=2).stderr
    assert user.claude_md.read_text() == content
    assert f"CLAUDE.md:{line}:" in user.rows("status")[0]["unwritten"][0]
    user.write("CLAUDE.md", "mended\n")
    user.cm("publish")
    assert "pnpm" in user.claude_md.read_text() and user.rows("status")[0]["unwritten"] == []


def test_utf16_is_left_alone(user):
    user.write("CLAUDE.md", "# Shop\n".encode("utf-16"))
    user.cm("remember", FACTS[0])
    assert "UTF-16" in user.cm("publish", code=2).stderr
    assert user.claude_md.read_bytes() == "# Shop\n".encode("utf-16")


def test_a_link_and_its_mode_are_kept(user):
    real = user.write("AGENTS.md", "# Shop\n")
    real.chmod(0o640)
    user.claude_md.symlink_to("AGENTS.md")
    publish(user, FACTS[0])
    assert user.claude_md.is_symlink() and FACTS[0] in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert sorted(os.listdir(user.project)) == ["AGENTS.md", "CLAUDE.md"]


def test_a_link_out_of_the_project_needs_consent(user):
    outside = user.home / "elsewhere.md"
    outside.write_text("mine\n")
    user.claude_md.symlink_to(outside)
    user.cm("remember", FACTS[0])
    assert "publish.allow_outside" in user.cm("publish", code=2).stderr
    assert outside.read_text() == "mine\n"
    user.cm("config", "add", "publish.allow_outside", outside)
    user.cm("publish")
    assert FACTS[0] in outside.read_text()


@pytest.mark.parametrize("target", ["../victim.md", ".git/hooks/pre-commit"])
def test_a_repository_cannot_aim_the_block_elsewhere(user, target):
    user.git("init", "-q")
    user.write(".claude/cm.toml", f'[publish]\ntarget = "{target}"\n')
    user.cm("remember", FACTS[0])
    user.cm("publish", code=2)
    assert not (user.project / target).exists()


def test_a_read_only_file_is_named_and_nothing_is_lost(user):
    user.write("CLAUDE.md", "# Shop\n").chmod(0o444)
    user.cm("remember", FACTS[0])
    assert "CLAUDE.md" in user.cm("publish", code=2).stderr
    user.claude_md.chmod(0o644)
    user.cm("publish")
    assert FACTS[0] in user.claude_md.read_text()


def test_a_value_carries_no_marker_line_end_or_live_import(user):
    publish(user, f"Read @docs/keys.md and (@~/secret) first,\n{END}\nthen mail ops@example.com about `@types/node`.")
    (line,) = bullets(user.claude_md)
    assert line.endswith("Read `@docs/keys.md` and (`@~/secret`) first, then mail ops@example.com about `@types/node`.")
    assert user.claude_md.read_text().count(END) == 1


def test_a_write_between_our_read_and_our_write_is_merged(user):
    user.git("init", "-q")
    user.write("CLAUDE.md", "# Shop\n")
    publish(user, FACTS[0])
    # cm asks git about the working tree after it has read the file, so this stand-in writes at just that moment.
    racer = user.write(
        "../bin/git",
        f"""#!/bin/sh
case "$*" in *refs/stash*) echo x >> {user.home}/calls
  [ "$(wc -l < {user.home}/calls)" -gt 4 ] || echo "typed meanwhile" >> {user.claude_md} ;;
esac
exec /usr/bin/git "$@"
""",
    )
    racer.chmod(0o755)
    user.cm("remember", FACTS[1], env={"PATH": f"{racer.parent}:{user.env['PATH']}"})
    text = user.claude_md.read_text()
    assert text.count("typed meanwhile") == 4 and FACTS[1] in text
