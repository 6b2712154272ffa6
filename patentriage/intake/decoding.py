"""Bytes to text, as editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252."""

import io
import logging
from typing import BinaryIO, TextIO

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # binary input gets a message of our own


def encoding_of(data: bytes) -> str:
    if data.isascii():  # the library would agree, after a tenth of a screening's time to load
        return "utf-8"
    # This goes by byte-order mark, then by validity. Statistical detectors misread short texts.
    from bs4 import UnicodeDammit

    return (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).original_encoding or "utf-8"
    )


def decode(data: bytes) -> str:
    return open_text(io.BytesIO(data)).read()


def open_text(file: BinaryIO) -> TextIO:
    """A seekable binary file as text, to be read a line at a time."""
    text = io.TextIOWrapper(file, encoding_of(file.read()), errors="replace")
    text.seek(0)
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text
