"""Which folders are one project. Each case is a story, and then the rules that each folder's block holds."""

import os
import shutil
import time

import pytest
from support.blocks import bullets, memory
from support.transcripts import Rollout, call, stored_bytes

RULES = {
    "pnpm": "Always use pnpm, never npm.",
    "main": "Never commit directly to main.",
    "tabs": "Always indent with tabs.",
    "spaces": "Always indent with spaces.",
    "emails": "Never log customer email addresses.",
}
# A step is a method of World and its arguments.
CASES = {
    "clones of one remote": (
        "clone a; clone b; say a pnpm; dream a; say b main",
        {"a": "pnpm main", "b": "pnpm main"},
    ),
    "a starter, cloned again after the first clone got its remote": (
        "clone a; say a pnpm; dream a; remote a one; clone b; say b main; dream b; remote b two",
        {"a": "pnpm", "b": "main"},
    ),
    "clones of a starter that were both in use before they got their remotes": (
        "clone a; clone b; say a pnpm; say a tabs; dream a; say b main; say b tabs; dream b; remember a emails;"
        "remote a one; remote b two",
        {"b": "main tabs", "a": "pnpm tabs emails"},
    ),
    "a clone that drops the starter's remote": (
        "clone a; clone b; say a pnpm; dream a; say b main; dream b; git a remote remove origin",
        {"a": "pnpm", "b": "main"},
    ),
    "a fork beside its upstream": (
        "clone a; clone b; git b remote rename origin upstream; git b remote add origin git@example.com:me/fork;"
        "say a pnpm; say b main",
        {"a": "pnpm", "b": "main"},
    ),
    "clones of a starter that each add a remote": (
        "clone a; clone b; say a pnpm; dream a; say b main; dream b; git a remote add client git@example.com:one/x;"
        "git b remote add client git@example.com:two/x",
        {"b": "main", "a": "pnpm"},
    ),
    "clones of a starter that each push elsewhere": (
        "clone a; clone b; git a remote set-url --push origin git@example.com:one/x; say a pnpm; say b main;"
        "git b remote set-url --push origin git@example.com:two/x",
        {"a": "pnpm", "b": "main"},
    ),
    "clones that each add a remote, joined by hand": (
        "clone a; clone b; git a remote add x git@example.com:one/x; git b remote add x git@example.com:two/x;"
        "say a pnpm; say b main; dream a; dream b; cm a projects join ../b",
        {"a": "pnpm main", "b": "pnpm main"},
    ),
    "one clone with a second remote": (
        "clone a; clone b; git a remote add deploy git@example.com:ops/x; say a pnpm; say b main",
        {"a": "pnpm main", "b": "pnpm main"},
    ),
    "two servers on one host": (
        "init a; init b; git a remote add origin ssh://git@example.com:2222/app; say a pnpm; say b main;"
        "git b remote add origin ssh://git@example.com:2223/app",
        {"a": "pnpm", "b": "main"},
    ),
    "one server by two protocols": (
        "clone a; clone b; git a remote set-url origin ssh://git@example.com:2222/app; say a pnpm; say b main;"
        "git b remote set-url origin https://example.com/app",
        {"a": "pnpm main", "b": "pnpm main"},
    ),
    "deleted and used again unseen": ("init a; say a pnpm; age 1; remove a; init a; say a main", {"a": "main"}),
    "deleted unseen, for a clone of a far younger history": (
        "mkdir a; say a pnpm; age 30; remove a; clone a",
        {"a": ""},
    ),
    "cloned again unseen, after a day of talk before the first commit": (
        "mkdir a; say a pnpm; age 1; remove a; clone a",
        {"a": "pnpm"},
    ),
    "old transcripts restored beside a new history": ("init a; say a pnpm; age 30", {"a": "pnpm"}),
    "talk before git init, unseen": ("mkdir a; say a pnpm; init a", {"a": "pnpm"}),
    "a renamed remote": ("clone a; say a pnpm; dream a; remote a new; dream a; clone b; remote b new", {"b": "pnpm"}),
    "a remote renamed in one clone and then in the other": (
        "clone a; clone b; say a pnpm; dream a; say b main; dream b; remote a new; dream a; remote b new; dream b",
        {"a": "pnpm main", "b": "pnpm main"},
    ),
    "a first remote": ("init a; say a pnpm; dream a; git a remote add origin git@example.com:me/a", {"a": "pnpm"}),
    "a folder that becomes a repository": ("mkdir a; say a pnpm; dream a; init a", {"a": "pnpm"}),
    "two with no remote and one name": (
        "init x/a; init y/a; say x/a pnpm; say y/a main",
        {"x/a": "pnpm", "y/a": "main"},
    ),
    "cloned again": ("clone a; say a pnpm; dream a; remove a; clone a", {"a": "pnpm"}),
    "restored from a copy": (
        "init a; say a pnpm; dream a; copy a b; remove a; rename b a; say a main",
        {"a": "pnpm main"},
    ),
    "a worktree": ("clone a; git a worktree add -q ../w; say w pnpm; dream w", {"a": "pnpm", "w": "pnpm"}),
    "a worktree that was removed unseen": (
        "clone a; git a worktree add -q ../a-fix -b fix; say a-fix pnpm fix; git a worktree remove ../a-fix",
        {"a": "pnpm"},
    ),
    "a worktree that was merged, and removed with its branch": (
        "clone a; git a worktree add -q ../fix; git fix commit -qm x --allow-empty; say fix pnpm fix;"
        "git a merge -q fix; git a worktree remove ../fix; git a branch -d fix",
        {"a": "pnpm"},
    ),
    "a worktree that was squashed, and removed with its branch": (
        "clone a; git a worktree add -q ../a-fix -b fix; say a-fix pnpm fix; git a worktree remove ../a-fix;"
        "git a branch -D fix",
        {"a": "pnpm"},
    ),
    "a deleted folder with a like name": ("clone a; say a-old pnpm; say a-new main other", {"a": ""}),
    "a deleted folder with a like branch": ("clone a; git a branch fix; say zoo pnpm fix", {"a": ""}),
    "a worktree's path used for another repository": (
        "clone a; git a worktree add -q ../w; say w pnpm; dream w; remove w; init w; say w main",
        {"a": "pnpm", "w": "main"},
    ),
    "joined by hand": (
        "init a; init b; say a pnpm; dream a; say b main; dream b; cm a projects join ../b",
        {"a": "pnpm main", "b": "pnpm main"},
    ),
    "moved by hand": ("init a; say gone pnpm; cm a dream --all; cm a projects join ../gone", {"a": "pnpm"}),
    "moved by hand before any dream": ("init a; say gone pnpm; cm a projects join ../gone", {"a": "pnpm"}),
    "split by hand": (
        "clone a; clone b; say a pnpm; dream a; say b main; dream b; cm b projects split",
        {"a": "pnpm", "b": "main"},
    ),
}
for kind in ("clone", "init", "mkdir"):
    CASES[f"{kind}, renamed"] = (
        f"{kind} a; say a tabs; dream a; say a pnpm; rename a b; say b spaces",
        {"b": "pnpm spaces"},
    )
    CASES[f"{kind}, renamed, and its path used again"] = (
        f"{kind} a; say a pnpm; dream a; rename a b; init a; say a main",
        {"a": "main", "b": "pnpm"},
    )
    for then in ("init", "mkdir"):
        CASES[f"{kind}, deleted, then {then}"] = (
            f"{kind} a; say a pnpm; dream a; say a tabs; remove a; {then} a; say a main",
            {"a": "main"},
        )


