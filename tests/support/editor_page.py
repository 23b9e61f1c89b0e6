"""What a person does in the page's editor."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def region(name, *lines):
    return "".join(f"{line}\n" for line in (f"<!-- MEMORY_START: {name} -->", *lines, f"<!-- MEMORY_END: {name} -->"))


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def finish_dialog(page, action):
    press(page.get_by_role("dialog"), action)
    expect(page.locator("dialog")).to_have_count(0)


def save(page):
    press(page, "Save…")
    finish_dialog(page, "Save")


def raw(page):
    press(page, "Raw")
    return page.get_by_label("File text")


def as_json(page):
    press(page, "JSON")
    return page.get_by_label("Regions as JSON")


def type_after(area, words, typed):
    """Clicks behind the first `words` and types."""
    assert words in area.input_value()
    area.evaluate(
        """(area, words) => {
          area.focus();
          area.selectionStart = area.selectionEnd = area.value.indexOf(words) + words.length;
        }""",
        words,
    )
    area.page.keyboard.insert_text(typed)


def disk_notice(page):
    return page.get_by_role("alert", name="The file changed on disk")


def json_notice(page):
    return page.get_by_role("alert", name="The JSON is not applied")


def unsaved(page):
    return page.get_by_text("Unsaved", exact=True)


def come_back(page):
    """As from another window: the page looks at the disk."""
    with page.expect_response("**/api/read"):
        page.evaluate("dispatchEvent(new Event('focus'))")


def reload(page):
    """Leaves in spite of the browser's question."""

    def leave(question):
        question.accept()

    page.on("dialog", leave)
    page.reload()
    page.remove_listener("dialog", leave)
