"""Writes a made-up history of coding-agent transcripts, the same each time.

Usage: history.py FOLDER [MEGABYTES [PROFILE]]

FOLDER gets claude/ and codex/, laid out as the agents do, and projects/, 20 for each gigabyte. In the profile `output`,
tool output and the clients' own fields are nearly all the bytes, and a gigabyte has about 2,000 transcripts. `typed`
has little output, so a gigabyte has four times the conversations, and they are shorter, with more said in them.
"""

import json
import random
import sys
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

Row = dict[str, Any]

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
SMALL_WORDS = ["the", "a", "in", "of", "to", "and", "with", "for", "is", "now", "when", "from", "this", "it"]
TASKS = [
    "can you look at why the {} {} fails after the {} change?",
    "add a test for the {} in {}, then run the {} suite",
    "the {} page shows the wrong {} when {} is empty, please fix it",
    "rename {} to {} and update the {} docs",
    "what does {} do in the {} {}?",
]
RULES = [
    "Always use {} for the {} {}.",
    "Never import {} from the {} {}.",
    "From now on, keep every {} {} in the {} folder.",
    "We decided to use {} for {} {}.",
]
REMARKS = [
    "no, that's not what I asked for: the {} should stay in {}.",
    "I think the {} is fine, but the {} still breaks when the build runs on CI.",
    "Don't touch the {} for now, we will come back to {} after the release.",
    "Could you check whether the database migration for {} also needs the new {} column?",
    "it still fails with the same timeout in {}, look at the logs of {} again.",
    "I'd rather have one small function for {} than another layer of {} classes.",
    "The reviewer says that {} leaks a file handle, and that {} has no tests.",
]
ASIDES = ["yes", "go ahead", "continue", "commit this and open a pull request", "run the tests and fix what fails"]
COMMANDS = ["make test", "git diff", "git status", "rg {} src", "pnpm test {}", "cat src/{}.ts", "git log -- src/{}.ts"]
USAGE = {"input_tokens": 9, "cache_read_input_tokens": 81234, "output_tokens": 212, "service_tier": "standard"}


@dataclass
class Step:
    kind: str  # prompt, reply, Bash, Read or Edit
    text: str
    output: str = ""
    failed: bool = False


@dataclass
class Session:
    name: str
    cwd: Path
    time: datetime
    steps: list[Step] = field(default_factory=list)


