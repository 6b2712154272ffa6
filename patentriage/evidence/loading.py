"""Feeds users' files to an index writer. A bad row is reported, and the rest go on."""

from contextlib import AbstractContextManager
from pathlib import Path

from patentriage.errors import UserError
from patentriage.evidence.embedder import MAX_TOKENS, Embedder
from patentriage.evidence.record import Record
from patentriage.evidence.writer import Change, Writer
from patentriage.intake.idea import why_unsearchable
from patentriage.intake.inputs import Inputs, chunks
from patentriage.render.console import notice, progress
from patentriage.runtime.compute import compute_for

CONFLICT = "The index has another text under this id. Change the id, or use `index add --replace`."


def load_ideas(
    inputs: Inputs,
    folder: Path,
    writing: AbstractContextManager[Writer],
    overwrite: bool,
    device: str,
) -> dict[str, int]:
    """Gives how many records were added, updated, unchanged and failed."""
    total = inputs.count()
    with compute_for(device, total, folder) as compute, writing as writer:
        embedder = Embedder(compute)
        with progress("Indexing", total) as advance:
            for chunk in chunks(inputs):
                records = []
                for idea in chunk:
                    if fault := why_unsearchable(idea):
                        notice(f"{idea.id}: {fault}")
                    else:
                        records.append(Record.from_idea(idea))
                    advance()
                changes = writer.add(records, embedder, overwrite)
                for record, change in zip(records, changes, strict=True):
                    if change is Change.CONFLICT:
                        notice(f"{record.id}: {CONFLICT}")
        if not writer.changes:
            raise UserError("No record could be read, so nothing was written.")
    if writer.cut:
        notice(f"{writer.cut:,} long record(s) are matched on their first {MAX_TOKENS} tokens.")
    counts = {str(kind): writer.changes[kind] for kind in Change if kind is not Change.CONFLICT}
    return counts | {"failed": total - sum(counts.values())}
