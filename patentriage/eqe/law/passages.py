"""Cuts provisions into the passages that are searched and shown."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from patentriage.eqe.law.model import Edition, Place, Provision
from patentriage.eqe.law.outline import outline

LONGEST = 1100  # characters: about what the embedder reads


@dataclass(frozen=True)
class Passage:
    place: Place
    title: str
    text: str


def of_edition(edition: Edition) -> Iterator[Passage]:
    for number, provision in edition.provisions.items():
        yield from of_provision(Place(edition.instrument, number), provision)


def of_provision(place: Place, provision: Provision) -> Iterator[Passage]:
    """A passage for each paragraph. A list of items stays with the sentence that leads into it."""
    if provision.deleted:
        return
    parts = outline(place, provision.text)
    paragraphs = [part for part in parts if len(part.labels) == 1 and part.labels[0][0].isdigit()]
    pieces = [(part.labels, part.text) for part in paragraphs] or [((), provision.text)]
    for labels, text in pieces:
        for chunk in _chunks(text):
            yield Passage(Place(place.instrument, place.number, labels), provision.title, chunk)


def _chunks(text: str) -> Iterator[str]:
    chunk = ""
    for sentence in re.split(r"(?<=[a-z)][.;]) ?(?=[A-Z(])", text):
        for piece in textwrap.wrap(sentence, LONGEST) if len(sentence) > LONGEST else [sentence]:
            if chunk and len(chunk) + len(piece) > LONGEST:
                yield chunk
                chunk = ""
            chunk = f"{chunk} {piece}".strip()
    if chunk:
        yield chunk
