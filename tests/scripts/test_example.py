from support.user import BIN, ROOT


def test_the_example_shows_a_diff_a_receipt_and_a_blocked_duplicate(user):
    shown = user.run(ROOT / "examples/shop/demo.sh", BIN).stdout
    assert "+- **package manager**: Use pnpm, never npm." in shown
    assert '"always use pnpm here, never npm"' in shown
    assert "Blocked as a duplicate" in shown and "Kafka" not in shown
