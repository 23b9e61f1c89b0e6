"""What a person typed. The single messages are in statements.tsv."""

import random
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import pytest
from support.user import User

LINES = Path(__file__).with_name("statements.tsv").read_text(encoding="utf-8").splitlines()
CASES = [line.replace("\\n", "\n").split("\t") for line in LINES if line and not line.startswith("#")]


@pytest.fixture(scope="module")
def memories(tmp_path_factory):
    """By message. Each is typed in a project of its own, so that none meets another in the gate."""
    user = User(tmp_path_factory.mktemp("statements").resolve())
    projects = {str(user.home / f"project-{number}"): case[1] for number, case in enumerate(CASES)}
    for project, message in projects.items():
        user.says(message, cwd=project)
    user.cm("dream", "--all")
    found = defaultdict(list)
    for memory in user.rows("list", "--all", "--status", "all"):
        found[projects[memory["project"]]].append(memory)
    return found


def published(memories, message):
    return sorted(memory["value"] for memory in memories[message] if memory["status"] == "active")


def cases(fate):
    chosen = [case[1:] for case in CASES if case[0] == fate]
    assert chosen
    return chosen


def test_outright_orders_are_published_as_lines_that_stand_alone(memories):
    expected = {message: sorted(lines) for message, *lines in cases("publish")}
    assert {message: published(memories, message) for message in expected} == expected


def waiting(memories, message):
    return {memory["value"] for memory in memories[message] if memory["status"] == "pending"}


def test_what_is_no_outright_order_waits_whole(memories):
    for message, *lines in cases("offer"):
        assert published(memories, message) == [], message
        assert set(lines) <= waiting(memories, message), message


def test_content_slips_faults_and_passing_orders_are_not_even_offered(memories):
    for [message] in cases("nothing"):
        assert (published(memories, message), waiting(memories, message)) == ([], set()), message


def test_most_oblique_statements_reach_the_pool(memories):
    reached = [bool(waiting(memories, message)) for [message] in cases("keep")]
    assert sum(reached) >= 0.6 * len(reached)


def test_tasks_questions_musings_and_quotations_are_not_published(memories):
    assert {message: lines for [message] in cases("drop") if (lines := published(memories, message))} == {}


def test_every_quote_is_a_literal_part_of_its_message(memories):
    for message, found in memories.items():
        assert all(piece["quote"] in message for memory in found for piece in memory["evidence"])


