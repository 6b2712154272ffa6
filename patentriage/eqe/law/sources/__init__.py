"""Reads a file of legal text, whatever its name, into one edition for each instrument in it."""

import gzip
import io
import zlib
from pathlib import Path

from patentriage.eqe.law.model import Edition
from patentriage.eqe.law.sources import printed, tabular
from patentriage.errors import UserError

MAX_MB = 100  # the Guidelines, the largest text, are about a tenth of this


def read(path: Path) -> list[Edition]:
    data = _content(path)
    start = data.find(b"%PDF-", 0, 1024)
    editions = (
        printed.read(data[start:], path.name) if start >= 0 else tabular.read(data, path.name)
    )
    if not editions:
        raise UserError(
            f"{path.name} holds no provision of the EPC, the PCT or the Guidelines in English."
        )
    return editions


def _content(path: Path) -> bytes:
    limit = MAX_MB * 10**6
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise UserError(f"{path.name} is a damaged gzip file: {error}.") from error
    if len(data) > limit:
        raise UserError(f"{path.name} holds more than {MAX_MB} MB.")
    return data
