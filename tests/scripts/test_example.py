from support.user import BIN, ROOT


def test_the_example_shows_the_lines_a_receipt_and_a_blocked_duplicate(user):
    shown = user.run(ROOT / "examples/shop/demo.sh", BIN).stdout
    assert "  Use pnpm, never npm." in shown
    assert '"always use pnpm here, never npm"' in shown
    assert "Blocked as a duplicate" in shown and "Kafka" not in shown


def test_the_blog_example_goes_from_a_blocked_idea_to_a_draft(user):
    shown = user.run(ROOT / "examples/blog/demo.sh", BIN).stdout
    assert "cloud-bill §3.3" in shown and "1514 views" in shown
    assert "Wrote _drafts/double-charges.md.\nClosed the idea" in shown
