"""Editions in the EPO's and WIPO's PDFs.

Small type is not law: it sets the footnotes, their marks and the cross-references in the margin.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import pypdfium2 as pdfium

from patentriage.eqe.deadlines.notation import read_date
from patentriage.eqe.law.model import Edition, Instrument, Provision
from patentriage.eqe.law.outline import LATIN
from patentriage.eqe.law.sources import wording
from patentriage.eqe.papers.parse.pdf import _rows as glyph_rows
from patentriage.errors import UserError

MAX_PAGES = 2000  # the Guidelines have about 1,000
SMALL, RAISED = 0.93, 0.75  # of the size of the body's type
NEW_PARAGRAPH = 1.2  # of the spacing of lines
COVER_PAGES = 4

# How a page's running head names its text. The order matters: the later names contain the earlier.
_HEADS = {
    r"Guidelines for Examination": Instrument.GUIDELINES,
    r"Rules relating to Fees": Instrument.FEES,
    r"Implementing Regulations": Instrument.EPC_RULES,
    r"Regulations under the PCT": Instrument.PCT_RULES,
    r"European Patent Convention": Instrument.EPC_ARTICLES,
    r"Patent Cooperation Treaty": Instrument.PCT_ARTICLES,
}
_DIVISION = re.compile(
    r"(?:PART|CHAPTER|Chapter|Section) (?:[IVX]+|[A-F]|\d)\b[A-Z ,]*|SCHEDULE OF FEES"
)


@dataclass(frozen=True)
class Line:
    text: str  # in the body's type
    small: str
    marks: list[str]  # of footnotes
    apart: bool  # more than a line's spacing lies above it


@dataclass
class Draft:
    title: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)


def read(data: bytes, name: str) -> list[Edition]:
    pages = [page for page in _pages(data, name) if page]
    if not pages:
        raise UserError(f"{name} has no text. A scan needs OCR first.")
    cover = " ".join(line.text or line.small for page in pages[:COVER_PAGES] for line in page)
    by_text: dict[Instrument, list[tuple[str, list[Line]]]] = defaultdict(list)
    for first, *lines in pages:
        head = first.text or first.small
        instrument = next((text for key, text in _HEADS.items() if key in head), None)
        if instrument:
            by_text[instrument].append((head, lines[:-1] if _is_folio(lines) else lines))

    editions = []
    for instrument, its_pages in by_text.items():
        lines = [line for _, page in its_pages for line in page]
        guidelines = instrument is Instrument.GUIDELINES
        drafts = _sections(its_pages) if guidelines else _articles_or_rules(lines, instrument)
        notes = _footnotes(lines)
        provisions = {number: _provision(draft, notes) for number, draft in drafts.items()}
        if provisions:
            editions.append(Edition(instrument, _date(cover, its_pages[-1][0]), name, provisions))
    return editions


def _pages(data: bytes, name: str) -> Iterator[list[Line]]:
    try:
        with pdfium.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise UserError(f"{name} has more than {MAX_PAGES:,} pages.")
            middle = range(len(document) // 3, len(document), max(1, len(document) // 15))
            sizes = Counter(
                round(glyph.size, 1)
                for number in middle
                for row in glyph_rows(document[number].get_textpage())
                for glyph in row
            )
            # On some pages the footnotes outweigh the law, so take the largest common size.
            common = [size for size, count in sizes.items() if count > sizes.total() / 5]
            body = max(common or sizes or [0])
            for page in document if body else ():
                yield list(_lines(page, body))
    except pdfium.PdfiumError as error:
        raise UserError(f"{name} is damaged or needs a password: {error}") from error


def _lines(page: pdfium.PdfPage, body: float) -> Iterator[Line]:
    rows = glyph_rows(page.get_textpage())
    levels = [next((g.baseline for g in row if g.size >= SMALL * body), None) for row in rows]
    full = [level for level in levels if level is not None]
    gaps = {below: above - below for above, below in pairwise(full)}
    spacing = min((gap for gap in gaps.values() if gap > RAISED * body), default=0)
    for row, level in zip(rows, levels, strict=True):
        text = "".join(g.text for g in row if g.size >= SMALL * body or g.text == " ")
        small = "".join(g.text if RAISED * body <= g.size < SMALL * body else " " for g in row)
        raised = "".join(g.text if g.size < RAISED * body else " " for g in row)
        apart = level not in gaps or gaps[level] > NEW_PARAGRAPH * spacing
        yield Line(
            " ".join(text.split()), " ".join(small.split()), re.findall(r"\d+", raised), apart
        )


def _is_folio(lines: list[Line]) -> bool:
    return bool(lines) and (lines[-1].text or lines[-1].small).isdigit()


def _articles_or_rules(lines: list[Line], instrument: Instrument) -> dict[str, Draft]:
    word = "Rule" if instrument in (Instrument.EPC_RULES, Instrument.PCT_RULES) else "Article"
    drafts: dict[str, Draft] = {}
    draft, last = Draft(), 0
    for line in filter(lambda line: line.text, lines):
        heading = re.fullmatch(rf"{word} ((\d+)(?:{LATIN}|[a-z])?)[ ,]*", line.text)
        # A reference, too, may stand alone on a line: the last of its paragraph.
        if heading and line.apart and heading[1] not in drafts and int(heading[2]) >= last:
            draft = drafts[heading[1]] = Draft()
            last = int(heading[2])
        elif _DIVISION.fullmatch(line.text) and line.apart:
            draft = Draft()  # the titles of parts and chapters belong to no provision
        elif draft.body or re.match(r"[(\[]|\d+\w*\.\d", line.text) or (draft.title and line.apart):
            draft.body.append(line.text)
        else:
            draft.title.append(line.text)
        draft.marks += line.marks
    return drafts


def _sections(pages: list[tuple[str, list[Line]]]) -> dict[str, Draft]:
    """The running head gives part and chapter. A heading is a number that can come next."""
    drafts: dict[str, Draft] = {}
    draft, chapter, last = Draft(), "", [0]
    for head, lines in pages:
        if not (found := re.search(r"Part ([A-H]) ?\W ?Chapter ([IVX]+)", head)):
            continue  # contents, and indexes
        if chapter != f"{found[1]}-{found[2]}":
            chapter, last = f"{found[1]}-{found[2]}", [0]
            draft = drafts[chapter] = Draft()
        for line in filter(lambda line: line.text, lines):
            heading = re.fullmatch(r"(\d\d?(?:\.\d\d?)*)\.? +([A-Z\"“].*[^.;,])", line.text)
            number = [int(part) for part in heading[1].split(".")] if heading else []
            successors = [[*last, 1], *([*last[:i], n + 1] for i, n in enumerate(last))]
            if heading and number in successors and line.apart:
                draft = drafts[f"{chapter} {heading[1]}"] = Draft([heading[2]])
                last = number
            else:
                draft.body.append(line.text)
    return drafts


def _footnotes(lines: list[Line]) -> dict[str, str]:
    notes: dict[str, str] = defaultdict(str)
    mark = ""
    for line in lines:
        mark = "" if line.text else next(iter(line.marks), mark)
        notes[mark] += f"\n{line.small}"
    return notes


def _provision(draft: Draft, notes: dict[str, str]) -> Provision:
    its_notes = "".join(notes[mark] for mark in draft.marks).splitlines()
    return wording.provision(_join(draft.title), _join(draft.body), _join(its_notes))


def _join(lines: list[str]) -> str:
    """A hyphen that ends a line only breaks a word, but for the few words that always have one."""
    text = re.sub(r"\b(subject|non|re|sub|self|micro|\([a-z])-\n", r"\1-", "\n".join(lines))
    return re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text).replace("-\n", "-")


def _date(cover: str, head: str) -> str | None:
    if stated := re.search(r"in force (?:as )?from (\d+ \w+ \d{4}|\w+ \d+, \d{4})", cover):
        return str(read_date(stated[1]))
    month = re.search(r"[A-Z][a-z]{2,8} 20\d\d", head)
    return str(read_date(f"1 {month[0]}")) if month else None
