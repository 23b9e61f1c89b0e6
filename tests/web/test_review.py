import os
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from support.conversation import Conversation
from support.editor_page import expect, reload
from support.hooks import is_denied

PNPM = "Use pnpm, never npm."
STAGING = "The staging database listens on port 5544."
FACTS = [
    STAGING,
    "Invoices are numbered without gaps.",
    "Thumbnails come from the image proxy.",
    "Translations live in the locales folder.",
    "The warehouse feed arrives at midnight.",
    "Coupons expire after thirty days.",
    "Passkeys are behind a feature flag.",
    "Support tickets go to the help desk queue.",
    "The sitemap is rebuilt every Monday.",
    "Fonts are served from our own domain.",
    "Shipping rates depend on parcel weight.",
    "Gift cards cannot be refunded.",
    "Search synonyms are edited by marketing.",
]
HOSTILE = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"


def ends_in(page, outcome):
    """The page says so at once, and then reads its lists again and replaces every row."""
    expect(page.get_by_role("status")).to_have_text(outcome)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def decide(page, scope, name, outcome):
    scope.get_by_role("button", name=name, exact=True).first.click()
    ends_in(page, outcome)


def open_receipt(page, words):
    page.get_by_role("button", name=words).first.click()
    receipt = page.get_by_role("complementary", name="Receipt")
    expect(receipt.get_by_role("heading", level=2)).to_contain_text(words)
    return receipt


def test_a_receipt_shows_the_conversation_around_its_words(shop, visit):
    receipt = open_receipt(visit("review"), "never npm")
    expect(receipt.locator("mark").first).to_contain_text("always use pnpm here, never npm")
    expect(receipt.locator(".turn.reply").first).to_contain_text("npm install stripe")


def suggest(user, *texts):
    for text in texts:
        user.cm("remember", text, env={"CLAUDECODE": "1"}, code=None)


def panel(page, name):
    return page.get_by_role("region", name=name, exact=True)


def row_of(page, words, name="Inbox"):
    return panel(page, name).locator(".memory", has=page.get_by_role("button", name=words))


def reword(page, scope, wording):
    scope.get_by_role("button", name="Edit").click()
    page.get_by_label("Wording").fill(wording)
    page.keyboard.press("Enter")


def test_the_inbox_is_accepted_rejected_and_undone(user, visit):
    suggest(user, PNPM, STAGING)
    page = visit("review")
    expect(page.get_by_text("No file is written until")).to_be_visible()
    user.cm("publish")
    decide(page, row_of(page, "pnpm"), "Accept", "Accepted")
    assert PNPM in user.claude_md.read_text()
    decide(page, row_of(page, "staging"), "Reject", "Rejected")
    expect(panel(page, "Inbox")).to_contain_text("All caught up")
    assert user.values("forgotten") == [STAGING]
    decide(page, panel(page, f'Accepted "{PNPM}"'), "Undo", "Undone")
    expect(row_of(page, "pnpm").get_by_role("button", name="Accept")).to_be_visible()
    assert user.values() == []


