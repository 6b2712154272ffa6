"""Splits a provision into its paragraphs and items.

A CSV file keeps no line breaks, so this goes by the text alone: "(b)" starts an item if it is not
part of a cross-reference and comes next in a list that is open.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from patentriage.eqe.law.model import Instrument, Labels, Place

LATIN = "(?:bis|ter|quater|quinquies)"
SKIPPED_AT_MOST = 2  # a deleted item may leave a gap

_ROMAN = [
    tens + units
    for tens in ("", "x", "xx")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
_MARKER = re.compile(rf"(?:^|(?<=[\s)]))\((\d\d?[a-z]?|[a-z]|[ivx]+)(-?{LATIN})?\)")
_REFERS_BEFORE = re.compile(
    r"(?:paragraphs?|items?|sentence of|\b(?:in|under)|\w\) (?:and|or|to)|\d\w*(?:\([\w-]+\))+)"
    r"(?<!\)) $|\w\) ?$",
    re.I,
)
_REFERS_AFTER = re.compile(r"(?:\([\w-]+\))*(?: ?[,.;:)]| (?:and|or|to) \((?![\w-]+\) \[Del))")


@dataclass(frozen=True)
class Part:
    labels: Labels
    text: str  # with all that is nested in it


def ranks(label: str) -> dict[str, int]:
    """The label's position in each kind of list that it could belong to: "i" is 9th or 1st."""
    bare = re.sub(rf"(?<=.)-?{LATIN}$", "", label)
    if number := re.match(r"\d+", bare):
        return {"number": int(number[0])}
    found = {"roman": _ROMAN.index(bare)} if bare in _ROMAN else {}
    return found | ({"letter": ord(bare) - ord("a") + 1} if len(bare) == 1 else {})


@lru_cache(maxsize=4096)
def outline(place: Place, text: str) -> list[Part]:
    """Every labelled part of an Article or Rule, in order."""
    if place.instrument is Instrument.GUIDELINES:
        return []
    if place.instrument is not Instrument.PCT_RULES:
        return _nested(text, ())
    starts: list[tuple[str, int]] = []
    for found in re.finditer(
        rf"(?<!\S){place.number}\.(\d+{LATIN}?) (?=[A-Z\[“\"]|and |to )", text
    ):
        last = ranks(starts[-1][0])["number"] if starts else 0
        refers = re.search(
            r"(?:Rules?|and|or|to|\d,) $", text[max(0, found.start() - 8) : found.start()]
        )
        fresh = found[1] not in dict(starts)
        if fresh and not refers and 0 <= ranks(found[1])["number"] - last <= SKIPPED_AT_MOST + 1:
            starts.append((found[1], found.start()))
    ends = [start for _, start in starts[1:]] + [len(text)]
    return [
        part
        for (label, start), end in zip(starts, ends, strict=False)
        for part in [Part((label,), text[start:end].strip()), *_nested(text[start:end], (label,))]
    ]


def _nested(text: str, above: Labels) -> list[Part]:
    markers: list[re.Match[str]] = []
    for found in _MARKER.finditer(text):
        follows_marker = bool(markers) and not text[markers[-1].end() : found.start()].strip()
        refers = not follows_marker and _REFERS_BEFORE.search(
            text[max(0, found.start() - 30) : found.start()]
        )
        if not refers and not _REFERS_AFTER.match(text, found.end()):
            markers.append(found)

    lists: list[tuple[str, str]] = []  # the kind and the latest label of each open list
    starts: list[tuple[Labels, int]] = []
    for found, following in zip(markers, [*markers[1:], None], strict=False):
        label = found[0].strip("()")
        if placed := _place(label, lists, following[1] if following else ""):
            depth, kind = placed
            lists[depth:] = [(kind, label)]
            starts.append((tuple(name for _, name in lists), found.start()))

    parts = []
    for position, (labels, start) in enumerate(starts):
        later = (at for other, at in starts[position + 1 :] if len(other) <= len(labels))
        parts.append(Part(above + labels, text[start : next(later, len(text))].strip()))
    return parts


def _place(label: str, lists: list[tuple[str, str]], following: str) -> tuple[int, str] | None:
    """The depth and kind of the list that a label continues or opens."""
    mine = ranks(label)
    kinds = [kind for kind, _ in lists]
    if not (label == "i" and following == "ii"):  # else it would continue a list that reached (h)
        for depth, (kind, last) in reversed(list(enumerate(lists))):
            step = mine.get(kind, -1) - ranks(last)[kind]
            if 0 < step <= SKIPPED_AT_MOST + 1 or (step == 0 and len(label) > len(last)):
                return depth, kind
    for kind, rank in mine.items():
        if rank == 1 and kind not in kinds:
            return len(lists), kind
        if rank == 1 and kind == kinds[-1] != "number":  # a second list in one paragraph
            return len(lists) - 1, kind
    return None
