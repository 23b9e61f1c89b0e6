import json

import pytest
from support.blog import POOL, add_topic, check, enrol_articles, topics


@pytest.fixture(autouse=True)
def articles(user):
    return enrol_articles(user)


def first(answer):
    return answer["verdict"], answer["conflicts"][0]["slug"], answer["conflicts"][0]["section"]


@pytest.mark.parametrize("dreamt", [False, True])
def test_an_idea_hidden_in_a_subsection_is_stopped_and_the_section_named(user, articles, dreamt):
    if dreamt:
        user.cm("dream")
    answer = check(user, *POOL, code=1)
    assert first(answer) == ("duplicate", "cloud-bill", "3.3")
    match = answer["conflicts"][0]
    assert (articles / "en/cloud-bill.md").read_text().split("\n")[match["line"] - 1].startswith("### 3.3")
    assert "840 ms" in match["why"]
    add_topic(user, *POOL, code=1)
    assert topics(user) == []


@pytest.mark.parametrize(
    "idea",
    [
        ("Connection pool sizing", ""),
        ("Connection pool sizing", "A rule of thumb for newcomers, and a worksheet to fill in before launch"),
        ("Sizing connection pools", ""),
        ("How big should your database connection pool be?", "Why fewer connections make Postgres faster"),
        ("コネクションプールの大きさの決め方", "ワーカーごとのプールをやめて接続を減らす"),
        ("连接池应该设多大", "从 400 个连接减到 32 个，延迟从 840 毫秒降到 210 毫秒"),
        ("Less is more", "One change took us from 840ms to 210ms, with 400 connections gone"),
    ],
)
def test_other_words_other_languages_and_figures_alone_find_it(user, idea):
    user.cm("dream")
    assert first(check(user, *idea, code=1)) == ("duplicate", "cloud-bill", "3.3")


def test_ideas_that_only_look_alike_are_new(user):
    user.write("articles/en/login.md", "# Login\n\n## Login forms\n\nA login needs a catalog of blog authors.\n")
    user.cm("dream")
    ideas = [
        ("Log rotation", "Compress each log and keep it for a while"),
        ("Carpooling to the office", "Sharing rides"),
        ("Row-level security in PostgreSQL", "Policies that keep one tenant from reading another's orders"),
        ("Faster image builds", "Layer caching took CI from 840 seconds to a minute"),
        ("Testing accessibility with a screen reader", ""),
        ("Database migrations without downtime", "Expand, backfill and contract"),
        ("採用面接の進め方", "候補者に同じ質問をする"),
    ]
    assert [title for title, angle in ideas if not check(user, title, angle)["allow"]] == []


def test_the_pool_blocks_a_rewording_but_not_a_shared_generic_word(user):
    add_topic(user, "A design system for forms", "Tokens for spacing and colour")
    add_topic(user, "料金モデル")
    for title in ("A system for on-call handovers", "脅威モデル", "Rotating API tokens"):
        add_topic(user, title)
    answer = add_topic(user, "Spacing and colour tokens in our form design", code=1)
    assert answer["conflicts"][0]["kind"] == "pool_dup"
    assert len(topics(user)) == 5


def test_a_flagship_blocks_by_its_concepts(user):
    user.cm("dream")
    written = {
        "source": "note:en/flaky-tests",
        "thesis": "Hermetic builds remove nondeterminism",
        "concepts_covered": ["hermetic builds", "nondeterminism"],
        "importance": {"score": 9},
    }
    idea = ("Hermetic builds against nondeterminism",)
    check(user, *idea, code=0)
    user.cm("dream-write", stdin=json.dumps(written))
    match = check(user, *idea, code=1)["conflicts"][0]
    assert (match["kind"], match["slug"]) == ("flagship_concept", "flaky-tests")


def test_the_gate_follows_the_files_between_dreams(user, articles):
    user.cm("dream")
    for locale in ("en", "ja"):
        (articles / locale / "cloud-bill.md").unlink()
    check(user, *POOL, code=0)


def test_the_scope_can_be_one_project(user):
    other = user.home / "other"
    other.mkdir()
    user.cm("ideas-check", "--kind", "topic", POOL[0], cwd=other, code=1)
    user.cm("config", "set", "notes.scope", "project")
    user.cm("ideas-check", "--kind", "topic", POOL[0], cwd=other, code=0)
