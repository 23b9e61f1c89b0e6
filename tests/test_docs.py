import re

from support.user import ROOT


def test_every_command_and_setting_is_in_the_manual(user):
    commands = (ROOT / "docs/commands.md").read_text()
    assert [verb for verb in user.cm("--verbs").stdout.split() if f"`{verb}`" not in commands] == []
    listed = re.findall(r"^\| `(\w+\.\w+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(row["key"] for row in user.rows("config"))


def test_links_lead_to_files():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
