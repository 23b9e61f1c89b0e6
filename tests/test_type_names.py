"""Two types of one name in namespace cm link without a word, and then corrupt memory."""

import re
from collections import defaultdict

from support.user import ROOT

DEFINITION = re.compile(r"^(?:struct|class|enum class) (\w+)(?: final)?(?: : [^;{]*)? \{", re.MULTILINE)


def test_no_two_headers_define_a_type_of_the_same_name():
    headers = defaultdict(list)
    for layer in ("base", "index", "stages", "tools"):
        for header in (ROOT / layer).rglob("*.h"):
            for name in DEFINITION.findall(header.read_text(encoding="utf-8")):
                headers[name].append(str(header.relative_to(ROOT)))
    assert headers["Store"] == ["index/store.h"]
    assert {name: files for name, files in headers.items() if len(files) > 1} == {}
