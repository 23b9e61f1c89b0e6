"""Whatever was typed is in the draft, and what another writer wrote is never erased without a question."""

import random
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
from support.server import Server

ITEMS = '"items": ['
NEW_ITEM = '{"type": "text", "content": "- New"}'
NOTHING_TO_SAVE = ".workbench > header button:disabled"
FIVE_LINES = "a\nb\nc\nd\ne\n"


def test_incomplete_json_outlives_undo_another_mode_a_reload_a_save_and_a_change_on_disk(user, visit):
    user.write("CLAUDE.md", FIVE_LINES + region("a", "- Old") + FIVE_LINES)
    page = visit()
    area = as_json(page)
    before = area.input_value()
    type_after(area, ITEMS, NEW_ITEM)
    typed = area.input_value()
    expect(unsaved(page)).to_be_visible()
    page.keyboard.press("Control+z")
    expect(area).to_have_value(before)
    page.keyboard.press("Control+Shift+z")
    expect(area).to_have_value(typed)

    type_after(raw(page), "a", " in Raw")
    expect(json_notice(page)).to_be_visible()
    press(page, "Save…")
    expect(page.get_by_text("Nothing was saved: mend or discard the JSON")).to_be_visible()
    user.write("CLAUDE.md", user.claude_md.read_text() + "Theirs\n")
    reload(page)
    press(disk_notice(page), "Merge both")
    expect(disk_notice(page)).to_have_count(0)
    expect(area).to_have_value(typed)
    type_after(area, NEW_ITEM, ",")
    save(page)
    assert user.claude_md.read_text() == f"a in Raw{FIVE_LINES[1:]}{region('a', '- New', '- Old')}{FIVE_LINES}Theirs\n"


def test_the_undo_history_outlives_a_reload(user, visit):
    user.write("CLAUDE.md", "Old\n")
    page = visit()
    type_after(raw(page), "Old", " and new")
    reload(page)
    expect(raw(page)).to_have_value("Old and new\n")
    press(page, "Undo")
    expect(raw(page)).to_have_value("Old\n")


def test_a_save_has_the_json_of_a_moment_ago(user, visit):
    user.write("CLAUDE.md", region("a", "- Old"))
    page = visit()
    area = as_json(page)
    type_after(area, "- Old", " and")
    expect(page.get_by_role("article", name="Preview")).to_contain_text("Old and")
    page.keyboard.type(" last words")
    page.keyboard.press("Control+s")
    finish_dialog(page, "Save")
    assert user.claude_md.read_text() == region("a", "- Old and last words")


def test_typing_while_a_fix_is_on_its_way_is_kept(user, visit):
    user.write("CLAUDE.md", "Top\n" + region("a", "@gone.md"))
    page = visit()
    area = raw(page)

    def type_first(route):
        type_after(area, "Top", " and more")
        route.continue_()

    page.route("**/api/fix", type_first, times=1)
    press(page, "Fix all")
    expect(area).to_have_value("Top and more\n" + region("a"))


def test_a_draft_outlives_the_server(user, server, visit):
    user.write("CLAUDE.md", "Old\n")
    page = visit()
    area = raw(page)
    server.stop()
    type_after(area, "Old", " and new")
    press(page, "Save…")
    notice = page.get_by_role("alert", name="Nothing can be saved")
    expect(notice).to_contain_text("does not answer")
    with page.expect_download() as download:
        press(notice, "Download the draft")
    assert download.value.path().read_text() == "Old and new\n"

    with Server(user, port=server.port) as again:
        press(page, "Save…")
        expect(notice).to_contain_text("started again")
        page.on("dialog", lambda question: question.accept())
        page.goto(again.url)
        save(page)
    assert user.claude_md.read_text() == "Old and new\n"


def test_a_draft_outlives_its_file(user, visit):
    rules = user.write(".claude/rules/style.md", "Old\n")
    page = visit()
    page.get_by_role("link", name="style.md").click()
    expect(page.get_by_label("File text")).to_have_value("Old\n")
    type_after(raw(page), "Old", " and new")
    rules.unlink()
    reload(page)
    with page.expect_download() as download:
        press(page, "Download the draft")
    assert download.value.path().read_text() == "Old and new\n"


