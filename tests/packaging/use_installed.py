"""Uses cm as a stranger would: not as root, from a new home, and with no network but loopback.

scripts/check-packages.sh runs it as root, in mount and network namespaces of its own. ROOT is a scratch root.

use_installed.py tarball ROOT PACKAGES_FOLDER
use_installed.py deb ROOT
use_installed.py source PREFIX HIDDEN_FOLDER...
"""

import json
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
import threading
import urllib.request
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support.models import ASIDE, CENTS, answer, fact
from support.schedulers import CRONTAB

NOBODY = 65534


def as_root(*command):
    subprocess.run(command, check=True, capture_output=True)


class Stranger:
    """The home has the same path inside the root as outside."""

    def __init__(self, root, home):
        self.root, self.home, self.project = root, home, home / "shop"
        self.project.mkdir()
        for folder in (home, self.project):
            os.chown(folder, NOBODY, NOBODY)
        if root != Path("/"):
            for path in (home, Path("/proc"), Path("/dev/null"), Path("/dev/urandom")):
                inside = root / path.relative_to("/")
                inside.parent.mkdir(parents=True, exist_ok=True)
                inside.mkdir(exist_ok=True) if path.is_dir() else inside.touch()
                as_root("mount", "--rbind", path, inside)
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(home),
            "CM_HOME": str(home / "cm"),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "CODEX_HOME": str(home / ".codex"),
        }
        self.write("cm/config.toml", '[gate]\nmanaged_instructions = "~/managed/CLAUDE.md"\n')

    def start(self, *command, path=None):
        enter = [shutil.which("chroot"), f"--userspec={NOBODY}:{NOBODY}", self.root]
        command = [*enter, "/bin/sh", "-c", 'cd "$0" && exec "$@"', self.project, *command]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, env=self.env | ({"PATH": path} if path else {}), text=True, **pipes)

    def run(self, *command, stdin="", path=None):
        process = self.start(*command, path=path)
        output, errors = process.communicate(stdin, timeout=300)
        assert process.returncode == 0, f"{command}\n{output}{errors}"
        return output

    def write(self, name, text):
        self.run("sh", "-c", 'mkdir -p "${0%/*}" && cat >"$0"', self.home / name, stdin=text)

    def uses(self, prefix):
        self.env["PATH"] = f"{prefix}/bin:/usr/bin:/bin"

    def says(self, session, text):
        record = {"type": "user", "message": {"role": "user", "content": text}, "uuid": session, "sessionId": session}
        record |= {"cwd": str(self.project), "timestamp": "2026-03-02T09:00:00Z", "entrypoint": "cli"}
        self.write(f".claude/projects/shop/{session}.jsonl", json.dumps(record) + "\n")

    def block(self):
        return (self.project / "CLAUDE.md").read_text()


