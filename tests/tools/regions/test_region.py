import json
import struct

import pytest

NOTES = "# Shop\n\nWritten by hand.  \n"
DOCS = """<!-- MEMORY_START: docs -->
## Docs

@docs/api.md
`@docs/db.md`
- Tables
- Migrations

```sh
make docs
```

- Keep it short.
- Keep it short.
<!-- MEMORY_END: docs -->
"""


def item_id(kind, content):
    data = f"{kind}:{content}".encode("utf-16-le")
    value = 0x811C9DC5
    for (unit,) in struct.iter_unpack("<H", data):
        value = ((value ^ unit) * 0x01000193) & 0xFFFFFFFF
    return f"{kind}-{value:08x}"


def names(user):
    return [region["name"] for region in user.rows("region", "list")]


def contents(user, region="docs"):
    return [item.get("content") or item["path"] for item in user.rows("region", "show", region)]


def test_ids_are_fnv1a_of_utf16(user):
    user.write("CLAUDE.md", DOCS.replace("## Docs", "## 文書 😀"))
    assert [item["address"] for item in user.rows("region", "show", "docs")] == [
        item_id("heading", "文書 😀"),
        item_id("direct-ref", "@docs/api.md"),
        item_id("indirect-ref", "@docs/db.md:Tables\nMigrations"),
        item_id("code-block", "sh:make docs"),
        item_id("text", "- Keep it short."),
        item_id("text", "- Keep it short.") + "~2",
    ]


@pytest.mark.parametrize("line", ["`@docs/db.md`\n- Tables", "- `@docs/db.md`\n  - Tables", "- `docs/db.md`\n- Tables"])
def test_spellings_of_an_indirect_reference(user, line):
    user.cm("region", "add", "docs", "-", stdin=line)
    assert [item["id"] for item in user.rows("region", "show", "docs")] == [
        item_id("indirect-ref", "@docs/db.md:Tables")
    ]


def test_regions_are_placed_renamed_moved_and_deleted(user):
    user.write("CLAUDE.md", NOTES)
    user.cm("region", "add", "last", "@a.md")
    user.cm("region", "add", "first", "--at", "start", "--template", "tools")
    user.cm("region", "add", "middle", "--after", "first")
    user.cm("region", "rename", "middle", "MEMORY")
    assert names(user) == ["first", "MEMORY", "last"]
    assert contents(user, "first")[0] == "Tools"
    user.cm("region", "replace", "last", "Other words")
    assert contents(user, "last") == ["Other words"]
    user.cm("region", "move-to-bottom")
    assert user.claude_md.read_text().startswith(NOTES + "\n---\n\n<!-- MEMORY_START: first -->")
    for name in names(user):
        user.cm("region", "delete", name)
    assert user.claude_md.read_text() == NOTES + "\n---\n"


def test_item_edits_touch_only_their_own_lines(user):
    original = ("\ufeff" + NOTES + DOCS + "The end").replace("\n", "\r\n").encode()
    user.write("CLAUDE.md", original)
    second = item_id("text", "- Keep it short.") + "~2"
    user.cm("region", "update-item", "docs", second, "- Say why.")
    assert user.claude_md.read_bytes() == original.replace(b"short.\r\n- Keep it short.", b"short.\r\n- Say why.")
    user.cm("region", "update-item", "docs", item_id("text", "- Say why."), "- Keep it short.")
    user.cm("region", "add-item", "docs", "direct-ref", "@docs/new.md", "--position", "3")
    assert contents(user)[1:3] == ["docs/api.md", "docs/new.md"]
    user.cm("region", "move-item", "docs", item_id("direct-ref", "@docs/new.md"), "--position", "2")
    assert contents(user)[1:3] == ["docs/new.md", "docs/api.md"]
    user.cm("region", "delete-item", "docs", item_id("direct-ref", "@docs/new.md"))
    assert user.claude_md.read_bytes().replace(b"api.md\r\n\r\n", b"api.md\r\n") == original


def test_an_item_moves_into_another_region(user):
    user.write("CLAUDE.md", DOCS)
    user.cm("region", "add", "more")
    user.cm("region", "move-item", "docs", item_id("code-block", "sh:make docs"), "--into", "more")
    assert contents(user, "more") == ["make docs"]
    assert "make docs" not in contents(user)


def in_region(name, body):
    return f"<!-- MEMORY_START: {name} -->\n{body}\n<!-- MEMORY_END: {name} -->\n"


@pytest.mark.parametrize(
    ("before", "moved", "position", "after"),
    [
        ("## H\n\n- a\n- b", 1, 3, "## H\n\n- b\n- a"),
        ("## H\n- a\n\n- b", 1, 3, "## H\n- b\n\n- a"),
        ("- a\n- b\n\n- c\n- d", 0, 2, "- b\n- a\n\n- c\n- d"),
        ("- a\n- b\n\n1. c\n2. d", 2, 4, "- a\n- b\n\n2. d\n1. c"),
        ("Intro:\n- a\n- b\n\nEnd", 2, 2, "Intro:\n- b\n- a\n\nEnd"),
        ("## H\n\n@a.md\n@b.md\n\n## I\n\n@c.md", 2, 4, "## H\n\n@a.md\n\n## I\n\n@b.md\n@c.md"),
    ],
)
def test_a_move_changes_only_the_order(user, before, moved, position, after):
    user.write("CLAUDE.md", in_region("a", before))
    user.cm("region", "move-item", "a", user.rows("region", "show", "a")[moved]["address"], "--position", position)
    assert user.claude_md.read_text() == in_region("a", after)


