"""Conversations, dreams, edits, reviews, undo and git in a random order, with the promises checked after each step.

CM_TEST_SEEDS=50 tries more orders.
"""

import os
import random
import re
import shutil

import pytest
from support.blocks import END, START, delete_line, replace

# No two repeat or contradict each other, and each has a word of its own.
RULES = {
    "invoices": "Never render invoices in the browser.",
    "thumbnails": "Always cache thumbnails at the edge.",
    "refunds": "Never issue refunds without a supervisor.",
    "coupons": "Always expire coupons at midnight.",
    "warehouse": "Never poll the warehouse feed twice.",
    "migrations": "Always name migrations in the past tense.",
    "avatars": "Never resize avatars on upload.",
    "webhooks": "Always sign outgoing webhooks.",
    "fonts": "Never inline fonts in stylesheets.",
    "sitemap": "Always regenerate the sitemap after a release.",
    "cookies": "Never set cookies before consent.",
    "ledger": "Always reconcile the ledger on Fridays.",
    "parcels": "Never merge parcels across carriers.",
    "tooltips": "Always translate tooltips into Portuguese.",
}
OWN_TEXT = b"# Notes\r\n\r\nWritten by hand, with a trailing space. \r\n"
COLLEAGUE = {"GIT_AUTHOR_NAME": "colleague", "GIT_AUTHOR_EMAIL": "colleague@example.com"}
BLOCK = re.compile(f"(\r?\n)?{START}.*{END}(\r?\n)?".encode(), re.DOTALL)


class Project:
    def __init__(self, user, name, is_shared, has_file):
        self.is_shared = is_shared
        self.remote = user.home / f"{name}.git"
        self.trees = [user.home / name]
        self.rules = set()
        self.team = set()
        self.kept = {}  # what the person edited or accepted: the words that its line has
        self.dropped = set()
        user.git("init", "-q", "--bare", self.remote)
        user.git("clone", "-q", self.remote, self.trees[0])
        (self.trees[0] / ("CLAUDE.md" if has_file else "README.md")).write_bytes(OWN_TEXT)
        user.commit(cwd=self.trees[0], env=COLLEAGUE if is_shared else {})
        user.git("push", "-q", "origin", "main", cwd=self.trees[0])
        user.git("branch", "old", cwd=self.trees[0])


