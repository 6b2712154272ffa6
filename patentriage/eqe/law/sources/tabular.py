"""Editions in a CSV file with the columns ref and content, a row for each provision."""

import io
import re
from collections import defaultdict

from patentriage.eqe.law import citations
from patentriage.eqe.law.model import Edition, Instrument, Place, Provision
from patentriage.eqe.law.sources import wording
from patentriage.errors import UserError
from patentriage.intake.decoding import open_text
from patentriage.intake.tables import read_rows
from patentriage.render.console import notice

SHORTEST_REPEAT = 40


def read(data: bytes, name: str) -> list[Edition]:
    texts: dict[tuple[Instrument, str | None], dict[str, Provision]] = defaultdict(dict)
    unknown = []
    for row in read_rows(open_text(io.BytesIO(data)), name, ("ref", "content")):
        if row.fault:
            raise UserError(f"{name}, line {row.line}: {row.fault}")
        if not (place := _place(row.cells["ref"])):
            unknown.append(row.cells["ref"])
            continue
        content = re.sub(r"^Title: .*?\. Content: ?", "", wording.tidy(row.cells["content"]))
        if place.instrument is Instrument.GUIDELINES:
            provision = _section(place.number, content)
            day = _guidelines_date(row.cells.get("url", ""))
        else:
            provision, day = _article_or_rule(place.number, content), None
        if texts[place.instrument, day].setdefault(place.number, provision) != provision:
            raise UserError(
                f"{name}, line {row.line}: {place} has another text in an earlier row. "
                "Give each edition a file of its own."
            )
    if unknown and texts:
        notice(f'{name}: left out {len(unknown)} row(s) with a ref like "{unknown[0][:60]}".')

    # An undated export states the law at least as of the last amendment that it mentions.
    amendments = [day for text in texts.values() for p in text.values() for day in p.amended]
    return [
        Edition(instrument, day or max(amendments, default=None), name, provisions)
        for (instrument, day), provisions in texts.items()
    ]


def _place(ref: str) -> Place | None:
    if general := re.search(r"(?i)General ?Part[ ,]*([\d.]*)$", ref):
        return Place(Instrument.GUIDELINES, f"General Part {general[1]}".strip())
    if fees := re.fullmatch(r"(?i)(?:EPC )?RFees (\d+)", ref):
        return Place(Instrument.FEES, fees[1])
    found = citations.find(ref)
    whole = len(found) == 1 and len(found[0].readings) == 1 and not found[0].readings[0].labels
    return found[0].readings[0] if whole else None


def _guidelines_date(url: str) -> str | None:
    """The address gives the year. Editions took effect in November, then March, then April."""
    if not (found := re.search(r"guidelines[\w-]*/(20\d\d)/", url)):
        return None
    year = int(found[1])
    return f"{year}-{'11' if year < 2021 else '03' if year < 2025 else '04'}-01"


def _article_or_rule(number: str, content: str) -> Provision:
    # A footnote's mark comes twice: in the text, and at the end in front of the note.
    marks = list(re.finditer(r"FootnoteRef\d+", content))
    again = [mark.start() for mark in marks[1:] if mark[0] == marks[0][0]]
    end = again[-1] if again else len(content)
    text = wording.tidy(re.sub(r"FootnoteRef\d+(?:,(?= FootnoteRef))?", "", content[:end]))
    heading = re.match(rf"(?:[^.]{{0,160}}? )?(?:Article|Rule) {number}(?: |$)(?![a-z])", text)
    title, body = wording.split_title(text[heading.end() :], number) if heading else ("", text)
    return wording.provision(title, body, content[end:])


def _section(number: str, content: str) -> Provision:
    """The EPO's web export drops the spaces around links, and gives the first paragraph twice."""
    section = number.rpartition(" ")[2]
    text = re.sub(rf"^{re.escape(section)}\.? ?", "", content)
    title, text = _without_repeat(text) or wording.split_title(text, section)
    links = r"(?<=[a-z,;.)])(?=Rules? \d|Art\. \d|Articles? \d|[A-H]-[IVX]+\b|OJ EPO|[GTJ] \d+/)"
    after = r"(?<=\))(?=[A-Za-z])|(?<=\d)(?=(?!bis|ter|quater|th\b|st\b|nd\b|rd\b)[a-z]{2})"
    title, text = (re.sub(f"{links}|{after}", " ", part) for part in (title, text))
    return wording.provision(title, text)


def _without_repeat(text: str) -> tuple[str, str] | None:
    for word in re.finditer(r" (?=\S)", text[: wording.LONGEST_TITLE]):
        start = word.end()
        second = text.find(text[start : start + SHORTEST_REPEAT], start + SHORTEST_REPEAT)
        if second > 0 and text.startswith(text[start:second].strip(), second):
            return text[:start], text[second:]
    return None
