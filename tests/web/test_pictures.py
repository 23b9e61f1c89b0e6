import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_pictures_agree_with_the_commands_and_lead_to_their_sources(user, shop, visit):
    page = visit("pictures")
    loads = page.get_by_role("region", name="What the agent loads")
    at_start = sum(row["tokens"] for row in user.rows("context") if row["loaded"])
    expect(loads.locator(".figure")).to_have_text(str(at_start))
    expect(page.locator(".dot")).to_have_count(len(user.rows("entry")))
    expect(page.locator(".legend .active")).to_have_text(f"{len(user.values())} active")

    page.get_by_role("button", name="Redis, 2 sources").press("Enter")
    page.get_by_role("list", name="Sources").get_by_role("button").first.click()
    expect(page.get_by_role("dialog").locator(".conversation")).to_contain_text("Redis")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Run the backtest").click()
    expect(page.get_by_role("region", name="Backtest").locator("blockquote")).to_contain_text(["use pnpm, not npm"])

    loads.locator("ul ul ul").get_by_role("link", name="docs/glossary.md").click()
    expect(page.get_by_role("heading", name="docs/glossary.md")).to_be_visible()


def test_empty_views_say_what_to_do(visit):
    expect(visit("review").get_by_text("Nothing to review yet")).to_be_visible()
    page = visit("pictures")
    page.get_by_role("button", name="Run the backtest").click()
    expect(page.locator(".empty strong")).to_have_text(
        ["No instruction files", "No concepts yet", "No sources yet", "No memories yet", "No history to replay"]
    )


def test_a_narrow_window_and_the_dark_theme(shop, visit):
    page = visit()
    page.set_viewport_size({"width": 360, "height": 700})
    for view, drawn in (("editor", ".region"), ("review", ".turn"), ("pictures", ".concept")):
        expect(visit(view).locator(drawn).first).to_be_visible()
        assert page.evaluate("[...document.querySelectorAll('html, main')].map(e => e.scrollWidth)") == [360, 360]
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
