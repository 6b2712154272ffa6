"""Notes on the batches that have been submitted and not yet collected. They hold no text."""

from dataclasses import asdict, dataclass
from pathlib import Path

from patentriage import home, storage

FORMAT_VERSION = 1


@dataclass
class Pending:
    name: str
    submitted: str  # when
    transfers: dict[str, str]  # cache key -> id in the audit log
    batch_id: str | None = None  # None until the provider has confirmed it

    @property
    def path(self) -> Path:
        return home.folder("batches") / f"{self.name}.json"

    def save(self) -> None:
        storage.write_document(self.path, asdict(self), FORMAT_VERSION)


def load() -> list[Pending]:
    found = []
    for path in sorted((home.root() / "batches").glob("*.json")):
        try:
            with storage.reading(path, FORMAT_VERSION) as stored:
                found.append(Pending(**stored))
        except FileNotFoundError:  # another process has just collected it
            continue
    return found


def keys() -> set[str]:
    return {key for batch in load() for key in batch.transfers}
