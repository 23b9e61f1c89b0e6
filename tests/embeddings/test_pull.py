"""Getting a model and a runtime, and what happens when either is missing or damaged."""

import json

import pytest
from support.embeddings import DROP, EXPORTED, FakeServer, folder_of, prepared, turn_on

RULE = "Never commit generated files."


def published_files():
    folder = folder_of(EXPORTED)
    return {
        "tokenizer.json": (folder / "tokenizer.json").read_bytes(),
        "onnx/model.onnx": (folder / "model.onnx").read_bytes(),
    }


def model_setting(user):
    return user.cm("config", "get", "embeddings.model").stdout.strip()


def assert_goes_by_words(user, cause):
    user.write("CLAUDE.md", f"- {RULE}\n")
    questions = "".join(json.dumps({"text": text}) + "\n" for text in (RULE, "Deploy on Fridays."))
    result = user.cm("ideas-check", "--batch", stdin=questions)
    assert [json.loads(line)["verdict"] for line in result.stdout.splitlines()] == ["duplicate", "new"]
    [warning] = result.stderr.splitlines()
    assert "by words alone" in warning and cause in warning
    [finding] = [row for row in user.rows("doctor", code=None) if row["check"] == "embeddings"]
    assert "cm models" in finding["fix"]


def test_a_pull_from_a_mirror_shows_progress_and_is_not_repeated(bare_user, server):
    server.files = published_files()
    env = {"HF_ENDPOINT": server.url + "/", "HF_TOKEN": "hf_test"}
    assert "Fetching model.onnx: 100%" in bare_user.cm("models", "pull", "acme/small", env=env).stderr
    assert {headers["Authorization"] for _, headers, _ in server.requests} == {"Bearer hf_test"}
    bare_user.cm("models", "off")
    assert model_setting(bare_user) == ""
    server.requests.clear()
    [status] = bare_user.rows("models", "pull", "acme/small", env=env)
    assert (status["model"], status["works"], status["multilingual"]) == ("acme/small", True, False)
    assert server.requests == []


@pytest.mark.parametrize("file", ["tokenizer.json", "onnx/model.onnx"])
def test_a_file_with_the_wrong_checksum_leaves_nothing(bare_user, server, file):
    server.files = {"tokenizer.json": b"{}", "onnx/model.onnx": b"weights"}
    server.altered = {file: b"[]"}
    errors = bare_user.cm("models", "pull", "acme/small", env={"HF_ENDPOINT": server.url}, code=2).stderr
    assert file in errors and "checksum" in errors
    assert [path.name for path in (bare_user.cm_home / "models").iterdir()] == [".lock"]
    assert model_setting(bare_user) == ""


# A model with only these is refused for that, once its tokenizer has arrived with the right checksum.
NO_NETWORK = {"README.md": b"", "tokenizer.json": bytes(range(200))}
ARRIVED = "has no onnx/model.onnx"


def pull_without_network(user, server, **env):
    server.files = NO_NETWORK
    return user.cm("models", "pull", "acme/small", env={"HF_ENDPOINT": server.url} | env, code=2).stderr


@pytest.mark.parametrize(
    ("mishaps", "resumes", "ranges", "outcome"),
    [
        ([DROP, 503, DROP], True, [None, "bytes=100-", "bytes=100-", "bytes=150-"], ARRIVED),
        ([DROP], False, [None, "bytes=100-", None], ARRIVED),
        ([429], True, [None, None], ARRIVED),
        ([404], True, [None], "404"),
        ([500] * 9, True, [None] * 5, "500"),
    ],
)
def test_a_download_is_repeated_and_resumed(bare_user, server, mishaps, resumes, ranges, outcome):
    server.mishaps, server.resumes = list(mishaps), resumes
    assert outcome in pull_without_network(bare_user, server)
    assert [headers["Range"] for path, headers, _ in server.requests if "/resolve/" in path] == ranges