class Machine:
    def __init__(self, user, seed):
        self.user = user
        self.dice = random.Random(seed)
        self.unused = self.dice.sample(list(RULES), len(RULES))
        self.projects = [Project(user, "solo", False, seed % 2), Project(user, "joint", True, seed // 2 % 2)]
        self.steps = 0

    def step(self):
        self.steps += 1
        self.project = self.dice.choices(self.projects, [2, 1])[0]
        self.tree = self.dice.choice(self.project.trees)
        weights = {"say": 5, "dream": 3, "edit": 4, "review": 2, "share": 1, "undo": 1, "commit": 3, "checkout": 3}
        weights |= {"stash": 1, "rebase": 2, "clone": 1, "rename": 1, "worktree": 1}
        (action,) = self.dice.choices(list(weights), list(weights.values()))
        print(self.steps, action, self.tree.name)
        getattr(self, action)()
        self.check_files()
        self.check_decisions()

    def git(self, *words):
        result = self.user.run("git", *words, cwd=self.tree, code=None)
        print("   git", *words, "->", result.returncode)
        return result

    def files(self, tree=None):
        return sorted(path for path in (tree or self.tree).rglob("*.md") if ".git" not in path.parts)

    def outside_markers(self):
        files = [path for project in self.projects for tree in project.trees for path in self.files(tree)]
        rests = {path: BLOCK.sub(b"", path.read_bytes()) for path in files if path.name != "team-memory.md"}
        return {path: rest for path, rest in rests.items() if rest}

    def cm(self, *words, **options):
        print("   cm", *words)
        before = self.outside_markers()
        result = self.user.cm(*words, cwd=self.tree, **options)
        assert self.outside_markers() == before
        return result

    def memories(self, tree=None):
        return self.user.rows("list", "--status", "all", cwd=tree or self.tree)

    def new_rule(self):
        word = self.unused.pop()
        self.project.rules.add(word)
        print("  ", word)
        return word

    def say(self):
        if self.unused:
            self.user.says(RULES[self.new_rule()], cwd=self.tree)
        if self.dice.random() < 0.7:
            self.dream()

    def dream(self):
        self.cm("dream")
        if self.dice.random() < 0.3:
            self.cm("dream", "--all")
        text = "".join(path.read_text() for path in self.files() if path.name != "team-memory.md")
        active = " ".join(row["value"] for row in self.memories() if row["status"] == "active")
        for word in self.project.rules - self.project.team:
            assert sum(word in line for line in text.splitlines()) == active.count(word), (word, text)

    def undecided(self, status):
        words = sorted(self.project.rules - self.project.dropped - set(self.project.kept))
        rows = [row for row in self.memories() if row["status"] == status]
        return [(word, row) for word in words for row in rows if word in row["value"]]

    def edit(self):
        """Changes a line of the block. It may be committed, and git may move on, before cm sees it."""
        self.cm("dream")
        blocks = [path for path in self.files() if path.name.startswith("CLAUDE")]
        lines = [(word, path) for word, _ in self.undecided("active") for path in blocks if word in path.read_text()]
        if not lines:
            return
        word, path = self.dice.choice(lines)
        is_deleted = self.dice.random() < 0.5
        print("  ", "delete" if is_deleted else "reword", word, path.name)
        delete_line(path, word) if is_deleted else replace(path, word, f"nightly {word}")
        if is_deleted or self.dice.random() < 0.5:
            self.commit()
            self.dice.choice([self.checkout, self.rebase, self.rename, self.commit])()
        self.cm("dream")
        self.project.dropped.add(word) if is_deleted else self.project.kept.update({word: f"nightly {word}"})

    def review(self):
        self.cm("dream")
        if waiting := self.undecided("pending"):
            word, row = self.dice.choice(waiting)
            verdict = self.dice.choice(["accept", "reject"])
            self.cm("review", verdict, row["id"])
            self.project.dropped.add(word) if verdict == "reject" else self.project.kept.update({word: word})
        elif active := self.undecided("active"):
            word, row = self.dice.choice(active)
            self.cm("forget", row["id"])
            self.project.dropped.add(word)

    def share(self):
        if self.unused and self.project.is_shared:
            word = self.new_rule()
            self.project.team.add(word)
            self.cm("remember", "--scope", "team", RULES[word])

    def undo(self):
        self.cm("dream")
        if self.unused:
            self.user.says(RULES[self.new_rule()], cwd=self.tree)
            self.cm("dream")
            self.cm("undo")

    def commit(self):
        (self.tree / f"{self.steps}.txt").write_text("work")
        self.git("add", "-A")
        self.git("commit", "-qm", "work")

    def checkout(self):
        assert "untracked" not in self.git("checkout", "-q", self.dice.choice(["main", "old"])).stderr

    def stash(self):
        if self.git("stash", "list").stdout == "":
            self.git("stash")
        elif self.git("status", "--porcelain").stdout == "" and self.git("stash", "pop").returncode != 0:
            self.git("reset", "--hard")

    def rebase(self):
        self.commit()
        if self.git("pull", "-q", "--rebase", "origin", "main").returncode != 0:
            self.git("rebase", "--abort")
        else:
            self.git("push", "-q", "origin", "main")

    def another_tree(self, *command):
        if len(self.project.trees) < 3:
            tree = self.user.home / f"{self.project.remote.stem}-{self.steps}"
            assert self.git(*command, tree).returncode == 0
            self.project.trees.append(tree)

    def clone(self):
        self.another_tree("clone", "-q", self.project.remote)

    def worktree(self):
        if (self.tree / ".git").is_file():
            self.cm("dream")
            shutil.rmtree(self.tree)
            self.project.trees.remove(self.tree)
        else:
            self.another_tree("worktree", "add", "-q")

    def rename(self):
        if (self.tree / ".git").is_dir():
            self.project.trees.remove(self.tree)
            self.tree = self.tree.rename(self.tree.with_name(f"{self.project.remote.stem}-renamed-{self.steps}"))
            self.project.trees.append(self.tree)
            self.git("worktree", "repair")

    def check_files(self):
        for project in self.projects:
            for tree in project.trees:
                text = "".join(path.read_text() for path in self.files(tree))
                assert {word for word in RULES if word in text} <= project.rules, f"another project's line in {tree}"
                if project.is_shared:
                    names = self.user.git("ls-files", "-co", "--exclude-standard", cwd=tree).split()
                    pulled = "".join((tree / name).read_text() for name in names if (tree / name).exists())
                    assert {word for word in RULES if word in pulled} <= project.team, f"a personal line in {tree}"

    def check_decisions(self):
        rows = self.memories(self.project.trees[0])
        assert {word for word in RULES for row in rows if word in row["value"]} <= self.project.rules
        active = [row["value"] for row in rows if row["status"] == "active"]
        for word, words in self.project.kept.items():
            assert [words in value for value in active if word in value] == [True], rows
        for word in self.project.dropped:
            assert not [value for value in active if word in value], rows
        # Nothing counts as a decision that the person did not make.
        forgotten = {word for word in RULES for row in rows if word in row["value"] and row["status"] == "forgotten"}
        assert forgotten <= self.project.dropped, rows


@pytest.mark.parametrize("seed", range(int(os.environ.get("CM_TEST_SEEDS", "4"))))
def test_the_promises_hold_after_every_step(user, seed):
    machine = Machine(user, seed)
    for _ in range(30):
        machine.step()
