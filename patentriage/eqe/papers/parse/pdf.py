"""A PDF's lines in reading order, with what plain extraction loses: strikes, tables, drawings."""

import ctypes
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from patentriage.eqe.papers.parse.lines import STRUCK, UNDERLINED, Line, Unreadable, mark

MAX_PAGES = 300  # the longest report has about 80
THIN = 2.5  # points; a thicker shape is not a rule
STROKES_OF_A_DRAWING = 5
SMALLEST_PICTURE = 0.01  # of the page's area
LINE_END_HYPHENS = "\x02\ufffe\u00ad"  # PDFium gives one of these for a hyphen that ends a line


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float


@dataclass
class Page:
    number: int
    lines: list[Line]
    has_figure: bool


@dataclass
class Graphics:
    horizontals: list[Box] = field(default_factory=list)
    verticals: list[Box] = field(default_factory=list)
    strokes: int = 0
    picture_area: float = 0


def read(data: bytes, first: int = MAX_PAGES) -> list[Page]:
    try:
        with pdfium.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise Unreadable(f"it has more than {MAX_PAGES} pages")
            return [_page(document[i], i + 1) for i in range(min(first, len(document)))]
    except pdfium.PdfiumError as error:
        raise Unreadable(f"it is damaged or needs a password: {error}") from error


def _page(page: pdfium.PdfPage, number: int) -> Page:
    graphics = _graphics(page)
    lines = [_line(row, graphics, number) for row in _rows(page.get_textpage())]
    has_picture = graphics.picture_area > SMALLEST_PICTURE * page.get_width() * page.get_height()
    return Page(number, lines, has_picture or graphics.strokes >= STROKES_OF_A_DRAWING)


def _graphics(page: pdfium.PdfPage) -> Graphics:
    found = Graphics()
    for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]):
        box, form = Box(*shape.get_bounds()), shape.container
        while form is not None:
            box, form = Box(*form.get_matrix().on_rect(*box)), form.container
        width, height = box.right - box.left, box.top - box.bottom
        if height <= THIN < width:
            found.horizontals.append(box)
        elif width <= THIN < height:
            found.verticals.append(box)
        elif shape.type == raw.FPDF_PAGEOBJ_IMAGE:
            found.picture_area += width * height
        elif height > THIN and raw.FPDFPath_CountSegments(shape) != 5:  # 5: a shaded rectangle
            found.strokes += 1
    return found


def _glyphs(text: pdfium.PdfTextPage) -> Iterator[Glyph]:
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    for i in range(text.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(text.raw, i))
        raw.FPDFText_GetLooseCharBox(text.raw, i, box)
        raw.FPDFText_GetCharOrigin(text.raw, i, x, y)
        if character in LINE_END_HYPHENS:
            character = "-"
        elif "\ufb00" <= character <= "\ufb06":  # ligatures
            character = unicodedata.normalize("NFKC", character)
        elif unicodedata.category(character) in ("Co", "Cs"):  # bullets from a symbol font
            character = "\u2022"
        yield Glyph(character, box.left, box.right, y.value, box.top - box.bottom)


def _rows(text: pdfium.PdfTextPage) -> list[list[Glyph]]:
    """Glyphs by line, from the top. A PDF may draw them in any order: the footer first, say."""
    runs: list[list[Glyph]] = []
    last = None
    for glyph in _glyphs(text):
        if glyph.text.isspace() or not glyph.text.isprintable():
            if last:
                runs[-1].append(last._replace(text=" "))
            continue
        if not last or not _level(glyph, last) or glyph.left < last.left - last.size:
            runs.append([])
        runs[-1].append(last := glyph)

    rows: list[list[list[Glyph]]] = []
    for run in sorted(runs, key=lambda run: -run[0].baseline):
        if not rows or not _level(run[0], rows[-1][0][0]):
            rows.append([])
        rows[-1].append([*run, run[-1]._replace(text=" ")])
    return [[g for run in sorted(row, key=lambda run: run[0].left) for g in run] for row in rows]


def _level(one: Glyph, other: Glyph) -> bool:
    return abs(one.baseline - other.baseline) <= 0.5 * max(one.size, other.size)


def _line(row: list[Glyph], graphics: Graphics, page: int) -> Line:
    y, size = row[0].baseline, row[0].size
    rules = [box for box in graphics.horizontals if y - size < box.bottom < y + size]
    walls = {round(box.left / 4) * 4 for box in graphics.verticals if box.bottom < y + 2 < box.top}
    if walls:  # a rule that meets a wall is the border of a cell
        rules = [box for box in rules if all(abs(box.left - wall) > 4 for wall in walls)]
    pieces, previous = [], row[0]
    for glyph in row:
        if crossed := sum(previous.left < wall <= glyph.left for wall in walls):
            pieces.append((" | " * crossed, ""))
        pieces.append((glyph.text, _style(glyph, rules)))
        previous = glyph
    return Line(mark(pieces), page, row[0].left, max(glyph.right for glyph in row), y)


def _style(glyph: Glyph, rules: list[Box]) -> str:
    """Word processors draw a strike or an underline as a thin shape, apart from the text."""
    style = ""
    for rule in rules:
        if rule.left <= (glyph.left + glyph.right) / 2 <= rule.right:
            rise = ((rule.top + rule.bottom) / 2 - glyph.baseline) / (glyph.size or 1)
            if 0.1 < rise < 0.5:
                return STRUCK
            if -0.25 < rise <= 0.02:
                style = UNDERLINED
    return style
