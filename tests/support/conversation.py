"""A Claude Code conversation, written step by step."""

import uuid

from support.transcripts import call

REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Conversation:
    def __init__(self, user):
        self.user = user
        self.id = str(uuid.uuid4())
        self.source = f"claude:{self.id}"

    def add(self, *records):
        self.user.append(self.id, *records)
        return self

    def says(self, text):
        return self.add(self.user.record(self.id, "user", text))

    def replies(self, text):
        return self.add(self.user.record(self.id, "assistant", [{"type": "text", "text": text}]))

    def interrupts(self):
        return self.says("[Request interrupted by user]")

    def runs(self, command, error=None):
        output = "done" if error is None else f"Exit code 1\n{error}"
        return self.add(*call(self.user, self.id, "Bash", {"command": command}, output, error is not None))

    def refuses(self, tool, arguments, words=None):
        output = REFUSED if words is None else f"{REFUSED} To tell you how to proceed, the user said:\n{words}"
        return self.add(*call(self.user, self.id, tool, arguments, output, True))

    def writes(self, name, content):
        arguments = {"file_path": str(self.user.project / name), "content": content}
        return self.add(*call(self.user, self.id, "Write", arguments, "written"))

    def answers(self, question, answer):
        result = {"questions": [{"question": question}], "answers": {question: answer}}
        return self.add(*call(self.user, self.id, "AskUserQuestion", {}, toolUseResult=result))
