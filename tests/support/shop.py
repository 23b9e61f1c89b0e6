"""An invented project with a few weeks of history, for the page's tests and screenshots."""

from datetime import timedelta

INSTRUCTIONS = """\
# Shop

A storefront in TypeScript. Prices are stored in cents, as integers.

<!-- MEMORY_START: references -->
@docs/architecture.md
@docs/old-checkout.md
- `docs/payments.md`
  - Before changing refunds or webhooks
<!-- MEMORY_END: references -->

<!-- MEMORY_START: conventions -->
## Conventions

- Indent with two spaces.
- Deploy from the main branch only.
<!-- MEMORY_END: conventions -->
"""

FILES = {
    "CLAUDE.md": INSTRUCTIONS,
    "docs/architecture.md": "# Architecture\n\nThe web app talks to one API, which owns the database.\n"
    "Orders pass through a queue, so a slow warehouse cannot hold up checkout.\n\n@glossary.md\n",
    "docs/glossary.md": "# Glossary\n\nA basket becomes an order once it is paid for.\n",
    "docs/payments.md": "# Payments\n\nA webhook may arrive twice.\n",
    ".claude/rules/api.md": "---\npaths: ['api/**']\n---\nEach endpoint checks its input against a schema.\n",
    "../.claude/CLAUDE.md": "Answer briefly, and show the command that you ran.\n",
}

# Each is a conversation: what the person typed, what the agent answered, and so on.
CONVERSATIONS = [
    (
        "Add Stripe webhooks to the checkout, and keep the events in Postgres.",
        "I will start with `npm install stripe`, then add a table for the events.",
        "No, always use pnpm here, never npm.",
        "Switched to `pnpm add stripe`, and removed the stray package-lock.json.",
    ),
    (
        "Checkout takes 840 ms at p95. Is it Postgres or Redis?",
        "The root cause is that each request opens its own Postgres connection. With a pool it takes 120 ms.",
        "Good. Never edit a migration that has been merged.",
        "Understood, the index goes into a new migration.",
    ),
    (
        "Cover the React basket with tests.",
        "I will set up Jest with TypeScript.",
        "We use Vitest for unit tests, not Jest.",
        "Rewritten for Vitest: all 14 pass.",
    ),
    (
        "Can you speed up the Docker build on GitHub Actions?",
        "Copying the lock file first lets `npm ci` be cached.",
        "Again: use pnpm, not npm.",
        "Changed to `pnpm install --frozen-lockfile`.",
    ),
    (
        "Cache the product list in Redis. I think we should keep cache keys in one module.",
        "The keys now live in one TypeScript module, and expire after five minutes.",
    ),
    (
        "Why does ESLint complain about this React component? Always indent with tabs.",
        "The ESLint rule and Prettier disagree about indentation.",
    ),
    (
        "Show refunds on the order page. Remember that prices are stored in cents, as integers.",
        "The React page now reads Stripe refunds through the GraphQL API.",
        "From now on, write error messages in plain English, without codes.",
        "I reworded the three refund errors.",
    ),
]


def furnish(user):
    for name, text in FILES.items():
        user.write(name, text)
    for number, turns in enumerate(CONVERSATIONS):
        session = f"00000000-0000-4000-8000-{number:012}"
        user.clock += timedelta(days=2, hours=5 * (number % 3))
        for prompt, reply in zip(turns[::2], turns[1::2], strict=True):
            asked = user.record(session, "user", prompt)
            user.append(session, asked, user.record(session, "assistant", [{"type": "text", "text": reply}]))
    user.cm("dream")