def test_the_whole_review_works_from_the_keyboard(user, visit):
    suggest(user, *FACTS[:4])
    first, second, third, fourth = (row["value"] for row in user.rows("review"))
    page = visit("review")
    expect(row_of(page, first)).to_have_attribute("aria-current", "true")
    for key in "arj":
        page.keyboard.press(key)
    expect(row_of(page, second)).to_contain_text("Rejected")
    expect(row_of(page, fourth)).to_be_focused()
    page.keyboard.press("e")
    page.get_by_label("Wording").fill("Answer review requests within a day.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(row_of(page, fourth)).to_be_focused()
    assert user.values() == sorted([first, "Answer review requests within a day."])
    page.keyboard.press("u")
    ends_in(page, "Undone")
    assert (user.values(), user.values("forgotten")) == ([first], [second])
    assert user.values("pending") == sorted([third, fourth])


@pytest.mark.parametrize(
    ("answer", "outcome", "stay"), [("Replace", "Accepted", []), ("Keep both", "Both kept", [PNPM])]
)
def test_a_conflict_shows_the_line_that_it_would_replace(user, visit, answer, outcome, stay):
    user.cm("remember", PNPM)
    suggest(user, "Use npm, never pnpm.")
    page = visit("review")
    row = row_of(page, "Use npm")
    expect(row.locator("blockquote")).to_have_text(f"{PNPM}Accepting replaces this line.")
    expect(page.locator("main")).not_to_contain_text(user.rows("list")[0]["id"])
    decide(page, row, answer, outcome)
    assert user.values() == ["Use npm, never pnpm.", *stay]


def test_an_edit_takes_no_other_line_away_and_a_clash_is_raised_at_once(user, visit):
    user.cm("remember", "Use US English everywhere.")
    suggest(user, PNPM, "Run pnpm dedupe before each release.", STAGING)
    page = visit("review")
    decide(page, row_of(page, PNPM), "Accept", "Accepted")
    reword(page, row_of(page, "dedupe"), "Run pnpm audit before each release.")
    expect(page.get_by_role("dialog")).to_have_count(0)
    reword(page, row_of(page, "staging"), "Use British English everywhere.")
    expect(row_of(page, "British").locator("blockquote")).to_contain_text("Use US English everywhere.")
    user.cm("dream")
    assert user.values() == ["Run pnpm audit before each release.", "Use US English everywhere.", PNPM]
    assert user.values("pending") == ["Use British English everywhere."]


@pytest.mark.parametrize(
    ("wording", "warning"),
    [
        (STAGING, f"says the same:{STAGING}"),
        (PNPM, f"says the same:{PNPM}"),
        ("Use npm, never pnpm.", f"it contradicts:{PNPM}"),
    ],
)
def test_an_edit_that_meets_a_loaded_line_says_so_first(user, visit, wording, warning):
    user.write("CLAUDE.md", f"- {PNPM}\n")
    user.cm("remember", STAGING)
    suggest(user, FACTS[1])
    page = visit("review")
    reword(page, row_of(page, "Invoices"), wording)
    dialog = page.get_by_role("dialog", name="This changes more")
    expect(dialog).to_contain_text(warning)
    dialog.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("alert")).to_have_text("Nothing was changed.")
    assert (user.values(), user.values("pending")) == ([STAGING], [FACTS[1]])
    page.get_by_label("Wording").press("Enter")
    decide(page, dialog, "Go on", "Published in your words")
    assert user.values() == sorted([STAGING, wording])


def test_a_clash_that_no_row_showed_is_told_first(user, visit):
    user.cm("remember", "Indent with tabs.")
    user.cm("forget", "tabs")
    user.cm("remember", "Indent with spaces.")
    suggest(user, PNPM)
    page = visit("review")
    dialog = page.get_by_role("dialog", name="This changes more")
    open_receipt(page, "Indent with tabs").get_by_role("button", name="Restore").click()
    expect(dialog).to_contain_text("Indent with spaces.")
    decide(page, dialog, "Cancel", "Nothing was changed.")
    user.write("CLAUDE.md", "- Use npm, never pnpm.\n")
    row_of(page, "pnpm").get_by_role("button", name="Accept").click()
    expect(dialog).to_contain_text("it contradicts:Use npm, never pnpm.")
    assert user.values() == ["Indent with spaces."]


def test_quick_undos_take_back_the_last_decisions_in_turn(user, visit):
    suggest(user, *FACTS[:3])
    first, second, third = (row["value"] for row in user.rows("review"))
    page = visit("review")
    expect(row_of(page, first)).to_be_visible()
    page.keyboard.type("arauu")
    ends_in(page, "Undone")
    expect(row_of(page, second).get_by_role("button", name="Reject")).to_be_visible()
    assert (user.values(), user.values("pending")) == ([first], sorted([second, third]))

    receipt = open_receipt(page, first)
    decide(page, receipt, "Forget", "Forgotten")
    page.keyboard.type("uu")
    expect(row_of(page, first).get_by_role("button", name="Accept")).to_be_visible()


def test_the_page_opens_on_the_review_if_something_waits(user, server, visit):
    page = visit("")
    expect(page.locator(".workbench")).to_be_visible()
    suggest(user, PNPM)
    page.goto(server.url)
    decide(page, row_of(page, "pnpm"), "Reject", "Rejected")
    page.reload()
    expect(panel(page, "Inbox")).to_contain_text("All caught up")


def test_the_morning_says_that_a_file_could_not_be_written(user, visit):
    user.cm("remember", PNPM)
    user.cm("publish")
    user.write("CLAUDE.md", user.claude_md.read_text().replace("<!-- claude-memory:end -->", ""))
    user.cm("publish", code=None)
    expect(visit("review").get_by_text("Not written: CLAUDE.md:1")).to_contain_text("no end marker")


