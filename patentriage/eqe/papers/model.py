"""What a paper holds."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

Answer = bool | str  # true or false, or the letter of a choice

PARTS = ("legal", "claims", "all")
STATEMENTS_A_QUESTION = 4


@dataclass(frozen=True)
class Statement:
    id: str
    text: str
    answer: Answer | None = None  # None where the examiners name no single answer
    both_accepted: bool = False
    reasoning: str = ""
    choices: dict[str, str] = field(default_factory=dict)  # by letter; empty for true or false

    @property
    def decisive(self) -> bool:
        """Whether one answer is right and the others wrong. Only these count towards accuracy."""
        return self.answer is not None and not self.both_accepted

    def accepts(self, answer: Answer | None) -> bool:
        return answer is not None and (self.both_accepted or answer == self.answer)


@dataclass(frozen=True)
class Material:
    """Text that a question needs and that is printed elsewhere: facts, claims, prior art."""

    text: str
    figures: list[int] = field(default_factory=list)  # pages of the paper's PDF, from 1


@dataclass(frozen=True)
class Question:
    number: int
    part: str
    preamble: str
    statements: list[Statement]
    needs: list[int] = field(default_factory=list)  # positions in `Paper.materials`
    figures: list[int] = field(default_factory=list)  # its own, besides those of its materials
    full_marks: bool = False  # neutralised: every candidate got 5 marks

    @property
    def is_void(self) -> bool:
        """Its report holds an apology in place of answers and reasoning."""
        return self.full_marks and all(s.answer is None for s in self.statements)


@dataclass(frozen=True)
class ClosedDay:
    date: str
    name: str
    offices: list[str]


@dataclass(frozen=True)
class Paper:
    name: str  # the year, or the name of the user's own exam
    questions: list[Question]
    materials: list[Material] = field(default_factory=list)
    year: int | None = None
    date: str | None = None  # the paper's "today"
    pass_mark: int | None = None
    blank_voids_question: bool = False
    closed_days: list[ClosedDay] = field(default_factory=list)  # from the paper's own calendar
    pdf: str | None = None  # what the stored PDF holds: the "paper", or only its "annexes"
    lacks_annexes: bool = False

    @property
    def own_name(self) -> str | None:
        """None for the EPO's papers, which are pooled. Any other exam is judged on its own."""
        return None if self.year else self.name

    @property
    def statements(self) -> list[Statement]:
        return [statement for question in self.questions for statement in question.statements]

    def part(self, part: str) -> list[Question]:
        return [question for question in self.questions if part in ("all", question.part)]

    def materials_for(self, questions: list[Question]) -> list[Material]:
        """In the paper's order, and once each however many of the questions need it."""
        return [self.materials[i] for i in sorted({i for q in questions for i in q.needs})]

    def context(self, question: Question) -> str:
        """All that a candidate had before the statements."""
        texts = [material.text for material in self.materials_for([question])]
        return "\n\n".join([*texts, question.preamble]).strip()

    def figures(self, questions: list[Question]) -> list[int]:
        holders: list[Question | Material] = [*questions, *self.materials_for(questions)]
        return sorted({page for holder in holders for page in holder.figures})

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Paper":
        questions = [
            Question(**q | {"statements": [Statement(**s) for s in q["statements"]]})
            for q in stored["questions"]
        ]
        materials = [Material(**material) for material in stored["materials"]]
        days = [ClosedDay(**day) for day in stored["closed_days"]]
        return replace(cls(**stored), questions=questions, materials=materials, closed_days=days)
