"""The record of every transfer. It holds hashes, never text, and is only ever appended to.

A transfer is written down before it starts, so a kill cannot hide one. A second line with the same
id says how it ended; `read` joins the two.
"""

import json
import os
import threading
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from patentriage import home, storage
from patentriage.llm.messages import Reply

FORMAT_VERSION = 1
_writing = threading.Lock()  # threads queue here, as the file lock makes them poll


@dataclass(frozen=True)
class Transfer:
    destination: str
    model: str
    consent: str
    payload_sha256: str
    idea_sha256: str | None
    batch: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    outcome: str = "no reply recorded"
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


def path() -> Path:
    return home.root() / "audit.jsonl"


def begin(transfers: Iterable[Transfer]) -> None:
    ending = ("outcome", "input_tokens", "output_tokens", "cost")
    _append({k: v for k, v in asdict(each).items() if k not in ending} for each in transfers)


def end(replies: Mapping[str, Reply]) -> None:
    """By transfer id. A failure's detail stays out, since a server may quote the text in it."""
    _append(
        {
            "id": transfer_id,
            "outcome": reply.outcome,
            "input_tokens": reply.input_tokens,
            "output_tokens": reply.output_tokens,
            "cost": reply.cost,
        }
        for transfer_id, reply in replies.items()
    )


def _append(events: Iterable[dict[str, Any]]) -> None:
    from filelock import FileLock

    lines = "".join(json.dumps({"format_version": FORMAT_VERSION, **e}) + "\n" for e in events)
    with (
        _writing,
        FileLock(home.folder() / "audit.lock", mode=0o600),
        open(path(), "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as log,
    ):
        if log.tell():
            log.seek(-1, os.SEEK_END)
            if log.read() != b"\n":  # a full disk cut the last line short
                lines = "\n" + lines
        log.write(lines.encode())
        log.flush()
        os.fsync(log.fileno())


def read() -> tuple[list[Transfer], list[int]]:
    """The transfers, oldest first, and the numbers of the lines that could not be read."""
    transfers: dict[str, Transfer] = {}
    damaged = []
    lines = path().read_bytes().splitlines() if path().exists() else []
    for number, line in enumerate(lines, 1):
        try:
            event = json.loads(line)
            storage.check_version(path(), event.pop("format_version"), FORMAT_VERSION)
            begun = transfers.get(event["id"])
            transfers[event["id"]] = replace(begun, **event) if begun else Transfer(**event)
        except (ValueError, KeyError, TypeError, AttributeError):
            damaged.append(number)
    return list(transfers.values()), damaged
