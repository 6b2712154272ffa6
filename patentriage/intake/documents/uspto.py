"""The USPTO's XML for applications and grants (version 4), one or a weekly file of many."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from patentriage.errors import UserError
from patentriage.intake.documents.blocks import Block
from patentriage.intake.idea import tidy

ROOTS = ("us-patent-application", "us-patent-grant")


def split_documents(lines: Iterable[str]) -> Iterator[str]:
    """A weekly file is whole XML documents, end to end."""
    held: list[str] = []
    for line in (part for whole in lines for part in re.split(r"(?<=>)(?=<\?xml )", whole)):
        if line.lstrip().startswith("<?xml ") and held:
            yield "".join(held)
            held = []
        if held or line.strip():
            held.append(line)
    yield "".join(held)


def read_document(source: str) -> tuple[list[Block], dict[str, str]] | None:
    """Its blocks and bibliographic columns. None for a sequence listing, which is not a patent."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_pis=True)
    try:
        root = etree.fromstring(re.sub(r"\A\s*<\?xml [^>]*>", "", source), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(f"The XML is damaged or incomplete: {error.msg}") from error
    if root.tag == "sequence-cwu":
        return None
    if root.tag not in ROOTS:
        raise UserError("The XML is not a USPTO application or grant (version 4, from 2005 on).")

    def field(*paths: str) -> str:
        return "".join(_text(root.find(f"*/{path}")) for path in paths)

    published, cpc = "publication-reference/document-id", "classifications-cpc/main-cpc/*"
    columns = {
        "publication_number": field(
            *(f"{published}/{p}" for p in ("country", "doc-number", "kind"))
        ),
        "publication_date": _date(field(f"{published}/date")),
        "filing_date": _date(field("application-reference/document-id/date")),
        "main_cpc": field(*(f"{cpc}/{part}" for part in ("section", "class", "subclass"))),
        "applicant": _applicant(root),
    }
    blocks = [Block(f"Title: {field('invention-title')}"), *_blocks(root)]
    return blocks, {key: value for key, value in columns.items() if value}


def _blocks(root: Any) -> Iterator[Block]:
    for part in ("abstract", "description", "claims"):
        yield Block(part.title(), 1)
        for element in root.xpath(f"{part}//*[self::heading or self::p or self::claim]"):
            number = element.get("num", "")
            if element.tag == "heading":
                yield Block(_text(element), 2 if element.get("level", "1") == "1" else 3)
            else:
                numbered = element.tag == "p" and number.strip("0") and part == "description"
                yield Block(_text(element), place=f"[{number}]" if numbered else "")


def _applicant(root: Any) -> str:
    found = root.xpath("(.//us-applicant | .//applicant)[1]/addressbook")
    names = (book.find(tag) for book in found for tag in ("orgname", "first-name", "last-name"))
    return tidy(" ".join(map(_text, names)))


def _text(element: Any) -> str:
    if element is None:
        return ""
    for part in element.iter("claim-text", "entry", "li", "br"):  # no space need stand between them
        part.text = f" {part.text or ''}"
    return tidy("".join(element.itertext()))


def _date(digits: str) -> str:
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}" if len(digits) == 8 else ""
