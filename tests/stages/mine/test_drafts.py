import json

import pytest
from support.blog import EXAMPLE, WEBHOOKS, add_topic, check, enrol_articles, explains, topics
from support.models import Program, configure

OPENING, ENDING = ((EXAMPLE / name).read_text() for name in ("opening.md", "ending.md"))
TITLE = "Why customers were charged twice"


def append(user, *chunks, slug="twice", flags=()):
    for chunk in chunks:
        user.cm("draft-append", slug, *flags, stdin=chunk)


def drafts(user):
    return {path.name: path.read_text() for path in user.project.glob("_drafts/*.md")}


def test_chunks_become_a_file_once_each_and_the_idea_closes(user):
    add_topic(user, TITLE, "A webhook that arrives again")
    append(user, OPENING, OPENING, ENDING[:40], ENDING, OPENING)
    assert drafts(user) == {}
    user.cm("draft-commit", "twice")
    assert drafts(user) == {"twice.md": OPENING + ENDING}
    assert (topics(user), topics(user, "superseded")) == ([], [TITLE])
    assert check(user, TITLE, code=1)["conflicts"][0]["why"] == "already drafted"
    user.cm("undo")
    assert (drafts(user), topics(user)) == ({}, [TITLE])


def test_an_idea_in_other_words_is_closed_by_its_id(user):
    idea = add_topic(user, "Exactly once is a myth")
    append(user, OPENING)
    assert user.rows("draft-commit", "twice", "--idea", idea["id"])[0]["closed"] == idea["id"]


def test_a_body_that_repeats_a_note_is_refused_and_can_be_mended(user):
    enrol_articles(user)
    copied = user.cm("source-pull", "cloud-bill", "--section", "3.3").stdout.split("\n\n")[1]
    append(user, OPENING, f"{ENDING}\n{copied}")
    (answer,) = user.rows("draft-commit", "twice", code=1)
    assert (answer["conflicts"][0]["slug"], answer["conflicts"][0]["section"], drafts(user)) == (
        "cloud-bill",
        "3.3",
        {},
    )
    append(user, ENDING, flags=["--chunk", "2"])
    user.cm("draft-commit", "twice")
    assert drafts(user) == {"twice.md": OPENING + ENDING}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\ntitle: Twice\n\nText.\n", "front matter that is never closed"),
        ("---\ntitle: [Twice\n---\nText.\n", "wrong front matter"),
        ("# Twice\n\n```sql\nSELECT 1\n", "fence that is never closed"),
        ("# Twice\n\n## Empty\n", "has no text"),
    ],
)
def test_a_draft_that_was_cut_short_is_not_written(user, text, cause):
    append(user, text)
    assert cause in user.cm("draft-commit", "twice", code=2).stderr and drafts(user) == {}


def test_a_file_is_never_overwritten(user):
    append(user, OPENING)
    user.write("_drafts/twice.md", "mine")
    assert "never overwritten" in user.cm("draft-commit", "twice", code=2).stderr
    assert drafts(user) == {"twice.md": "mine"}


def test_a_slug_or_a_link_cannot_leave_the_folder(user):
    for slug in ("../out", "a/b", "..", str(user.home / "out"), "a\\b", ".hidden", "a\nb"):
        assert "is no slug" in user.cm("draft-append", slug, stdin=OPENING, code=2).stderr
        assert "is no slug" in user.cm("draft-commit", slug, code=2).stderr
    append(user, OPENING, slug="二重請求")
    outside = user.home / "outside"
    outside.mkdir()
    (user.project / "_drafts").symlink_to(outside)
    assert "leads out of the project" in user.cm("draft-commit", "二重請求", code=2).stderr
    assert list(outside.iterdir()) == []


def test_without_a_model_a_draft_is_an_outline_that_says_so(user):
    source = explains(user, WEBHOOKS)
    user.cm("mine")
    user.cm("draft-write")
    (text,) = drafts(user).values()
    assert "outline with its evidence, made without a model" in text and f"`{source}`, line 2" in text
    assert topics(user) == []


def test_an_idea_that_is_covered_or_whose_file_exists_does_not_hold_up_the_next(user):
    for title in ("Connection pool sizing", "Hiring interns", "Printing shipping labels"):
        add_topic(user, title)
    enrol_articles(user)
    user.write("_drafts/hiring-interns.md", "mine")
    assert user.rows("draft-outline")[0]["slug"] == "printing-shipping-labels"
    assert user.rows("draft-outline") == []


@pytest.fixture
def model(user):
    explains(user, WEBHOOKS)
    user.cm("mine")
    program = Program(user)
    configure(user, backend=program.backend)
    return program


def test_a_model_drafts_from_the_evidence_and_an_invented_figure_is_marked(user, model):
    user.cm("dream", "--model", "none")
    model.will_say("no JSON here")
    assert "stays open" in user.cm("draft-write", code=2).stderr and len(topics(user)) == 1
    model.will_say(json.dumps({"body": "It hit 2.4% of orders, and cost us $5,000."}))
    user.cm("draft-write")
    (text,) = drafts(user).values()
    assert "idempotency key" in model.prompts[-1]
    assert "It hit 2.4% of orders" in text and "TODO: no source gives $5,000." in text


def test_a_project_that_is_not_enrolled_is_not_sent_to_the_model(user, model):
    assert "not enrolled" in user.cm("draft-write").stderr
    assert model.prompts == [] and len(drafts(user)) == 1
