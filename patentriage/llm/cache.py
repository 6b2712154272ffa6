"""Replies that were paid for, one file each. The request itself is never stored."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patentriage import home, storage
from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import Reply

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT_VERSION = 1


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def key(endpoint: Endpoint, payload: dict[str, Any], sample: int) -> str:
    return digest([endpoint.url, endpoint.name, payload, sample])


@dataclass(frozen=True)
class Cache:
    confidential: bool

    def _path(self, key: str) -> Path:
        folder = home.confidential if self.confidential else home.folder
        return folder("replies", key[:2]) / f"{key}.json"

    def get(self, key: str) -> Reply | None:
        try:
            remedy = "Delete it to buy the reply again."
            with storage.reading(self._path(key), FORMAT_VERSION, remedy) as stored:
                return replace(Reply.from_stored(stored), cached=True)
        except FileNotFoundError:
            return None

    def put(self, key: str, reply: Reply) -> None:
        storage.write_document(self._path(key), asdict(reply), FORMAT_VERSION)

    def lock(self, key: str) -> "BaseFileLock":
        """Held during a call, so that a thread or process with the same request waits for it."""
        from filelock import FileLock

        return FileLock(self._path(key).with_suffix(".lock"), mode=0o600)
