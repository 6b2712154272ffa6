"""Builds the evidence index of a corpus, from the rows that a model may learn from."""

from pathlib import Path
from typing import Any

from model_export.corpus.table import Corpus
from patentriage import storage
from patentriage.errors import UserError
from patentriage.evidence.embedder import SOURCE, Embedder, search_text
from patentriage.evidence.record import KEPT_COLUMNS, Record
from patentriage.evidence.writer import Change, creating
from patentriage.render.console import notice
from patentriage.runtime.compute import compute_for
from patentriage.triage.centres import centre_of

CHECKED_TEXTS = 16
LEAST_COSINE = 0.995  # int8 gives about 0.999


def build_index(corpus: Corpus, folder: Path, private: bool, device: str) -> None:
    """Only the training split, so that no held-out application can be its own evidence."""
    storage.require_vacant(folder)
    rows = (corpus.split("train") if corpus.has_split else corpus).rows
    records = [_record(row) for row in rows.to_dict("records")]
    if not records:
        raise UserError("The corpus has no training rows to index.")
    with compute_for(device, len(records), folder) as compute:
        embedder = Embedder(compute)
        check_embedder(embedder, [search_text(r.title, r.abstract) for r in records])
        notice(f"Indexing {len(records):,} applications.")
        with creating(folder, private) as writer:
            writer.add_all(records, embedder, "Indexing")
    if conflicts := writer.changes[Change.CONFLICT]:
        notice(f"Left out {conflicts:,} row(s) whose id another text has.")


def _record(row: dict[Any, str]) -> Record:
    details = {column: row[column] for column in KEPT_COLUMNS if row.get(column)}
    if centre := centre_of(row["art_unit"]):
        details["technology_centre"] = centre
    return Record(row["id"], row["title"], row["abstract"], row["status"], details)


def check_embedder(embedder: Embedder, texts: list[str]) -> None:
    """Hold the ONNX form, as this machine runs it, against the original."""
    from sentence_transformers import SentenceTransformer

    from model_export.release.parity import of_every_length
    from model_export.training.network import load

    sample = of_every_length(texts, CHECKED_TEXTS)
    original = load(SentenceTransformer, SOURCE["repo"], SOURCE["revision"], device="cpu")
    expected = original.encode(sample, normalize_embeddings=True)
    cosine = (embedder.embed(sample).vectors * expected).sum(axis=1).min()
    if not cosine >= LEAST_COSINE:
        raise UserError(
            f"The embedder disagrees with {SOURCE['repo']} (cosine {cosine:.4f}), so nothing was "
            "indexed. Mend it with: patentriage models fetch --force"
        )
    notice(f"The embedder agrees with sentence-transformers (least cosine {cosine:.5f}).")