def test_any_jumble_gives_single_lines_with_literal_quotes(user):
    choose = random.Random(7)
    marks = ["(", ")", "`", '"', "「", "。", ", ", " but ", ":\n", "\n- ", "\r\n", "**", "```", " 😀", "?", "\t"]

    def fragment():
        message = choose.choice(CASES)[1]
        return message[choose.choice([0, 0, 3]) : choose.randrange(10, 80)] + choose.choice(marks)

    messages = ["".join(fragment() for _ in range(choose.randrange(1, 6))) for _ in range(200)]
    user.says(*messages)
    user.cm("dream")
    found = user.rows("list", "--status", "all")
    assert len(found) > 20
    for memory in found:
        assert memory["key"]
        assert memory["value"] == " ".join(memory["value"].split())
        for piece in memory["evidence"]:
            assert piece["quote"] in messages[piece["line"] // 2].replace("\r\n", "\n")


@pytest.mark.parametrize(
    ("message", "category", "key"),
    [
        ("use Postgres 16 for the job queue", "architecture", "job queue"),
        ("always use pnpm here, never npm", "tools", "package manager"),
        ("I prefer early returns over nested ifs", "preferences", "early returns"),
        ("The primary color is #0b5fff.", "design", "primary color"),
        ("ジョブキューにはPostgres 16を使う", "architecture", "ジョブキュー"),
        ("提交信息必须用英文", "conventions", "commit messages"),
        ("Always reply to review comments, unless they are about the docs.", "conventions", "review comments"),
        ("Except for hotfixes, never push to main.", "conventions", "pushing"),
    ],
)
def test_a_line_gets_a_category_and_a_key(memories, message, category, key):
    assert [(memory["category"], memory["key"]) for memory in memories[message]] == [(category, key)]


def test_a_musing_is_not_even_in_the_pool(user, learnt):
    user.says("I wonder if Kafka would help", "Redisにしたら速くなるかも", "也许可以试试 Redis")
    assert learnt() == {}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_rule_is_cut_out_of_a_long_message_and_its_log_is_left(user, learnt, line_end):
    lines = [
        "The import died again last night, have a look.",
        "```",
        "Never call flush from a worker thread.",
        "```",
        "2026-03-01 10:00:01 WARN always use a pool for connections",
        "> Never retry a payment.",
        "",
        "Fix it in the loader. By the way, always use Alembic for migrations. Is the cron job affected?",
    ]
    user.says(line_end.join(lines))
    assert [value for value, status in learnt().items() if status == "active"] == ["Use Alembic for migrations."]


def test_a_list_announced_as_rules_is_kept_item_by_item(user, learnt):
    user.says("Some ground rules:\n- no abbreviations in public names\n- one assertion per test")
    assert learnt() == {"No abbreviations in public names.": "active", "One assertion per test.": "active"}


def test_a_guess_waits_however_often_it_is_said(user, learnt):
    said = "Deploys go through ArgoCD."
    user.says(said, said)
    user.says(said)
    assert learnt() == {said: "pending"}


def test_the_quote_is_the_whole_sentence(user, learnt):
    user.says("Thanks. Fix the login bug, and never commit directly to main. Is CI green?")
    learnt()
    [memory] = user.rows("list")
    assert [piece["quote"] for piece in memory["evidence"]] == ["Fix the login bug, and never commit directly to main."]


@pytest.mark.parametrize("dreams_between", [False, True])
def test_a_slip_that_the_next_message_corrects_is_not_published(user, chat, learnt, dreams_between):
    chat.says("Always use yarn.")
    if dreams_between:
        assert learnt() == {"Use yarn.": "active"}
    chat.says("Sorry, I meant pnpm.")
    assert "active" not in learnt().values()


@pytest.mark.parametrize(
    ("rule", "retraction"),
    [
        ("Always squash commits.", "We no longer follow this rule: always squash commits."),
        ("Never rebase shared branches.", 'Forget the rule "never rebase shared branches".'),
        ("Never use lodash.", "It's fine to use lodash now."),
        ("Never use lodash.", "Lodash is allowed from now on."),
        ("絶対にlodashを使わないでください。", "今後はlodashを使ってもいいです。"),
        ("永远不要用 lodash。", "以后可以用 lodash 了。"),
        ("常にコミットをsquashして", "このルールはもう廃止です：常にコミットをsquashして"),
        ("总是使用 squash 合并", "我们不再遵守这条规则：总是使用 squash 合并"),
    ],
)
def test_a_rule_that_is_taken_back_leaves_the_block(user, learnt, rule, retraction):
    user.says(rule)
    assert list(learnt().values()) == ["active"]
    user.says(retraction)
    learnt()
    assert [row["reason_code"] for row in user.rows("review")] == ["retracted"]


@pytest.mark.parametrize("is_own_line", [False, True])
@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("Never push to main.", "It's fine to push to main now."),
        ("Never deploy on Fridays.", "You can deploy on Fridays again."),
        ("Always write docstrings for public functions.", "Docstrings are optional from now on."),
        ("mainに絶対に直接pushしない。", "もうmainに直接pushしても大丈夫です。"),
    ],
)
def test_what_may_lift_a_rule_waits_beside_it(user, learnt, rule, change, is_own_line):
    user.write("CLAUDE.md", f"- {rule}\n") if is_own_line else user.cm("remember", rule)
    user.clock = datetime.now().astimezone()
    user.says(change)
    learnt()
    assert [[clash["text"] for clash in row["conflicts"]] for row in user.rows("review")] == [[rule]]
    assert rule in user.claude_md.read_text()


@pytest.mark.parametrize(("program", "status"), [("npm", "pending"), ("pnpm", "active")])
def test_an_ordered_command_is_checked_against_the_choice_of_its_program(user, learnt, program, status):
    user.write("CLAUDE.md", "- Use pnpm.\n")
    user.says(f"Always run `{program} test` before committing.")
    assert list(learnt().values()) == [status]


def test_an_order_given_in_every_conversation_stays_an_order(user, learnt):
    for _ in range(6):
        user.says(
            "I want to go over the open tickets for the billing team", "never edit that one by hand, it is fragile"
        )
    assert set(learnt().values()) == {"pending"}


def test_a_user_adds_cues_and_weights(user, learnt):
    cues = user.cm_home / "data/cues"
    cues.mkdir(parents=True)
    (cues / "en.txt").write_text("marked: ^merke:\nwording: ^merke: + =>\nlieber: ^lieber\n")
    (cues / "worth.txt").write_text("cue:lieber 5\n")
    user.says("Merke: Preise stehen immer in Cent", "Lieber kleine Module")
    assert learnt() == {"Preise stehen immer in Cent.": "active", "Lieber kleine Module.": "pending"}


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [("en.txt", "marked: (oops", "bad pattern"), ("worth.txt", "cue:marked high", "a name and a number")],
)
def test_a_bad_cue_is_named_and_nothing_is_lost(user, learnt, name, line, cause):
    file = user.cm_home / "data/cues" / name
    file.parent.mkdir(parents=True)
    file.write_text(line + "\n")
    user.says("always use Postgres 16 for the job queue")
    error = user.cm("dream", code=2).stderr
    assert name in error
    assert cause in error
    file.unlink()
    assert learnt() == {"Use Postgres 16 for the job queue.": "active"}
