"""Where the tool keeps things. PATENTRIAGE_HOME moves all of it."""

import os
import re
from pathlib import Path

import platformdirs

from patentriage.errors import UserError

SHIPPED = Path(__file__).parent / "data"
MANIFEST = "manifest.json"


def root() -> Path:
    moved = os.environ.get("PATENTRIAGE_HOME")
    return Path(moved).expanduser() if moved else platformdirs.user_data_path("patentriage", False)


def folder(*parts: str) -> Path:
    """A folder in the home, created if need be. Only its owner can enter it."""
    path = root()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    for part in parts:
        path /= part
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def confidential(*parts: str) -> Path:
    """A folder for whatever the tool keeps of its own accord that holds or discusses an idea."""
    return folder("confidential", *parts)


def locate(kind: str, name: str, built_in: str) -> Path:
    """One of the "models" or "indexes", given as a folder or by its name in the home."""
    for path in (Path(name).expanduser(), root() / kind / name):
        if (path / MANIFEST).exists():
            return path
    known = ", ".join([built_in, *names(kind)])
    raise UserError(f"{name} is not a folder with a {MANIFEST}, nor one of the {kind}: {known}.")


def new_named(kind: str, name: str, built_in: str) -> Path:
    if name == built_in or not re.fullmatch(r"\w[\w.-]*", name):
        raise UserError(f'A name is letters, digits and dashes, and not "{built_in}".')
    return folder(kind) / name


def names(kind: str) -> list[str]:
    return sorted(path.parent.name for path in (root() / kind).glob(f"[!.]*/{MANIFEST}"))
