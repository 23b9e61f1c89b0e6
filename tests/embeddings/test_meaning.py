"""What the real models add to the gate, search, the topic gate and the vocabulary."""

import json

from support.embeddings import MULTILINGUAL, turn_on

INSTRUCTIONS = """# Rules

- Squash your commits before merging a pull request.
- Customers' addresses must never appear in the logs.
- Requests time out after 30 seconds.
- Uploaded images are resized before they are stored.
"""

GARDEN = """---
title: A year on the allotment
---
What went well and what did not.

## Tomatoes in a wet summer

Blight took half of the tomato plants in August. The leaves turned brown after a week of rain. A roof over the bed,
and watering at the root and never on the leaves, kept the others healthy until autumn.

## Building the shed

The shed is made of old pallets, screwed to a frame of larch and roofed with felt.
"""


def verdicts(user, *texts, **fields):
    questions = "".join(json.dumps({"text": text} | fields) + "\n" for text in texts)
    result = user.cm("ideas-check", "--batch", stdin=questions)
    assert result.stderr == ""
    return [json.loads(line)["verdict"] for line in result.stdout.splitlines()]


def test_the_gate_finds_a_rewording_closer_and_still_tells_a_contradiction(user):
    def similarity():
        [judgement] = user.rows("ideas-check", "Pictures are scaled down on upload, prior to saving.", code=None)
        return judgement["conflicts"][0]["similarity"]

    user.write("CLAUDE.md", INSTRUCTIONS)
    by_words = similarity()
    turn_on(user)
    assert similarity() > by_words
    texts = [
        "Requests time out after 45 seconds.",
        "Don't squash your commits before merging a pull request.",
        "Invoices are numbered by year.",
    ]
    assert verdicts(user, *texts) == ["conflict", "conflict", "new"]


def test_only_a_multilingual_model_judges_another_script(user):
    user.write("CLAUDE.md", INSTRUCTIONS + "- 倉庫の棚は毎週月曜日に数える。\n")
    texts = ["Адреса клиентов никогда не должны попадать в логи.", "請求書には会社の印鑑を押す。"]
    turn_on(user)
    assert verdicts(user, *texts) == ["new", "new"]
    turn_on(user, MULTILINGUAL)
    assert verdicts(user, *texts) == ["duplicate", "new"]


def test_memories_that_differ_in_one_word_are_both_kept(user):
    turn_on(user)
    rules = ["Thumbnails are rendered before the upload.", "Thumbnails are rendered by the browser."]
    rules += ["Refunds go through Adyen.", "Payouts go through Adyen."]
    for rule in rules:
        user.cm("remember", rule)
    assert user.values() == sorted(rules)


def test_search_finds_a_turn_and_a_memory_with_no_word_in_common(user):
    user.says("My puppy chewed through the sofa yesterday", "The quarterly tax forms are due on Friday")
    user.cm("dream")
    user.cm("remember", "Invoices are paid by bank transfer.")
    queries = ["dog destroying furniture", "how do we settle bills"]
    assert [user.rows("search", query) for query in queries] == [[], []]
    turn_on(user)
    user.cm("consolidate")
    assert [hit["text"] for hit in user.rows("search", queries[0])] == ["My puppy chewed through the sofa yesterday"]
    assert user.rows("search", queries[1])[0]["kind"] == "memory"
    assert user.rows("search", "volcanic geology") == []


def test_a_topic_in_another_language_is_stopped_at_its_section(user):
    user.write("notes/allotment.md", GARDEN)
    user.cm("notes", "add", "notes")
    idea = [
        "雨の多い夏にトマトを疫病から守る",
        "--kind",
        "topic",
        "--angle",
        "雨よけの屋根を作り、葉ではなく根元に水をやる",
    ]
    assert user.rows("ideas-check", *idea)[0]["verdict"] == "new"
    turn_on(user, MULTILINGUAL)
    match = user.rows("ideas-check", *idea, code=1)[0]["conflicts"][0]
    assert (match["slug"], match["section"]) == ("allotment", "1")
    assert verdicts(user, "ミツバチの飼い方と蜂蜜の採り方", kind="topic") == ["new"]


def test_aliases_are_proposed_and_not_applied(user):
    session = user.says("Let us look at the shop")
    user.cm("dream")
    concepts = ["shopping cart", "shopping basket", "shopping cart badge", "tax rate", "warehouse"]
    entry = {"source": f"claude:{session}", "thesis": "A look at the shop", "concepts_covered": concepts}
    user.cm("dream-write", stdin=json.dumps(entry))
    assert "cm models pull" in user.cm("concepts", "suggest", code=2).stderr
    turn_on(user)
    proposals = [{row["alias"], row["concept"]} for row in user.rows("concepts", "suggest")]
    assert proposals == [{"shopping cart", "shopping basket"}]
    assert {row["concept"] for row in user.rows("concepts", "--used")} >= set(concepts)
