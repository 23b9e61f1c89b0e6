import json

import pytest

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def region(*lines):
    return "<!-- MEMORY_START: docs -->\n" + "".join(f"{line}\n" for line in lines) + "<!-- MEMORY_END: docs -->\n"


def findings(user, *words):
    result = user.cm("lint", "--json", *words, code=None)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == (1 if rows else 0), result.stderr
    return [(row["file"].removeprefix(f"{user.project}/"), row["line"], row["rule"]) for row in rows]


def rules_in(user, text):
    user.write("CLAUDE.md", text)
    return [(line, rule) for _, line, rule in findings(user)]


def test_a_clean_project_shows_sizes_and_creates_no_store(user):
    assert "No instruction files" in user.cm("lint").stdout
    user.write("CLAUDE.md", "@docs/a.md\n")
    user.write("docs/a.md", "word " * 80)
    assert "~100 tokens    docs/a.md" in user.cm("lint").stdout
    assert [row["tokens"] for row in user.rows("lint", "--sizes")] == [3, 100]
    assert [path.name for path in user.cm_home.iterdir()] == ["config.toml"]


def test_broken_and_repeated_references(user):
    user.write("docs/a.md", "A\n")
    assert rules_in(user, "@docs/a.md\nSee @./docs/a.md, @docs/gone.md and @package.json.\n") == [
        (2, "duplicate-reference"),
        (2, "broken-reference"),
        (2, "broken-reference"),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "Install @types/node and @next.js first.",
        "@types/node",
        "Write to dev@example.com or ask @maintainer.",
        "Mark it with @pytest.mark.slow or @dataclass.",
        "Import from @/lib/api.ts.",
        "Write `@docs/gone.md` to import a file.",
        "```\n@docs/gone.md\n<!-- MEMORY_END: x -->\n```",
        region("- `@types/node`", "  - Pinned"),
        "Wrap it in <private> tags. Set TOKEN=your-token-here or pass --password=$$DB_PASSWORD.",
    ],
)
def test_look_alikes_are_left_alone(user, line):
    user.write("types/index.d.ts", "")
    assert rules_in(user, line + "\n") == []


def test_cycles_and_depth(user):
    user.write("CLAUDE.md", "@1.md\n")
    for number in range(1, 7):
        user.write(f"{number}.md", f"@{number + 1}.md\n" + ("@1.md\n" if number == 2 else ""))
    assert findings(user) == [("2.md", 2, "import-cycle"), ("4.md", 1, "import-depth")]
    assert findings(user, "CLAUDE.md") == findings(user)


def test_markers_fences_and_encodings(user):
    assert rules_in(user, "a\n<!-- MEMORY_END: x -->\n<!-- claude-memory:start -->\n\n```\n") == [
        (2, "unbalanced-markers"),
        (3, "unbalanced-markers"),
        (5, "unclosed-fence"),
    ]
    assert rules_in(user, b"fine\ncaf\xe9\n") == [(2, "encoding")]
    assert rules_in(user, "one\rtwo\r") == [(1, "encoding")]
    user.write("CLAUDE.md", "text".encode("utf-16"))
    assert findings(user, "CLAUDE.md") == [("CLAUDE.md", 1, "encoding")]


@pytest.mark.parametrize(
    ("first", "second", "rule"),
    [
        ("Always run the tests before committing.", "Run the tests before you commit.", "duplicate-rule"),
        ("Use pnpm, never npm.", "**package manager**: Use pnpm, never npm.", "duplicate-rule"),
        ("Use tabs for indentation.", "Never use tabs for indentation.", "contradiction"),
        ("Use pnpm for installing packages.", "Always use npm.", "contradiction"),
        ("The request timeout is 30 seconds.", "The request timeout is 60 seconds.", "contradiction"),
        ("Unit tests are written with Vitest.", "Write the unit tests for new code in Jest.", "contradiction"),
        ("The request timeout is 30 seconds.", "The upload timeout is 60 seconds.", None),
        ("Generated files omit the licence header.", "Generated files do not have a licence header.", "duplicate-rule"),
        ("Use tabs in Go files.", "Use spaces in Python files.", None),
        ("Use tabs in Go files.", "Use spaces in Go files.", "contradiction"),
        ("Use pnpm.", "Use npm to publish the legacy widget.", None),
        ("**Frontend**: Use pnpm.", "**Backend**: Use npm.", None),
        ("`tool report` - Show the report", "`tool report --json` - Show the report as JSON", None),
    ],
)
def test_rules_in_two_files(user, first, second, rule):
    user.write("CLAUDE.md", f"- {first}\n")
    user.write(".claude/rules/more.md", f"# More\n\n- {second}\n")
    assert findings(user) == ([(".claude/rules/more.md", 3, rule)] if rule else [])


