import re

from support.user import ROOT


def test_every_command_and_setting_is_in_the_manual(user):
    commands = (ROOT / "docs/commands.md").read_text()
    assert [verb for verb in user.cm("--verbs").stdout.split() if f"`{verb}`" not in commands] == []
    listed = set(re.findall(r"`(\w+\.\w+)`", (ROOT / "docs/settings.md").read_text())) - {"config.toml"}
    assert listed == {row["key"] for row in user.rows("config") if row["help"]}


def test_links_lead_to_files():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_links_lead_to_headings():
    for page in ROOT.glob("docs/*.md"):
        for name, anchor in re.findall(r"\]\(([\w.]*)#([\w-]+)\)", page.read_text()):
            headings = re.findall(r"^#+ (.*)", (page.parent / (name or page.name)).read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], page.name


def test_source_paths_in_the_manual_exist():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    pattern = r"`((?:base|text|index|agents|stages|tools|cmake)/[a-z_/]*(?:\.\w+)?)`"
    paths = [path for page in pages for path in re.findall(pattern, page.read_text())]
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []


def test_the_table_of_folders_is_that_of_the_build():
    declared = re.findall(r"^cm_folder\(([\w/]+)([^)]*)", (ROOT / "CMakeLists.txt").read_text(), re.MULTILINE)
    built = {name: rest.partition("LINKS")[0].partition("USES")[2].split() for name, rest in declared}
    rows = re.findall(r"^\| `([a-z/]+)` \|[^|]*\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    assert built and {name: re.findall(r"`(.*?)`", uses) for name, uses in rows} == built
