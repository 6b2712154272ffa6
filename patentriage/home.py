"""Where the tool keeps things. PATENTRIAGE_HOME moves all of it."""

import os
from pathlib import Path

import platformdirs

SHIPPED = Path(__file__).parent / "data"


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
