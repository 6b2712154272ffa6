"""Says whether a cited provision exists. It is invented only if no edition can have had it."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial
from typing import Any

from patentriage.eqe.law import citations
from patentriage.eqe.law.library import Law
from patentriage.eqe.law.model import Edition, Instrument, Labels, Place, Provision
from patentriage.eqe.law.outline import LATIN, outline, ranks

# The last number that each text has ever had. A gap below it is a gap in what was imported.
HIGHEST = {
    Instrument.EPC_ARTICLES: 178,
    Instrument.EPC_RULES: 165,
    Instrument.FEES: 15,
    Instrument.PCT_ARTICLES: 69,
    Instrument.PCT_RULES: 96,
}
# Rules are amended yearly. The two treaties themselves have stood since 2007 and 2002.
CHANGING = (Instrument.EPC_RULES, Instrument.PCT_RULES, Instrument.FEES)
# How many more paragraphs another edition may have had. A few EPC Rules were cut down by more.
MAY_HAVE_HAD, CUT_BY = 2, 4
CUT_DOWN = ("6", "12", "71")
# Bounds well above the 2024 Guidelines, whose highest are E-XIV and 4.24.
PARTS, CHAPTERS, SECTIONS = "ABCDEFGH", 16, 30


class Verdict(StrEnum):
    EXISTS = "exists"
    UNKNOWN = "cannot be judged"
    INVENTED = "does not exist"


@dataclass(frozen=True)
class Finding:
    citation: str
    written: str
    verdict: Verdict
    reason: str
    place: Place | None

    def to_json(self) -> dict[str, Any]:
        exists = {Verdict.EXISTS: True, Verdict.INVENTED: False}.get(self.verdict)
        shown = {key: value for key, value in vars(self).items() if key != "place"}
        return shown | {"exists": exists}


def check(text: str, law: Law, day: str | None = None) -> list[Finding]:
    """One finding for each citation, in order. `day` is when the text was written, if known."""
    findings, judge = [], cache(partial(_judge, law=law, day=day))
    for citation in citations.find(text):
        if citation.foreign:
            reason = "Only the EPC, the PCT and the EPC Guidelines can be imported."
            findings.append(Finding(str(citation), citation.written, Verdict.UNKNOWN, reason, None))
            continue
        judged = [(*judge(place), place) for place in citation.readings]
        verdict, reason, place = min(judged, key=lambda one: list(Verdict).index(one[0]))
        findings.append(Finding(str(place), citation.written, verdict, reason, place))
    return findings


def _judge(place: Place, law: Law, day: str | None) -> tuple[Verdict, str]:
    editions, versions = law.of(place.instrument, day), law.versions(place, day)
    for edition, provision in versions:
        if not provision.deleted and _has(place, provision):
            caution = law.misfit(place, edition, day)
            return Verdict.EXISTS, f"{edition}." + (f" {caution}" if caution else "")
    if place.instrument is Instrument.GUIDELINES:
        return _missing_section(place, editions, day)
    if not versions:
        return _missing_provision(place, editions, day)
    if all(provision.deleted for _, provision in versions):
        return Verdict.UNKNOWN, "It was deleted, so only an older edition has it."
    return _missing_part(place, law, day)


def _has(place: Place, provision: Provision) -> bool:
    """Attorneys skip a plain level, as in Art. 11(iii) PCT, and number fees like paragraphs."""
    if not place.labels:
        return True
    if place.instrument is Instrument.FEES and place.number == "2":
        return bool(re.search(rf"[ (]{place.labels[0]}[.)] ", f" {provision.text}"))
    for part in outline(Place(place.instrument, place.number), provision.text):
        remaining = iter(part.labels)
        if all(label in remaining for label in place.labels):
            return True
        # An item that the outline missed still shows in the text of its paragraph.
        if part.labels == place.labels[:-1] and _lists(part.text, place.labels[-1]):
            return True
    return False


def _lists(text: str, label: str) -> bool:
    return not label.isdigit() and bool(re.search(rf"[:;,.](?: and| or)? \({label}\) ", text))


def _missing_section(place: Place, editions: list[Edition], day: str | None) -> tuple[Verdict, str]:
    part, chapter, *sections = re.split(r"[- .]", place.number)
    beyond = ranks(chapter.lower()).get("roman", CHAPTERS + 1) > CHAPTERS
    if part not in PARTS or beyond or any(int(section) > SECTIONS for section in sections):
        return Verdict.INVENTED, "The number is far outside the Guidelines' numbering."
    if not editions:
        return Verdict.UNKNOWN, "The Guidelines are not imported."
    best = editions[0]
    has_chapter = any(number.startswith(f"{part}-") for number in best.provisions)
    if day and has_chapter and best.fits(day):
        return Verdict.INVENTED, f"Not in the {best}, which applied on {day}."
    return Verdict.UNKNOWN, "Not in an imported edition, but the Guidelines are often renumbered."


def _missing_provision(
    place: Place, editions: list[Edition], day: str | None
) -> tuple[Verdict, str]:
    instrument, number = place.instrument, _base(place.number)
    last = max([HIGHEST[instrument], *(_base(n) for e in editions for n in e.provisions)])
    if not 0 < number <= last:
        return Verdict.INVENTED, f"The {instrument} run from 1 to {last}."
    if not editions:
        return Verdict.UNKNOWN, f"The {instrument} are not imported."
    if not any(str(number) in edition.provisions for edition in editions):
        return Verdict.UNKNOWN, "The imported editions leave this number out."
    latin = re.search(LATIN, place.number)
    if instrument is Instrument.PCT_RULES and latin:
        if not any(re.search(LATIN, n) for edition in editions for n in edition.provisions):
            return Verdict.UNKNOWN, "The imported edition has no bis or ter Rules. Import the PDF."
        if place.number == "44ter":
            return Verdict.UNKNOWN, "It was deleted, so only an older edition has it."
    newest = max(edition.date or "" for edition in editions)
    if instrument is Instrument.EPC_RULES and place.number[-1] in "ab" and (day or "9") > newest:
        return Verdict.UNKNOWN, "Not in an imported edition, but it may have been inserted since."
    return Verdict.INVENTED, f"Not in the imported {instrument}."


def _base(number: str) -> int:
    return int(re.split(r"\D", number)[0])


def _missing_part(place: Place, law: Law, day: str | None) -> tuple[Verdict, str]:
    whole = Place(place.instrument, place.number)
    versions = law.versions(place, day)
    known = {part.labels for _, provision in versions for part in outline(whole, provision.text)}
    depth = next(n for n in range(len(place.labels)) if place.labels[: n + 1] not in known)
    parent = Place(place.instrument, place.number, place.labels[:depth])
    absent = f"{parent} has no ({place.labels[depth]})"
    excess = _excess(place.labels[: depth + 1], known)
    cut_down = place.instrument is Instrument.EPC_RULES and place.number in CUT_DOWN
    if place.instrument not in CHANGING or excess > (CUT_BY if cut_down else MAY_HAVE_HAD):
        return Verdict.INVENTED, f"{absent}."

    if amended := [amendment for amendment in law.amendments(place) if amendment > (day or "")]:
        return Verdict.UNKNOWN, f"{absent} as imported, but it was amended on {amended[-1]}."
    best = versions[0][0]
    unrecorded = law.misfit(place, best, day) if day else not best.has_notes
    if unrecorded:
        return Verdict.UNKNOWN, f"{absent} as imported, but another edition may have it."
    return Verdict.INVENTED, f"{absent}."


def _excess(labels: Labels, known: set[Labels]) -> int:
    """How far the last label lies beyond the end of its list."""
    siblings = [ranks(other[-1]) for other in known if other[:-1] == labels[:-1]]
    return min(
        (
            rank - max((sibling.get(kind, 0) for sibling in siblings), default=0)
            for kind, rank in ranks(labels[-1]).items()
        ),
        default=CUT_BY + 1,
    )
