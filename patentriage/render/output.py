"""Where results go: standard output, or a file that appears only when it is complete."""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from patentriage import home
from patentriage.storage import atomic_file


@contextmanager
def open_output(path: Path | None, output_format: str) -> Iterator[TextIO]:
    if path is None:
        if output_format == "csv" and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # data must not depend on the locale
        yield sys.stdout
        return
    # Without a byte-order mark, Excel reads a CSV file in the local code page.
    encoding = "utf-8-sig" if output_format == "csv" else "utf-8"
    # Results gather in a file with no name, so that a kill leaves no stray copy of the ideas.
    with (
        atomic_file(path) as file,
        tempfile.TemporaryFile(dir=home.confidential()) as gathered,
        io.TextIOWrapper(gathered, encoding, "replace", newline="", write_through=True) as text,
    ):
        yield text
        gathered.seek(0)
        shutil.copyfileobj(gathered, file)
