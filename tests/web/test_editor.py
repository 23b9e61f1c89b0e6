import json
import re

import pytest
from support.editor_page import (
    as_json,
    come_back,
    disk_notice,
    expect,
    finish_dialog,
    json_notice,
    press,
    raw,
    region,
    reload,
    save,
    type_after,
    unsaved,
)


def headings(page):
    return page.locator(".item .line")


def test_a_new_file_is_built_from_a_template_and_items(user, visit):
    user.write("docs/api.md", "# The API\n")
    page = visit()
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    press(page, "Add region")
    page.get_by_label("Name").fill("rules")
    page.get_by_label("Template").select_option("conventions")
    finish_dialog(page, "Add")
    press(page, "Add item")
    page.get_by_label("Kind").select_option("code-block")
    page.get_by_label("Code", exact=True).fill("make test")
    finish_dialog(page, "Add")
    press(page, "Import references")
    page.get_by_label("Folder or file").fill("docs")
    finish_dialog(page, "Import")
    press(page, "Rename region")
    page.get_by_label("Name", exact=True).fill("house")
    finish_dialog(page, "Rename")
    expect(page.get_by_role("article", name="Preview").locator("pre")).to_have_text("make test")

    page.keyboard.press("Control+s")
    expect(page.locator(".diff")).to_contain_text("+make test")
    assert not user.claude_md.exists()
    finish_dialog(page, "Save")
    items = user.rows("region", "export", "house")[0]["items"]
    assert [items[0]["type"], items[-2]["content"], items[-1]["path"]] == ["heading", "make test", "docs/api.md"]


def test_items_move_by_keys_and_by_dragging_and_back_by_undo(user, visit):
    user.write("CLAUDE.md", region("a", "# One", "# Two") + region("b", "# Three"))
    page = visit()
    page.locator(".item").first.focus()
    page.keyboard.press("Alt+ArrowDown")
    page.keyboard.press("Alt+ArrowDown")
    expect(page.get_by_role("region", name="Region b").locator(".line")).to_have_text(["# One", "# Three"])
    page.locator(".item").last.drag_to(page.locator(".item").first, target_position={"x": 40, "y": 3})
    expect(headings(page)).to_have_text(["# Three", "# Two", "# One"])
    press(page, "Undo")
    expect(headings(page)).to_have_text(["# Two", "# One", "# Three"])
    page.keyboard.press("Control+Shift+z")
    expect(headings(page)).to_have_text(["# Three", "# Two", "# One"])
    save(page)
    assert [line for line in user.claude_md.read_text().splitlines() if line] == (
        region("a", "# Three", "# Two") + region("b", "# One")
    ).splitlines()


def test_items_are_edited_and_deleted_from_the_keyboard(user, visit):
    user.write("CLAUDE.md", region("a", "# Same", "# Same", "# Last"))
    page = visit()
    page.locator(".item").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_label("Heading", exact=True).fill("Other")
    page.keyboard.press("Enter")
    expect(headings(page)).to_have_text(["# Same", "# Other", "# Last"])
    expect(page.locator(".item").nth(1)).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Delete")
    expect(headings(page)).to_have_text(["# Same", "# Other"])
    expect(page.locator(".item").nth(1)).to_be_focused()


def test_the_preview_shows_what_markdown_means(user, visit):
    user.write("CLAUDE.md", "---\na: b\n---\nTea &amp; ~~cake~~\n\n3. Third\n\n| Head |\n|---|\n| <b>Cell |\n")
    preview = visit().get_by_role("article", name="Preview")
    expect(preview.locator("p")).to_have_text("Tea & cake")
    expect(preview.locator("ol")).to_have_attribute("start", "3")
    for tag, text in {"del": "cake", "li": "Third", "th": "Head", "td": "<b>Cell"}.items():
        expect(preview.locator(tag)).to_have_text(text)


