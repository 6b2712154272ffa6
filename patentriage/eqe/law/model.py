"""What an edition of a legal text holds, and how a place in it is named."""

import hashlib
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any


class Instrument(StrEnum):
    EPC_ARTICLES = "EPC Articles"
    EPC_RULES = "EPC Rules"
    FEES = "Rules relating to Fees"
    PCT_ARTICLES = "PCT Articles"
    PCT_RULES = "PCT Rules"
    GUIDELINES = "Guidelines"

    @property
    def is_pct(self) -> bool:
        return self in (Instrument.PCT_ARTICLES, Instrument.PCT_RULES)


_FORMS = {
    Instrument.EPC_ARTICLES: "Art. {} EPC",
    Instrument.EPC_RULES: "Rule {} EPC",
    Instrument.FEES: "Art. {} RFees",
    Instrument.PCT_ARTICLES: "Art. {} PCT",
    Instrument.PCT_RULES: "Rule {} PCT",
    Instrument.GUIDELINES: "GL {}",
}

Labels = tuple[str, ...]  # ("2", "a") for (2)(a). The 1 of Rule 40.1 PCT is a label too.


@dataclass(frozen=True)
class Place:
    instrument: Instrument
    number: str  # "54", "43bis" or "A-IV 1.4.3"
    labels: Labels = ()

    def __str__(self) -> str:
        labels = [f"({label})" for label in self.labels]
        if self.instrument is Instrument.PCT_RULES and labels and self.labels[0][0].isdigit():
            labels[0] = f".{self.labels[0]}"
        return _FORMS[self.instrument].format(self.number + "".join(labels))

    @property
    def provision(self) -> "Place":
        """The Article, Rule or section. A PCT Rule such as 40.1 counts as one of its own."""
        numbered = self.instrument is Instrument.PCT_RULES
        return Place(self.instrument, self.number, self.labels[: int(numbered)])

    @property
    def paragraph(self) -> "Place":
        """The numbered paragraph that holds it, or else the whole."""
        numbered = bool(self.labels) and self.labels[0][0].isdigit()
        return Place(self.instrument, self.number, self.labels[: int(numbered)])


@dataclass(frozen=True)
class Provision:
    title: str
    text: str
    amended: list[str] = field(default_factory=list)  # days of entry into force, from its footnotes

    @property
    def deleted(self) -> bool:
        return f"{self.title}{self.text}".strip("()[] ").lower() == "deleted"


@dataclass(frozen=True)
class Edition:
    instrument: Instrument
    date: str | None  # from when it states the law; None if its file does not say
    file: str
    provisions: dict[str, Provision]  # by number

    def __str__(self) -> str:
        return f"{self.instrument}, {f'edition of {self.date}' if self.date else 'undated edition'}"

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.provisions).encode()).hexdigest()[:12]

    def fits(self, day: str) -> bool:
        """Whether the day falls in its first year. Most of these texts are revised yearly."""
        return bool(self.date and self.date <= day < f"{int(self.date[:4]) + 1}{self.date[4:]}")

    @cached_property
    def has_notes(self) -> bool:
        """Whether its footnotes date the amendments, as the EPO's do and WIPO's do not."""
        return any(provision.amended for provision in self.provisions.values())

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Edition":
        provisions = {number: Provision(**p) for number, p in stored["provisions"].items()}
        return cls(Instrument(stored["instrument"]), stored["date"], stored["file"], provisions)
