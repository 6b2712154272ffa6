"""How the models of one job are run."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from patentriage.runtime.journal import Journal, resumable
from patentriage.runtime.session import cores

LONG_JOB_TEXTS = 200


@dataclass(frozen=True)
class Compute:
    device: str = "auto"
    bulk: bool = False  # many texts: give each core its own, which beats sharing out each text
    journal: Journal | None = None

    @property
    def on_cpu(self) -> "Compute":
        return replace(self, device="cpu")


@contextmanager
def compute_for(device: str, texts: int, destination: Path | None) -> Iterator[Compute]:
    """A long job that writes to a destination can be run again to resume it."""
    progress = resumable(destination) if destination and texts >= LONG_JOB_TEXTS else nullcontext()
    with progress as journal:
        yield Compute(device, texts >= cores(), journal)
