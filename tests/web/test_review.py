import pytest

expect = pytest.importorskip("playwright.sync_api").expect

HOSTILE = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"


def decide(page, scope, name, outcome):
    scope.get_by_role("button", name=name, exact=True).first.click()
    expect(page.get_by_role("status")).to_have_text(outcome)


def open_receipt(page, words):
    page.get_by_role("button", name=words).first.click()
    receipt = page.get_by_role("complementary", name="Receipt")
    expect(receipt.get_by_role("heading", level=2)).to_contain_text(words)
    return receipt


def test_a_receipt_shows_the_conversation_around_its_words(shop, visit):
    receipt = open_receipt(visit("review"), "never npm")
    expect(receipt.locator("mark").first).to_contain_text("always use pnpm here, never npm")
    expect(receipt.locator(".turn.reply").first).to_contain_text("npm install stripe")


def test_the_pool_is_accepted_rejected_and_undone(user, visit):
    for text in ("Use pnpm, never npm.", "The staging database listens on port 5544."):
        user.cm("remember", text, env={"CLAUDECODE": "1"})
    page = visit("review")
    expect(page.get_by_text("No file is written until")).to_be_visible()
    user.cm("publish")
    pool = page.get_by_role("region", name="Waiting for you")
    decide(page, pool.locator("li", has_text="pnpm"), "Accept", "Accepted")
    assert "Use pnpm, never npm." in user.claude_md.read_text()
    decide(page, pool, "Reject", "Rejected")
    expect(pool).to_contain_text("All caught up")
    assert user.values("forgotten") == ["The staging database listens on port 5544."]
    decide(page, page.get_by_role("region", name="Run serve: accept"), "Undo", "Undid serve: accept")
    expect(pool).to_contain_text("pnpm")
    assert user.values() == []


def test_a_memory_is_edited_forgotten_restored_and_promoted(user, visit):
    user.cm("remember", "Use pnpm, never npm.")
    page = visit("review")
    receipt = open_receipt(page, "Use pnpm")
    receipt.get_by_role("button", name="Edit").click()
    page.get_by_label("Wording").fill("Use pnpm 9, never npm.")
    decide(page, page, "Publish", "Published in your words")
    assert user.values() == ["Use pnpm 9, never npm."]
    decide(page, receipt, "Forget", "Forgotten")
    assert user.values() == []
    decide(page, receipt, "Restore", "Restored")
    receipt.get_by_role("button", name="Promote").click()
    page.get_by_label("Applies to").select_option("global")
    decide(page, page.get_by_role("dialog"), "Promote", "Moved to global")
    assert "Use pnpm 9, never npm." in (user.home / ".claude/CLAUDE.md").read_text()


def test_the_nights_conflicts_duplicates_and_diff_and_the_filter(shop, visit):
    page = visit("review")
    expect(page.get_by_role("region", name="Waiting for you")).to_contain_text("contradicts CLAUDE.md:15")
    expect(page.get_by_role("region", name="Blocked as duplicates")).to_contain_text("stored in cents")
    page.get_by_role("region", name="Run dream").get_by_role("button", name="Diff").click()
    expect(page.locator(".diff .added", has_text="pnpm")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Memories").click()
    page.get_by_label("Filter memories").fill("vitest")
    expect(page.locator(".memory")).to_contain_text(["Vitest"])
    expect(page.locator(".memory")).to_have_count(1)


def test_hostile_looking_text_stays_text(user, visit):
    user.write("CLAUDE.md", f"{HOSTILE}\n\n[link](javascript:alert(1)) ![image](/web/icon.svg)\n")
    user.says(f"Look at {HOSTILE} in Postgres.", "Always use pnpm here, never npm.")
    user.cm("dream")
    user.cm("remember", "Escape titles such as <img src=x onerror=alert(1)> on the order page.")
    page = visit()

    def nothing_ran():
        expect(page.locator(":is(main, dialog) :is(img, script, a[href^=javascript])")).to_have_count(0)
        assert page.title() == "shop · cm"

    expect(page.get_by_role("article", name="Preview")).to_contain_text(HOSTILE)
    nothing_ran()
    visit("review")
    open_receipt(page, "<img src=x onerror=alert(1)>")
    nothing_ran()
    expect(open_receipt(page, "pnpm")).to_contain_text(HOSTILE)
    nothing_ran()
    visit("pictures").locator(".dot").click()
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
    nothing_ran()
