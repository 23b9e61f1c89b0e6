"""Measures redaction through a transcript: made-up secrets that must go, and look-alikes that must stay.

Usage: redaction.py BIN_FOLDER [SAMPLES_OF_EACH [SEED]]
"""

import json
import random
import re
import string
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "U": string.ascii_uppercase + string.digits,
    "h": "0123456789abcdef",
    "d": string.digits,
    "u": string.ascii_letters + string.digits + "-_",
    "b": string.ascii_letters + string.digits + "+/",
    "l": string.ascii_lowercase,
}

# {a36} stands for 36 characters of alphabet `a`. The longest such run is what must go, or stay.
TOKENS = {
    "AWS access key": "AKIA{U16}",
    "Anthropic": "sk-ant-api03-{u93}AA",
    "OpenAI project": "sk-proj-{u120}",
    "OpenAI": "sk-{a48}",
    "GitHub": "ghp_{a36}",
    "GitHub fine-grained": "github_pat_{a22}_{a59}",
    "GitLab": "glpat-{a20}",
    "Slack": "xoxb-{d12}-{d13}-{a24}",
    "Slack webhook": "https://hooks.slack.com/services/T{U8}/B{U8}/{a24}",
    "Stripe": "sk_live_{a24}",
    "Stripe webhook": "whsec_{a32}",
    "Google API": "AIza{u35}",
    "Google OAuth": "ya29.{u100}",
    "npm": "npm_{a36}",
    "PyPI": "pypi-AgEIcHlwaS5vcmc{u90}",
    "Hugging Face": "hf_{a34}",
    "SendGrid": "SG.{u22}.{u43}",
    "Twilio": "SK{h32}",
    "Telegram": "{d10}:AA{u33}",
    "DigitalOcean": "dop_v1_{h64}",
    "Shopify": "shpat_{h32}",
    "Vault": "hvs.{u90}",
    "JSON Web Token": "eyJhbGciOiJIUzI1NiJ9.eyJ{u30}.{u43}",
}
PLACED = {
    "private key": "-----BEGIN OPENSSH PRIVATE KEY-----\n{b70}\n{b40}\n-----END OPENSSH PRIVATE KEY-----",
    "AWS secret key": "aws_secret_access_key = {b40}",
    "Azure storage": "AccountName=shop;AccountKey={b86}==;EndpointSuffix=core.windows.net",
    "database address": "postgres://shop:{a18}@db.internal:5432/shop",
    "bearer header": "curl -H 'Authorization: Bearer {a40}' localhost",
    "basic header": "Authorization: Basic {b32}",
    "cookie": "Cookie: session={h48}",
    "environment file": "DB_PASSWORD={a16}",
    "JSON field": '"client_secret": "{a32}"',
    "YAML field": "api_key: {h32}",
    "command flag": "deploy --token {a28}",
    "sentence": "the password is {l6}{d3}{a8}",
    "Japanese sentence": "パスワードは{l6}{d3}{a8}です",
}
LOOK_ALIKES = {
    "commit": "revert commit {h40}",
    "SHA-256": "image@sha256:{h64}",
    "MD5": "the checksum is {h32}",
    "UUID": "order {h8}-{h4}-{h4}-{h4}-{h12}",
    "integrity": '"integrity": "sha512-{b86}=="',
    "path": "open /srv/shop/secrets/token_{l12}.ts",
    "bundle": "dist/assets/index-{a8}.js",
    "address": "https://example.com/docs/{l14}?page=2",
    "variable": "API_KEY=$KEY_{U12}",
    "code": "const token = {l10}.getToken()",
    "member": "password: form.{l12}",
    "design token": "token: {l8}-primary-500",
    "branch": "task-{l24}",
    "public key": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{b48}",
    "publishable key": "pk_live_{a24}",
    "number": "max_tokens = {d6}",
}
SENTENCES = ["try {} instead", "export VALUE={}", 'it says "{}".', "キーは{}です", "`{}`"]


@dataclass
class Sample:
    kind: str
    text: str
    core: str


def make_sample(kind: str, template: str, chance: random.Random) -> Sample:
    runs: list[str] = []

    def fill(match: re.Match[str]) -> str:
        runs.append("".join(chance.choices(ALPHABETS[match[1]], k=int(match[2]))))
        return runs[-1]

    text = re.sub(r"\{(\w)(\d+)\}", fill, template)
    return Sample(kind, chance.choice(SENTENCES).format(text) if kind in TOKENS else text, max(runs, key=len))


def stored_text(cm: Path, texts: list[str]) -> str:
    with tempfile.TemporaryDirectory() as home:
        env = {name: home for name in ("HOME", "CM_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
        transcript = Path(home, "projects/shop/s.jsonl")
        transcript.parent.mkdir(parents=True)
        place = {"type": "user", "sessionId": "s", "cwd": f"{home}/shop", "timestamp": "2026-03-02T09:00:00Z"}
        rows = [
            place | {"uuid": str(at), "message": {"role": "user", "content": text}} for at, text in enumerate(texts)
        ]
        transcript.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return subprocess.run(
            [cm, "source-pull", "claude:s", "--json"], env=env, capture_output=True, check=True
        ).stdout.decode()


def count_kept(cm: Path, templates: dict[str, str], each: int, seed: int) -> Counter[str]:
    """How many samples of each kind are still there in the store."""
    chance = random.Random(seed)
    samples = [make_sample(kind, template, chance) for kind, template in templates.items() for _ in range(each)]
    stored = stored_text(cm, [sample.text for sample in samples])

    def pieces(core: str) -> list[str]:
        # Half of a secret is a leak too.
        return [core] if templates is LOOK_ALIKES else [core[:8], core[-8:]]

    return Counter(sample.kind for sample in samples if any(piece in stored for piece in pieces(sample.core)))


def main() -> None:
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    cm = Path(sys.argv[1]).resolve() / "cm"
    each = int(sys.argv[2]) if len(sys.argv) > 2 else 100
    seed = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    secrets = TOKENS | PLACED
    leaked = count_kept(cm, secrets, each, seed)
    lost = Counter(dict.fromkeys(LOOK_ALIKES, each)) - count_kept(cm, LOOK_ALIKES, each, seed)
    for name, kinds, wrong in (("secrets removed", secrets, leaked), ("look-alikes kept", LOOK_ALIKES, lost)):
        total = each * len(kinds)
        print(f"{name}: {total - wrong.total()} of {total}, {len(kinds)} kinds; wrong: {dict(wrong) or 'none'}")


if __name__ == "__main__":
    main()