def test_raw_edits_keep_the_bom_and_line_ends(user, visit):
    user.write("CLAUDE.md", "\ufeff# 店\r\n\r\nUse `tabs`.\nOnly tabs.\r\n")
    page = visit()
    expect(page.locator(".syntax-code")).to_have_text("`tabs`")
    page.get_by_label("File text").press("Control+End")
    page.keyboard.type("**New**\n")
    expect(page.get_by_role("article", name="Preview").locator("strong")).to_have_text("New")
    page.keyboard.press("Control+f")
    page.keyboard.type("TABS\n")
    expect(page.get_by_label("Matches")).to_have_text("2/2")
    save(page)
    assert user.claude_md.read_bytes().decode() == "\ufeff# 店\r\n\r\nUse `tabs`.\nOnly tabs.\r\n**New**\r\n"


def test_search_finds_the_names_of_regions(user, visit):
    user.write("CLAUDE.md", region("billing", "# One") + region("b", "- See billing"))
    page = visit()
    page.get_by_label("Search in the file").fill("billing")
    expect(page.get_by_label("Matches")).to_have_text("1/2")
    expect(page.locator("h3 mark")).to_have_text("billing")


def test_json_renames_and_reorders_regions_in_place(user, visit):
    def text(first, second):
        return f"Top\n\n{first}\nMiddle\n\n{second}\nBottom\n"

    user.write("CLAUDE.md", text(region("a", "- `src/legacy/`"), region("b", "#  Two")))
    page = visit()
    area = as_json(page)
    type_after(area, '"name": "a', "lpha")
    save(page)
    assert user.claude_md.read_text() == text(region("alpha", "- `src/legacy/`"), region("b", "#  Two"))
    area.fill(json.dumps({"regions": json.loads(area.input_value())["regions"][::-1]}))
    save(page)
    assert user.claude_md.read_text() == text(region("b", "#  Two"), region("alpha", "- `src/legacy/`"))


def test_json_that_the_file_could_not_hold_is_refused(user, visit):
    user.write("CLAUDE.md", region("a", "@docs/a.md"))
    page = visit()
    area = as_json(page)
    for words, typed, reason in [
        ('"type": "direct-ref",', '"description": "Why",', 'direct-ref has no "description"'),
        ('"name": "a",', '"note": "Why",', 'a region has no "note"'),
        ('"type": "direct-ref",', '"path": "docs/b.md",', "the same field twice"),
    ]:
        type_after(area, words, typed)
        expect(json_notice(page)).to_contain_text(reason)
        expect(unsaved(page)).to_be_visible()
        press(page, "Discard the JSON")
        expect(unsaved(page)).to_have_count(0)


@pytest.mark.parametrize("name", ["Delete item", "Fix", "Delete region"])
def test_a_double_click_acts_once(user, visit, name):
    user.write("CLAUDE.md", region("a", "@gone.md", "@lost.md", "@none.md") + region("b", "@away.md"))
    page = visit()
    expect(page.locator(".item .finding")).to_have_count(4)
    page.get_by_role("button", name=name, exact=True).first.hover()
    left = ["@away.md"] if name == "Delete region" else ["@lost.md", "@none.md", "@away.md"]
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator(".item .finding")).to_have_count(len(left))
    save(page)
    assert re.findall("@.*", user.claude_md.read_text()) == left


def test_a_double_click_that_closes_a_dialog_does_nothing_beneath_it(user, visit):
    user.write("CLAUDE.md", region("a", *(f"## Part {number}" for number in range(30))))
    page = visit()
    page.get_by_label("Preview", exact=True).first.uncheck()
    page.locator(".item").first.dblclick()
    page.get_by_role("button", name="Cancel").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        assert page.locator("dialog[open]").count() == 0


def test_a_form_keeps_what_was_typed_for_another_kind_and_over_a_reload(user, visit):
    user.write("CLAUDE.md", region("a", "- `src/legacy/`", "  - Old code"))
    page = visit()
    page.locator(".item").dblclick()
    page.get_by_label("When to read it").fill("Old code\nNever extend it")
    for kind in ("code-block", "heading", "indirect-ref"):
        page.get_by_label("Kind").select_option(kind)
        reload(page)
        expect(page.get_by_label("Kind")).to_have_value(kind)
    finish_dialog(page, "Apply")
    reload(page)
    save(page)
    assert user.claude_md.read_text() == region("a", "- `src/legacy/`", "  - Old code", "  - Never extend it")