def test_a_new_wording_outlives_a_reload(user, visit):
    suggest(user, PNPM)
    page = visit("review")
    row_of(page, "pnpm").get_by_role("button", name="Edit").click()
    page.get_by_label("Wording").fill("Use pnpm 9, never npm.")
    reload(page)
    decide(page, page.get_by_role("dialog"), "Publish", "Published in your words")
    assert user.values() == ["Use pnpm 9, never npm."]


def test_escape_asks_before_it_discards_typing(user, visit):
    suggest(user, PNPM)
    page = visit("review")
    edit = row_of(page, "pnpm").get_by_role("button", name="Edit")
    edit.click()
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    edit.click()
    page.get_by_label("Wording").fill("Use pnpm 9, never npm.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("Esc again")
    expect(page.get_by_label("Wording")).to_have_value("Use pnpm 9, never npm.")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    assert user.values("pending") == [PNPM]


def test_an_edit_over_the_limit_is_refused_and_the_typing_stays(user, visit):
    suggest(user, PNPM)
    page = visit("review")
    reword(page, row_of(page, "pnpm"), "Use pnpm. " * 67)
    expect(page.get_by_role("alert")).to_contain_text("at most 600")
    expect(page.get_by_label("Wording")).to_have_value("Use pnpm. " * 67)
    assert user.values("pending") == [PNPM]


def test_a_full_block_says_first_what_would_move_out(user, visit):
    user.cm("config", "set", "publish.max_bytes", "290")
    user.says("Always use pnpm here, never npm.")
    user.cm("dream")
    long = "The staging database listens on port 5544, and is wiped and filled again with sample orders each night."
    suggest(user, long)
    before = user.claude_md.read_text()
    page = visit("review")
    row_of(page, "staging").get_by_role("button", name="Accept").click()
    dialog = page.get_by_role("dialog", name="This changes more")
    expect(dialog.locator("blockquote")).to_contain_text(["pnpm"])
    decide(page, dialog, "Cancel", "Nothing was changed.")
    assert (user.claude_md.read_text(), user.values("pending")) == (before, [long])
    row_of(page, "staging").get_by_role("button", name="Accept").press("Enter")
    decide(page, dialog, "Go on", "Accepted")
    assert long in user.claude_md.read_text() and "pnpm" not in user.claude_md.read_text()


def test_a_decision_that_would_free_another_line_says_so_first(user, visit):
    user.cm("review", "accept", user.rows("ideas-add", "Deploy from the main branch.")[0]["id"])
    user.clock = datetime.now().astimezone()
    user.says("Always deploy from the release branch.")
    user.cm("dream")
    (waiting,) = user.values("pending")
    page = visit("review")
    page.get_by_role("button", name="Memories").click()
    open_receipt(page, "main branch").get_by_role("button", name="Forget").click()
    dialog = page.get_by_role("dialog", name="This changes more")
    expect(dialog).to_contain_text(f"so published:{waiting}")
    assert user.values() == ["Deploy from the main branch."]
    decide(page, dialog, "Go on", "Forgotten")
    assert user.values() == [waiting]


def test_a_rejected_memory_is_restored_to_the_inbox(user, visit):
    suggest(user, PNPM)
    user.cm("review", "reject", user.rows("review")[0]["id"])
    page = visit("review")
    decide(page, open_receipt(page, "Use pnpm"), "Restore", "Back in the inbox")
    expect(row_of(page, "pnpm")).to_contain_text("you restored it")
    assert user.values("pending") == [PNPM]


def test_a_row_that_was_decided_elsewhere_decides_nothing(user, visit):
    suggest(user, PNPM)
    page = visit("review")
    reject = row_of(page, "pnpm").get_by_role("button", name="Reject")
    expect(reject).to_be_visible()
    user.cm("review", "edit", user.rows("review")[0]["id"], "Use pnpm 9, never npm.")
    reject.click()
    expect(page.get_by_role("status")).to_contain_text("already decided")
    expect(row_of(page, "pnpm")).to_contain_text("No longer waits")
    assert user.values() == ["Use pnpm 9, never npm."]


def test_a_second_click_decides_nothing(user, visit):
    suggest(user, PNPM, STAGING)
    page = visit("review")
    box = panel(page, "Inbox").get_by_role("button", name="Reject").first.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 10, box["y"] + 10)
        expect(page.get_by_role("status")).to_have_text("Rejected")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    assert len(user.values("forgotten")) == len(user.values("pending")) == 1