@pytest.mark.parametrize(
    ("file", "env"),
    [(".cache/huggingface/token", {}), ("hf/token", {"HF_HOME": "~/hf"}), ("key", {"HF_TOKEN_PATH": "~/key"})],
)
def test_a_gated_model_takes_the_token_of_the_login(bare_user, server, file, env):
    server.token = "hf_saved"
    assert "hf auth login" in pull_without_network(bare_user, server, **env)
    (bare_user.home / file).parent.mkdir(parents=True, exist_ok=True)
    (bare_user.home / file).write_bytes(b"hf_saved\r\n")
    assert ARRIVED in pull_without_network(bare_user, server, **env)
    assert "check the token" in pull_without_network(bare_user, server, HF_TOKEN="hf_other", **env)
    assert "give a token" in pull_without_network(bare_user, server, HF_HUB_DISABLE_IMPLICIT_TOKEN="1", **env)


def test_a_next_page_on_another_host_gets_no_token(bare_user, server):
    with FakeServer() as other:
        other.files, server.pages_at = NO_NETWORK, other.url
        assert ARRIVED in pull_without_network(bare_user, server, HF_TOKEN="hf_test")
    assert [headers["Authorization"] for _, headers, _ in other.requests] == [None]


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY"])
def test_a_pull_goes_through_the_proxy(bare_user, server, variable):
    env = {"HF_ENDPOINT": "http://hub.invalid", variable: server.url}
    assert "404" in bare_user.cm("models", "pull", "acme/none", env=env, code=2).stderr
    assert server.requests[0][0].startswith("http://hub.invalid/api/models/acme/none")


def test_what_cannot_be_pulled_is_refused_with_the_cause(bare_user, server):
    def refusal(name, **env):
        return bare_user.cm("models", "pull", name, env={"HF_ENDPOINT": server.url} | env, code=2).stderr

    assert "not a folder" in refusal("../up/there")
    assert "HF_HUB_OFFLINE" in refusal("english", HF_HUB_OFFLINE="1")
    bare_user.write("model/config.json", '{"model_type": "bert", "hidden_act": "gelu"}')
    assert "no tokenizer.json" in refusal("./model")
    bare_user.write("model/tokenizer.json", "{}")
    assert "no onnx/model.onnx" in refusal("./model")
    assert server.requests == []


def test_a_model_from_a_folder_outlives_it_and_damage_is_noticed(bare_user):
    for name, content in published_files().items():
        bare_user.write(f"my model/{name}", content)
    bare_user.cm("models", "pull", "my model")
    (bare_user.project / "my model").rename(bare_user.project / "moved")
    assert bare_user.rows("models")[0]["works"]

    [network] = bare_user.cm_home.glob("models/*/model.onnx")
    with network.open("r+b") as file:
        file.seek(50_000_000)
        file.write(b"the same size")
    assert_goes_by_words(bare_user, "model.onnx is damaged")
    network.unlink()
    assert_goes_by_words(bare_user, "model.onnx is missing")


def test_a_model_that_was_never_pulled_gives_one_warning(user):
    user.cm("config", "set", "embeddings.model", "acme/small")
    assert_goes_by_words(user, "cm models pull acme/small")
    user.says("The invoices are rendered by a worker called inkwell")
    assert user.cm("dream").stderr.count("by words alone") == 1
    assert "inkwell" in user.cm("search", "inkwell").stdout


def test_a_runtime_that_is_gone_or_is_no_library_gives_one_warning(user):
    turn_on(user)
    user.cm("config", "set", "embeddings.runtime", "~/nowhere")
    assert_goes_by_words(user, "cm models runtime")
    user.cm("config", "set", "embeddings.runtime", user.write("libonnxruntime.so", "text"))
    assert_goes_by_words(user, "cannot load ONNX Runtime")


def test_with_no_installer_it_says_where_to_get_the_runtime(user):
    assert "conda-forge" in user.cm("models", "runtime", env={"PATH": str(user.home)}, code=2).stderr


def test_a_runtime_found_by_a_variable_is_kept_for_runs_without_it(user):
    turn_on(user)
    user.cm("config", "unset", "embeddings.runtime")
    user.cm("models", "pull", "--no-install", env={"ORT_DYLIB_PATH": str(prepared() / "cm/runtime")})
    assert user.rows("models")[0]["works"]


def test_a_repository_cannot_choose_the_runtime_or_a_server(user, server):
    user.write(".claude/cm.toml", f'[embeddings]\nmodel = "theirs"\nurl = "{server.url}"\n')
    user.write("CLAUDE.md", f"- {RULE}\n")
    assert "theirs" not in user.cm("config", "get", "embeddings.model", code=None).stdout
    user.cm("ideas-check", "Deploy on Fridays.", code=None)
    assert server.requests == []
