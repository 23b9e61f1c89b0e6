"""Runs libFuzzer on each target of parsers.cpp. CM_FUZZ_SECONDS makes it a longer hunt, with a new seed."""

import json
import os
import subprocess

import pytest
from support.blocks import END, START
from support.transcripts import Rollout, call
from support.user import BIN

FUZZER = BIN.parent / "tests/fuzz_parsers"
SEEDS = {
    "instructions": [
        f"\ufeff# Shop\r\n\r\n@docs/a.md\r\n{START}\r\n## Title\r\n### Tools\r\n- **a**: b\r\n  c\r\n{END}\r\n",
        "---\npaths: [a]\n---\n<!-- MEMORY_START: a -->\n## H\n@a.md\n- `b.md`\n  - why\n```sh\nls\n```\n"
        "<!-- MEMORY_END: a -->\n| a | b |\n|---|---|\n| 1 | e.g. two. Three |\n> ~~~\n<<<<<<< HEAD\n",
    ],
    "settings": [
        '# mine\r\n[publish]\r\nmax_lines = 9 # why\r\n[privacy]\nexclude = [\n"a",\n]\n',
        "publish.max_lines=5",
    ],
    "json": ['{\n\t"hooks": { },\r\n "a": [1, "\\"", {"b": null}]}', '<think>{</think>```json\n{"a": [1e3]}\n```'],
    "prompt": [
        "No, always use `pnpm` 9, never npm, because it's faster (see ../api). Could you fix it by 8 May 2023?",
        "2026年3月から、必ず pnpm を使ってください。以后不要用 npm。<private>x</private> token=abc123def 3 weeks ago",
        "<command-name>/fix</command-name><command-args>a</command-args>\n```\nlog\n```\n- we decided to use Redis",
    ],
    "shell": ["cd web && A=1 sudo sh -c 'npm \"i\"' 2>&1 | tail -3; echo $(ls `pwd`) <<-EOF\n\ta\nEOF\n# b"],
    "note": [
        "---\ntitle: A\ntags: [a, b]\n---\n# T\n## 1. One {#one}\np95 fell to 840 ms.\n### 1.1 Two\n```\nx\n```\n",
        '+++\ntitle = "接続"\ndate = 2026-01-02\n+++\n見出し\n---\n|a|b|\n|-|-|\n|1|2|\n',
    ],
    "csv": [
        'Report\r\n\r\npage;views;scroll;dwell;date\r\n"/a;b";1.234;0,7;1:15;13.02.2026\r\n',
        'sep=,\nurl,page views,scroll depth,time on page,day\n/a,12,70%,1m 15s,"Mar 2, 2026"\n',
    ],
}


def transcripts(user):
    session = user.says("Use pnpm.")
    user.append(session, *call(user, session, "Bash", {"command": "make"}, "error: no rule", failed=True))
    user.append(session, *call(user, session, "Edit", {"file_path": "a.ts", "old_string": "a", "new_string": "b"}))
    user.append(session, {"type": "queue-operation", "operation": "enqueue", "content": "and lint"})
    rollout = Rollout(user)
    rollout.says("Use pnpm.")
    rollout.calls("exec_command", {"cmd": "make"}, "Process exited with code 2")
    rollout.calls("apply_patch", {"input": "*** Begin Patch\n*** Add File: a\n+b\n*** End Patch"}, "Success")
    gemini = [{"sessionId": "g", "projectHash": "h"}, {"id": "1", "type": "user", "content": [{"text": "Use pnpm."}]}]
    return [user.transcript(session).read_text(), rollout.path.read_text(), "\n".join(map(json.dumps, gemini))]


@pytest.mark.skipif(not FUZZER.exists(), reason="scripts/sanitize.sh builds the fuzzer")
@pytest.mark.parametrize("target", ["transcript", *SEEDS])
def test_no_input_breaks_a_parser(user, target):
    for number, seed in enumerate(SEEDS.get(target) or transcripts(user)):
        user.write(f"corpus/{number}", seed)
    seconds = os.environ.get("CM_FUZZ_SECONDS")
    effort = [f"-max_total_time={seconds}"] if seconds else ["-runs=4000", "-seed=1"]
    findings = f"-artifact_prefix={FUZZER.parent}/{target}-"
    result = subprocess.run(
        [FUZZER, "corpus", "-timeout=60", findings, *effort],
        cwd=user.project,
        env=user.env | {"CM_FUZZ_TARGET": target},
        capture_output=True,
        errors="replace",
    )
    assert result.returncode == 0, result.stderr[-6000:]
