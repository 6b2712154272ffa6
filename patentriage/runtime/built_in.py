"""The folders that the tool makes for itself on first use: starter, embedder and casebook."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from patentriage import home, storage
from patentriage.errors import UserError
from patentriage.render.console import notice

PACK_VERSION = 1
PACK_LIST = "pack.json"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class BuiltIn:
    name: str
    edition: str  # changes with the content, so that an upgrade never meets a stale folder
    description: str
    make: Callable[[Path], None]

    @property
    def path(self) -> Path:
        return home.root() / "built-in" / f"{self.name}-{self.edition[:12]}"

    def ready(self) -> Path:
        if not self.path.exists():
            self.place(self._announce_and_make, replace=False)
        return self.path

    def place(self, fill: Callable[[Path], object], replace: bool = True) -> None:
        from filelock import FileLock

        with FileLock(home.folder("built-in") / f"{self.name}.lock"):
            if replace or not self.path.exists():  # another process may have just made it
                with storage.atomic_folder(self.path) as draft:
                    fill(draft)
                    shutil.rmtree(self.path, ignore_errors=True)

    def _announce_and_make(self, folder: Path) -> None:
        notice(f"First use: preparing {self.description}.")
        self.make(folder)


def pack(models: Sequence[BuiltIn], target: Path) -> None:
    """Copy models into one folder, for a machine that cannot reach the hub."""
    storage.require_vacant(target)
    with storage.atomic_folder(target) as draft:
        for model in models:
            shutil.copytree(model.ready(), draft / model.path.name)
        digests = {model.path.name: _digests(model.path) for model in models}
        storage.write_document(draft / PACK_LIST, {"sha256": digests}, PACK_VERSION)


def install(models: Sequence[BuiltIn], source: Path) -> None:
    if not (source / PACK_LIST).exists():
        raise UserError(f"{source} was not made by `patentriage models pack`.")
    expected = storage.read_document(source / PACK_LIST, PACK_VERSION).get("sha256", {})
    for model in models:
        folder = source / model.path.name
        if folder.name not in expected:
            raise UserError(f"{source} is from another release of patentriage. Pack it again.")
        if _digests(folder) != expected[folder.name]:
            raise UserError(f"{folder} is incomplete or damaged. Copy it again.")
        model.place(partial(shutil.copytree, folder, dirs_exist_ok=True))


def _digests(folder: Path) -> dict[str, str]:
    # File managers leave hidden files in what they copy.
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): digest(path) for path in files}
