"""Writes stores/format-N.* with the binaries in $CM_BUILD, in their format: python3 tests/index/make_store.py"""

import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.blocks import FACTS, memory, replace  # noqa: E402
from support.transcripts import call  # noqa: E402
from support.user import User  # noqa: E402

with tempfile.TemporaryDirectory() as folder:
    user = User(Path(folder).resolve())
    user.clock = datetime(2026, 3, 2, 9, tzinfo=UTC)
    session = user.says("Always use pnpm here, never npm.", "The quokka dashboard is slow today", session="first")
    user.append(session, *call(user, session, "Bash", {"command": "pnpm test"}))
    user.append(session, user.record(session, "assistant", "The wombat importer retries each failed row. " * 12))
    user.says("Never commit directly to main.", "Always indent with tabs.", session="second")
    user.says("Use Zod for request validation.", "Use Vitest for unit tests.", session="third")
    user.says("We deploy with Kamal.", "I'd rather keep handlers thin and put logic in services.", session="fourth")
    user.write("CLAUDE.md", "# Shop\n\n- Never edit generated files.\n")
    user.cm("dream")
    user.cm("review", "accept", memory(user, "Vitest")["id"])
    user.cm("review", "reject", memory(user, "handlers thin")["id"])
    user.cm("remember", "Never edit generated files.", code=1)
    user.cm("guard", "add", "pnpm, never npm")
    user.cm("forget", "commit directly")
    user.cm("remember", "Indent with spaces.")
    user.cm("remember", FACTS[1], env={"CLAUDECODE": "1"})
    replace(user.claude_md, "Indent with spaces.", "Indent with two spaces.")
    user.cm("publish")
    user.cm("remember", FACTS[0])
    user.cm("config", "set", "retention.tool_days", "0")
    user.cm("gc")

    store = user.cm_home / "store.db"
    version = user.run("sqlite3", store, "PRAGMA user_version").stdout.strip()
    dump = user.run("sqlite3", store, ".dump").stdout.replace(str(user.home), "/home/dev")
    stores = Path(__file__).parent / "stores"
    (stores / f"format-{version}.sql").write_text(f"{dump}PRAGMA user_version = {version};\n")
    (stores / f"format-{version}.md").write_text(user.claude_md.read_text())
    export = user.cm("export").stdout.replace(str(user.home), "/home/dev")
    (stores / f"format-{version}.jsonl").write_text(export)
