"""What the wheel holds of a built-in model: its graphs, and none of the hub's files."""

from pathlib import Path

from patentriage.runtime import hub
from patentriage.runtime.built_in import digest
from patentriage.runtime.encoder import TOKENIZER
from patentriage.runtime.weights import WEIGHTS


def source_of(repo: str, revision: str) -> dict[str, str]:
    """The arguments by which `hub.complete` finds the same weights again."""
    sha256 = digest(hub.download(repo, revision, hub.CHECKPOINT))
    return {"repo": repo, "revision": revision, "sha256": sha256}


def strip(folder: Path) -> None:
    for path in [*folder.rglob(WEIGHTS), *folder.rglob(TOKENIZER)]:
        path.unlink()