@pytest.mark.parametrize("text", ["```\n{}\n```\n", "Title\n=======\n{}\n"])
def test_no_mark_of_a_conflict_is_saved(user, server, visit, text):
    user.write("CLAUDE.md", text.format("old"))
    page = visit()
    area = raw(page)
    area.fill(text.format("mine"))
    user.write("CLAUDE.md", text.format("theirs"))
    come_back(page)
    press(page, "Merge both")
    findings = page.get_by_role("region", name="Findings")
    for mark in "<>=":
        expect(area).to_have_value(re.compile(f"{mark * 7} "))
        merged = area.input_value()
        line = re.search(r"(?m)^[<=>]{7} ", merged).start()
        expect(findings).to_contain_text(re.compile(rf"Line {len(merged[:line].splitlines()) + 1}\D*merge conflict"))
        server.call("save", 400, file=user.claude_md, base=text.format("theirs"), text=merged)
        area.fill(re.sub(f"{mark * 7} .*\n", "", merged))
    save(page)
    assert user.claude_md.read_text() == text.format("mine\ntheirs")


def test_undo_after_a_merge_takes_back_only_my_edit(user, visit):
    user.write("CLAUDE.md", FIVE_LINES)
    page = visit()
    area = raw(page)
    type_after(area, "a", " mine")
    user.write("CLAUDE.md", FIVE_LINES + "theirs\n")
    page.get_by_label("Auto-save").check()
    press(page, "Merge both")
    expect(unsaved(page)).to_have_count(0)
    assert user.claude_md.read_text() == f"a mine{FIVE_LINES[1:]}theirs\n"
    with page.expect_response("**/api/save"):
        press(page, "Undo")
    assert user.claude_md.read_text() == FIVE_LINES + "theirs\n"

    press(page, "Undo")
    expect(disk_notice(page)).to_contain_text("+theirs")
    press(page, "Save…")
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    assert user.claude_md.read_text() == FIVE_LINES + "theirs\n"


def test_a_conflict_does_not_interrupt_typing(user, visit):
    user.write("CLAUDE.md", FIVE_LINES)
    page = visit()
    page.get_by_label("Auto-save").check()
    area = raw(page)
    user.write("CLAUDE.md", FIVE_LINES + "theirs\n")
    type_after(area, "c", " one")
    expect(disk_notice(page)).to_be_visible()
    page.keyboard.type(" two\nthree")
    expect(area).to_have_value("a\nb\nc one two\nthree\nd\ne\n")
    expect(disk_notice(page)).to_be_visible()
    assert user.claude_md.read_text() == FIVE_LINES + "theirs\n"


@pytest.mark.parametrize("mode", [raw, as_json])
def test_a_word_from_an_input_method_is_one_step_and_is_saved_whole(user, visit, mode):
    user.write("CLAUDE.md", region("a", "- Old"))
    page = visit()
    page.clock.install()
    page.reload()
    page.get_by_label("Auto-save").check()
    area = mode(page)
    before = area.input_value()
    type_after(area, "- Old", "")
    method = page.context.new_cdp_session(page)
    for reading in ("に", "にほ", "にほん"):
        method.send(
            "Input.imeSetComposition", {"text": reading, "selectionStart": len(reading), "selectionEnd": len(reading)}
        )
        page.clock.run_for(5000)
        come_back(page)
        expect(area).to_have_value(before.replace("- Old", f"- Old{reading}"))
        expect(unsaved(page)).to_be_visible()
    assert user.claude_md.read_text() == region("a", "- Old")
    method.send("Input.insertText", {"text": "日本"})
    expect(unsaved(page)).to_have_count(0)
    assert user.claude_md.read_text() == region("a", "- Old日本")
    page.keyboard.press("Control+z")
    expect(area).to_have_value(before)


def words_in(text):
    return set(re.findall(r"word\d+\.", text))


