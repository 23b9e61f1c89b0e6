"""A store moves to another machine through `cm export` and `cm import`."""

import pytest
from support.blocks import FACTS, memory, snapshot
from support.user import User


@pytest.fixture
def laptop(tmp_path):
    return User(tmp_path.resolve() / "laptop")


@pytest.fixture
def archive(user):
    user.says("Always use pnpm here, never npm.", "The quokka dashboard is slow today")
    user.says("Never commit directly to main.")
    user.cm("dream")
    user.cm("forget", "commit directly")
    user.cm("remember", FACTS[0])
    user.cm("remember", FACTS[1], env={"CLAUDECODE": "1"})
    user.cm("remember", "Lint styles with stylelint.", "--paths", "web/**")
    user.cm("export", user.home / "memory.jsonl")
    return user.home / "memory.jsonl"


def listing(person):
    lines = person.cm("list", "--status", "all", "--json").stdout.replace(str(person.home), "~")
    return sorted(lines.splitlines())


def test_everything_arrives_with_its_paths_mapped(user, laptop, archive):
    laptop.cm("import", archive)
    assert not laptop.claude_md.exists()
    assert laptop.rows("list-needs-dreaming") == []
    assert listing(laptop) == listing(user)
    laptop.cm("dream")
    assert laptop.claude_md.read_text() == user.claude_md.read_text()
    assert "quokka" in laptop.rows("search", "quokka")[0]["text"]
    assert archive.stat().st_mode & 0o077 == 0


def test_importing_twice_or_back_again_changes_nothing(user, laptop, archive):
    before = listing(user)
    laptop.cm("import", archive)
    (again,) = laptop.rows("import", archive)
    assert (again["added"], again["turns"]) == (0, 0)
    user.cm("import", stdin=laptop.cm("export").stdout)
    assert listing(user) == listing(laptop) == before


def test_ids_stay_where_two_projects_of_one_name_say_the_same(user, laptop):
    twin = user.home / "old/shop"
    twin.mkdir(parents=True)
    user.cm("remember", FACTS[1])
    for folder in (twin, user.project):
        user.cm("remember", FACTS[0], cwd=folder)
    laptop.cm("import", stdin=user.cm("export").stdout)
    assert listing(laptop) == listing(user)


def test_map_names_another_folder(user, laptop, archive):
    folder = laptop.home / "my code/store"
    folder.mkdir(parents=True)
    laptop.cm("import", archive, "--map", f"{user.project}/=~/my code/store")
    assert laptop.values(cwd=folder) == user.values()
    assert laptop.values() == []


def test_a_clone_of_the_same_remote_needs_no_map(user, laptop):
    clone = laptop.home / "elsewhere"
    clone.mkdir()
    laptop.project.rmdir()
    laptop.project = clone
    for person, remote in ((user, "git@example.com:acme/shop.git"), (laptop, "https://example.com/acme/shop")):
        person.git("init", "-q")
        person.git("remote", "add", "origin", remote)
        person.cm("publish")
    user.cm("remember", FACTS[0])
    laptop.cm("import", stdin=user.cm("export").stdout)
    assert FACTS[0] in (clone / "CLAUDE.md").read_text()


def test_the_gate_holds(laptop, archive):
    laptop.write("CLAUDE.md", f"- {FACTS[0]}\n- Use npm, never pnpm.\n")
    laptop.cm("publish")
    assert laptop.rows("import", archive)[0]["blocked"] == 1
    assert memory(laptop, "pnpm")["status"] == "pending"
    assert laptop.claude_md.read_text().count(FACTS[0]) == 1


def test_the_later_decision_stands_on_both_machines(user, laptop, archive):
    laptop.cm("import", archive)
    laptop.cm("forget", "invoices")
    user.cm("remember", "Use yarn, never pnpm.")
    laptop.cm("import", stdin=user.cm("export").stdout)
    user.cm("import", stdin=laptop.cm("export").stdout)
    assert user.values() == laptop.values() == ["Lint styles with stylelint.", "Use yarn, never pnpm."]


def test_what_is_excluded_here_stays_out(laptop, archive):
    laptop.cm("config", "exclude", laptop.project)
    laptop.cm("import", archive)
    assert "quokka" not in laptop.cm("export").stdout
    assert laptop.rows("list", "--all", "--status", "all") == []


def test_one_project_can_travel_alone(user, archive):
    other = user.home / "blog"
    other.mkdir()
    user.says("The wombat theme needs a footer", cwd=other)
    user.cm("dream", cwd=other)
    exported = user.cm("export", "--project", other).stdout
    assert "wombat" in exported
    assert "quokka" not in exported


def test_undo_takes_the_memories_back(laptop, archive):
    laptop.cm("publish")
    laptop.cm("import", archive)
    laptop.cm("undo")
    assert laptop.values() == []


def test_a_dry_run_changes_nothing(laptop, archive):
    before = snapshot(laptop.home)
    assert laptop.rows("import", archive, "--dry-run")[0]["added"] == 5
    assert snapshot(laptop.home) == before


def test_a_bom_crlf_and_blank_lines_make_no_difference(user, laptop, archive):
    archive.write_bytes(b"\xef\xbb\xbf" + archive.read_bytes().replace(b"\n", b"\r\n\r\n"))
    laptop.cm("import", archive)
    assert listing(laptop) == listing(user)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: text.rindex('{"type":"end"')], "cut short"),
        (lambda text: text[: len(text) // 2], "memory.jsonl:"),
        (lambda text: text.replace('"format":2', '"format":9'), "upgrade cm"),
        (lambda text: text.replace('"scope":"workspace"', '"scope":"galaxy"'), '"scope" must be'),
        (lambda text: '{"value": "Use pnpm."}\n', "cm export"),
    ],
)
def test_a_bad_file_imports_nothing(laptop, archive, spoil, message):
    archive.write_text(spoil(archive.read_text()))
    assert message in laptop.cm("import", archive, code=2).stderr
    assert laptop.rows("list", "--all", "--status", "all") == []
    assert "quokka" not in laptop.cm("export").stdout


def test_an_export_replaces_only_an_export(user):
    user.write("CLAUDE.md", "# Mine\n")
    (user.project / "link.jsonl").symlink_to("CLAUDE.md")
    for name in ("CLAUDE.md", "link.jsonl"):
        assert "is not an export" in user.cm("export", name, code=2).stderr
    assert user.claude_md.read_text() == "# Mine\n"
    user.cm("export", "out.jsonl")
    user.cm("remember", "Use pnpm.")
    user.cm("export", "out.jsonl")
    assert "Use pnpm." in (user.project / "out.jsonl").read_text()
