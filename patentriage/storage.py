"""Writes that land whole or not at all, and versioned JSON documents."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from patentriage.errors import UserError


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file, readable by its owner alone, that replaces `path` if the block succeeds."""
    if path.exists() and not path.is_file():  # a device or pipe must not be renamed over
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise UserError(f"Cannot write {path.name}: the folder {path.parent} does not exist.")
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:40]}.")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as file:
        file.write(text.encode())


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Give a draft folder that becomes `path`, by then absent or empty, on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=path.parent, prefix=f".{path.name[:40]}."))
    try:
        yield draft
        if path.is_dir():
            path.rmdir()
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def require_vacant(path: Path) -> None:
    """Refuse, before any work is done, to write a folder over the user's files."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UserError(f"{path} already exists. Name a new or empty folder.")


def write_document(
    path: Path, content: Mapping[str, Any], version: int, indent: int | None = 2
) -> None:
    document = {"format_version": version, **content}
    write_text(path, json.dumps(document, indent=indent, ensure_ascii=False) + "\n")


def read_document(path: Path, version: int) -> dict[str, Any]:
    """The content of a file made by `write_document`."""
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        found = content.pop("format_version")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged, or was not written by patentriage.") from error
    check_version(path, found, version)
    return content


@contextmanager
def reading(path: Path, version: int, remedy: str = "") -> Iterator[dict[str, Any]]:
    """The same, for a block that takes the content apart and may find that it does not fit."""
    try:
        yield read_document(path, version)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise UserError(f"{path} is damaged. {remedy}".strip()) from error


def check_version(path: Path, found: object, known: int) -> None:
    if found != known:
        raise UserError(
            f"{path} has format version {found}, and this release reads version {known}. "
            "Upgrade patentriage."
        )
