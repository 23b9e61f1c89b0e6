"""Lets a benchmark's temporary home use the embedding model that another home has pulled."""

import json
import tomllib
from pathlib import Path

HELP = "a CM_HOME in which `cm models pull` was run: use its model, and its vectors so that none is computed twice"


def borrow_model(lender: Path | None, cm_home: Path) -> None:
    if lender is None:
        return
    lender = lender.resolve()
    chosen = tomllib.loads((lender / "config.toml").read_text(encoding="utf-8"))["embeddings"]
    settings = {"folder": str(lender / "models"), "runtime": str(lender / "runtime")} | chosen
    cm_home.mkdir(exist_ok=True)
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()]
    with (cm_home / "config.toml").open("a", encoding="utf-8") as config:
        config.writelines(["[embeddings]\n", *lines])
    (cm_home / "vectors.db").symlink_to(lender / "vectors.db")
