"""The blocks of a PDF: its lines, less headers and footers, joined into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Any, BinaryIO

import pypdfium2
from pypdfium2 import raw

from patentriage.errors import UserError
from patentriage.intake.documents.blocks import EMPHASIS, LABEL, Block, emphasised, reflow
from patentriage.intake.documents.glyphs import Glyphs
from patentriage.intake.documents.wording import MAX_LABEL_CHARACTERS, is_banner, role_of
from patentriage.intake.limits import MAX_PAGES

MARGIN = 0.1  # of the page's height, at the top and the bottom
LEFT_MARGIN = 75  # points
LABEL_WITHIN = 60  # characters of a line
CELL_GAP = 0.6  # of the font size; a space is about 0.25
HYPHEN = "\ufffe"  # how PDFium marks one at the end of a line
_LIGATURES = dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0xFB00))
_OPEN_SENTENCES = ("From", "Sent", "Subject")  # which a justified line may space like labels
_BULLET = re.compile(r"^[•▪◦\ue000-\uf8ff]\s*")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    height: float  # above the foot of the page, in points
    left: float
    right: float
    size: float
    bold: bool
    in_margin: bool
    label: bool = False


def pdf_blocks(file: BinaryIO) -> tuple[list[Block], list[int]]:
    """Also gives the pages that are pictures only."""
    try:
        with closing(pypdfium2.PdfDocument(file.read())) as document:
            if len(document) > MAX_PAGES:
                raise UserError(f"The PDF is over the limit of {MAX_PAGES:,} pages.")
            document.init_forms()
            pages = [_page(document, number) for number in range(len(document))]
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UserError(
                "The PDF is locked with a password. Save a copy without one."
            ) from error
        raise UserError("The PDF is damaged or incomplete. Save it again.") from error
    lines = _without_running_text([line for page in pages for line in page])
    if sum(len(line.text.split()) for line in lines) < 2 * len(pages) + 2:
        raise UserError(
            "The PDF has no text: it looks like a scan. Run text recognition (OCR) on it first."
        )
    blocks = reflow([*_styled(_mend_hyphens(lines))])
    blocks = [
        b if b.level == LABEL else b._replace(level=emphasised(b.text, b.level)) for b in blocks
    ]
    return blocks, sorted({*range(1, len(pages) + 1)} - {line.page for line in lines})


def _page(document: Any, number: int) -> list[Line]:
    is_form = False
    if document.formenv:  # what is typed into fields is not yet part of the page
        with closing(document[number]) as page:
            is_form = raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS
    with closing(document[number]) as page:
        lines = list(_lines(Glyphs(page.get_textpage()), number + 1, page.get_height()))
    # Fields are drawn last. One that is level with its label sorts after it.
    return sorted(lines, key=lambda line: -line.height) if is_form else _with_tall_labels(lines)


def _lines(glyphs: Glyphs, page: int, page_height: float) -> Iterator[Line]:
    in_a_form = False
    for found in re.finditer(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?", glyphs.text):
        start, words = _past_line_number(glyphs, found.start(), found[0].rstrip())
        if not words:
            continue
        end = start + len(words.rstrip(HYPHEN)) - 1
        size, height = min(glyphs.size(start), glyphs.size(end)), glyphs.origin(start)[1]
        in_margin = not MARGIN < height / page_height < 1 - MARGIN
        if in_margin and glyphs.is_artifact(start):
            continue
        bold = glyphs.is_bold(start) and glyphs.is_bold(end)
        left, right = glyphs.origin(start)[0], glyphs.right(end)
        text = glyphs.from_the_left(start, len(words))
        line = Line(text, page, height, left, right, size, bold, in_margin)
        # Labels and their answers, in the cells of a table's row, come as one line.
        done = 0
        for space in re.finditer(r"(?<=\S\S\S|\S \*) +(?=\S)", text):
            if space.end() - done > LABEL_WITHIN:
                break
            cell = text[done : space.start()]
            opens_a_row = in_a_form and not done and any(map(str.isalpha, cell))
            is_label = opens_a_row or bool(role_of(cell) and cell not in _OPEN_SENTENCES)
            if is_label or done:
                ends = glyphs.right(start + space.start() - 1)
                resumes = glyphs.origin(start + space.end())[0]
                if resumes - ends > CELL_GAP * size:
                    in_a_form, done = True, space.end()
                    yield replace(line, text=cell, right=ends, label=is_label)
                    line = replace(line, text=text[done:], left=resumes)
        yield replace(line, text=_BULLET.sub("", line.text).translate(_LIGATURES))


def _past_line_number(glyphs: Glyphs, start: int, words: str) -> tuple[int, str]:
    """Applications number every fifth line, in the left margin."""
    if number := re.match(r"(5|[1-9][05])(?: +|$)", words):
        ends, rest = glyphs.right(start + len(number[1]) - 1), start + number.end()
        alone = number[0] == words or glyphs.origin(rest)[0] - ends > CELL_GAP * glyphs.size(start)
        if alone and ends < LEFT_MARGIN:
            return rest, words[number.end() :]
    return start, words


def _with_tall_labels(lines: Sequence[Line]) -> list[Line]:
    """A label of several lines comes before its answer, which starts higher up, to its right."""
    marked = list(lines)
    for place, (line, after) in enumerate(pairwise(lines)):
        if after.left > line.right and after.height > line.height - line.size / 2:
            top = after.height + after.size / 2
            cell = [n for n in range(max(place - 8, 0), place + 1) if lines[n].height < top]
            words = sum(len(lines[n].text) for n in cell)
            if words < MAX_LABEL_CHARACTERS and all(lines[n].right < after.left for n in cell):
                for n in cell:
                    marked[n] = replace(lines[n], label=True)
    return marked


def _without_running_text(lines: Sequence[Line]) -> list[Line]:
    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text), round(line.height / 5)

    repeats = Counter(key(line) for line in lines if line.in_margin)
    return [
        line
        for line in lines
        if not line.in_margin
        or not (repeats[key(line)] > 1 or is_banner(line.text) or line.text.strip("- ").isdigit())
    ]


def _mend_hyphens(lines: Sequence[Line]) -> list[Line]:
    """Word breaks lines only at real hyphens, and typesetters anywhere. The text shows which."""
    words = set(re.findall(r"[\w-]+", " ".join(line.text for line in lines).lower()))
    halves = {
        place: (line.text.split()[-1][:-1].lower(), re.split(r"\W", after.text.lower())[0])
        for place, (line, after) in enumerate(pairwise(lines))
        if line.text.endswith(HYPHEN)
    }
    typeset = 3 * sum("".join(pair) in words for pair in halves.values()) > len(halves)
    mended = list(lines)
    for place, pair in halves.items():
        soft = typeset and "-".join(pair) not in words
        mended[place] = replace(lines[place], text=lines[place].text[:-1] + "-\xad"[soft])
    return mended


def _styled(lines: Sequence[Line]) -> Iterator[Block]:
    """Large and bold lines may be headings, and a wide gap ends a paragraph."""
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    [(usual, _)] = sizes.most_common(1)
    larger = sorted((size for size in sizes if size > 1.08 * usual), reverse=True)
    drops = [a.height - b.height for a, b in pairwise(lines)]
    pitch = median(sorted(d for d in drops if d > 0.5 * usual)[: len(drops) // 2 + 1] or [usual])
    for line, drop in zip(lines, [0, *drops], strict=True):
        size = round(line.size)
        if drop > 1.25 * pitch * max(size / (usual or 1), 1):
            yield Block("")
        level = min(larger.index(size) + 1, 9) if size in larger else EMPHASIS * line.bold
        yield Block(line.text, LABEL if line.label else level, f"page {line.page}")
