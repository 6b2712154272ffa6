"""The imported editions, and which of them speaks for a given day."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from patentriage import home, storage
from patentriage.eqe.law.model import Edition, Instrument, Place, Provision
from patentriage.eqe.papers.model import Paper
from patentriage.errors import UserError

FORMAT_VERSION = 1
NOT_IMPORTED = (
    "No law is imported. Give the official PDFs or CSV files to: patentriage eqe law import"
)


def folder() -> Path:
    return home.folder("eqe", "law")


def index_folder() -> Path:
    return home.folder("eqe", "law", "index")


def save(edition: Edition) -> None:
    """Its name comes from its text, so importing it again replaces it."""
    storage.write_document(_path(edition), edition.to_dict(), FORMAT_VERSION)


def remove(file: str, day: str | None) -> list[Edition]:
    """Forget the editions that came from a file of this name."""
    found = [e for e in load().editions if e.file == file and day in (None, e.date)]
    if not found:
        raise UserError(f"No such edition came from {file}. See: patentriage eqe law list")
    for edition in found:
        _path(edition).unlink()
    return found


def _path(edition: Edition) -> Path:
    return folder() / f"{edition.instrument.name.lower()}-{edition.digest}.json"


def load(required: bool = True) -> "Law":
    editions = []
    for path in sorted(folder().glob("*.json")):
        with storage.reading(path, FORMAT_VERSION, "Delete it, and import it again.") as stored:
            editions.append(Edition.from_dict(stored))
    if required and not editions:
        raise UserError(NOT_IMPORTED)
    return Law(editions)


def day_of(paper: Paper) -> str | None:
    """A paper that prints no date was sat, like all of them, around the start of March."""
    return paper.date or (f"{paper.year}-03-01" if paper.year else None)


class Law:
    """`day` is an ISO date, or None for the newest law."""

    def __init__(self, editions: Iterable[Edition]) -> None:
        self.editions = sorted(editions, key=lambda edition: edition.date or "")
        self._by_instrument: dict[Instrument, list[Edition]] = defaultdict(list)
        for edition in self.editions:
            self._by_instrument[edition.instrument].append(edition)

    @property
    def identity(self) -> str:
        names = sorted(f"{edition.date} {edition.digest}" for edition in self.editions)
        return hashlib.sha256(repr(names).encode()).hexdigest()[:12]

    def of(self, instrument: Instrument, day: str | None = None) -> list[Edition]:
        """Best first: the last edition by that day, later ones, older ones, undated ones."""
        dated = [edition for edition in self._by_instrument[instrument] if edition.date]
        undated = [edition for edition in self._by_instrument[instrument] if not edition.date]
        by_then = [edition for edition in reversed(dated) if not day or str(edition.date) <= day]
        return by_then[:1] + dated[len(by_then) :] + by_then[1:] + undated

    def versions(self, place: Place, day: str | None = None) -> list[tuple[Edition, Provision]]:
        """Best first. A later edition beats one that an amendment had overtaken by that day."""
        editions = [e for e in self.of(place.instrument, day) if place.number in e.provisions]
        if day:
            editions.sort(key=lambda e: not e.date or bool(self._between(place, e.date, day)))
        return [(edition, edition.provisions[place.number]) for edition in editions]

    def amendments(self, place: Place) -> list[str]:
        return sorted({day for _, provision in self.versions(place) for day in provision.amended})

    def _between(self, place: Place, *days: str) -> list[str]:
        return [amended for amended in self.amendments(place) if min(days) < amended <= max(days)]

    def misfit(self, place: Place, edition: Edition, day: str | None) -> str | None:
        """Why the edition's wording may not be that of the day."""
        if day is None:
            return None
        if edition.date is None:
            return f"This edition is undated, and may not be the law of {day}."
        if between := self._between(place, edition.date, day):
            return f"Amended on {between[0]}: this wording may not be the law of {day}."
        if edition.date > day and not edition.has_notes:
            return f"This edition is later than {day}, and does not say what has changed."
        if (
            day > edition.date
            and edition is self.of(place.instrument)[0]
            and day[:4] > edition.date[:4]
        ):
            return f"This edition is older than {day}, and may have been amended since."
        return None