@pytest.mark.parametrize("item", ["- `src/legacy/`", "`@docs/db.md`\n* Tables", "~~~sh\nmake\n~~~", "##   Wide"])
def test_an_item_keeps_its_spelling_in_another_region(user, item):
    user.write("CLAUDE.md", in_region("a", f"# A\n\n{item}") + in_region("b", "# B"))
    user.cm("region", "move-item", "a", user.rows("region", "show", "a")[1]["address"], "--into", "b")
    assert user.claude_md.read_text() == in_region("a", "# A") + in_region("b", f"# B\n\n{item}")


def test_export_and_import(user):
    user.write("CLAUDE.md", DOCS)
    everything = user.cm("region", "export").stdout
    user.cm("region", "import", "-", "--file", "other.md", stdin=everything)
    assert user.cm("region", "export", "--file", "other.md").stdout == everything

    one = json.loads(user.cm("region", "export", "docs").stdout)
    del one["items"][0]
    user.cm("region", "import", user.write("one.json", "\ufeff" + json.dumps(one)))
    assert user.claude_md.read_text() == DOCS.replace("## Docs\n\n", "")


def test_references_are_imported_once_and_respelled_for_their_new_file(user):
    user.write("docs/b.md", "# Billing\n")
    user.write("docs/deep/a.md", "no title\n")
    user.write("docs/picture.png", "")
    user.cm("region", "import-refs", "docs", "docs")
    user.cm("region", "import-refs", "docs", "docs")
    assert "\n- `@docs/b.md`\n  - Billing\n- `@docs/deep/a.md`\n<!--" in user.claude_md.read_text()
    user.cm("region", "import-refs", "docs", "CLAUDE.md", "--file", "web/CLAUDE.md", "--type", "direct-ref")
    assert "\n@../docs/b.md\n@../docs/deep/a.md\n" in (user.project / "web/CLAUDE.md").read_text()


def test_short_paths_are_written_as_real_ones(user):
    user.cm("region", "add", "docs", "@context/a.md")
    user.cm("config", "set", "regions.context_folder", "notes")
    user.cm("region", "add-item", "docs", "indirect-ref", "@context/b.md")
    user.write("context/c.md", "")
    user.cm("region", "add-item", "docs", "direct-ref", "context/c.md")
    assert contents(user) == ["docs/claude-context/a.md", "notes/b.md", "context/c.md"]


def test_templates_and_the_users_own(user):
    (user.cm_home / "data/templates").mkdir(parents=True)
    (user.cm_home / "data/templates/release.md").write_text("## Release\n")
    offered = user.cm("region", "templates").stdout.split()
    assert offered == ["architecture", "compact-instructions", "conventions", "references", "release", "tools"]
    for name in offered:
        user.cm("region", "add", name, "--template", name)
    assert all(region["items"][0]["type"] == "heading" for region in user.rows("region", "list"))


def test_markers_in_a_fence_are_text(user):
    user.write("CLAUDE.md", f"````md\n{DOCS}<!-- MEMORY_START: open -->\n````\n")
    assert names(user) == []


def test_a_lone_agents_md_is_edited_rather_than_hidden(user):
    agents = user.write("AGENTS.md", NOTES)
    user.cm("region", "add", "docs")
    assert "MEMORY_START: docs" in agents.read_text()
    assert not user.claude_md.exists()


def test_a_dry_run_shows_the_diff_only(user):
    user.write("CLAUDE.md", NOTES)
    assert "+<!-- MEMORY_START: docs -->" in user.cm("region", "add", "docs", "--dry-run").stdout
    assert user.claude_md.read_text() == NOTES


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (NOTES + "<!-- MEMORY_START: a -->\n", ["add", "b"], 'CLAUDE.md:4: region "a" has no MEMORY_END'),
        (DOCS + DOCS, ["delete", "docs"], 'CLAUDE.md:16: there are two regions "docs"'),
        ("<<<<<<< HEAD\n", ["add", "b"], "CLAUDE.md:1: a merge conflict"),
        (NOTES, ["add", "b", "```\nopen fence"], "unclosed code fence"),
        ("x".encode("utf-16"), ["add", "b"], "UTF-16"),
        (DOCS, ["add", "docs"], "already a region"),
        (DOCS, ["add", "a --> b"], "cannot name a region"),
        (DOCS, ["delete", "nothing"], "the file has docs"),
        (DOCS, ["add-item", "docs", "text", "<!-- MEMORY_END: docs -->"], "break the markers"),
        (DOCS, ["add-item", "docs", "table", "x"], "must be one of heading"),
        (DOCS, ["add-item", "docs", "text", "x", "--position", "9"], "from 1 to 7"),
        (DOCS, ["delete-item", "docs", "text-0"], 'no item "text-0"'),
        (DOCS, ["replace", "docs"], "needs the new text"),
        (DOCS, ["import", "CLAUDE.md"], "CLAUDE.md"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(user, text, words, message):
    before = user.write("CLAUDE.md", text).read_bytes()
    assert message in user.cm("region", *words, code=2).stderr
    assert user.claude_md.read_bytes() == before


def test_an_edit_can_be_undone(user):
    user.write("CLAUDE.md", NOTES)
    user.cm("region", "add", "docs", "--template", "tools")
    user.cm("undo")
    assert user.claude_md.read_text() == NOTES