@pytest.mark.parametrize("look_again", [come_back, reload])
def test_a_form_over_an_item_that_changed_on_disk_offers_a_merge(user, visit, look_again):
    user.write("CLAUDE.md", region("a", "- Use tabs"))
    page = visit()
    page.locator(".item").dblclick()
    page.get_by_label("Text", exact=True).fill("- Use tabs, mostly")
    user.write("CLAUDE.md", region("a", "- Use spaces"))
    look_again(page)
    expect(headings(page)).to_have_text(["- Use spaces"])
    finish_dialog(page, "Apply")
    press(disk_notice(page), "Merge both")
    expect(raw(page)).to_have_value(re.compile("- Use tabs, mostly\n=======.*\n- Use spaces"))


def test_a_finding_has_a_fix_or_says_why_not(user, visit):
    user.write("CLAUDE.md", region("a", "- @docs/gone.md", "- See @docs/lost.md too"))
    page = visit()
    expect(page.locator(".item").last).to_contain_text("No fix: only a reference that is a whole item")
    press(page.locator(".item").first, "Fix")
    expect(headings(page)).to_have_text(["- See @docs/lost.md too"])


def test_lint_is_inline_and_fixed_by_one_click_and_auto_saved(user, visit):
    user.write("CLAUDE.md", region("a", "# One", "@gone.md", "@lost.md"))
    page = visit()
    page.get_by_label("Auto-save").check()
    press(page.locator(".item", has_text="@gone.md does not exist"), "Fix")
    expect(headings(page)).to_have_text(["# One", "@lost.md"])
    expect(page.get_by_text("Unsaved")).to_have_count(0)
    assert user.claude_md.read_text() == region("a", "# One", "@lost.md")
    press(page, "Fix all")
    expect(page.get_by_text("No findings")).to_be_visible()


@pytest.mark.parametrize(
    ("choice", "result"),
    [
        ("Merge both", "mine\nb\nc\ntheirs\n"),
        ("Keep mine", "mine\nb\nc\nd\n"),
        ("Take the disk's", "a\nb\nc\ntheirs\n"),
    ],
)
def test_a_change_on_disk_is_a_conflict(user, visit, choice, result):
    user.write("CLAUDE.md", "a\nb\nc\nd\n")
    page = visit()
    page.get_by_label("File text").fill("mine\nb\nc\nd\n")
    user.write("CLAUDE.md", "a\nb\nc\ntheirs\n")
    page.get_by_label("Auto-save").check()
    expect(disk_notice(page)).to_contain_text("+theirs")
    page.get_by_label("Auto-save").uncheck()
    press(page, choice)
    expect(disk_notice(page)).to_have_count(0)
    assert user.claude_md.read_text() == "a\nb\nc\ntheirs\n"
    expect(page.get_by_label("File text")).to_have_value(result)
    if "mine" in result:
        save(page)
    assert user.claude_md.read_text() == result


def test_unsaved_edits_outlive_a_visit_to_another_file_and_project(user, visit):
    user.write("CLAUDE.md", "@docs/a.md\n")
    user.write("docs/a.md", "Imported\n")
    blog = user.write("../blog/CLAUDE.md", "Blog rules\n").parent
    user.cm("remember", "Use pnpm, never npm.", cwd=blog)
    page = visit()
    page.get_by_label("File text").fill("Unsaved words\n")
    page.get_by_role("link", name="docs/a.md").click()
    expect(page.get_by_label("File text")).to_have_value("Imported\n")
    expect(page.get_by_role("link", name="unsaved")).to_contain_text("CLAUDE.md")
    page.get_by_label("Project").select_option(label="blog")
    expect(page.get_by_role("article", name="Preview")).to_contain_text("Blog rules")
    page.get_by_label("Project").select_option(label="shop")
    expect(page.get_by_label("File text")).to_have_value("Unsaved words\n")


def test_a_refused_request_is_explained(user, server, visit):
    page = visit()
    press(page, "Add region")
    page.get_by_label("Name").fill("docs")
    finish_dialog(page, "Add")
    press(page, "Import references")
    page.get_by_label("Folder or file").fill("..")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("inside the project")
    assert page.goto(server.url + "0").status == 401
    expect(page.get_by_text("with its token")).to_be_visible()
