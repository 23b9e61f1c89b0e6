"""Only agents/ knows the agents."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
AGENTS = sorted(folder.name for folder in (ROOT / "agents").iterdir() if folder.is_dir())
NAME = re.compile(rf"(?<![a-z])({'|'.join(AGENTS)})(code)?(?![a-z])|AGENTS\.md", re.IGNORECASE)
TOKEN = re.compile(r"""//[^\n]*|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)
HELP = re.compile(r"^const Registration .*?^\}\);", re.DOTALL | re.MULTILINE)
# The product's name, its own files, a word in the receipts of installations, and a column of the sources.
OURS = re.compile(
    r"claude-memory|\.claude/(cm\.toml|cm-topics|team-memory\.md|decisions\.log)|codex_toml"
    r"""|^"(a )?cursor"$|cursor(?= = 'null'| ->|,\n)"""
)
# These hold help texts or examples outside a command's registration.
EXAMPLES = {"tools/cli/main.cpp", "tools/hook/main.cpp", "stages/dream/reading/entry_input.cpp"}


def literals_naming_agents(source):
    tokens = (token[0] for token in TOKEN.finditer(HELP.sub("", source)))
    return [token for token in tokens if not token.startswith("//") and NAME.search(OURS.sub("", token))]


def test_no_other_code_names_an_agent():
    found = {
        name: literals
        for folder in ("base", "text", "index", "stages", "tools")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".cpp", ".h") and (name := str(file.relative_to(ROOT))) not in EXAMPLES
        if (literals := literals_naming_agents(file.read_text()))
    }
    assert found == {}


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        ('if (agent == "codex") return;', True),
        ("auto sql = R\"(WHERE\nkind = 'gemini')\";", True),
        ('c == \'"\' && environment("CLAUDE_CONFIG_DIR")', True),
        ('root / "AGENTS.md"', True),
        ('// as "claude" does', False),
        ('root / ".claude/cm.toml"', False),
    ],
)
def test_what_counts_as_naming_one(source, is_found):
    assert bool(literals_naming_agents(source)) == is_found
