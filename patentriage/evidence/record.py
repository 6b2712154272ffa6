"""A record of an index, and a record found for an idea."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from patentriage.evidence.words import NUMERALS
from patentriage.intake.idea import MIN_WORDS, Idea, Passage, tidy
from patentriage.intake.numbers import Publication, publication
from patentriage.intake.tables import column_key

FAVOURABLE = ("GRANTED", "NO_103", "NOT_OBVIOUS")
ADVERSE = ("REJECTED_103", "NOT_GRANTED", "OBVIOUS")
# Some are as the USPTO's Patent Center has them, such as "Abandoned -- Failure to Pay Issue Fee".
WORDINGS = {
    "GRANTED": "ISSUED|PATENTED(_CASE)?|PATENT_EXPIRED.*",
    "NOT_GRANTED": "(EXPRESSLY_)?ABANDONED(_.*)?|NOTGRANTED",
    "REJECTED_103": "REJECTED103",
}
KEPT_COLUMNS = (
    *("oa_text", "family", "filing_date", "main_cpc", "art_unit"),
    *("publication_number", "publication_date", "applicant"),
)
NO_FAMILY = ("", "-", "--", "?", "0", "-1", "n/a", "#n/a", "na", "nan", "none", "null", "unknown")
TEXT_ID_LENGTH = 12


def read_status(cell: str) -> str | None:
    """Any other word, such as PENDING, is kept and shown, but counts as neither outcome."""
    word = column_key(cell).upper()
    return next((name for name, form in WORDINGS.items() if re.fullmatch(form, word)), word or None)


@dataclass(frozen=True)
class Record:
    id: str
    title: str
    abstract: str
    status: str | None = None
    details: Mapping[str, str] = field(default_factory=dict)  # KEPT_COLUMNS, or case facts
    passages: tuple[Passage, ...] = ()  # to be written; read them back with `Index.passages`

    @classmethod
    def from_idea(cls, idea: Idea, unnamed: str = "") -> "Record":
        columns = idea.columns
        # A file name or row number would name a different record in next month's export.
        unnamed = unnamed or fingerprint(idea.title, idea.abstract)[:TEXT_ID_LENGTH]
        name = tidy(columns.get("id", "")) or unnamed
        details = {key: columns[key] for key in KEPT_COLUMNS if columns.get(key)}
        status = read_status(columns.get("status", ""))
        return cls(name, idea.title, idea.abstract, status, details, idea.passages)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.title, self.abstract)

    @property
    def publication(self) -> Publication | None:
        return publication(self.details.get("publication_number", "")) or publication(self.id)

    def kinship(self) -> list[str]:
        """Records that share any of these keys are one patent family."""
        keys = [self.fingerprint]
        # Offices add and drop reference numerals, "a drum (12)", and rewrite titles.
        words = re.findall(r"\w+", NUMERALS.sub("", self.abstract.lower()))
        if len(words) >= 2 * MIN_WORDS:  # not "No abstract is available for this document"
            keys.append(" ".join(words))
        if (family := self.details.get("family", "")).lower() not in NO_FAMILY:
            keys.append(f"family {family}")
        if number := self.publication:
            keys.append(number.country + number.number)  # an EP A1 and its B1
        return keys


def fingerprint(title: str, abstract: str) -> str:
    return hashlib.sha256(f"{title}\n{abstract}".lower().encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Match:
    record: Record
    similarity: float
    weak: bool
    duplicates: list[str] = field(default_factory=list)  # ids of relatives, folded into this row
    relevance: float = 0  # what the search ranked by
    row: int = -1  # where the index keeps it

    def to_json(self) -> dict[str, Any]:
        record = self.record
        return {
            "id": record.id,
            "title": record.title,
            "publication_number": str(number) if (number := record.publication) else None,
            "status": record.status,
            "similarity": self.similarity,
            "weak": self.weak,
            "duplicates": self.duplicates,
            **{key: value for key, value in record.details.items() if key not in KEPT_COLUMNS},
        }