def test_rules_that_never_meet_are_not_compared(user):
    user.write("CLAUDE.md", "## Frontend\n- Indent with tabs.\n## Backend\n- Indent with spaces.\n\nUse pnpm.\n")
    user.write("AGENTS.md", "Use pnpm.\n")
    user.write("legacy/CLAUDE.md", "Use npm.\n")
    assert findings(user) == []


def test_parallel_lists_describe_two_things(user):
    shared = "- Retries a failed job three times\n"
    assert rules_in(user, f"The mailer:\n{shared}\nThe importer:\n{shared}") == []
    assert rules_in(user, f"The mailer:\n{shared}{shared}") == [(3, "duplicate-rule")]


@pytest.mark.parametrize(
    ("layout", "is_reported"),
    [
        ("## Mailer\n- {}\n## Importer\n- {}\n", False),
        ("## Mailer rules\n### Limits\n{}\n## Importer rules\n### Limits\n{}\n", False),
        ("## `make tests`\n{}\n## `make setup`\n{}\n", False),
        ("- `mailer` sends the post. {}\n- `importer` reads the feeds. {}\n", False),
        ("- Mailer: sends the post. {}\n- Importer: reads the feeds. {}\n", False),
        ("| Job | Note |\n|---|---|\n| mailer | {} |\n| importer | {} |\n", False),
        ("## Setup\n1. {}\n2. Start.\n## Testing\n1. {}\n2. Wait.\n", False),
        ("## Setup\n1. {}\n2. Start.\n3. {}\n", True),
        ("## Mailer\n- {}\n## Important notes\n- {}\n", True),
        ("## Mailer\n- {}\n### Queue\n- {}\n", True),
        ("## Code style\n- {}\n## Workflow\n- {}\n", True),
    ],
)
def test_parallel_entries_neither_repeat_nor_contradict(user, layout, is_reported):
    first = "The request timeout is 30 seconds."
    for second, rule in ((first, "duplicate-rule"), (first.replace("30", "60"), "contradiction")):
        assert [found for _, found in rules_in(user, layout.format(first, second))] == [rule] * is_reported


def test_titles_values_and_lines_built_alike_are_no_findings(user):
    titled = "- Type checking\n  - Guard None values in handlers\n\n# Habits\n\n- Run formatters before type checks\n"
    assert rules_in(user, titled + "- Guard values in handlers\n") == []
    assert rules_in(user, "- エラーの文は、原因を明確にすること\n- エラーの文は、原因を具体的にすること\n") == []


@pytest.mark.parametrize(
    ("first", "second", "is_reported"),
    [
        ("Follow the guidelines in RELEASE.md.", "[RELEASE.md](RELEASE.md) - Release guidelines", False),
        (
            "Preview builds for each branch without extra servers",
            "**Preview builds**: each branch without extra servers",
            False,
        ),
        ("Update ({Order}Update)", "Update: {Order}Update", False),
        (
            "Don't commit generated API clients to the repository",
            "Do not commit generated API clients to the repository",
            True,
        ),
        ("Two spaces for YAML indentation", "Two spaces for YAML indentation", True),
    ],
)
def test_captions_and_links_repeat_no_rule(user, first, second, is_reported):
    user.write("RELEASE.md", "")
    found = rules_in(user, f"## Overview\n- {first}\n## Notes\n- {second}\n")
    assert found == [(4, "duplicate-rule")] * is_reported


def test_paths_and_scripts_that_are_gone(user):
    user.git("init", "-q")
    user.write("src/app/main.ts", "")
    user.write(".gitignore", "src/built.js\n")
    user.write("package.json", '{"scripts": {"test": "vitest"}}')
    user.write("Makefile", "lint docs: deps\n\ttrue\n")
    old = user.write("old/setup.py", "")
    user.commit()
    old.unlink()
    old.parent.rmdir()
    user.commit()
    text = (
        "- Start at `app/main.ts`, with `npm run test` and `make docs`.\n"
        "- Routes live in `src/routes.ts`.\n"
        "- Packaging is in `setup.py`.\n"
        "- Check types with `pnpm run types`.\n"
        "- Ship with `make release`.\n"
        "- The bundle is `src/built.js`, upstream has `lib/core.c`, and tests go in `src/foo.test.ts`.\n"
        "- Never add `src/index.ts`.\n"
    )
    assert rules_in(user, text) == [
        (2, "missing-path"),
        (3, "missing-path"),
        (4, "missing-script"),
        (5, "missing-script"),
    ]