class Writers:
    """A person in the page and a program on the disk, who both add numbered lines. The person always merges."""

    START = f"- outside\n\n{FIVE_LINES}\n" + region("a", "- inside", "- 1", "- 2", "- 3", "- 4")

    def __init__(self, user, page, seed):
        self.file, self.page, self.random = user.claude_md, page, random.Random(seed)
        self.mine, self.theirs, self.count = set(), set(), 0

    def new_word(self, owner):
        self.count += 1
        owner.add(word := f"word{self.count}.")
        return word

    def place(self):
        return self.random.choice(["- outside", "- inside"])

    def words_in_draft(self):
        """The text's, and those of JSON that is not applied yet."""
        text = raw(self.page).input_value()
        typed = re.findall(r'"text", "content": "- (word\d+\.)', as_json(self.page).input_value())
        return words_in(text) | set(typed)

    def type_raw(self):
        type_after(raw(self.page), self.place(), f"\n- {self.new_word(self.mine)}")

    def type_json(self):
        area = as_json(self.page)
        if area.is_editable():
            comma = self.random.choice(["", ","])
            type_after(area, ITEMS, NEW_ITEM.replace("New", self.new_word(self.mine)) + comma)

    def switch_mode(self):
        press(self.page, self.random.choice(["Structured", "JSON", "Raw"]))

    def write_on_disk(self):
        place = self.place()
        self.file.write_text(self.file.read_text().replace(place, f"{place}\n- {self.new_word(self.theirs)}", 1))
        if self.random.random() < 0.5:
            come_back(self.page)

    def undo_and_redo(self):
        steps = 0
        while steps < 3 and self.page.get_by_role("button", name="Undo").is_enabled():
            self.page.keyboard.press("Control+z")
            steps += 1
        for _ in range(steps):
            self.page.keyboard.press("Control+Shift+z")

    def undo(self):
        """What the person takes back need not be saved."""
        before = self.words_in_draft()
        self.page.keyboard.press("Control+z")
        self.mine -= before - self.words_in_draft()

    def reload(self):
        reload(self.page)
        expect(self.page.get_by_label("Auto-save")).to_be_visible()

    def auto_save(self):
        """Leaves it on until it has saved or something stands in its way."""
        page = self.page
        page.get_by_label("Auto-save").check()
        expect(page.locator(f".notice, .finding:has-text('merge conflict'), {NOTHING_TO_SAVE}").first).to_be_visible()
        page.get_by_label("Auto-save").uncheck()
        assert self.theirs <= words_in(self.file.read_text())

    def answer_and_save(self):
        """Presses Ctrl+S and does what the page asks, until it has saved."""
        page = self.page
        for _ in range(10):
            if not unsaved(page).is_visible():
                return
            page.evaluate("document.querySelector('.toasts').replaceChildren()")
            page.keyboard.press("Control+s")
            answer = page.locator("dialog, .toast.error")
            expect(answer.or_(page.locator(NOTHING_TO_SAVE)).first).to_be_visible()
            said = "".join(answer.all_inner_texts())
            if page.locator("dialog").is_visible():
                finish_dialog(page, "Save")
            elif "changed on disk" in said:
                press(page, "Merge both")
                expect(disk_notice(page)).to_have_count(0)
            elif "JSON" in said:
                area = as_json(page)
                area.fill(re.sub(r"}(?=\s*{)", "},", area.input_value()))
            elif "markers" in said:
                area = raw(page)
                area.fill(re.sub(r"(?m)^[<=>]{7} .*\n", "", area.input_value()))
        pytest.fail("the draft could not be saved")

    def save(self):
        self.answer_and_save()
        on_disk = words_in(self.file.read_text())
        assert self.mine <= on_disk
        assert self.theirs <= on_disk


@pytest.mark.parametrize("seed", range(3))
def test_nothing_of_either_writer_is_lost(user, visit, seed):
    user.write("CLAUDE.md", Writers.START)
    page = visit()
    expect(page.locator(".item").first).to_be_visible()
    both = Writers(user, page, seed)
    weights = {
        both.type_raw: 4,
        both.type_json: 4,
        both.write_on_disk: 3,
        both.save: 2,
        both.auto_save: 1,
        both.switch_mode: 1,
        both.undo_and_redo: 2,
        both.undo: 1,
        both.reload: 1,
    }
    for step in both.random.choices(list(weights), list(weights.values()), k=40):
        print(step.__name__)
        step()
    both.save()
    assert both.mine
    assert both.theirs
