"""The digest of a conversation, and its importance."""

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