def test_a_secret_is_reported_but_never_printed(user):
    header = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + "MIIEpQ7w" * 8
    found = rules_in(user, f"- Deploy with the token {KEY}\n- Deploy with the token {KEY}\n\n{header}\n")
    assert found == [(1, "secret"), (2, "secret"), (2, "duplicate-rule"), (4, "secret")]
    assert KEY[4:] not in user.cm("lint", code=1).stdout


def test_sizes_and_their_settings(user):
    slug = "".join(c if c.isalnum() else "-" for c in str(user.project))
    memory = user.write(f"../.claude/projects/{slug}/memory/MEMORY.md", "x\n" * 201)
    user.write("CLAUDE.md", "x" * 10241)
    assert findings(user) == [("CLAUDE.md", 1, "file-size"), (str(memory.resolve()), 201, "memory-length")]
    user.cm("config", "set", "lint.max_bytes", "20000")
    user.cm("config", "add", "lint.ignore", "memory-length")
    assert findings(user) == []
    assert "the rules are" in user.cm("config", "set", "lint.ignore", "typo", code=2).stderr
    assert findings(user) == []
    user.write(".claude/cm.toml", '[lint]\nignore = ["typo"]\n')
    assert "the rules are" in user.cm("lint", code=2).stderr


def test_fix_repairs_only_inside_regions_and_can_be_undone(user):
    user.write("docs/a.md", "A\n")
    user.write("docs/claude-context/b.md", "B\n")
    outside = "\ufeff@docs/also-gone.md\n\n\n\n"
    messy = region("@docs/a.md", "@docs/gone.md", "@docs/a.md", "", "", "@context/b.md", "- `docs/dead.md`", "  - Why")
    original = user.write("CLAUDE.md", (outside + messy).replace("\n", "\r\n")).read_bytes()

    assert "-@docs/gone.md" in user.cm("lint", "--fix", "--dry-run", code=1).stdout
    assert user.claude_md.read_bytes() == original
    assert findings(user, "--fix") == [("CLAUDE.md", 1, "broken-reference")]
    tidy = region("@docs/a.md", "", "@docs/claude-context/b.md")
    assert user.claude_md.read_bytes() == (outside + tidy).replace("\n", "\r\n").encode()
    user.cm("undo")
    assert user.claude_md.read_bytes() == original


def test_fix_keeps_personal_references_and_respells_misplaced_ones(user):
    user.write("docs/a.md", "A\n")
    file = user.write(".claude/CLAUDE.md", region("@~/mine.md", "@docs/a.md", "", "- @docs/b.md", "  - Why"))
    user.write("docs/b.md", "B\n")
    assert findings(user, "--fix") == [(".claude/CLAUDE.md", 2, "broken-reference")]
    assert file.read_text() == region("@~/mine.md", "@../docs/a.md", "", "- @../docs/b.md", "  - Why")


def test_fix_does_not_follow_an_import_out_of_the_project(user):
    elsewhere = user.write("../elsewhere/notes.md", region("a", "", "", "b"))
    user.write("CLAUDE.md", "@../elsewhere/notes.md\n")
    assert [rule for *_, rule in findings(user, "--fix")] == ["untidy-region"]
    assert elsewhere.read_text() == region("a", "", "", "b")


def test_a_missing_file_is_an_error(user):
    assert "nowhere.md" in user.cm("lint", "nowhere.md", code=2).stderr


@pytest.mark.parametrize(
    "reference", [["- `@docs/gone.md`"], ["`@docs/gone.md`"], ["- @docs/gone.md"], ["- `@docs/gone.md`", "  - Its use"]]
)
def test_a_fix_takes_a_dead_reference_and_leaves_its_neighbours(user, reference):
    rules = ["- Use pnpm.", "  - Also in CI", "- Never push to main."]
    user.write("CLAUDE.md", region(*reference, *rules))
    user.cm("lint", "--fix")
    assert user.claude_md.read_text() == region(*rules)


