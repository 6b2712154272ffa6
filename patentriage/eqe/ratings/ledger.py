"""Which model wrote each answer, and its scores. None of this goes into a workbook."""

import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from patentriage import home, storage
from patentriage.errors import UserError

FORMAT_VERSION = 1
LOWEST, HIGHEST = 1, 10
CRITERIA = {
    "completeness": "Every legal point that the question turns on is there.",
    "clarity": "It is easy to follow, and can be read in only one way.",
    "consistency": "Legal terms are used alike throughout.",
    "correctness": "The law is stated and applied rightly.",
    "overall": "All in all, how near it comes to what you expect of a patent attorney.",
}
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # a spreadsheet turns no word of these into a date or a number

Scores = dict[str, dict[str, float]]  # by code, then by criterion


@dataclass(frozen=True)
class Item:
    """One model's answer to one question."""

    run: str  # the name of its folder
    llm: str
    exam: str
    question: int
    accuracy: float | None
    said: str
    reference: str


@dataclass
class Ledger:
    items: dict[str, Item]  # by code
    raters: dict[str, Scores]

    @classmethod
    def load(cls) -> "Ledger":
        if not (path := _path()).exists():
            return cls({}, {})
        with storage.reading(path, FORMAT_VERSION) as stored:
            items = {code: Item(**item) for code, item in stored["items"].items()}
            return cls(items, stored["raters"])

    def save(self) -> None:
        storage.write_document(_path(), asdict(self), FORMAT_VERSION)

    def enter(self, items: list[Item]) -> list[str]:
        """Their codes. An answer keeps its code, so that raters of two exports can be compared."""
        codes = {item: code for code, item in self.items.items()}
        for item in items:
            while item not in codes:
                code = "".join(secrets.choice(_LETTERS) for _ in range(7))
                if self.items.setdefault(code, item) is item:
                    codes[item] = code
        return [codes[item] for item in items]

    def record(self, rater: str, scores: Scores, replace: bool) -> None:
        """Two raters' files often have one name, so earlier scores do not yield by themselves."""
        earlier = self.raters.setdefault(rater, {})
        changed = (c for c in scores if not earlier.get(c, {}).items() <= scores[c].items())
        if not replace and (code := next(changed, None)):
            raise UserError(
                f'The rater "{rater}" gave {code} other scores before. If this is someone else, '
                "name them with --rater. If the scores were revised, add --replace."
            )
        earlier.update(scores)


def _path() -> Path:
    return home.folder("eqe") / "ratings.json"
