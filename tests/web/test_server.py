import pytest
from support.server import Server


def test_the_page_and_its_calls_need_the_token(server):
    wrong = {"Authorization": "Bearer " + "0" * len(server.token)}
    assert server.request("GET", f"/memory?token={server.token}", headers=wrong)[0] == 200
    assert server.request("GET", "/memory", headers=wrong)[0] == 401
    assert server.request("GET", "/", headers=wrong)[0] == 401
    assert server.request("POST", "/api/welcome", "{}", wrong)[0] == 401
    with Server(server.user) as second:
        assert second.token != server.token


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "shop.example"}, 403),
        ({"Origin": "http://shop.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Encoding": "gzip"}, 411),
    ],
)
def test_host_origin_and_encoding(server, headers, status):
    assert server.request("POST", "/api/welcome", "{}", headers)[0] == status


def test_size_and_bad_input(server):
    as_json = {"Content-Type": "application/json"}
    assert server.request("POST", "/api/welcome", " " * (2**21 + 1), as_json)[0] == 413
    assert server.request("POST", "/api/welcome", "{")[0] == 400
    assert server.request("GET", "/web/../data/settings/lint.toml")[0] == 404
    server.call("nothing", 404)
    assert '"file"' in server.call("read", 400)["error"]


def test_only_instruction_files_of_known_projects(user, server):
    elsewhere = user.write("../elsewhere/CLAUDE.md", "Theirs\n")
    user.write("CLAUDE.md", "@package.json\n@../elsewhere/CLAUDE.md\n")
    (user.project / "CLAUDE.local.md").symlink_to(elsewhere)
    others = [user.write("package.json", "{}"), user.write("README.md", "Hello\n"), user.project / "CLAUDE.local.md"]
    for file in [*others, elsewhere]:
        before = file.read_text()
        server.call("read", 403, file=file)
        server.call("save", 403, file=file, base=before, text="changed")
        assert file.read_text() == before
    server.call("read", 403, project=elsewhere.parent, file=elsewhere)
    outside = {"action": "import-refs", "region": "docs", "from": "../elsewhere"}
    server.call("operate", 403, file=user.claude_md, text="", operation=outside)


def test_a_save_needs_the_text_on_disk_and_sound_markers_and_can_be_undone(user, server):
    user.write("CLAUDE.md", "Theirs\n")
    save = {"file": user.claude_md, "text": "Mine\n"}
    assert server.call("save", base="Older\n", **save) == {"saved": False, "disk": "Theirs\n"}
    assert server.call("save", base=None, **save)["saved"] is False
    server.call("save", 400, file=user.claude_md, base="Theirs\n", text="<!-- MEMORY_START: a -->\n")
    assert server.call("save", base="Theirs\n", **save)["saved"] is True
    user.cm("undo")
    assert user.claude_md.read_text() == "Theirs\n"


def test_a_server_that_an_agent_started_cannot_accept(user):
    user.cm("remember", "Use pnpm, never npm.", env={"CLAUDECODE": "1"})
    (pending,) = user.rows("review")
    with Server(user, env={"CLAUDECODE": "1"}) as server:
        server.call("decide", 403, id=pending["id"], decision="accept")
    assert user.values() == []


def test_a_port_in_use_is_named(user, server):
    assert f"127.0.0.1:{server.port}" in user.cm("serve", "--port", server.port, code=2).stderr
