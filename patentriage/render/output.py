"""Where results go: standard output, or a file that appears only when it is complete."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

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
    with atomic_file(path) as file:
        text = io.TextIOWrapper(file, encoding, errors="replace", newline="", write_through=True)
        try:
            yield text
        finally:
            text.detach()
