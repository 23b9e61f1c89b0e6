"""Shorthand for tests of the published block."""

START = "<!-- claude-memory:start -->"
END = "<!-- claude-memory:end -->"

# No two of these repeat or contradict each other.
FACTS = [
    "Invoices are rendered by the billing worker.",
    "Never log customer email addresses.",
    "Feature flags live in the settings table.",
    "Thumbnails are cached at the edge.",
    "Write migration names in the past tense.",
    "Refunds need a supervisor's approval.",
    "Coupons expire at midnight in Lisbon.",
    "The warehouse feed arrives over SFTP.",
]


def publish(user, *facts, **options):
    for fact in facts:
        user.cm("remember", fact, **options)
    return user.cm("publish", **options)


def bullets(path):
    return [line for line in path.read_text().splitlines() if line.startswith("- **")]


def delete_line(path, words):
    lines = path.read_bytes().splitlines(keepends=True)
    kept = [line for line in lines if words.encode() not in line]
    assert len(kept) == len(lines) - 1
    path.write_bytes(b"".join(kept))


def replace(path, old, new):
    assert old in path.read_text()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def memory(user, words, **options):
    (found,) = [row for row in user.rows("list", "--status", "all", **options) if words in row["value"]]
    return found


def snapshot(folder):
    """Every file's bytes, but for SQLite's shared memory and git's own files."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in files if not path.name.endswith("-shm")}
