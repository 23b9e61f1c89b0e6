"""Transcripts that grow, change, move or are damaged."""

import json
import os
import random
import shutil

import pytest
from support.transcripts import call, events, pending, turns, typed


def line(user, text):
    return json.dumps(user.record("s", "user", text)).encode() + b"\n"


def write(user, data):
    path = user.transcript("s")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def test_bad_lines_are_skipped_and_counted(user):
    bad = [b"{not json\n", b'{"type":"from-the-future"}\n', b"[1]\n", line(user, "x").replace(b'"x"', b'"\xff"')]
    write(user, line(user, "before") + b"".join(bad) + b"[" * 5000 + b"\n" + line(user, "after"))
    assert [(turn["line"], turn["text"]) for turn in turns(user, "s")] == [(1, "before"), (7, "after")]
    assert "# 5 lines skipped" in user.cm("source-pull", "s").stdout


def test_as_windows_saves_it(user):
    text = line(user, "日本語 \ud83d cut") + b"\n" + line(user, "two\r\nlines 😀")
    write(user, b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").rstrip())
    assert [(turn["line"], turn["text"]) for turn in turns(user, "s")] == [
        (1, "日本語 \ufffd cut"),
        (3, "two\nlines 😀"),
    ]
    assert "skipped" not in user.cm("source-pull", "s").stdout


def test_lone_crs_end_records(user):
    write(user, (line(user, "one") + line(user, "two")).replace(b"\n", b"\r"))
    assert [(turn["line"], turn["text"]) for turn in turns(user, "s")] == [(1, "one"), (2, "two")]


def test_a_half_written_line_is_read_once_it_is_whole(user):
    first, second = line(user, "one"), line(user, "two")
    write(user, first + second[:30])
    assert "# 1 line skipped" in user.cm("source-pull", "s").stdout
    assert pending(user) == {"claude:s": "read"}
    write(user, first + second)
    assert pending(user) == {"claude:s": "grown"}
    assert typed(user, "s") == ["one", "two"]
    assert "skipped" not in user.cm("source-pull", "s").stdout


@pytest.mark.parametrize("seed", range(3))
def test_reading_in_pieces_equals_reading_at_once(user, seed):
    chance = random.Random(seed)
    records = []
    for number in range(12):
        records.append(user.record("s", "user", f"質問 {number}"))
        records += call(
            user, "s", "Bash", {"command": f"job {number}"}, "error " * chance.randrange(5000), number % 2 == 0
        )
    data = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
    line_ends = [at for at, byte in enumerate(data) if byte == 10]
    for end in sorted([*chance.sample(range(500, len(data)), 5), *chance.sample(line_ends, 3), len(data)]):
        write(user, data[:end])
        in_pieces = turns(user, "s")
    assert len(in_pieces) == 24
    assert in_pieces == user.rows("source-pull", "s", env={"CM_HOME": str(user.home / "fresh")})


def test_a_truncated_replaced_or_deleted_file_loses_nothing(user):
    one, two = line(user, "one"), line(user, "two")
    write(user, one + two)
    assert typed(user, "s") == ["one", "two"]
    write(user, one)
    assert typed(user, "s") == ["one", "two"]
    write(user, line(user, "a longer replacement") + two + one)
    assert typed(user, "s") == ["one", "two", "a longer replacement"]
    user.transcript("s").unlink()
    assert typed(user, "s") == ["one", "two", "a longer replacement"]


def test_an_edit_that_keeps_the_size_is_noticed(user):
    padding = line(user, "x" * 3000)
    path = write(user, padding + line(user, "port 1111") + padding)
    typed(user, "s")
    path.write_bytes(path.read_bytes().replace(b"port 1111", b"port 2222"))
    os.utime(path, (1, 1))
    assert typed(user, "s")[-1] == "port 2222"


def test_a_copy_counts_once_and_a_move_keeps_the_id(user):
    user.says("one", session="s")
    original = user.transcript("s")
    copy = original.parent.with_name("copy") / original.name
    copy.parent.mkdir()
    shutil.copy(original, copy)
    first, second = pending(user)
    assert (first, typed(user, first), typed(user, second)) == ("claude:s", ["one"], [])
    moved = original.parent.rename(original.parent.with_name("moved")) / original.name
    assert turns(user, "claude:s")[0]["file"] == str(moved)
    assert set(pending(user)) == {first, second}


def test_lines_of_ten_megabytes_are_read_and_far_longer_ones_skipped(user):
    user.append("s", *call(user, "s", "Bash", {"command": "cat big"}, "x" * 10_000_000))
    user.append("s", *call(user, "s", "Bash", {"command": "cat huge"}, "x" * 34_000_000))
    user.says("log: " + "y " * 100_000 + "so keep logs short", session="s")
    assert events(user, "s") == [("command", "cat big", "ok")]
    [prompt] = turns(user, "s", "prompt")
    assert prompt["line"] == 5
    assert len(prompt["text"]) < 33_000
    assert prompt["text"].endswith("so keep logs short")


def test_a_source_larger_than_one_batch_is_read_whole(user):
    user.says(*[f"{number} " + "word " * 4000 for number in range(150)], session="s")
    assert [text.split()[0] for text in typed(user, "s")] == [str(number) for number in range(150)]


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to("nowhere")])
def test_an_unreadable_file_is_named_and_stops_nothing(user, make):
    user.says("fine", session="t")
    make(user.transcript("s"))
    assert str(user.transcript("s")) in user.cm("dream", code=None).stderr
    assert pending(user) == {"claude:s": "failed"}
    user.transcript("s").rename(user.home / "gone")
    user.says("mended", session="s")
    user.cm("dream")
    assert pending(user) == {}
    assert typed(user, "s") == ["mended"]


