"""Words that make sense only beside what the agent did or proposed."""

import pytest


def test_the_reason_for_a_refusal_is_a_statement(user, chat, learnt):
    chat.refuses("Bash", {"command": "npm install zod"}, "always use pnpm, not npm")
    assert learnt() == {"Use pnpm, not npm.": "active"}
    [memory] = user.rows("list")
    assert [(piece["origin"], piece["line"]) for piece in memory["evidence"]] == [("person", 3)]


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("never run that", "Never run `git push --force`."),
        ("そのコマンドは絶対に実行しないで", "`git push --force`は絶対に実行しない。"),
        ("永远不要运行这个命令", "永远不要运行`git push --force`。"),
    ],
)
def test_a_pointer_to_a_refused_command_gets_its_name(chat, learnt, words, line):
    chat.refuses("Bash", {"command": "git push --force origin fix-12"}, words)
    assert learnt() == {line: "active"}


def test_a_pointer_to_a_refused_write_gets_its_path(user, chat, learnt):
    chat.refuses("Write", {"file_path": str(user.project / "api/client.ts"), "content": "x"})
    chat.says("never edit that file by hand")
    assert learnt() == {"Never edit `api/client.ts` by hand.": "active"}


def test_one_word_between_a_stopped_command_and_its_replacement(chat, learnt):
    chat.refuses("Bash", {"command": "npm install"}).says("pnpm!").runs("pnpm install")
    assert learnt() == {"Use pnpm, not npm.": "pending"}


def test_a_refusal_for_the_moment_teaches_nothing(chat, learnt):
    chat.refuses("Bash", {"command": "npm install"}, "yarn for now").runs("yarn install")
    chat.refuses("Bash", {"command": "git commit -m x"}, "don't do that yet")
    chat.refuses("Bash", {"command": "make"})
    assert "active" not in learnt().values()


def test_an_interruption_publishes_no_guess(chat, learnt):
    chat.interrupts()
    chat.says("Deploys go through ArgoCD.")
    assert learnt() == {"Deploys go through ArgoCD.": "pending"}


@pytest.mark.parametrize(
    ("proposal", "answer", "line"),
    [
        ("I recommend using Redis for the session store.", "yes, do it", "Use Redis for the session store."),
        ("キャッシュにはRedisを使うことをおすすめします。", "はい", "キャッシュにはRedisを使う。"),
        ("我建议用 Redis 做缓存。", "好的", "用 Redis 做缓存。"),
    ],
)
def test_an_accepted_proposal_waits_in_the_pool(chat, learnt, proposal, answer, line):
    chat.replies(proposal).says(answer)
    assert learnt() == {line: "pending"}


def test_a_proposal_that_is_declined_or_one_of_two_is_nothing(chat, learnt):
    chat.replies("I recommend using Redis for the session store.").says("no")
    chat.replies("I suggest using Kafka for events. I recommend using NATS for jobs.").says("yes")
    chat.replies("Always use Bun for scripts.").says("thanks")
    assert learnt() == {}


def test_a_chosen_option_is_worded_with_its_question(chat, learnt):
    chat.answers("Which database should we use for orders?", "PostgreSQL (Recommended)")
    assert learnt() == {"Use PostgreSQL as the database for orders.": "pending"}
