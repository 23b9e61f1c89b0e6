"""An OpenAI-compatible server, and how vectors are kept. These need no runtime."""

import sqlite3

import pytest
from support.embeddings import bag_of_words, embed

PROMPT = "The invoices are rendered by a worker called inkwell"


@pytest.fixture
def served(user, server):
    user.cm("models", "server", server.url, "words")
    server.requests.clear()
    return user


def turns(user):
    return user.rows("models")[0]["turns"]


def test_requests_are_batched_and_answers_matched_by_index(served, server):
    served.cm("config", "set", "embeddings.key_command", "echo sk-test")
    texts = [f"w{number}" for number in range(100)]
    assert [row["vector"] for row in embed(served, texts)] == [bag_of_words(text) for text in texts]
    assert [len(body["input"]) for _, _, body in server.requests] == [64, 36]
    path, headers, body = server.requests[0]
    assert (path, headers["Authorization"], body["model"]) == ("/v1/embeddings", "Bearer sk-test", "words")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {"error": {"message": "sk-test is wrong"}}), "HTTP 401: [key] is wrong"),
        ((200, b"<html>Log in</html>"), "one vector"),
        ((200, {"data": [{"index": 7, "embedding": [1.0] * 256}]}), "one vector"),
        ((200, {"data": [{"embedding": ["1"]}]}), "one vector"),
    ],
)
def test_a_bad_answer_gives_one_warning_and_the_result_by_words(served, server, reply, cause):
    served.says(PROMPT)
    served.cm("dream")
    server.reply = reply
    result = served.cm("search", "inkwell", env={"OPENAI_API_KEY": "sk-test"})
    [warning] = result.stderr.splitlines()
    assert cause in warning and "inkwell" in result.stdout


def test_a_server_that_fails_is_not_chosen(user, server):
    server.reply = (404, {"error": "no such model"})
    assert "no such model" in user.cm("models", "server", server.url, "words", code=2).stderr
    assert user.rows("models")[0]["model"] == ""


def test_each_turn_is_embedded_once_and_again_for_another_model(served, server):
    session = served.says(PROMPT)
    served.cm("dream")
    served.says("And the receipts by one called quill", session=session)
    served.cm("dream")
    assert (server.texts_sent().count(PROMPT), turns(served)) == (1, 4)
    served.cm("models", "server", server.url, "other-words")
    assert (server.texts_sent().count(PROMPT), turns(served)) == (2, 4)
    with sqlite3.connect(served.cm_home / "vectors.db") as vectors:
        [(name, size)] = vectors.execute("SELECT name, length(vectors) FROM sources JOIN models ON model = models.id")
    assert name.startswith("other-words@") and size == 4 * (256 + 4)


def test_a_backlog_is_embedded_newest_first_over_several_dreams(served, server):
    served.cm("config", "set", "embeddings.turns_per_run", "1")
    served.says("An old question about quill")
    served.says(PROMPT)
    served.cm("dream")
    assert turns(served) == 2 and PROMPT in server.texts_sent()
    assert "quill" in served.cm("search", "quill").stdout
    served.cm("dream")
    assert turns(served) == 4


def test_damaged_vectors_are_made_anew(served):
    served.says(PROMPT)
    (served.cm_home / "vectors.db").write_bytes(b"not a database" * 500)
    assert "words alone" not in served.cm("dream").stderr
    assert turns(served) == 2


def test_a_purge_leaves_no_vector_and_a_dry_run_makes_none(served):
    served.says(PROMPT)
    served.cm("dream", "--dry-run")
    assert turns(served) == 0
    served.cm("dream")
    assert turns(served) == 2
    served.cm("forget", "--purge", "inkwell", stdin="y\n")
    assert not (served.cm_home / "vectors.db").exists()


def test_another_machine_gets_only_the_text_of_enrolled_projects(user, server):
    env = {"http_proxy": server.url}
    user.cm("models", "server", "http://embeddings.invalid/v1", "words", env=env)
    user.write("CLAUDE.md", "- Never commit generated files.\n")
    user.says(PROMPT)
    server.requests.clear()
    user.cm("dream", "--all", env=env)
    user.cm("ideas-check", "Deploy on Fridays.", env=env)
    assert server.requests == []
    user.cm("dream", env=env)
    assert PROMPT in server.texts_sent()


def test_hooks_ask_no_model(served, server):
    served.cm("remember", "Use pnpm, never npm.")
    server.requests.clear()
    for event in "SessionStart", "UserPromptSubmit":
        call = f'{{"session_id": "s", "cwd": "{served.project}", "prompt": "install it with npm"}}'
        served.run("cm-hook", event, stdin=call)
        served.cm("hook", event, stdin=call)
    assert server.requests == []
