"""The articles of examples/blog, and conversations worth mining."""

import shutil
import uuid
from datetime import timedelta

from support.transcripts import call
from support.user import ROOT

EXAMPLE = ROOT / "examples/blog"
POOL = ("Sizing a connection pool", "Going from 400 connections to 32 cut p95 from 840 ms to 210 ms")
WEBHOOKS = (
    "The root cause is that retried payment webhooks charge the customer twice. "
    "With an idempotency key, double charges fell from 2.4% of orders to 0.1%."
)


def enrol_articles(user):
    folder = shutil.copytree(EXAMPLE / "project/articles", user.project / "articles")
    user.cm("notes", "add", folder)
    return folder


def check(user, title, angle="", code=None):
    (answer,) = user.rows("ideas-check", "--kind", "topic", title, "--angle", angle, code=code)
    return answer


def add_topic(user, title, angle="", code=0):
    return user.rows("ideas-add", "--kind", "topic", title, "--angle", angle, code=code)[0]


def topics(user, status="pending"):
    return [idea["title"] for idea in user.rows("ideas-list", "--kind", "topic", "--status", status)]


def explains(user, reply, request="can you find out what is wrong?"):
    session = str(uuid.uuid4())
    text = [{"type": "text", "text": reply}]
    user.append(session, user.record(session, "user", request), user.record(session, "assistant", text))
    return f"claude:{session}"


def runs(user, request, *commands, failed=False):
    session = str(uuid.uuid4())
    user.append(session, user.record(session, "user", request))
    for command in commands:
        user.append(session, *call(user, session, "Bash", {"command": command}, failed=failed))


def releases(user, versions=("1.4.0", "1.5.0", "1.5.1"), **options):
    for version in versions:
        user.clock += timedelta(days=1)
        steps = ["git status", "pnpm test", f"pnpm version {version}", "./scripts/changelog.sh", "pnpm publish"]
        runs(user, f"please release version {version}", *steps, f"gh release create v{version}", **options)
