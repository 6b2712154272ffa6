"""An idea, and whether its text can be scored."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import click

from patentriage.intake.language import foreign_language
from patentriage.intake.limits import MAX_CHARACTERS

MIN_WORDS = 8
MAX_TITLE_CHARACTERS = 1_000  # leaves the abstract room in the model's window

_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
# What databases and dockets put where they have no abstract.
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:an? |the )?(?:english )?abstract (?:text )?(?:is )?(?:not |un)available"
    r"|(?:there is )?no (?:english )?abstract|published without (?:an )?abstract"
    r"|this (?:document|patent|application|record) (?:has no|does not have an) abstract)\b.{0,100}",
    re.IGNORECASE,
)


class Passage(NamedTuple):
    place: str  # as a practitioner would cite it: "claim 3", "[0042]", "page 7"
    text: str


@dataclass(frozen=True)
class Idea:
    id: str
    title: str = ""
    abstract: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # the table row, if it came from one
    fault: str | None = None  # why it could not be read
    passages: tuple[Passage, ...] = ()  # the rest of the document: claims and description
    section: str = ""  # the heading or column that the abstract stood under
    notes: tuple[str, ...] = ()  # what the user should know of how it was read
    given: Mapping[str, object] = field(default_factory=dict)  # its row as the user wrote it


def tidy(text: str) -> str:
    """The same words give the same text, however they were wrapped, spaced or pasted."""
    visible = _CONTROL.sub(" ", _INVISIBLE.sub("", click.unstyle(text)))
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def why_unsearchable(idea: Idea) -> str | None:
    """An index takes any text: search results are often a title and a line."""
    if idea.fault:
        return idea.fault
    if len(idea.title) > MAX_TITLE_CHARACTERS:
        return f"The title is over {MAX_TITLE_CHARACTERS:,} characters. Are the columns swapped?"
    if len(idea.abstract) > MAX_CHARACTERS:
        return f"The text is over the limit of {MAX_CHARACTERS:,} characters."
    return None if idea.title or idea.abstract else "The title and abstract are empty."


def why_unscorable(idea: Idea) -> str | None:
    """A model gives a number for any text, so text that it cannot judge must stop here."""
    if fault := why_unsearchable(idea):
        return fault
    if not idea.abstract:
        return "The abstract is empty."
    if _PLACEHOLDER.fullmatch(idea.abstract):
        return "The text only says that there is no abstract."
    opening = idea.abstract[:2000]
    words = [word for word in opening.split() if any(map(str.isalnum, word))]
    # A few words are too short whatever their language, but Chinese has no spaces to count.
    few = len(words) < MIN_WORDS
    if not (few and opening.isascii()) and (language := foreign_language(opening)):
        return (
            f'The text does not read as English (it looks like "{language}"), so it has no score.'
        )
    return f"The abstract is too short to score: it needs {MIN_WORDS} words." if few else None
