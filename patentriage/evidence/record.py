"""A record of an index, and a record found for an idea."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from patentriage.intake.idea import Idea, tidy
from patentriage.intake.tables import column_key

FAVOURABLE = ("GRANTED", "NO_103", "NOT_OBVIOUS")
ADVERSE = ("REJECTED_103", "NOT_GRANTED", "OBVIOUS")
SYNONYMS = {"ABANDONED": "NOT_GRANTED", "PATENTED": "GRANTED", "ISSUED": "GRANTED"}
KEPT_COLUMNS = ("oa_text", "family", "filing_date", "main_cpc", "art_unit")
TEXT_ID_LENGTH = 12


def read_status(cell: str) -> str | None:
    """Any other word, such as PENDING, is kept and shown, but counts as neither outcome."""
    status = column_key(cell).upper()
    return SYNONYMS.get(status, status) or None


@dataclass(frozen=True)
class Record:
    id: str
    title: str
    abstract: str
    status: str | None = None
    details: Mapping[str, str] = field(default_factory=dict)  # KEPT_COLUMNS, or case facts

    @classmethod
    def from_idea(cls, idea: Idea) -> "Record":
        columns = idea.columns
        # A file name or row number would name a different record in next month's export.
        name = (
            tidy(columns.get("id", "")) or fingerprint(idea.title, idea.abstract)[:TEXT_ID_LENGTH]
        )
        details = {key: columns[key] for key in KEPT_COLUMNS if columns.get(key)}
        return cls(name, idea.title, idea.abstract, read_status(columns.get("status", "")), details)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.title, self.abstract)


def fingerprint(title: str, abstract: str) -> str:
    return hashlib.sha256(f"{title}\n{abstract}".lower().encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Match:
    record: Record
    similarity: float
    weak: bool
    duplicates: list[str] = field(default_factory=list)  # ids of relatives, folded into this row

    def to_json(self) -> dict[str, Any]:
        record = self.record
        return {
            "id": record.id,
            "title": record.title,
            "status": record.status,
            "similarity": self.similarity,
            "weak": self.weak,
            "duplicates": self.duplicates,
            **{key: value for key, value in record.details.items() if key not in KEPT_COLUMNS},
        }