class Author:
    """Makes up conversations. Its vocabulary grows as it goes, and a few words are far commoner than the rest."""

    further_prompts = 6.5  # the mean, after a conversation's first
    conversations_per_megabyte = 2.5  # at most

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.words = [self.new_word() for _ in range(2000)]
        self.code = "".join(
            f'  const {self.word()} = await {self.word()}.{self.word()}("{self.word()}", {number % 97});\n'
            for number in range(20_000)
        )

    def new_word(self) -> str:
        return "".join(self.chance.choices(SYLLABLES, k=self.chance.randint(2, 4)))

    def word(self) -> str:
        return self.words[int(len(self.words) ** self.chance.random()) - 1]

    def identifier(self) -> str:
        return str(uuid.UUID(int=self.chance.getrandbits(128), version=4))

    def prose(self, sentences: int) -> str:
        def sentence() -> str:
            return " ".join(f"{self.chance.choice(SMALL_WORDS)} {self.word()}" for _ in range(6)).capitalize() + "."

        return " ".join(sentence() for _ in range(sentences))

    def output(self, mean_bytes: int) -> str:
        start = self.chance.randrange(len(self.code) // 2)
        return self.code[start : start + int(self.chance.expovariate(1 / mean_bytes))]

    def tool_call(self, cwd: Path) -> Step:
        kind = self.chance.choices(["Bash", "Read", "Edit"], [5, 2, 3])[0]
        if kind != "Bash":
            return Step(kind, f"{cwd}/src/{self.word()}.ts", self.output(8000 if kind == "Read" else 4000))
        failed = self.chance.random() < 0.1
        output = self.output(2500) + (f"\nerror: cannot find {self.word()}" if failed else "")
        return Step(kind, self.chance.choice(COMMANDS).format(self.word()), output, failed)

    def prompt(self) -> str:
        if self.chance.random() < 0.07:
            return self.chance.choice(RULES).format(*(self.new_word() for _ in range(3)))
        return self.chance.choice(TASKS).format(*(self.word() for _ in range(3)))

    def session(self, cwd: Path, time: datetime) -> Session:
        self.words += [self.new_word() for _ in range(5)]
        session = Session(self.identifier(), cwd, time)
        for _ in range(1 + int(self.chance.expovariate(1 / self.further_prompts))):
            session.steps.append(Step("prompt", self.prompt()))
            for _ in range(self.chance.randint(1, 13)):
                if self.chance.random() < 0.3:
                    session.steps.append(Step("reply", self.prose(2)))
                session.steps.append(self.tool_call(cwd))
            session.steps.append(Step("reply", self.prose(self.chance.randint(2, 22))))
        return session


class Talker(Author):
    """Types more, in more conversations, and its tools say little."""

    further_prompts = 4.5
    conversations_per_megabyte = 8

    def output(self, mean_bytes: int) -> str:
        return super().output(mean_bytes // 6)

    def prompt(self) -> str:
        if self.chance.random() < 0.25:
            return self.chance.choice(ASIDES)
        remarks = self.chance.choices(REMARKS, k=int(self.chance.expovariate(1 / 1.3)))
        return " ".join([super().prompt(), *(remark.format(self.word(), self.word()) for remark in remarks)])


PROFILES = {"output": Author, "typed": Talker}


def times(session: Session) -> Iterator[tuple[str, Step]]:
    for number, step in enumerate(session.steps):
        yield (session.time + timedelta(seconds=10 * number)).strftime("%Y-%m-%dT%H:%M:%S.000Z"), step


def claude_rows(session: Session, author: Author) -> Iterator[Row]:
    def row(role: str, time: str, content: Any, **fields: Any) -> Row:
        message = {"role": role, "content": content} | ({"usage": USAGE} if role == "assistant" else {})
        place = {"cwd": str(session.cwd), "sessionId": session.name, "gitBranch": "main", "entrypoint": "cli"}
        ids = {"parentUuid": author.identifier(), "uuid": author.identifier(), "timestamp": time}
        return place | {"isSidechain": False, "type": role, "message": message} | ids | fields

    for time, step in times(session):
        if step.kind == "prompt":
            yield {"type": "file-history-snapshot", "messageId": author.identifier(), "snapshot": {}}
            yield row("user", time, step.text)
        elif step.kind == "reply":
            yield row("assistant", time, [{"type": "thinking", "thinking": author.output(1200)}])
            yield row("assistant", time, [{"type": "text", "text": step.text}])
        else:
            call = author.identifier()
            arguments = {"command" if step.kind == "Bash" else "file_path": step.text}
            if step.kind == "Edit":
                arguments |= {"old_string": step.output[:300], "new_string": step.output[:600]}
            result = {"type": "tool_result", "tool_use_id": call, "content": step.output, "is_error": step.failed}
            yield row("assistant", time, [{"type": "tool_use", "id": call, "name": step.kind, "input": arguments}])
            yield row("user", time, [result], toolUseResult={"stdout": step.output})


def codex_rows(session: Session, author: Author) -> Iterator[Row]:
    def row(row_type: str, time: str, **payload: Any) -> Row:
        return {"timestamp": time, "type": row_type, "payload": payload}

    meta = {"id": session.name, "cwd": str(session.cwd), "source": "cli", "base_instructions": author.code[:15000]}
    yield row("session_meta", session.time.isoformat(), **meta)
    for time, step in times(session):
        call = author.identifier()
        if step.kind in ("prompt", "reply"):
            role, event = ("user", "user_message") if step.kind == "prompt" else ("assistant", "agent_message")
            yield row("response_item", time, type="message", role=role, content=[{"text": step.text}])
            yield row("event_msg", time, type=event, message=step.text)
        elif step.kind == "Edit":
            added = step.output[:600].replace("\n", "\n+")
            patch = f"*** Begin Patch\n*** Update File: {step.text}\n+{added}\n*** End Patch"
            yield row("response_item", time, type="custom_tool_call", name="apply_patch", call_id=call, input=patch)
            yield row("response_item", time, type="custom_tool_call_output", call_id=call, output="Success.")
        else:
            command = json.dumps({"cmd": step.text if step.kind == "Bash" else f"cat {step.text}"})
            output = f"Process exited with code {int(step.failed)}\nOutput:\n{step.output}"
            end = {"call_id": call, "aggregated_output": step.output, "exit_code": int(step.failed)}
            yield row("response_item", time, type="function_call", name="exec_command", call_id=call, arguments=command)
            yield row("event_msg", time, type="exec_command_end", **end)
            yield row("response_item", time, type="function_call_output", call_id=call, output=output)
        yield row("event_msg", time, type="token_count", info={"total": USAGE, "last": USAGE})


def write_history(folder: Path, megabytes: int, profile: str = "output") -> list[Path]:
    """Returns the transcripts."""
    author = PROFILES[profile](1)
    projects = [folder / "projects" / f"{author.new_word()}-{number}" for number in range(max(4, megabytes // 50))]
    for project in projects:
        project.mkdir(parents=True)
    time = datetime(2025, 1, 1, tzinfo=UTC)
    files: list[Path] = []
    written = 0
    while written < megabytes * 1_000_000:
        time += timedelta(days=600) / (author.conversations_per_megabyte * megabytes)
        session = author.session(author.chance.choice(projects), time)
        if author.chance.random() < 0.8:
            file = folder / "claude/projects" / str(session.cwd).replace("/", "-") / f"{session.name}.jsonl"
            rows = claude_rows(session, author)
        else:
            file = folder / f"codex/sessions/{time:%Y/%m/%d}/rollout-{time:%Y-%m-%dT%H-%M-%S}-{session.name}.jsonl"
            rows = codex_rows(session, author)
        file.parent.mkdir(parents=True, exist_ok=True)
        written += file.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))
        files.append(file)
    return files


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    size = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    made = write_history(Path(sys.argv[1]).resolve(), size, *sys.argv[3:])
    print(f"{len(made)} transcripts in {sys.argv[1]}")
