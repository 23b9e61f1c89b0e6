"""The real clients, each run with the mock model in a network namespace of their own.

CM_TEST_CLIENTS names a folder in which `npm install` has installed tests/clients/package.json.
pi needs Node 22.19: if the PATH has an older one, put a newer one in that folder, as node/bin/node.
"""

import json
import os
import shutil
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import mock_model

CODEX_CONFIG = f"""model_provider = "mock"

[model_providers.mock]
name = "mock"
wire_api = "responses"
base_url = "{mock_model.URL}/v1"
env_key = "MOCK_API_KEY"
"""


@dataclass
class Exchange:
    """What a command printed, and the bodies of the requests that reached the model meanwhile."""

    returncode: int
    stdout: str
    stderr: str
    requests: list

    @property
    def sent(self):
        return json.dumps(self.requests, ensure_ascii=False)


class Clients:
    def __init__(self, user, installed):
        self.user = user
        self.folder = user.home.parent / "clients"
        programs = self.folder / "bin"
        programs.mkdir(parents=True)
        for name in ("claude", "codex", "gemini", "copilot", "pi"):
            program = installed / "node_modules/.bin" / name
            assert program.exists(), f"{program} is missing: run `npm install` in {installed}"
            (programs / name).symlink_to(program)
        # Its launcher is only made by an install script, which npm may skip.
        (programs / "opencode").symlink_to(min(installed.glob("node_modules/opencode-*-*/bin/opencode")))
        (programs / "node").symlink_to(shutil.which("node", path=f"{installed}/node/bin:{os.environ['PATH']}"))
        self.env = {
            "PATH": f"{programs}:{user.env['PATH']}",
            "ANTHROPIC_BASE_URL": mock_model.URL,
            "ANTHROPIC_API_KEY": "not-a-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "MOCK_API_KEY": "not-a-key",
        }
        Path(user.env["CLAUDE_CONFIG_DIR"]).mkdir(exist_ok=True)
        Path(user.env["CODEX_HOME"]).mkdir(exist_ok=True)
        (Path(user.env["CODEX_HOME"]) / "config.toml").write_text(CODEX_CONFIG)

    def run(self, *command, script=None, env=None, **options):
        """Runs any command, with the clients on its PATH and the mock playing `script` (see mock_model.py)."""
        name = uuid.uuid4().hex
        script_file, log = self.folder / f"{name}.json", self.folder / f"{name}.log"
        script_file.write_text(json.dumps(script or {}))
        log.touch()
        isolate = ["unshare", "--net"] + (["--map-root-user"] if os.geteuid() else [])
        mock = [sys.executable, mock_model.__file__, script_file, log]
        result = self.user.run(*isolate, *mock, *command, env=self.env | (env or {}), **options)
        requests = [json.loads(line) for line in log.read_text().splitlines()]
        return Exchange(result.returncode, result.stdout, result.stderr, requests)

    def claude(self, prompt, *flags, **options):
        return self.run("claude", "-p", prompt, *flags, **options)

    def codex(self, prompt, *flags, **options):
        return self.run("codex", "exec", "--skip-git-repo-check", *flags, prompt, **options)

    def _configure(self, name, settings):
        path = self.user.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | settings))

    def gemini(self, prompt, *flags, **options):
        self._configure(".gemini/settings.json", {"security": {"auth": {"selectedType": "gemini-api-key"}}})
        self._configure(".gemini/trustedFolders.json", {str(self.user.home): "TRUST_FOLDER"})
        env = {"GEMINI_API_KEY": "not-a-key", "GOOGLE_GEMINI_BASE_URL": mock_model.URL, "GEMINI_CLI_NO_RELAUNCH": "1"}
        command = ["gemini", "-m", mock_model.GEMINI_MODEL, "--approval-mode", "yolo", *flags, "-p", prompt]
        return self.run(*command, env=env, **options)

    def pi(self, prompt, *flags, **options):
        mock = {"baseUrl": mock_model.URL, "api": "anthropic-messages", "apiKey": "not-a-key", "models": [{"id": "m"}]}
        self._configure(".pi/agent/models.json", {"providers": {"mock": mock}})
        command = ["pi", "--provider", "mock", "--model", "m", *flags, "-p", prompt]
        return self.run(*command, env={"PI_OFFLINE": "1"}, **options)

    def copilot(self, prompt, *flags, **options):
        env = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": mock_model.URL,
            "COPILOT_PROVIDER_API_KEY": "not-a-key",
            "COPILOT_MODEL": "claude-sonnet-4-5",
        }
        return self.run("copilot", "-p", prompt, "--allow-all-tools", *flags, env=env, **options)

    def opencode(self, prompt, *flags, **options):
        provider = {"anthropic": {"options": {"baseURL": f"{mock_model.URL}/v1", "apiKey": "not-a-key"}}}
        self._configure(".config/opencode/opencode.json", {"provider": provider, "permission": "allow"})
        env = {f"OPENCODE_DISABLE_{what}": "1" for what in ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")}
        # Before it loads any plugin it fetches a package, and would try for over a minute.
        env["npm_config_offline"] = "true"
        return self.run("opencode", "run", "-m", "anthropic/claude-sonnet-4-5", *flags, prompt, env=env, **options)


@pytest.fixture
def clients(user):
    installed = os.environ.get("CM_TEST_CLIENTS")
    if not installed:
        pytest.skip("CM_TEST_CLIENTS is not set; docs/install.md says how to test with the real clients")
    return Clients(user, Path(installed).resolve())
