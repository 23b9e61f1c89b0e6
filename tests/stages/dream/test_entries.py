"""The digest of a conversation, and its importance."""

import json

import pytest
from support.conversation import Conversation


def entry_of(user, chat):
    user.cm("dream")
    [entry] = user.rows("entry", chat.source)
    return entry


def slow_checkout(user):
    chat = Conversation(user).says("Can you find out why checkout is slow on postgresql?")
    chat.replies("The p95 latency is 840 ms. The root cause is that each request opens its own Postgres connection.")
    chat.says("ok").replies("Done.")
    return chat.says("Now put the Redis cache behind a flag.").replies("The Redis cache has its flag.")


def test_an_entry_has_a_thesis_concepts_figures_and_sections(user):
    entry = entry_of(user, slow_checkout(user))
    assert entry["thesis"] == (
        "Find out why checkout is slow on postgresql. "
        "The root cause is that each request opens its own Postgres connection"
    )
    assert entry["slug"] == "find-out-checkout-slow-postgresql"
    assert {"PostgreSQL", "Redis"} <= set(entry["concepts_covered"])
    assert entry["data_points"] == [{"name": "The p95 latency", "value": "840 ms"}]
    assert [section["title"] for section in entry["sections"]] == [
        "Find out why checkout is slow on postgresql",
        "Now put the Redis cache behind a flag",
    ]
    assert entry["importance"] == {"score": 8, "factors": {"root_cause": True, "novel": True}}


def test_a_subject_is_novel_once(user):
    first, second = (Conversation(user).says("Tidy the Terraform files a little.") for _ in range(2))
    assert entry_of(user, first)["importance"] == {"score": 6, "factors": {"novel": True}}
    assert entry_of(user, second)["importance"] == {"score": 4, "factors": {}}


def test_what_a_flagship_covers_is_redundant(user):
    subject = "Wire Kafka, Redis, Terraform, Nginx and Django together."
    flagship = Conversation(user).says(subject).replies("The root cause is that the broker has the wrong address.")
    assert entry_of(user, flagship)["importance"]["score"] >= 7
    assert entry_of(user, Conversation(user).says(subject))["importance"] == {
        "score": 2,
        "factors": {"redundant": True},
    }


@pytest.mark.parametrize(
    ("words", "factors"),
    [
        ("Never log access tokens.", {"evergreen"}),
        ("We decided to use ULIDs for all primary keys.", {"evergreen", "named_decision"}),
        ("Use MinIO for object storage since it runs locally.", {"evergreen", "named_decision"}),
    ],
)
def test_a_rule_is_evergreen_and_a_reasoned_choice_is_a_decision(user, words, factors):
    assert set(entry_of(user, Conversation(user).says(words))["importance"]["factors"]) - {"novel"} == factors


@pytest.mark.parametrize(
    ("words", "locale"), [("ログイン画面の表示を直してください", "ja"), ("帮我修复登录页面的问题", "zh")]
)
def test_the_locale_is_the_persons(user, words, locale):
    chat = Conversation(user).says(words).replies("I have fixed the login page.").says("push")
    assert entry_of(user, chat)["locale"] == locale


@pytest.mark.parametrize(
    "command",
    [
        'git commit -m "fix(cart): keep the coupon after a reload"',
        "git add -A && git commit -qam 'keep the coupon after a reload'",
        "git commit -m \"$(cat <<'EOF'\nfix: keep the coupon after a reload\n\nIt was lost.\nEOF\n)\"",
    ],
)
def test_a_thesis_passes_over_upkeep_and_ends_with_the_commit(user, command):
    chat = Conversation(user).says("Pull the main branch first.").runs('git commit -m "fix lint"')
    chat.says("The coupon is lost in @web/src/cart/coupon.ts after a reload.").runs(command)
    assert entry_of(user, chat)["thesis"] == (
        "The coupon is lost in coupon.ts after a reload. Committed: keep the coupon after a reload"
    )


