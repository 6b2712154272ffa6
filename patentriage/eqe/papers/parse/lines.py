"""Lines of text as the readers give them, and the patterns that every parser looks for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from patentriage.errors import UserError

QUESTIONS = 20

# Private-use characters stand for formatting until `finish`, so that no pattern trips over it.
STRUCK, UNDERLINED, END = "\ue000", "\ue001", "\ue002"
SOFT_HYPHEN = "\u00ad"  # ends a line whose last word goes on, unhyphenated, in the next
_NO_MARKS = str.maketrans("", "", STRUCK + UNDERLINED + END)


class Unreadable(UserError):
    """The file is not laid out as a pre-examination paper or report."""


@dataclass(frozen=True)
class Line:
    marked: str
    page: int = 0
    left: float = 0
    right: float = 0
    height: float = 0  # of the baseline, above the foot of the page
    closes_paragraph: bool = True

    @cached_property
    def text(self) -> str:
        return self.marked.translate(_NO_MARKS)


def loose(*words: str) -> str:
    """A pattern for any of the words, even with spaces inside, as PDFs often give them."""
    return f"(?:{'|'.join(' ?'.join(word.replace(' ', '')) for word in words)})"


def squeeze(text: str) -> str:
    return "".join(text.lower().split())


def number(digits: str) -> int:
    return int(squeeze(digits))


NUMBER = r"\d(?: ?\d)?"
TRUE, FALSE = loose("true"), loose("false")
HEADING = re.compile(
    rf"(?=Q)(?i:{loose('question')} ?(?:no\.? ?)?({NUMBER}))"
    r" ?(?:[:.]?$|[:\u2013-] |[\[(*].{0,40}$)"
)
PART = re.compile(rf"(?=P){loose('part')} ?(\d)\b(?: ?[:\u2013-].*| ?o ?f.{{0,40}})?$", re.I)
STATEMENT_ID = re.compile(rf"(?:{loose('statement')} ?)?({NUMBER}) ?[.,] ?([1-4])(?!\d|\.\d)", re.I)
DESCRIPTION = re.compile(
    rf"(?=D)(?i:{loose('description')} ?"
    rf"(?:$|o ?f.{{0,60}}{loose('application', 'invention', 'patent')}))"
)
_LIST_ITEM = re.compile(r"\[\d+\] [A-Z]|[\u2022\u2212\u2013-] |[IVX]+[.-]\d+\.? [A-Z]")
_LETTERED_ITEM = re.compile(r"\(?(?:[a-h]|[ivx]+|\d)\) ")  # or else a reference, as in "step (ii)"


def statement_id(line: Line) -> tuple[int, int] | None:
    found = STATEMENT_ID.match(line.text)
    return (number(found[1]), int(found[2])) if found else None


def heading_number(line: Line) -> int | None:
    found = HEADING.match(line.text)
    return number(found[1]) if found else None


def split_questions(lines: Sequence[Line]) -> tuple[list[Line], list[list[Line]]]:
    """What stands before question 1, and the lines of each question from its heading on."""
    starts: list[int] = []
    for wanted in range(1, QUESTIONS + 1):
        rest = range(starts[-1] + 1 if starts else 0, len(lines))
        headings = [i for i in rest if heading_number(lines[i]) == wanted]
        firsts = [i for i in rest if statement_id(lines[i]) == (wanted, 1)]
        if headings:
            # Prose that wraps can look like a heading. The real one is the last before x.1.
            first = next((i for i in firsts if i > headings[0]), headings[0])
            starts.append(max(i for i in headings if i <= first))
        elif firsts:
            starts.append(firsts[0])
        else:
            raise Unreadable(f"question {wanted} of {QUESTIONS} is missing")
    sections = [list(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
    return list(lines[: starts[0]]), sections


def mark(pieces: Iterable[tuple[str, str]]) -> str:
    """One string from pieces of text, each with its style: STRUCK, UNDERLINED or none."""
    runs = []
    for style, group in groupby(pieces, key=lambda piece: piece[1]):
        text = "".join(piece[0] for piece in group)
        core = text.strip()
        runs.append(text.replace(core, f"{style}{core}{END}") if style and core else text)
    return " ".join("".join(runs).split())


def reflow(lines: Iterable[Line]) -> str:
    """Paragraphs, one a line, still with their marks."""
    text = ""
    for line in lines:
        lettered = _LETTERED_ITEM.match(line.text) and re.search("[,;:] (?:and |or )?$", text[-6:])
        if (lettered or _LIST_ITEM.match(line.text)) and text.endswith(" "):
            text = text[:-1] + "\n"
        runs_on = line.text.endswith(SOFT_HYPHEN) or re.search(r"\w-$", line.text)
        text += line.marked + ("" if runs_on else "\n" if line.closes_paragraph else " ")
    return text.replace(SOFT_HYPHEN, "").strip()


def plain(lines: Iterable[Line]) -> str:
    """One paragraph without formatting, to search in."""
    return " ".join(reflow(lines).translate(_NO_MARKS).split())


def finish(text: str) -> str:
    """Spell the formatting out: an amended claim cannot be understood without it."""
    for style, label in ((STRUCK, "deleted"), (UNDERLINED, "underlined")):
        joined = 1
        while joined:  # a mark that goes on in the next line
            text, joined = re.subn(f"({style}[^{END}]*){END}( ?){style}", r"\1\2", text)
        text = text.replace(style, f"[{label}: ")
    return text.replace(END, "]").strip()


def prose(lines: Iterable[Line]) -> str:
    return finish(reflow(lines))
