"""Lets a long job resume, by keeping the models' outputs until it has finished."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from patentriage import home
from patentriage.errors import UserError
from patentriage.render.console import notice

FORMAT_VERSION = 1


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, vector BLOB)")
        if database.execute("SELECT 1 FROM outputs").fetchone():
            notice("Resuming: what was done before the interruption is not done again.")

    def through(
        self,
        model: str,
        texts: Sequence[list[int]],
        run: Callable[[list[list[int]]], NDArray[np.float32]],
    ) -> NDArray[np.float32]:
        """The model's output for each tokenized text, running only those not yet seen."""
        keys = [
            hashlib.sha256(f"{model}{text}".encode(errors="replace")).digest() for text in texts
        ]
        new = {key: text for key, text in zip(keys, texts, strict=True) if not self._get(key)}
        if new:
            rows = zip(new, map(np.ndarray.tobytes, run(list(new.values()))), strict=True)
            with self._database:
                self._database.executemany("REPLACE INTO outputs VALUES (?, ?)", rows)
        return np.stack([np.frombuffer(self._get(key), np.float32) for key in keys])

    def _get(self, key: bytes) -> bytes:
        row = self._database.execute("SELECT vector FROM outputs WHERE key = ?", [key]).fetchone()
        return bytes(row[0]) if row else b""


@contextmanager
def resumable(destination: Path) -> Iterator[Journal]:
    """The journal of the job that writes `destination`. Only success removes it."""
    job = hashlib.sha256(bytes(destination.resolve())).hexdigest()[:16]
    path = home.confidential("unfinished") / f"{job}.v{FORMAT_VERSION}.sqlite"
    path.touch(0o600)
    try:
        with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as database:
            yield Journal(database)
    except sqlite3.Error as error:
        raise UserError(f"Cannot keep progress in {path}: {error}.") from error
    path.unlink(missing_ok=True)