def test_with_no_commit_a_thesis_ends_with_the_last_report(user):
    chat = Conversation(user).says("Make the invoice footer wrap.").runs('git commit -m "wrap it"', error="no hook")
    chat.replies("The footer now wraps at the page margin. All 212 tests pass as before. Want me to commit this?")
    assert entry_of(user, chat)["thesis"] == "Make the invoice footer wrap. The footer now wraps at the page margin"


def test_a_chore_ranks_below_sustained_work_and_that_below_a_hard_won_fix(user):
    def work():
        chat = Conversation(user).says("Find out why it is wrong on the second try.")
        for number in range(25):
            chat.runs(f"./try {number}")
        return chat

    chore = Conversation(user).says("Commit this and open a PR.").replies("Done.")
    fix = work().replies("The root cause is that the first try leaves its file open.")
    assert [entry_of(user, chat)["importance"]["score"] for chat in (chore, work(), fix)] == [3, 5, 7]


SHOP = [
    "The coupon field is cut off. Test the coupon on a phone, then commit.",
    "Show the coupons in the gift registry.",
    "Let guests share a gift registry.",
    "Sort the gift-registry by price.",
]


def tags(user):
    return {entry["thesis"][:8]: entry["concepts_covered"] for entry in user.rows("entry")}


@pytest.mark.parametrize("nightly", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_concepts_are_the_projects_own_subjects_in_any_order_of_reading(user, order, nightly):
    for words in SHOP[::order]:
        user.says(words)
        if nightly:
            user.cm("dream")
    user.cm("dream")
    assert {start: set(names) for start, names in tags(user).items()} == {
        "The coup": {"coupon"},
        "Show the": {"coupon", "gift registry"},
        "Let gues": {"gift registry"},
        "Sort the": {"gift registry"},
    }


def test_a_subject_of_every_conversation_tags_those_that_dwell_on_it(user):
    keen = Conversation(user).says("Look at the ledger, since the ledger and the old ledger differ.")
    for number in range(11):
        user.says(f"Look at the ledger, try {number}.")
    assert entry_of(user, keen)["concepts_covered"] == ["ledger"]
    assert sum("ledger" in entry["concepts_covered"] for entry in user.rows("entry")) == 5
    [found] = user.rows("concepts-find", "ledgers")
    assert len(found["sources"]) == 12


def test_a_pair_whose_word_stands_only_in_a_stock_phrase_does_not_stop_the_dream(user):
    for place in "Oslo", "Bergen", "Narvik", "Tromso", "Alta":
        user.says(f"please look at the walrus tusk for {place} today")
    user.cm("dream")
    assert len(user.rows("entry")) == 5


@pytest.mark.parametrize(
    "words",
    ["{}是反的。\n\n可以幫{}", "{}的整理一下，{}", "{} /tmp/Captura de Tela 2026-02-16 às 00.31.48.png {}"],
    ids=["after a full stop", "grammar", "screenshot"],
)
def test_filler_and_a_screenshots_name_are_no_subjects(user, words):
    for pair in ["紅貓", "藍狗", "綠鳥"]:
        user.says(words.format(*pair))
    user.cm("dream")
    assert [names for names in tags(user).values() if names] == []


def test_a_stock_phrase_is_no_subject(user):
    for words in SHOP:
        user.says(words, "And as ever, write it with the utmost brevity for me.")
    user.cm("dream")
    assert {name for names in tags(user).values() for name in names} == {"coupon", "gift registry"}


def test_an_agents_thesis_subjects_and_score_stay_and_gain_the_projects_subjects(user):
    chat = Conversation(user).says(SHOP[0])
    user.cm("list-needs-dreaming")
    given = {"source": chat.source, "slug": "fit", "thesis": "Fields must fit", "concepts_covered": ["small screens"]}
    user.cm("dream-write", stdin=json.dumps(given | {"importance": {"score": 9}}))
    user.says(SHOP[1])
    entry = entry_of(user, chat.says("Now make the coupon bold."))
    assert (entry["thesis"], entry["importance"]["score"]) == ("Fields must fit", 9)
    assert (entry["concepts_covered"], entry["concepts_given"]) == (["small screens", "coupon"], ["small screens"])
