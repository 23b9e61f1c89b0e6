"""A user with an empty home and one project, who runs the real binaries."""

import json
import os
import subprocess
import uuid
from datetime import datetime, timedelta
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("CM_BUILD", ROOT / "build")).resolve() / "bin"
SANITIZED = (BIN.parent / "tests/fuzz_parsers").exists()


class User:
    def __init__(self, folder):
        self.home = folder / "home"
        self.project = self.home / "shop"
        self.project.mkdir(parents=True)
        self.claude_md = self.project / "CLAUDE.md"
        self.cm_home = self.home / "cm"
        self.cm_home.mkdir()
        (self.cm_home / "config.toml").write_text(
            '[gate]\nmanaged_instructions = "~/managed/CLAUDE.md"\n[install]\nscheduler = "none"\n'
        )
        (self.home / ".gitconfig").write_text(
            "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
        )
        self.env = {
            "PATH": f"{BIN}:/usr/bin:/bin",
            "HOME": str(self.home),
            "CM_HOME": str(self.cm_home),
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "CODEX_HOME": str(self.home / ".codex"),
            "GIT_CONFIG_NOSYSTEM": "1",
            # A sanitizer's own exit code is 1, which is also the gate's.
            "ASAN_OPTIONS": "abort_on_error=1",
            "UBSAN_OPTIONS": "abort_on_error=1:print_stacktrace=1",
        }
        self.clock = datetime.now().astimezone() - timedelta(days=20)

    def run(self, *command, code=0, stdin="", cwd=None, env=None):
        """Runs a command and checks its exit code, unless `code` is None."""
        result = subprocess.run(
            [str(word) for word in command],
            input=stdin,
            cwd=cwd or self.project,
            env=self.env | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert code is None or result.returncode == code, f"{command}\n{result.stdout}{result.stderr}"
        return result

    def cm(self, *words, **options):
        return self.run(BIN / "cm", *words, **options)

    def rows(self, *words, **options):
        return [json.loads(line) for line in self.cm(*words, "--json", **options).stdout.split("\n") if line]

    def values(self, status="active", **options):
        return sorted(memory["value"] for memory in self.rows("list", "--status", status, **options))

    def git(self, *words, **options):
        return self.run("git", *words, **options).stdout

    def commit(self, message="work", **options):
        self.git("add", "-A", **options)
        self.git("commit", "-q", "--allow-empty", "-m", message, **options)

    def write(self, name, content):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def record(self, session, role, content, cwd=None, **fields):
        """One Claude Code record, a minute later than the last."""
        self.clock += timedelta(minutes=1)
        return {
            "type": role,
            "message": {"role": role, "content": content},
            "uuid": str(uuid.uuid4()),
            "timestamp": self.clock.isoformat(),
            "sessionId": session,
            "cwd": str(cwd or self.project),
            "gitBranch": "main",
            "entrypoint": "cli",
        } | fields

    def transcript(self, session):
        return self.home / ".claude/projects/any-name" / f"{session}.jsonl"

    def append(self, session, *records):
        path = self.transcript(session)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        return path

    def says(self, *prompts, session=None, cwd=None):
        """Types each prompt to Claude Code, in a new conversation unless one is named. Returns the session id."""
        session = session or str(uuid.uuid4())
        for prompt in prompts:
            self.append(
                session,
                self.record(session, "user", prompt, cwd),
                self.record(session, "assistant", [{"type": "text", "text": "Understood."}], cwd),
            )
        return session