class World:
    def __init__(self, user):
        self.user = user
        self.home = user.home
        self.init("starter")

    def play(self, story):
        for step in story.split(";"):
            verb, *words = step.split()
            self.wait_for_a_tick()
            getattr(self, verb)(*words)
        return self

    def wait_for_a_tick(self):
        """A file system's clock is coarse, and the order of the steps must show in it, to the millisecond."""
        probe = self.home / "tick"
        probe.touch()
        start = probe.stat().st_mtime_ns
        while probe.stat().st_mtime_ns < start + 2_000_000:
            time.sleep(0.001)
            probe.touch()

    def git(self, name, *words):
        self.user.git(*words, cwd=self.home / name)

    def cm(self, name, *words):
        self.user.cm(*words, cwd=self.home / name)

    def mkdir(self, name):
        (self.home / name).mkdir(parents=True, exist_ok=True)

    def init(self, name):
        self.mkdir(name)
        self.git(name, "init", "-q")
        self.git(name, "commit", "-qm", name, "--allow-empty")

    def clone(self, name):
        self.git(".", "clone", "-q", "starter", name)

    def remote(self, name, remote):
        self.git(name, "remote", "set-url", "origin", f"git@example.com:me/{remote}.git")

    def remove(self, name):
        shutil.rmtree(self.home / name)

    def rename(self, old, new):
        (self.home / old).rename(self.home / new)

    def copy(self, old, new):
        shutil.copytree(self.home / old, self.home / new)

    def say(self, name, rule, branch="main"):
        session = f"{rule}-{name.replace('/', '-')}"
        self.user.append(session, self.user.record(session, "user", RULES[rule], self.home / name, gitBranch=branch))

    def age(self, days):
        for transcript in self.user.transcript("any").parent.iterdir():
            os.utime(transcript, (time.time() - int(days) * 86400,) * 2)

    def remember(self, name, rule):
        self.cm(name, "remember", RULES[rule])

    def dream(self, name):
        self.cm(name, "dream")

    def block(self, name):
        file = self.home / name / "CLAUDE.md"
        lines = bullets(file) if file.exists() else []
        return sorted(rule for rule in RULES for line in lines if RULES[rule].removeprefix("Always ")[1:] in line)


