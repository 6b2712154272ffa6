"""Which rows a model was trained or calibrated on, so that it is never tested on them.

The model's folder keeps short hashes, from which no text can be read back.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from model_export.corpus.table import text_key
from patentriage import storage

FORMAT_VERSION = 1
SEEN = "seen.json"
DIGITS = 12


def write_seen(folder: Path, rows: pd.DataFrame) -> None:
    """Adds to what the folder says already: a student has met all that its teacher has."""
    before = _stored(folder) if (folder / SEEN).exists() else {}
    content = {
        kind: " ".join(sorted({*keys, *before.get(kind, [])})) for kind, keys in _keys(rows).items()
    }
    storage.write_document(folder / SEEN, content, FORMAT_VERSION)


def seen_by(folder: Path, rows: pd.DataFrame) -> pd.DataFrame | None:
    """For each row of a corpus, whether the model met its `text`, and whether its `family`.

    None if the folder does not say. Families are known by name, so two tables that number
    theirs independently will seem to overlap.
    """
    if not (folder / SEEN).exists():
        return None
    return pd.DataFrame(_keys(rows), index=rows.index).isin(_stored(folder))


def _stored(folder: Path) -> dict[str, list[str]]:
    with storage.reading(folder / SEEN, FORMAT_VERSION, "Copy the model again.") as document:
        return {kind: document[kind].split() for kind in ("text", "family")}


def _keys(rows: pd.DataFrame) -> dict[str, Iterable[str]]:
    return {
        "text": [text_key(abstract)[:DIGITS] for abstract in rows["abstract"]],
        "family": [hashlib.sha256(name.encode()).hexdigest()[:DIGITS] for name in rows["family"]],
    }
