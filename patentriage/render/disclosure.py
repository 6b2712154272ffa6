"""The references that a run showed, listed in the order of an information disclosure statement."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TextIO

from patentriage.evidence.record import Match, Record
from patentriage.render.escape import spreadsheet_cell
from patentriage.render.links import public_link
from patentriage.render.wording import telling_columns
from patentriage.render.workbook import Sheet, write_workbook
from patentriage.triage.result import Result

# The first three are parts of form PTO/SB/08.
PARTS = ("U.S. patent", "U.S. application publication", "Foreign patent document", "Other")
HEADINGS = (
    *("Part", "Cite no.", "Country", "Document number", "Kind code", "Publication date"),
    *("Patentee or applicant", "Relevant passages", "Title", "Relatives", "Shown for", "Link"),
)


@dataclass
class Citation:
    record: Record
    link: str | None
    ideas: dict[str, None] = field(default_factory=dict)  # ordered sets
    places: dict[str, None] = field(default_factory=dict)
    relatives: dict[str, None] = field(default_factory=dict)

    @property
    def part(self) -> str:
        if not (number := self.record.publication):
            return PARTS[3]
        return PARTS[2] if number.country != "US" else PARTS[len(number.number) == 11]


class DisclosureList:
    def __init__(self, weak_shown: bool) -> None:
        self._weak_shown = weak_shown  # the list must not be the first sight of a reference
        self._citations: dict[str, Citation] = {}

    def collect(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            for match in result.evidence:
                cited = result.verification and match.record.id in result.verification.cites
                if self._weak_shown or cited or not match.weak:
                    self._add(result, match, [])
            if chart := result.chart:
                for column in chart.columns if self._weak_shown else telling_columns(chart):
                    self._add(result, column.reference, [c.place for c in column.cells if c.match])
            yield result

    def _add(self, result: Result, match: Match, places: list[str]) -> None:
        new = Citation(match.record, public_link(match.record, result.basis))
        citation = self._citations.setdefault(match.record.id, new)
        citation.ideas[result.idea.id] = None
        citation.places |= dict.fromkeys(places)
        citation.relatives |= dict.fromkeys(match.duplicates)

    def write(self, out: TextIO, output_format: str) -> None:
        rows = list(self._rows())
        if output_format == "xlsx":
            write_workbook(out.buffer, {"References": Sheet(HEADINGS, rows)})
        else:
            csv.writer(out).writerows([HEADINGS, *([*map(spreadsheet_cell, row)] for row in rows)])

    def _rows(self) -> Iterator[list[object]]:
        counts: Counter[str] = Counter()
        for citation in sorted(self._citations.values(), key=lambda c: PARTS.index(c.part)):
            record = citation.record
            counts[citation.part] += 1
            yield [
                *(citation.part, counts[citation.part]),
                *(record.publication or ("", record.id, "")),
                *(record.details.get(key, "") for key in ("publication_date", "applicant")),
                *("; ".join(citation.places), record.title, "; ".join(citation.relatives)),
                *("; ".join(citation.ideas), citation.link),
            ]