def test_a_click_counts_though_a_reply_comes_between_press_and_release(user, visit):
    suggest(user, PNPM, STAGING)
    page = visit("review")
    held = []
    page.route("**/api/decide", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/decide"):
        row_of(page, "pnpm").get_by_role("button", name="Accept").click()
    row_of(page, "staging").get_by_role("button", name="Reject").hover()
    page.mouse.down()
    with page.expect_request_finished(lambda request: request.url.endswith("/api/decide")):
        held[0].continue_()
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    page.mouse.up()
    ends_in(page, "Rejected")
    assert (user.values(), user.values("forgotten")) == ([PNPM], [STAGING])


def test_the_night_can_be_undone_after_many_decisions_and_cut_lists_say_so(user, visit):
    user.says("Always use pnpm here, never npm.")
    user.cm("dream")
    suggest(user, *FACTS)
    page = visit("review")
    expect(panel(page, "Inbox")).to_contain_text("10 to decide; 3 more lie dormant")
    expect(panel(page, "Other changes").locator(".run")).to_have_count(12)
    page.get_by_role("button", name="Show older changes").click()
    expect(panel(page, "Other changes").locator(".run")).to_have_count(13)
    decide(page, panel(page, "Last night"), "Undo", "Undone")
    assert user.values() == []


def test_the_place_the_filter_and_the_focus_stay(user, visit):
    suggest(user, *FACTS)
    page = visit("review")
    page.get_by_role("button", name="Show 3 more").click()
    last = panel(page, "Inbox").locator(".memory").nth(12)
    last.get_by_role("button", name="Accept").scroll_into_view_if_needed()
    place = last.bounding_box()
    decide(page, last, "Accept", "Accepted")
    expect(last).to_be_focused()
    assert last.bounding_box() == pytest.approx(place, abs=2)

    user.cm("review", "accept", *(row["id"] for row in user.rows("review")))
    page.reload()
    page.get_by_role("button", name="Memories").click()
    page.keyboard.press("/")
    page.keyboard.type("invoices")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("f")
    ends_in(page, "Forgotten")
    expect(page.get_by_label("Filter memories")).to_have_value("invoices")
    expect(page.locator(".memory")).to_be_focused()
    assert user.values("forgotten") == ["Invoices are numbered without gaps."]


def test_a_memory_is_edited_forgotten_restored_and_moved(user, visit):
    user.cm("remember", PNPM)
    page = visit("review")
    receipt = open_receipt(page, "Use pnpm")
    reword(page, receipt, "Use pnpm 9, never npm.")
    expect(receipt.get_by_role("heading", level=2)).to_have_text("Use pnpm 9, never npm.")
    decide(page, receipt, "Forget", "Forgotten")
    assert user.values() == []
    decide(page, receipt, "Restore", "Restored")
    receipt.get_by_role("button", name="Move").click()
    page.get_by_label("Applies to").select_option("global")
    decide(page, page.get_by_role("dialog"), "Move", "Moved to global")
    assert "Use pnpm 9, never npm." in (user.home / ".claude/CLAUDE.md").read_text()


def test_a_global_memory_moves_to_the_project_that_is_shown(user, visit):
    other = user.home / "blog"
    other.mkdir()
    user.cm("remember", PNPM, "--scope", "global", cwd=other)
    user.cm("publish", cwd=other)
    user.cm("publish")
    page = visit("review")
    open_receipt(page, "Use pnpm").get_by_role("button", name="Move").click()
    decide(page, page.get_by_role("dialog"), "Move", "Moved to project")
    assert [path for path in user.home.rglob("CLAUDE*.md") if PNPM in path.read_text()] == [user.claude_md]
    user.cm("undo")
    (memory,) = user.rows("list", "--all")
    assert (memory["scope"], memory["project"]) == ("global", str(other))


def test_the_nights_conflicts_duplicates_and_diff(shop, visit):
    page = visit("review")
    expect(row_of(page, "tabs")).to_contain_text("contradicts CLAUDE.md:15:Indent with two spaces.Accepting leaves")
    panel(page, "Last night").get_by_role("button", name="Diff").click()
    expect(page.locator(".diff .added", has_text="pnpm")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Blocked").click()
    expect(panel(page, "Blocked")).to_contain_text("stored in cents")


def test_an_ignored_rule_shows_its_lapses_and_takes_a_remedy(user, visit):
    user.write("CLAUDE.md", f"- {PNPM}\n")
    os.utime(user.claude_md, (user.clock.timestamp(),) * 2)
    Conversation(user).says("Add zod.").runs("npm install zod").says("No, always use pnpm, never npm.")
    user.cm("dream")
    (rule,) = (row for row in user.rows("review") if row["kind"] == "ignored")
    page = visit("review")
    row = row_of(page, PNPM)
    expect(row.locator("blockquote small")).to_contain_text([one["text"].replace("`", "") for one in rule["remedies"]])
    receipt = page.get_by_role("complementary", name="Receipt")
    expect(receipt.locator("mark").first).to_have_text("npm install zod")
    page.keyboard.press("a")
    expect(row).to_contain_text("A hook checks it")
    expect(receipt).to_contain_text("broken 1 time")
    assert is_denied(user, "npm ci")
    page.keyboard.press("u")
    ends_in(page, "Undone")
    assert not is_denied(user, "npm ci")

    user.cm("review", "reject", rule["id"])
    row.get_by_role("button", name="Sharpen it").click()
    expect(page.get_by_role("status")).to_contain_text("already decided")
    assert user.claude_md.read_text() == f"- {PNPM}\n"


def test_a_routine_is_shown_as_a_skill_before_it_is_saved(user, visit):
    for prompt in ("commit, push and open a PR", "commit and push, then open the PR", "commit, push, open a PR"):
        user.clock += timedelta(days=1)
        user.says(prompt)
    user.cm("dream")
    (skill,) = user.rows("routines", "save", "commit-push-open-pr", "--dry-run")
    page = visit("review")
    expect(open_receipt(page, "commit-push-open-pr")).to_contain_text("3 statements")
    decide(page, panel(page, "Routines"), "Dismiss", "Dismissed")
    assert user.rows("routines") == []
    decide(page, panel(page, "Routines"), "Undo", "Undone")
    page.get_by_role("button", name="Make a skill").click()
    expect(page.get_by_role("dialog").locator("pre")).to_have_text(skill["content"])
    assert not Path(skill["file"]).exists()
    decide(page, page.get_by_role("dialog"), "Write the skill", "Saved as a skill")
    assert Path(skill["file"]).read_text() == skill["content"]


def test_what_an_agent_loads_is_what_the_command_says(user, shop, visit):
    user.write("GEMINI.md", "Answer briefly.\n")
    page = visit("review")
    decide(page, panel(page, "Inbox"), "Accept", "Accepted")
    rows = user.rows("context")
    expect(panel(page, "Agents")).to_contain_text(f"{sum(row['tokens'] for row in rows if row['loaded'])} tokens")
    receipt = open_receipt(page, "Claude Code")
    expect(receipt.locator(".load")).to_have_count(len(rows))
    expect(receipt.locator(".load", has_text="GEMINI.md")).to_contain_text("not loaded: Claude Code does not read it")


def test_a_search_leads_to_the_conversation_and_its_resume_command(user, shop, visit):
    resume = user.rows("search", "docker build")[0]["resume"]
    page = visit("review")
    expect(panel(page, "Inbox")).to_be_visible()
    page.keyboard.type("/docker build\n")
    expect(panel(page, "History").locator(".memory:focus mark").first).to_have_text("Docker build")
    receipt = page.get_by_role("complementary", name="Receipt")
    expect(receipt.locator("pre")).to_have_text(resume)
    page.keyboard.press("c")
    expect(page.get_by_role("status")).to_have_text("Copied")
    page.keyboard.press("o")
    expect(page.get_by_role("dialog")).to_contain_text("pnpm install --frozen-lockfile")
    page.keyboard.press("Escape")
    field = page.get_by_label("Search history")
    field.clear()
    field.press("Control+v")
    expect(field).to_have_value(resume)


def test_a_search_says_when_it_is_cut_short_or_finds_nothing(user, visit):
    user.says(*(f"Look at invoice {number}." for number in range(20)))
    user.cm("dream")
    page = visit("review")
    page.get_by_role("button", name="History").click()
    page.keyboard.type("/invoice\n")
    expect(panel(page, "History")).to_contain_text("The best 15 hits")
    page.get_by_role("button", name="Look for more").click()
    expect(panel(page, "History").locator(".memory")).to_have_count(len(user.rows("search", "invoice", "--limit", 30)))
    expect(panel(page, "History")).not_to_contain_text("The best")
    page.keyboard.type("/zeppelin\n")
    expect(panel(page, "History")).to_contain_text("Nothing found")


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
    page.keyboard.type("/onerror\n")
    expect(panel(page, "History")).to_contain_text("<script>")
    nothing_ran()
    visit("pictures").locator(".dot").click()
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
    nothing_ran()