def test_no_transcripts_says_where_it_looked(user):
    message = user.cm("list-needs-dreaming").stderr
    assert all(f"{user.home}/{folder}" in message for folder in (".claude/projects", ".codex/sessions", ".gemini/tmp"))
    assert user.cm("list-needs-dreaming", "--count-only").stdout == "0\n"
    assert not (user.cm_home / "store.db").exists()


def test_a_file_in_an_unknown_format_is_named(user):
    path = write(user, b'{"kind":"something else"}\n')
    assert f"{path} holds no conversation" in user.cm("list-needs-dreaming").stderr


def test_an_instruction_file_with_lone_crs_is_read_and_left_alone(user):
    content = b"# Rules\r\r- Use pnpm, never npm.\r- Indent with tabs.\r"
    user.write("CLAUDE.md", content)
    [verdict] = user.rows("ideas-check", "Indent with tabs.", code=1)
    assert (verdict["verdict"], verdict["conflicts"][0]["line"]) == ("duplicate", 4)

    user.says("Never commit the dist folder.")
    done = user.cm("dream", code=None)
    assert "lone CR" in done.stdout + done.stderr
    assert user.claude_md.read_bytes() == content


def test_regions_are_not_taken_for_missing_in_a_file_that_cannot_be_edited(user):
    user.cm("region", "add", "docs", "Read the manual.")
    text = user.claude_md.read_text()
    for content, cause in ((text.replace("\n", "\r").encode(), "lone CR"), (text.encode("utf-16"), "UTF-16")):
        user.write("CLAUDE.md", content)
        assert cause in user.cm("region", "list", code=2).stderr


def test_a_list_of_the_users_own_is_read_with_lone_crs_and_named_in_utf_16(user):
    session = user.says("hello", "Ping from the build farm")
    own = user.write("../cm/data/read/client_openings.txt", "# mine\rPing from\r".encode("utf-16"))
    assert "client_openings.txt is UTF-16" in user.cm("dream", "--dry-run", code=None).stderr
    own.write_bytes(b"# mine\rPing from\r")
    assert typed(user, f"claude:{session}") == ["hello"]