@pytest.mark.parametrize("case", CASES)
def test_each_folder_gets_its_own_rules(user, case):
    story, expected = CASES[case]
    world = World(user).play(story)
    for name, rules in expected.items():
        world.dream(name)
        assert world.block(name) == sorted(rules.split()), name


def test_a_night_for_all_writes_nothing_in_a_reused_folder(user):
    world = World(user).play("init a; say a pnpm; dream a; remove a; init a")
    assert user.values(cwd=user.home / "a") == []
    world.play("cm . dream --all")
    assert world.block("a") == [] and user.rows("list", "--all")


def test_a_rename_keeps_the_enrolment_and_an_edit_made_before_it(user):
    world = World(user).play("init a; say a pnpm; say a main; dream a")
    file = user.home / "a/CLAUDE.md"
    file.write_text("".join(line for line in file.read_text().splitlines(True) if "pnpm" not in line))
    world.play("rename a b; cm b remember Thumbnails_are_cached.")
    assert memory(user, "pnpm", cwd=user.home / "b")["status"] == "forgotten"
    assert "Thumbnails" in (user.home / "b/CLAUDE.md").read_text()


def test_a_conversation_older_than_the_clone_goes_by_its_remote(user):
    Rollout(user, cwd=str(user.home / "a"), git={"repository_url": "git@example.com:me/old.git"}).says(RULES["pnpm"])
    world = World(user).play("clone a; cm a dream --all; dream a")
    assert world.block("a") == [] and len(user.rows("list", "--all")) == 1


def test_a_conversation_that_moves_teaches_each_repository_its_own(user):
    world = World(user).play("init a; init b; init a/vendor/lib; mkdir scratch")
    for rule, folder in (("pnpm", "a"), ("main", "b"), ("tabs", "a/vendor/lib")):
        user.says(RULES[rule], session="moving", cwd=user.home / folder)
    user.says(RULES["spaces"], session="moving", cwd=user.home / "deleted")
    world.play("dream a; dream b; dream a/vendor/lib")
    assert (world.block("a"), world.block("b"), world.block("a/vendor/lib")) == (["pnpm"], ["main"], ["tabs"])
    user.says(RULES["emails"], session="moving", cwd=user.home / "b")
    world.play("cm . dream --all")
    assert (world.block("a"), world.block("b")) == (["pnpm"], ["emails", "main"])
    user.says("cm:private", session="moving", cwd=user.home / "scratch")
    world.play("cm . dream --all")
    assert world.block("b") == [] and user.rows("list", "--all") == []


@pytest.mark.parametrize("folder", ["a/deleted", "scratch", "made", "a-fix"])
def test_a_conversation_keeps_its_subfolders_scratch_folders_and_worktrees(user, folder):
    world = World(user).play("init a; mkdir scratch; git a branch fix")
    user.project = user.home / "a"
    user.says(RULES["pnpm"], session="s")
    user.append("s", *call(user, "s", "Bash", {"command": "git worktree add --detach ../made"}))
    branch = "fix" if folder == "a-fix" else "HEAD"
    user.append("s", user.record("s", "user", RULES["main"], user.home / folder, gitBranch=branch))
    world.dream("a")
    assert world.block("a") == ["main", "pnpm"]


def test_a_visit_to_an_excluded_repository_is_not_stored(user):
    world = World(user).play("init a; init b; cm b config exclude")
    user.says(RULES["pnpm"], session="moving", cwd=user.home / "a")
    user.says("The quokka is ours.", session="moving", cwd=user.home / "b")
    world.dream("a")
    assert b"quokka" not in stored_bytes(user)


@pytest.mark.parametrize("place", [".", "a", "b/src"])
def test_an_empty_git_folder_as_a_sandbox_leaves_is_no_repository(user, place):
    world = World(user).play("mkdir a; init b; mkdir b/src; say a pnpm; say b main; dream a; dream b")
    (user.home / place / ".git").mkdir()
    world.play("dream a; dream b/src")
    assert user.values(cwd=user.home / "a") == ["Use pnpm, never npm."]
    assert user.values(cwd=user.home / "b/src") == [RULES["main"]]
    assert len(user.rows("projects")) == 2


def test_the_command_lists_and_refuses(user):
    World(user).play("clone a; clone b; dream a; dream b; init c; dream c")
    assert [len(row["folders"]) for row in user.rows("projects")] == [2, 1]
    for words in (["join", "../nowhere"], ["join", "."], ["join"], ["split"]):
        user.cm("projects", *words, cwd=user.home / "c", code=2)
    assert len(user.rows("projects")) == 2