class Handler(SimpleHTTPRequestHandler):
    """Serves files, and is a model that finds one fact."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        body = json.dumps({"choices": [{"message": {"content": answer(fact())}, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def serve(folder, tls=None):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def check_dream(user):
    user.says("one", "Always use pnpm here, never npm.")
    user.run("cm", "dream")
    assert "pnpm" in user.block()
    assert user.run("claude-memory", "list") == user.run("cm-list")


def check_search_with_icu(user):
    user.says("thai", "ช่วยตรวจสอบฐานข้อมูลของลูกค้า")
    user.run("cm", "dream")
    assert "claude:thai" in user.run("cm", "search", "--json", "ลูกค้า")


def wire(user):
    user.write("scheduler/crontab", CRONTAB)
    user.run("chmod", "+x", user.home / "scheduler/crontab")
    user.run("cm", "config", "set", "install.crontab", user.home / "scheduler/crontab")
    user.run("cm", "install", "--yes", "--agent", "claude", "--agent", "codex", "--scheduler", "cron")


def check_wiring(user):
    """Runs what the settings and the crontab hold, with none of our folders on the PATH."""
    bare = "/usr/bin:/bin"
    (group,) = json.loads((user.home / ".codex/hooks.json").read_text())["hooks"]["SessionStart"]
    payload = {"session_id": "three", "cwd": str(user.project), "hook_event_name": "SessionStart", "source": "startup"}
    assert "pnpm" in user.run("sh", "-c", group["hooks"][0]["command"], stdin=json.dumps(payload), path=bare)

    (server,) = json.loads((user.home / ".claude/.claude.json").read_text())["mcpServers"].values()
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    call["params"] = {"name": "search", "arguments": {"query": "pnpm"}}
    assert "never npm" in user.run(server["command"], *server.get("args", []), stdin=json.dumps(call) + "\n", path=bare)

    user.says("two", "Never commit directly to main.")
    nightly = (user.home / "scheduler/table").read_text().split(maxsplit=5)[5]
    user.run("sh", "-c", nightly.replace("\\%", "%"), path=bare)
    assert "commit directly" in user.block()
    user.run("cm", "doctor")


def check_page(user):
    with user.start("cm", "serve", "--json") as server:
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            announced = server.stdout.readline()
            assert announced, server.stderr.read()
            assert b"<html" in direct.open(json.loads(announced)["url"], timeout=60).read()
        finally:
            server.terminate()


def check_https(user):
    """The root's own list of certificates decides. Where it has none, it gets one where Fedora keeps it."""
    key, certificate = user.home / "key.pem", user.home / "certificate.pem"
    name = ("-subj", "/CN=model.test", "-addext", "subjectAltName=DNS:model.test")
    as_root("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, *name)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    (user.root / "etc/hosts").write_text("127.0.0.1 model.test\n")
    user.run("cm", "config", "set", "model.openai_url", f"https://model.test:{serve(user.home, tls)}/v1")
    user.says("four", ASIDE)
    dream = ("sh", "-c", "cm dream --model openai:small 2>&1")
    assert "certificate" in user.run(*dream) and CENTS not in user.block()

    trusted = user.root / "etc/ssl/certs/ca-certificates.crt"
    if not trusted.exists():
        trusted = user.root / "etc/pki/tls/certs/ca-bundle.crt"
        trusted.parent.mkdir(parents=True)
    with trusted.open("a") as file:
        file.write(certificate.read_text())
    said = user.run(*dream)
    assert CENTS in user.block(), said


def check_files(user, prefix):
    """`prefix` is as seen from outside the root."""
    share = prefix / "share"
    for verb in user.run("cm", "--verbs").split():
        assert os.access(prefix / f"bin/cm-{verb}", os.X_OK), verb
        assert (share / f"man/man1/cm-{verb}.1").read_text(), verb
    zsh = "vendor-completions" if prefix.name == "usr" else "site-functions"
    for name in ("bash-completion/completions/cm", "fish/vendor_completions.d/cm.fish", f"zsh/{zsh}/_cm"):
        assert "dream" in (share / name).read_text(), name


def check_plugin(prefix):
    assert json.loads((prefix / "share/cm/plugin/.claude-plugin/marketplace.json").read_text())["plugins"]


def use_tarball(user, packages):
    (tarball,) = Path(packages).glob("*.tar.gz")
    for file in (tarball, Path(f"{tarball}.sha256"), tarball.with_name("install.sh")):
        shutil.copy(file, user.home)

    unpacked = user.home / "any where"
    user.run("sh", "-c", 'mkdir "$0" && tar -xzf "$1" -C "$0" --strip-components 1', unpacked, user.home / tarball.name)
    user.uses(unpacked)
    check_dream(user)
    check_search_with_icu(user)
    check_https(user)
    check_plugin(unpacked)
    shutil.rmtree(unpacked)

    install, local = ("sh", user.home / "install.sh"), user.home / ".local"
    user.run(*install, f"http://127.0.0.1:{serve(packages)}/{tarball.name}")
    user.uses(local)
    wire(user)
    user.write(".local/lib/claude-memory/of-the-old-version", "")
    user.run(*install, user.home / tarball.name)
    assert not (local / "lib/claude-memory/of-the-old-version").exists()
    check_wiring(user)
    check_page(user)
    check_files(user, local)

    user.run("cm", "uninstall", "--yes")
    user.run(*install, "--remove")
    assert [path for path in local.rglob("*") if not path.is_dir()] == []


def use_prefix(user, prefix):
    check_dream(user)
    wire(user)
    check_wiring(user)
    check_page(user)
    check_files(user, prefix)
    check_plugin(prefix)


def main(form, place, *more):
    as_root("ip", "link", "set", "lo", "up")
    place = Path(place)
    with tempfile.TemporaryDirectory() as folder:
        user = Stranger(Path("/") if form == "source" else place, Path(folder).resolve())
        if form == "tarball":
            use_tarball(user, *more)
        elif form == "deb":
            use_prefix(user, place / "usr")
            check_search_with_icu(user)
            check_https(user)
        else:
            for hidden in more:
                as_root("mount", "-t", "tmpfs", "none", hidden)
            user.uses(place)
            use_prefix(user, place)


main(*sys.argv[1:])
