"""Finds citations as attorneys write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from patentriage.eqe.law.model import Instrument, Labels, Place
from patentriage.eqe.law.outline import LATIN, ranks

_SAME_LENGTH = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\n\r\t\xa0\u2009\u202f*_", " ")
)

_LABEL = rf"(?:\d\d?[a-z]?|[a-z]|[ivx]{{2,5}})(?: ?-? ?{LATIN})?"
_BRACKETS = rf"(?: {{0,2}}\( ?{_LABEL} ?\)|(?<=\))[a-z]\)|(?<=[)\d]) [a-z]\)(?= +(?:EPC|PCT)))"
_INSERTED = rf"(?:[ .]{{0,2}}{LATIN}(?: (?=\.\d))?|(?-i:[a-z]))"
_NUMBER = rf"\d{{1,4}}{_INSERTED}?(?:\.\d\d?(?: ?{LATIN})?)?(?![a-z\d])"
_ITEM = rf"{_NUMBER}(?:\.(?=\())?{_BRACKETS}*"
_AND = r"(?: *, *(?:and +|or +)?| +(?:and/or|and|or|to|[&+]|with|in conjunction with) +| ?[-/] ?)"
_MONTH = r"jan|feb|mar|apr|may\b|jun|jul|aug|sep|oct|nov|dec[e. ]"
_NOT_A_PROVISION = rf"(?! *(?:days?|weeks?|months?|years?|claims?|pages?|{_MONTH}|%|[./]\d|-[a-z]))"
_PARAGRAPH = rf"\(?\d\d?\)?{_BRACKETS}*(?!\d){_NOT_A_PROVISION}"
_ASIDE = (
    r"(?:,? +(?:(?:first|second|third|fourth|last|\d(?:st|nd|rd|th)) +(?:half-)?sentence"
    r"|(?:item|No\.?|point) *\d+[a-z]?(?:\.\d)?))"
)
_NAMED = {
    "other": (
        r"EPC[ -]*1973|RPBA|RPEBA|RPCR|REE|IPREE|UPCA|UPR|TRIPS|PLT|TFEU|PC\b|Paris|Stockholm"
        r"|London|Vienna|Budapest|Protocol|Decision|Notice|Directive|Agreement|Arrangements|ADA"
        r"|Regulation\b"
        r"|Rules +of +Procedure|Administrative +Instructions|(?:PCT +)?AI\b"
    ),
    "fees": r"RFees|RRF|Rules +relating +to +Fees",
    "pct": r"PCT(?!-)|Patent +Cooperation +Treaty|Regulations +under +the +PCT",
    "epc": r"EPC|EPÜ|CBE|European +Patent +Convention|Convention|Implementing +Regulations",
}
_INSTRUMENT = "|".join(f"(?P<{key}>{names})" for key, names in _NAMED.items())
_PROVISIONS = re.compile(
    rf"(?:\b(?P<before>EPC|PCT|RFees|Paris +Convention|RPBA),? +)?"
    # Case matters at the start, where some web exports lose the space: "underRule 134".
    rf"(?P<word>(?:\b|(?-i:(?<=[a-z])(?=[AR][a-z])))(?:Articles?|Arts?\.?|Rules?)"
    r"|(?-i:\b[AR]\.?)) *"
    rf"(?P<items>{_ITEM}(?:{_ASIDE}?{_AND}(?:{_ITEM}{_NOT_A_PROVISION}|{_BRACKETS}+))*)"
    rf"(?:,? +(?:paragraphs?|paras?\.?) *(?P<paragraphs>{_PARAGRAPH}(?:{_AND}{_PARAGRAPH})*))?"
    rf"{_ASIDE}?(?:(?P<section> ?(?-i:[A-I])\b{_BRACKETS}*)?,? *(?:of +)?(?:the +)?"
    rf"(?:{_INSTRUMENT})(?-i:(?![A-Z])))?",
    re.I,
)
_JOINED = re.compile(rf"{_AND}|; *", re.I)

_SECTION = r"\d\d?(?:\.\d\d?)*(?!\d)"
_GUIDELINES = re.compile(
    r"(?P<word>(?P<pct>PCT-EPO +|(?=GL/PCT|Guidelines +for +Search))?"
    r"(?:Guidelines|GL|EPC-?GL|EPO-?GL)\b(?:[ ,:/(-]|(?i:for|in|the|at|and|as|search|examination"
    r"|edition|section|epo|epc|pct|authority)\b|20\d\d\)?){0,30}?)?"
    r"(?:(?<![A-Z\d-])(?P<part>[A-Z])(?: ?- ?|(?(word)[ ,.]{1,2}|(?!)))"
    r"|Part +(?P<spelt>[A-Z])[ ,-]+(?:Chapter +)?)"
    # Some PDFs set a roman I as a small l.
    rf"(?P<chapter>[IVXLl]+)(?![A-Z])(?:(?:[ ,.-]{{1,4}}(?:(?i:section|point|§) *)?)"
    rf"(?P<sections>{_SECTION}(?i:{_NOT_A_PROVISION})"
    rf"(?:(?: ?\([a-z]+\))?(?:, +| +and +| +to +){_SECTION}(?i:{_NOT_A_PROVISION}))*)|\b)"
)
_DECISION = re.compile(r"\b([GTJDRW]) ?0*(\d{1,4})/(\d\d)(?![\d/])")


@dataclass(frozen=True)
class Citation:
    start: int
    written: str  # the whole phrase, which may hold several citations
    readings: tuple[Place, ...]  # likeliest first: "Rule 40" may be the EPC's or the PCT's
    foreign: str = ""  # the name of what is cited, if that is no text that can be imported

    def __str__(self) -> str:
        return self.foreign or str(self.readings[0])


def find(text: str) -> list[Citation]:
    text = text.translate(_SAME_LENGTH)
    found = [*_provisions(text), *_guidelines(text), *_decisions(text)]
    return sorted(found, key=lambda citation: citation.start)


def _tidy(phrase: str) -> str:
    return " ".join(phrase.split()).rstrip(",")


def _provisions(text: str) -> Iterator[Citation]:
    matches = list(_PROVISIONS.finditer(text))
    named: list[str | None] = [None] * len(matches)
    for i, match in reversed(list(enumerate(matches))):
        named[i] = _named(match)
        # In "Article 122 and Rule 136 EPC", the last name serves both.
        joined = i + 1 < len(matches) and _JOINED.fullmatch(
            text, match.end(), matches[i + 1].start()
        )
        if joined and not named[i] and named[i + 1] == "epc" and "." not in match["items"]:
            named[i] = "epc"

    for match, name in zip(matches, named, strict=True):
        word, written = match["word"].lower(), _tidy(match[0])
        if word in ("a", "r", "a.") and not name and "(" not in match["items"]:
            continue  # A4 paper, or a substituent R1
        before = text[max(0, match.start() - 6) : match.start()].lower()
        if word == "art" and not name and before.endswith(("prior ", "the ")):
            continue
        if name == "other":
            yield Citation(match.start(), written, (), written)
            continue
        for number, labels in _items(match, listed=bool(name) or word.rstrip(".").endswith("s")):
            for own in [labels] if name == "fees" else _each_paragraph(labels):
                yield Citation(match.start(), written, _readings(word[0], name, number, own))


def _each_paragraph(labels: Labels) -> list[Labels]:
    """Art. 54(2)(3) means two paragraphs, since only the fees have numbers within numbers."""
    starts = [0, *(i for i, label in enumerate(labels) if i and label.isdigit())]
    return [labels[start:end] for start, end in pairwise([*starts, len(labels)])]


def _named(match: re.Match[str]) -> str | None:
    if after := next((key for key in _NAMED if match[key]), None):
        return after
    before = (match["before"] or "").lower()
    return {"": None, "epc": "epc", "pct": "pct", "rfees": "fees"}.get(before, "other")


def _items(match: re.Match[str], listed: bool) -> list[tuple[str, Labels]]:
    """Each number with its labels. A number such as "40.1" is left whole."""
    items: list[tuple[str, Labels]] = []
    for found in re.finditer(rf"{_ASIDE}|({_NUMBER})?\.?({_BRACKETS}*)", match["items"], re.I):
        number = re.sub(r" |\.(?!\d)", "", found[1] or "").lower()
        labels = _labels(found[2] or "")
        if number and (listed or labels or not items):
            items.append((number, labels))
        elif labels:
            items.append((items[-1][0], _continued(items[-1][1], labels)))
    if match["paragraphs"]:
        number, _ = items.pop()
        paragraphs = re.findall(_PARAGRAPH, match["paragraphs"], re.I)
        items += [(number, _labels(paragraph)) for paragraph in paragraphs]
    return items


def _labels(brackets: str) -> Labels:
    spelt = re.sub(rf"(?<=[a-z]) ?-? ?({LATIN})", r"-\1", brackets.lower())
    return tuple(re.findall(r"[\w-]+", spelt))


def _continued(before: Labels, labels: Labels) -> Labels:
    """What "(1)(a) and (b)" means by (b): it takes the place of the last label of its kind."""
    for depth in reversed(range(len(before))):
        if ranks(before[depth]).keys() & ranks(labels[0]).keys():
            return before[:depth] + labels
    return labels


def _readings(word: str, name: str | None, number: str, labels: Labels) -> tuple[Place, ...]:
    pct_style = bool(re.search(rf"\.|{LATIN}", number))
    number, _, paragraph = number.partition(".")
    epc, pct = (
        (Instrument.EPC_ARTICLES, Instrument.PCT_ARTICLES)
        if word == "a"
        else (Instrument.EPC_RULES, Instrument.PCT_RULES)
    )
    unnamed = [pct, epc] if pct_style and word == "r" else [epc, pct]
    instruments = {"epc": [epc], "pct": [pct], "fees": [Instrument.FEES]}.get(name or "", unnamed)
    labels = (paragraph, *labels) if paragraph else labels
    return tuple(Place(instrument, number, labels) for instrument in instruments)


def _guidelines(text: str) -> Iterator[Citation]:
    for match in _GUIDELINES.finditer(text):
        part, written = match["part"] or match["spelt"], _tidy(match[0])
        if not match["word"] and not (match["sections"] and part <= "H"):
            continue  # exam papers call their applications X-I and the like
        if match["pct"] is not None:
            yield Citation(match.start(), written, (), written)
            continue
        chapter = match["chapter"].replace("l", "I")
        for section in re.findall(_SECTION, match["sections"] or "") or [""]:
            place = Place(Instrument.GUIDELINES, f"{part}-{chapter} {section}".strip())
            yield Citation(match.start(), written, (place,))


def _decisions(text: str) -> Iterator[Citation]:
    for match in _DECISION.finditer(text):
        if not text.endswith("CA/", 0, match.start()):
            yield Citation(match.start(), _tidy(match[0]), (), "{} {}/{}".format(*match.groups()))
