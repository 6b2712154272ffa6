"""The starter index: obviousness decisions that the MPEP discusses, summarised by a model."""

import json
from pathlib import Path

from patentriage import home
from patentriage.evidence.embedder import EMBEDDER, Embedder
from patentriage.evidence.record import Record
from patentriage.runtime.built_in import BuiltIn, digest
from patentriage.runtime.compute import Compute

CASES = home.SHIPPED / "casebook.jsonl"


def _build(folder: Path) -> None:
    from patentriage.evidence.writer import creating

    records = []
    for line in CASES.read_text("utf-8").splitlines():
        case = json.loads(line)
        core = {key: case.pop(key) for key in ("id", "title", "abstract", "status")}
        records.append(Record(**core, details=case))
    with creating(folder, private=False, kind="precedents") as writer:
        writer.add(records, Embedder(Compute("cpu", bulk=True)))


def casebook() -> BuiltIn:
    return BuiltIn("casebook", digest(CASES)[:6] + EMBEDDER.edition, "the casebook's index", _build)


def find_index(name: str) -> Path:
    return casebook().ready() if name == "casebook" else home.locate("indexes", name, "casebook")
