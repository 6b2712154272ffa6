"""Keeps what the models computed for each text, so that a run resumes and a repeat is quick.

The files hold hashes and numbers, no text.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np

from patentriage import home
from patentriage.errors import UserError
from patentriage.render.console import progress
from patentriage.stats.ranking import Array

FORMAT_VERSION = 1


def cached(
    task: str, maker: str, texts: Sequence[str], make: Callable[[list[int]], Array], step: int = 256
) -> Array:
    """A row of float32 for each text. `make` is given the positions of `step` not yet known.

    `maker` names everything else that the rows depend on.
    """
    name = hashlib.sha256(f"{task} {maker}".encode()).hexdigest()[:24]
    path = home.confidential("scores") / f"{name}.v{FORMAT_VERSION}.sqlite"
    path.touch(0o600)
    keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, row BLOB)")
            known = dict(database.execute("SELECT key, row FROM rows"))
            due = list({key: at for at, key in enumerate(keys) if key not in known}.values())
            with progress(task, len(due), bar=bool(due)) as advance:
                for start in range(0, len(due), step):
                    chunk, new = due[start : start + step], {}
                    for at, row in zip(chunk, make(chunk), strict=True):
                        new[keys[at]] = row.astype(np.float32).tobytes()
                        advance()
                    with database:
                        database.executemany("REPLACE INTO rows VALUES (?, ?)", new.items())
                    known |= new
    except sqlite3.Error as error:
        raise UserError(f"Cannot keep scores in {path}: {error}. Delete the file.") from error
    return np.frombuffer(b"".join(known[key] for key in keys), np.float32).reshape(len(keys), -1)