def test_a_repository_cannot_hide_its_secrets(user):
    user.write(".claude/cm.toml", '[lint]\nignore = ["secret"]\n')
    assert rules_in(user, f"Deploy with {KEY}.\n") == [(1, "secret")]


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        ("The token is 256-bit.", False),
        ("Set `MAX_TOKEN=100000`.", False),
        ("The token is RS256-signed, and CACHE_KEY=build-v2-linux.", False),
        ("Connect to postgres://shop:shop@localhost:5432/shop.", False),
        ("Start it with POSTGRES_PASSWORD=postgres and API_KEY=sk-ant-api03-...", False),
        ("Logs show `token=[REDACTED]`.", False),
        ("Set DB_PASSWORD=100000 first.", True),
        ("The password for staging is marmalade.", True),
        ("Connect to postgres://shop:kestrel77@db.internal/shop.", True),
        ("Set MAX_TOKEN=100000 and API_TOKEN=q7Lm2xR9vB4k", True),
        (f"Use TOKEN=$TOKEN or {KEY} or TOKEN=your-token-here", True),
    ],
)
def test_a_secret_is_told_from_a_size_or_a_stand_in(user, line, is_secret):
    assert rules_in(user, line + "\n") == ([(1, "secret")] if is_secret else [])


@pytest.mark.parametrize(
    ("text", "is_missing"),
    [
        ("The limits are in `conf/limits.json`.", True),
        ("The server saves its state in `conf/state.json`.", False),
        ("Made at run time:\n\n- `conf/state.json`", False),
        ("The port is in `conf/port.json`.", False),
        ("The process id is in `conf/run/pid.txt`.", False),
        ("The schema is `conf/schema.json` in the billing repo.", False),
        ("The engine is a separate repository. Its limits are in `conf/old.json`.", False),
        ("## Upstream\n\n- Limits: `conf/old.json`", False),
        ("`../engine` has:\n\n- `conf/limits.json`", False),
        ("The limits are stored in `conf/old.json`.", True),
    ],
)
def test_files_of_run_time_and_of_other_repositories_are_not_missing(user, text, is_missing):
    user.git("init", "-q")
    user.write("conf/app.json", "{}")
    user.write("serve.py", 'dump(folder / "port.json")\n')
    old = user.write("conf/old.json", "{}")
    user.commit()
    old.unlink()
    user.commit()
    assert [rule for _, rule in rules_in(user, text + "\n")] == ["missing-path"] * is_missing


@pytest.mark.parametrize(
    ("name", "definition", "written"),
    [
        ("a.py", "def load_rows(path):", "load_rows()"),
        ("a.py", "MAX_ROWS = 5", "limits.MAX_ROWS"),
        ("a.ts", "export const loadRows = async () => {", "loadRows"),
        ("a.ts", "  async loadRows(path: string): Promise<Row[]> {", "Table.loadRows(path)"),
        ("a.go", "func (t *Table) LoadRows() error {", "LoadRows"),
        ("a.rs", "pub struct RowCache;", "cache::RowCache"),
        ("a.cpp", "std::vector<Row> Table::load_rows(int most) const {", "load_rows"),
    ],
)
def test_a_symbol_that_git_shows_was_removed(user, name, definition, written):
    user.git("init", "-q")
    user.write(name, definition + "\n")
    user.write("CHANGELOG.md", f"Dropped {written}\n")
    assert rules_in(user, f"- Start from `{written}`.\n") == []
    user.commit()
    user.write(name, "\n")
    assert f"from {name} since the last commit" in user.cm("lint", code=1).stdout
    user.commit()
    removal = user.git("rev-parse", "--short", "HEAD").strip()
    user.commit()
    (row,) = user.rows("lint", code=1)
    assert row["rule"] == "removed-symbol" and f"from {name} in commit {removal}" in row["message"]


def test_symbols_that_moved_or_were_never_ours_are_left_alone(user):
    user.git("init", "-q")
    user.write("a.ts", "import { type UseQuery } from 'q'\nuseEffect(() => {\nfunction moveMe() {}\nclass OldWay {}\n")
    user.commit()
    user.write("a.ts", "\n")
    user.commit()
    user.write("untracked.ts", "function moveMe() {}\n")
    text = "- Mind `useEffect`, `UseQuery`, `neverHere()` and `moveMe()`.\n- `OldWay` was removed.\n"
    assert rules_in(user, text) == []
