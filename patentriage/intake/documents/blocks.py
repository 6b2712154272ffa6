"""The paragraphs and headings of a document, whatever its format."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from patentriage.intake.documents.wording import MAX_HEADING_WORDS, Role, role_of, split_label

# A heading's level is 1 to 9 where the document states it. Below those come:
EMPHASIS = 10  # a short line in bold or capitals, or a well-known name on its own
LABEL = 11  # "Inventor:", or the first cell of a row

_NEW_ITEM = re.compile(r"\[\s*\d{4,5}\s*\]|\(\s*\d\d\s*\) [A-Z]|\d{1,3}\s?\.\s+[A-Z(]|[•▪]")
_UNFINISHED = re.compile(r"(?:[,\xad-]|\b(?:an?|and|by|for|in|of|or|the|to|with))$", re.I)
_BROKEN_WORD = re.compile(r"\S[\xad/–—-]$")
_NUMBER = re.compile(r"[\W\d]*(?:[a-z]\W*)?|no\.?|item|ref\.?", re.I)  # or its column's heading
_WRAPPED_WITHIN = 140  # characters; a longer line is a whole paragraph


class Block(NamedTuple):
    text: str
    level: int = 0  # 0 for body text
    place: str = ""


def emphasised(text: str, level: int = EMPHASIS) -> int:
    """The level of text that stands out: a heading, unless it reads as a sentence."""
    short = len(text.split()) <= 2 * MAX_HEADING_WORDS
    return level if short and not text.rstrip().endswith((".", ",", ";")) else 0


def table_blocks(rows: Sequence[Sequence[Sequence[Block]]]) -> Iterator[Block]:
    """Forms are tables, with a label to the left of each answer, or a row of them above."""
    above = {role_of(cell[0].text) for cell in rows[0] if cell} if rows else set()
    if len(rows) == 2 and len(above - {None}) > 1 and above & {Role.ABSTRACT, Role.SUMMARY}:
        rows = list(zip(*rows, strict=False))
    if all(len(row) > 2 and _NUMBER.fullmatch(" ".join(b.text for b in row[0])) for row in rows):
        rows = [row[1:] for row in rows]  # the questions' numbers
    is_form = any(role_of(row[0][0].text) for row in rows if len(row) == 1 and row[0])
    below_label = False
    for row in rows:
        if len(row) == 1:  # in a form of one column, labels and answers take turns
            alone = is_form and len(row[0]) == 1 and not split_label(row[0][0].text)
            below_label = alone and not below_label and bool(emphasised(row[0][0].text))
            yield from (b._replace(level=b.level or EMPHASIS * below_label) for b in row[0])
            continue
        for place, cell in enumerate(row):
            if place == 0 and cell and (emphasised(cell[0].text) or role_of(cell[0].text)):
                yield Block(cell[0].text, LABEL)
                if not role_of(cell[0].text):  # below a known label, its cell holds guidance
                    yield from cell[1:]
            else:
                yield from (block._replace(level=0) for block in cell)


def reflow(lines: Sequence[Block]) -> list[Block]:
    """Joins wrapped lines into paragraphs. An empty line ends one."""
    paragraphs: list[list[Block]] = []
    for place, line in enumerate(lines):
        if not line.text:
            continue
        width = max(len(near.text) for near in lines[max(place - 3, 0) : place + 3])
        if place and lines[place - 1].text and _runs_on(paragraphs, line, width):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [parts[0]._replace(text=_joined(parts)) for parts in paragraphs]


def _runs_on(paragraphs: list[list[Block]], line: Block, width: int) -> bool:
    first, last, text = paragraphs[-1][0].text, paragraphs[-1][-1].text, line.text
    if line.level != paragraphs[-1][-1].level:
        return False
    if _NEW_ITEM.match(text) and not _UNFINISHED.search(last) and not last.endswith("FIG."):
        return False
    unfinished = last[-1].isalpha() and text[0].islower() and not text.rstrip().endswith(":")
    if split_label(text) or (role_of(text) and not unfinished) or (role_of(last) and first == last):
        return False
    if line.level or _UNFINISHED.search(last):
        return True
    if last.endswith((".", "?", "!", ":")):
        return width <= _WRAPPED_WITHIN and len(last) + len(text.split()[0]) >= width > 30
    full = len(last) > 0.7 * width
    if not text[0].isupper():
        in_a_cell = len(paragraphs) > 1 and paragraphs[-2][0].level == LABEL and text[0].islower()
        return full or in_a_cell or len(paragraphs[-1]) > 1
    labelled = split_label(first)
    named_title = (labelled and labelled[0]) or (len(paragraphs) > 1 and paragraphs[-2][0].text)
    may_be_title = (len(paragraphs) == 1 and not labelled) or role_of(
        named_title or ""
    ) is Role.TITLE
    if may_be_title and len(paragraphs[-1]) == 1:
        return full and last.isupper() and text.isupper()
    return full and width > 30


def _joined(lines: Sequence[Block]) -> str:
    texts = [line.text for line in lines]
    return "".join(text if _BROKEN_WORD.search(text[-2:]) else f"{text} " for text in texts).strip()
