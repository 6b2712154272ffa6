"""The descriptions and prior art of an online paper, which are bound into its report.

They go into prompts and the rest of the report must not, so a page in doubt is left out.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from patentriage.eqe.papers.parse.layout import PAPER_CODE
from patentriage.eqe.papers.parse.lines import DESCRIPTION, heading_number, plain, squeeze
from patentriage.eqe.papers.parse.pdf import Page
from patentriage.eqe.papers.parse.verdicts import gives_verdict

WORDS_OF_A_CAPTION = 40
_COVER = re.compile(r"(?:documents?for|dokumente?für|documents?pourla)(?:part|teil|partie)(\d)")
_PART_CODE = re.compile(r"\d{4}/pe?(\d)/(?:en|de|fr)")
_OPENS_IN_ANOTHER_LANGUAGE = re.compile("beschreibung(?:der|einer)|descriptiond(?:el|.une)")
_PARAGRAPH = re.compile(r"\[\d+\] ?[A-Z]|(?:Document )?D\d+ ?(?:$|[:(\u2013-])")
_COMMON_WORDS = {
    "en": {"the", "of", "and", "is", "for", "drawing", "drawings"},
    "de": {"der", "die", "und", "ist", "für", "zeichnung", "zeichnungen"},
    "fr": {"le", "la", "et", "est", "pour", "du", "dessin", "dessins"},
}


@dataclass
class Annex:
    """The documents for one part of the paper, in one language."""

    part: int | None
    pages: list[Page] = field(default_factory=list)

    @property
    def language(self) -> str:
        words = Counter(w for page in self.pages for w in plain(page.lines).lower().split())
        return max(_COMMON_WORDS, key=lambda code: sum(words[w] for w in _COMMON_WORDS[code]))


def split(pages: list[Page]) -> tuple[list[Page], list[Annex]]:
    """The pages of the report itself, and its English annexes in the order of their parts."""
    report: list[Page] = []
    annexes: list[Annex] = []
    current = None
    for page in pages:
        text = squeeze(plain(page.lines))
        if any(gives_verdict(line) or heading_number(line) for line in page.lines):
            current = None
        elif cover := _COVER.search(text):
            annexes.append(current := Annex(int(cover[1])))
            continue
        elif _opens_annex(page, current):
            code = _PART_CODE.search(text)
            annexes.append(current := Annex(int(code[1]) if code else None))
        elif current and current.pages and not _belongs(page, current):
            current = None
        (current.pages if current else report).append(page)
    english = [annex for annex in annexes if annex.pages and annex.language == "en"]
    return report, sorted(english, key=lambda annex: annex.part or 0)


def _opens_annex(page: Page, current: Annex | None) -> bool:
    """Where a cover is missing, or worded in a new way, the page's code or title tells."""
    if current and not current.pages:
        return False
    if code := _PART_CODE.search(squeeze(plain(page.lines))):
        coded = (squeeze(plain(earlier.lines)) for earlier in (current.pages if current else []))
        return not any(code[0] in text for text in coded)
    return _opens_description(page)


def _opens_description(page: Page) -> bool:
    return any(
        DESCRIPTION.match(line.text) or _OPENS_IN_ANOTHER_LANGUAGE.match(squeeze(line.text))
        for line in page.lines[:3]
        if line.text[0].isupper()
    ) and any(_PARAGRAPH.match(line.text) for line in page.lines)


def _belongs(page: Page, annex: Annex) -> bool:
    """An annex's pages carry the paper's code, or at least look like a patent document."""
    if _has_code(page):
        return True
    if page.has_figure and len(plain(page.lines).split()) < WORDS_OF_A_CAPTION:
        return "answersheet" not in squeeze(plain(page.lines)) and not _has_code(annex.pages[-1])
    return any(_PARAGRAPH.match(line.text) for line in page.lines)


def _has_code(page: Page) -> bool:
    return bool(re.search(PAPER_CODE, squeeze(plain(page.lines))))
