"""The questions of a paper that was sat online, and is published as trilingual HTML."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from patentriage.eqe.papers.model import STATEMENTS_A_QUESTION
from patentriage.eqe.papers.parse.context import Draft
from patentriage.eqe.papers.parse.html import PICTURE
from patentriage.eqe.papers.parse.language import in_thirds, languages
from patentriage.eqe.papers.parse.lines import (
    NUMBER,
    PART,
    QUESTIONS,
    Line,
    Unreadable,
    heading_number,
    loose,
    prose,
    squeeze,
)

_LABELS = {
    **dict.fromkeys(("german", "deutsch", "de"), "de"),
    **dict.fromkeys(("english", "englisch", "en"), "en"),
    **dict.fromkeys(("french", "français", "francais", "fr"), "fr"),
}
_INSTRUCTIONS = re.compile(rf"{loose('instructions', 'instruction')} ?(?::|$) ?", re.I)
_OPTION = re.compile(
    rf"{loose('option', 'statement')} ?(?:{NUMBER}\.)?([1-9A-E]) ?(?:[:.)]|$) ?", re.I
)
_ATTACHMENT = re.compile(r"\S+\.pdf\b", re.I)


@dataclass
class OnlinePaper:
    drafts: list[Draft] = field(default_factory=list)
    links: dict[int, int | None] = field(default_factory=dict)  # question: its annex's part number
    pictures: list[str] = field(default_factory=list)  # the drafts' figures count these from 1
    trilingual: bool = True


def read(lines: list[Line]) -> OnlinePaper:
    # A question's number can be repeated inside it, as the title of its French text.
    starts: list[int] = []
    for i, line in enumerate(lines):
        if heading_number(line) == len(starts) + 1:
            starts.append(i)
    if len(starts) != QUESTIONS:
        raise Unreadable(f"it has {len(starts)} questions in sequence, not {QUESTIONS}")
    paper = OnlinePaper(trilingual=any("Aussage" in line.text for line in lines))
    for number, (start, end) in enumerate(pairwise([*starts, len(lines)]), 1):
        paper.drafts.append(_question(number, lines[start + 1 : end], paper))
    return paper


def _question(number: int, lines: list[Line], paper: OnlinePaper) -> Draft:
    """The draft. What the question links to or shows is added to `paper`."""
    blocks: list[list[tuple[Line, str | None]]] = [[]]
    label = None
    for line in lines:
        if (name := squeeze(line.text).strip(":[]()")) in _LABELS:
            label = _LABELS[name]
            continue
        if opening := _OPTION.match(line.text) or _INSTRUCTIONS.match(line.text):
            blocks += [[]] if opening.re is _OPTION else []
            label, line = None, replace(line, marked=line.marked.replace(opening[0], "", 1))
        if not line.text.startswith(PICTURE) and (link := _ATTACHMENT.search(line.text)):
            part = re.search(r"(?i)part[\W_]?(\d)", line.text)
            paper.links[number] = int(part[1]) if part else None
            line = replace(line, marked=line.marked.replace(link[0], ""))
        if line.text.strip() and not PART.match(line.text) and heading_number(line) is None:
            blocks[-1].append((line, label))

    figures: list[int] = []
    preamble, *statements = [_english(block, paper, figures) for block in blocks]
    if len(statements) != STATEMENTS_A_QUESTION or not all(statements):
        found = sum(map(bool, statements))
        raise Unreadable(f"question {number} has {found} statements in English, not four")
    return Draft(number, preamble, [" ".join(text.split()) for text in statements], figures)


def _english(block: list[tuple[Line, str | None]], paper: OnlinePaper, figures: list[int]) -> str:
    texts = ["" if line.text.startswith(PICTURE) else line.text for line, _ in block]
    labels = [label for _, label in block]
    spoken = languages(texts, labels)
    if paper.trilingual and all(texts) and not any(labels) and len(set(spoken)) < 3:
        spoken = in_thirds(texts) or spoken
    pictures, kept = paper.pictures, []
    for (line, label), language in zip(block, spoken, strict=True):
        if line.text.startswith(PICTURE) and label in (None, "en"):
            if (address := line.text[1:]) not in pictures:
                pictures.append(address)
            figures.append(pictures.index(address) + 1)
            kept.append(Line("[Drawing]"))
        elif language == "en" and not line.text.startswith(PICTURE):
            kept.append(line)
    return prose(kept)
