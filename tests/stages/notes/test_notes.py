import pytest
from support.blog import enrol_articles
from support.transcripts import pending, stored_bytes

BODY = "Queues fill up when a consumer is slow.\n\n## Dead letters\n\nA message that fails five times is parked.\n"


def notes_of(user, files):
    for name, content in files.items():
        user.write(f"notes/{name}", content)
    user.cm("notes", "add", "notes")
    return {note["source"]: note for note in user.rows("notes", "list")}


def entry(user, source):
    return user.rows("entry", source)[0]


def test_locale_comes_from_front_matter_folder_file_name_or_script(user):
    files = {
        "ja/declared.md": "---\nlang: de\n---\n" + BODY,
        "toml.md": '+++\nlocale = "fr"\nslug = "renamed"\n+++\n' + BODY,
        "zh/folder.md": BODY,
        "name.ja.md": BODY,
        "bundle/index.md": BODY,
        "kana.md": "# キュー\n\n消費が遅いとキューがあふれます。\n",
        "han.md": "# 队列\n\n消费者太慢时队列会被填满。\n",
        "_drafts/unwritten.md": BODY,
        "empty.md": "\n",
    }
    expected = ["de/declared", "en/bundle", "fr/renamed", "ja/kana", "ja/name", "zh/folder", "zh/han"]
    assert sorted(notes_of(user, files)) == [f"note:{name}" for name in expected]


def test_two_notes_of_one_name_stay_two(user):
    assert sorted(notes_of(user, {"api/intro.md": BODY, "web/intro.md": BODY})) == [
        "note:en/api/intro",
        "note:en/web/intro",
    ]


def test_an_entry_has_thesis_sections_data_points_and_importance(user):
    enrol_articles(user)
    user.cm("dream")
    english, japanese = entry(user, "note:en/cloud-bill"), entry(user, "note:ja/cloud-bill")
    assert english["thesis"].startswith("Three months of small changes")
    assert [section["id"] for section in english["sections"]] == ["1", "2", "3", "3.1", "3.2", "3.3", "4"]
    assert all(section["concepts"] for section in english["sections"])
    assert {"840 ms", "140 GB", "$900"} <= {point["value"] for point in english["data_points"]}
    assert english["importance"]["factors"]["measurements"]
    assert (japanese["concepts_covered"], japanese["importance"]) == (
        english["concepts_covered"],
        english["importance"],
    )
    assert user.values("all") == []


def test_a_japanese_heading_finds_a_note_that_is_only_in_english(user):
    (enrol_articles(user) / "en/vacuum.md").write_text("# Vacuum\n\n## Unused indexes\n\nThey slow every write.\n")
    user.cm("dream")
    (found,) = user.rows("concepts-find", "未使用インデックス")
    assert "note:en/vacuum" in [source["source"] for source in found["sources"]]


def test_an_edited_note_is_dreamt_again_and_a_removed_one_leaves(user):
    notes_of(user, {"queues.md": BODY, "other.md": "# Fonts\n\nWe host them ourselves.\n"})
    user.cm("dream")
    assert pending(user) == {}
    user.write("notes/queues.md", BODY.replace("Dead letters", "Poison pills").replace("parked", "shelved"))
    assert pending(user) == {"note:en/queues": "grown"}
    user.cm("dream")
    assert [section["title"] for section in entry(user, "note:en/queues")["sections"]] == ["Poison pills"]
    assert user.rows("search", "shelved") and not user.rows("search", "parked")
    (user.project / "notes/queues.md").unlink()
    user.cm("dream")
    assert [row["source"] for row in user.rows("entry")] == ["note:en/other"]
    assert not user.rows("search", "shelved")


def test_a_section_is_pulled_alone_by_number_or_heading(user):
    enrol_articles(user)
    text = user.cm("source-pull", "cloud-bill", "--section", "3.3").stdout
    assert text.startswith("### 3.3 Connection pool sizing") and text.endswith("half the size.\n")
    assert "3.2 Read replicas" in user.cm("source-pull", "cloud-bill", "--section", "3").stdout
    assert "PgBouncer を前に" in user.cm("source-pull", "ja/cloud-bill", "--section", "3.3").stdout
    assert user.cm("source-pull", "flaky-tests", "--section", "quarantine").stdout.startswith("## Quarantine")
    assert "3.3 Connection" in user.cm("source-pull", "cloud-bill", "--section", "9", code=2).stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_a_note_reads_the_same_however_it_was_saved(user, save):
    text = "---\ntitle: Café queues\n---\n" + BODY + "\n```sh\n## no heading\n```\n"
    notes_of(user, {"saved.md": save(text), "clean.md": text})
    user.cm("dream")
    saved, clean = entry(user, "note:en/saved"), entry(user, "note:en/clean")
    assert saved["sections"] == clean["sections"] and len(clean["sections"]) == 1
    assert {note["title"] for note in user.rows("notes", "list")} == {"Café queues"}


def test_a_bad_note_is_named_and_the_rest_are_read(user):
    user.write("notes/colon.md", "---\ntitle: Queues: a story\n---\n" + BODY)
    user.write("notes/binary.md", b"\x00\x01")
    user.write("notes/old.md", "# Queues\n\nCafé\n".encode("cp1252"))
    warnings = user.cm("notes", "add", "notes").stderr
    assert "old.md:3: this line is not UTF-8" in warnings
    assert "colon.md: front matter, line 2" in warnings and "binary.md is not a text file" in warnings
    assert [note["title"] for note in user.rows("notes", "list")] == ["Queues: a story"]
    assert "missing is not a folder" in user.cm("notes", "add", "missing", code=2).stderr


def test_private_parts_are_not_stored(user):
    notes_of(user, {"queues.md": BODY + "\n<private>\nthe zebra plan\n</private>\n\n## After\n\nMore.\n"})
    user.cm("dream")
    assert b"zebra" not in stored_bytes(user)
    assert entry(user, "note:en/queues")["sections"][-1]["first_line"] == 11


def test_removing_a_folder_keeps_its_files(user):
    folder = enrol_articles(user)
    user.cm("dream")
    assert user.rows("notes", "remove", folder)[0]["removed"] == 4
    assert user.rows("entry") == [] and (folder / "en/cloud-bill.md").exists()
