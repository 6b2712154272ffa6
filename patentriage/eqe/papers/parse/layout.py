"""Undoes the typesetting: running headers, line breaks and hyphenation."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import median

from patentriage.eqe.papers.parse.lines import (
    FALSE,
    HEADING,
    PART,
    SOFT_HYPHEN,
    STATEMENT_ID,
    TRUE,
    Line,
    squeeze,
)
from patentriage.eqe.papers.parse.pdf import Page

EDGE = 2  # lines at the top and at the foot of a page that can be a running header
PAPER_CODE = r"\d{4}/[a-z]+\d?/(en|de|fr)(?:/\d+)?"
_RUNNING = re.compile(
    rf"(?:{PAPER_CODE}|page\d+(?:of\d+)?|legalquestions|claims?analysis)+|-\d+-|\d+/\d+"
)
_FIGURE_LABEL = re.compile(r"(?:\b(?:\d+[a-z]?|\w)\b|fig(?:ure|s)?|\W)*+", re.I)
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")


def body(pages: list[Page]) -> list[Line]:
    """The text of the pages as one sequence of lines."""
    repeated = Counter(_shape(line) for page in pages for line in _edges(page))
    lines = []
    for page in pages:
        running = [
            line
            for line in _edges(page)
            if _RUNNING.fullmatch(squeeze(line.text))
            or (repeated[_shape(line)] >= max(3, len(pages) / 4) and not _is_structure(line))
        ]
        kept = [line for line in page.lines if line not in running]
        if page.has_figure:  # reference signs mean nothing without their drawing
            kept = [line for line in kept if not _is_label(line, kept)]
        lines += kept
    return _paragraphs(_dehyphenate(lines))


def _edges(page: Page) -> set[Line]:
    return {*page.lines[:EDGE], *page.lines[-EDGE:]}


def _shape(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "#", squeeze(line.text)), round(line.height / 5)


def _is_structure(line: Line) -> bool:
    patterns = (HEADING, PART, STATEMENT_ID, re.compile(f".*(?:{TRUE}|{FALSE})", re.I))
    return any(pattern.match(line.text) for pattern in patterns)


def _is_label(line: Line, page: list[Line]) -> bool:
    if not _FIGURE_LABEL.fullmatch(line.text) or line.text.endswith("."):
        return False
    return line.text.count("|") < 2 or sum(other.text.count("|") > 1 for other in page) < 3


def _dehyphenate(lines: list[Line]) -> list[Line]:
    """Tell "exer-cises" from "subject-matter" by how the same document spells them elsewhere."""
    breaks = {
        i: (head[1].lower(), tail[0])
        for i, (line, following) in enumerate(pairwise(lines))
        if (head := re.search(r"([^\W\d]*[a-z])-$", line.text))
        and (tail := re.match("[a-z]+", following.text))
    }
    words = Counter(word for line in lines for word in _WORD.findall(line.text.lower()))
    words.subtract(half for halves in breaks.values() for half in halves)
    known = set(+words)
    hyphenates = sum(start + end in known for start, end in breaks.values()) > len(breaks) / 4

    lines = list(lines)
    for i, (start, end) in breaks.items():
        compound = f"{start}-{end}" in known or {start, end} <= known
        if start + end in known or (hyphenates and not compound):
            lines[i] = replace(lines[i], marked=SOFT_HYPHEN.join(lines[i].marked.rsplit("-", 1)))
    return lines


def _paragraphs(lines: list[Line]) -> list[Line]:
    """A line ends its paragraph if the next word would have fitted on it."""
    if len(lines) < 2:
        return lines
    leading = median(abs(line.height - following.height) for line, following in pairwise(lines))
    margin = sorted(line.right for line in lines)[len(lines) * 9 // 10]

    def closes(line: Line, following: Line) -> bool:
        letter = (following.right - following.left) / len(following.text)
        word = letter * (len(following.text.split()[0]) + 1)
        ends_sentence = line.text.endswith((".", ":", ";"))
        spaced = line.page != following.page or line.height - following.height > 1.5 * leading
        if "|" in line.text + following.text or (ends_sentence and spaced):
            return True
        # A word can be tied to the next ("claim 1"), so mid-sentence it takes a wider gap.
        slack = 0 if ends_sentence else 12 * letter
        return line.right + word + slack < margin

    return [replace(a, closes_paragraph=closes(a, b)) for a, b in pairwise(lines)] + lines[-1:]
