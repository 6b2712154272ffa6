"""The front page of a published patent, whose fields carry INID codes: (54) is the title."""

import re
from collections.abc import Sequence
from datetime import datetime

from patentriage.intake.documents.blocks import EMPHASIS, Block
from patentriage.intake.documents.wording import role_of
from patentriage.intake.idea import tidy
from patentriage.intake.numbers import publication

_CODE = re.compile(r"\(([1-8]\d)\)(?=\s+[A-Z*(])")
_END_OF_ABSTRACT = re.compile(r"\d+ Claims?, (?:\d+|No) Drawing|\[Continued on")
_RECOGNISED = re.compile(r"\( 5\s?4\s?\)")
_STRAY_SPACE = re.compile(r"(?<=[(\[]) | (?=[)\],.;:])| (?=[-/] )|(?<= [-/]) |(?<=\(\d) (?=\d ?\))")
_NUMBER = re.compile(r"\b[A-Z]{2} ?\d[\d ,/]{5,16}\d ?[AB]\d?\b")
_DATE = re.compile(r"([A-Z][a-z]{2})\w* ?\.? ?(\d\d?) ?, ?(\d{4})|(\d\d)\.(\d\d)\.(\d{4})")


def read_front_page(blocks: Sequence[Block]) -> tuple[list[Block], dict[str, str]]:
    """The blocks with plain labels in place of the codes, and the bibliographic columns."""
    original = list(blocks)
    if any(_RECOGNISED.search(block.text) for block in blocks):
        # The text behind scanned patents has a space on each side of every mark.
        blocks = [block._replace(text=_STRAY_SPACE.sub("", block.text)) for block in blocks]
    page = "\n".join(block.text for block in blocks if block.place == "page 1")
    # An abstract's reference numerals look like codes too, but no capital follows them.
    _, *parts = _CODE.split(page)
    fields = dict(reversed([*zip(parts[::2], parts[1::2], strict=True)]))  # the first of each
    if "54" not in fields or len(fields) < 4:
        return original, {}

    rest = [block for block in blocks if block.place != "page 1"]
    abstract = re.sub(r"(?i)^\s*abstract\s*:?", "", fields.get("57", ""))
    title = re.sub(r"(?i)^\s*title\s*:", "", fields["54"])
    front = [
        Block(f"Title: {tidy(title)}"),
        Block("Abstract", EMPHASIS),
        Block(_END_OF_ABSTRACT.split(abstract)[0]),
        Block("Description", EMPHASIS),
    ]
    columns = {
        "publication_number": _number(fields.get("10", "") + fields.get("11", "")) or _number(page),
        "publication_date": _date(fields.get("43") or fields.get("45", "")),
        "filing_date": _date(fields.get("22", "")),
        "applicant": tidy(fields.get("71", "").partition(":")[2].split(",")[0])[:100],
    }
    # Recognised text has no reliable sizes, so only the words tell a heading.
    rest = [block._replace(level=EMPHASIS if role_of(block.text) else 0) for block in rest]
    return front + rest, {key: value for key, value in columns.items() if value}


def _number(text: str) -> str:
    found = _NUMBER.search(text)
    return str((found and publication(found[0])) or "")


def _date(text: str) -> str:
    if not (found := _DATE.search(text)):
        return ""
    try:
        day = datetime.strptime(
            " ".join(filter(None, found.groups())), "%b %d %Y" if found[1] else "%d %m %Y"
        )
    except ValueError:
        return ""
    return day.date().isoformat()
