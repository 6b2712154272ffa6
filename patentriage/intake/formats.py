"""Reads the ideas in one file. Its content decides the format, since a pipe has no suffix."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePath
from typing import BinaryIO, TextIO

from patentriage.errors import UserError
from patentriage.intake import portfolios, tables
from patentriage.intake.columns import Reading
from patentriage.intake.decoding import open_text
from patentriage.intake.documents.blocks import Block
from patentriage.intake.documents.outline import idea_in
from patentriage.intake.documents.text import LOOKS_LIKE_MARKDOWN, markdown_blocks, text_blocks
from patentriage.intake.idea import Idea
from patentriage.intake.limits import MAX_CHARACTERS, archive_members
from patentriage.intake.numbers import publication
from patentriage.intake.workbook import OLE, ZIP

TABLE_SUFFIXES = {".csv", ".tsv"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
MARKDOWN_SUFFIXES = {".md", ".markdown"}
ONE_IDEA_SUFFIXES = {".docx", ".pdf", *MARKDOWN_SUFFIXES}
SUFFIXES = {".txt", ".text", ".xml", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods"}
SUFFIXES |= TABLE_SUFFIXES | JSON_SUFFIXES | ONE_IDEA_SUFFIXES
USUAL = Reading()

# Formats that open with readable characters, and would otherwise be scored as prose.
_OTHER_FORMAT = re.compile(r"\s*(\{\\rtf|<!doctype html|<html)", re.IGNORECASE)
_XML = re.compile(r"\s*<(\?xml |!DOCTYPE us-|us-patent-)")
# An array, or an object that goes on below its first line; otherwise each line is a record.
_ONE_JSON = re.compile(r"\s*(\[|\{(.*[^}\s])?[ \t]*\n\s*+[^{])")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def read_file(name: str, file: BinaryIO, reading: Reading = USUAL) -> Iterator[Idea]:
    suffix, opening = PurePath(name).suffix.lower(), file.read(1024)
    file.seek(0)
    if not opening:
        raise UserError("The file is empty.")
    if opening.startswith(b"PAR1") or suffix == ".parquet":
        return portfolios.from_parquet(name, file, reading)
    if opening.startswith((ZIP, OLE)):
        return _office(name, file, reading, is_zip=opening.startswith(ZIP))
    if opening.lstrip().startswith(b"%PDF-") or suffix == ".pdf":
        return iter([_pdf(name, file, reading)])
    return _text(name, suffix, open_text(file), reading)


def _office(name: str, file: BinaryIO, reading: Reading, is_zip: bool) -> Iterator[Idea]:
    if is_zip and any(part.startswith("word/") for part in archive_members(file, "The file")):
        from patentriage.intake.documents.word import word_blocks

        return iter([_document(name, word_blocks(file), reading)])
    suffix = PurePath(name).suffix.lower()
    if suffix in (".doc", ".odt"):
        raise UserError(f"Cannot read {suffix} files. Save it as .docx or PDF.")
    if suffix == ".docx" and not is_zip:
        raise UserError("The file is locked with a password, or is an old .doc. Save a plain copy.")
    return portfolios.from_rows(name, tables.read_table(file, "The file", reading.header), reading)


def _pdf(name: str, file: BinaryIO, reading: Reading) -> Idea:
    from patentriage.intake.documents.front_page import read_front_page
    from patentriage.intake.documents.pdf import pdf_blocks

    blocks, pictures = pdf_blocks(file)
    blocks, columns = read_front_page(blocks)
    idea = _document(name, blocks, reading, columns)
    if pictures and not columns:  # a patent's drawing sheets are no surprise
        pages = ", ".join(map(str, pictures[:10])) + ", ..." * (len(pictures) > 10)
        idea = replace(idea, notes=(*idea.notes, f"No text could be read on page {pages}."))
    return idea


def _text(name: str, suffix: str, text: TextIO, reading: Reading) -> Iterator[Idea]:
    start = text.tell()
    opening = text.read(65536)
    text.seek(start)
    if not opening.strip():
        raise UserError("The file is empty.")
    if _OTHER_FORMAT.match(opening) or len(_CONTROL.findall(opening)) > len(opening) / 50:
        raise UserError("The file is not plain text. Save it as DOCX, PDF, text, XLSX or CSV.")
    if suffix == ".xml" or _XML.match(opening):
        return _xml(name, text, reading)
    if suffix in JSON_SUFFIXES or re.match(r'\s*(\[\s*)?\{\s*"', opening):
        return portfolios.from_json(name, text, bool(_ONE_JSON.match(opening)), reading)
    markdown = suffix in MARKDOWN_SUFFIXES
    if suffix in TABLE_SUFFIXES or (not markdown and _has_header(opening, reading.header)):
        rows = tables.read_rows(text, "The file", reading.header)
        return portfolios.from_rows(name, rows, reading)
    blocks_of = markdown_blocks if markdown or LOOKS_LIKE_MARKDOWN.search(opening) else text_blocks
    if len(words := text.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
        raise UserError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
    return iter([_document(name, blocks_of(words), reading)])


def _has_header(opening: str, header: tables.Header) -> bool:
    """Prose can say ", title, abstract," too, but not between cells of a few words."""
    return any(
        header.fits_line(line)
        and not re.search(rf"(?:[^\s{tables.SEPARATORS}]++ ){{7}}|\.\s*$", line)
        for line in islice(opening.splitlines(), tables.HEADER_WITHIN_LINES)
    )


def _xml(name: str, text: TextIO, reading: Reading) -> Iterator[Idea]:
    from patentriage.intake.documents import uspto

    for number, source in enumerate(uspto.split_documents(text), 1):
        place = name if number == 1 else f"{name}:{number}"
        try:
            if document := uspto.read_document(source):
                idea = _document(place, document[0], reading, document[1])
                yield replace(idea, id=idea.columns.get("id", place))
        except UserError as error:
            yield Idea(place, fault=str(error))


def _document(
    name: str, blocks: Sequence[Block], reading: Reading, columns: Mapping[str, str] | None = None
) -> Idea:
    """Patents are usually saved under their numbers, which no text recognition has garbled."""
    columns = dict(columns or {})
    printed, saved = (
        publication(columns.get("publication_number", "")),
        publication(PurePath(name).stem),
    )
    if number := saved if saved and (not printed or name.lower().endswith(".pdf")) else printed:
        columns |= {"id": str(number), "publication_number": str(number)}
    return replace(idea_in(name, blocks, reading.section), columns=columns)
