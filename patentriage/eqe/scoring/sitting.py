"""One attempt at a paper, by a model or a candidate, and its official marks."""

from dataclasses import dataclass, field, replace

from patentriage.eqe.papers.model import STATEMENTS_A_QUESTION, Answer, Paper, Question, Statement

MARKS = (0, 0, 1, 3, 5)  # by the number of right answers in a question


@dataclass(frozen=True)
class Given:
    answer: Answer | None = None  # None: no clear verdict
    justification: str = ""


@dataclass(frozen=True)
class Sitting:
    paper: Paper
    questions: list[Question]  # those that were put
    given: dict[str, Given]  # by statement
    unseen_figures: bool = False  # a text-only model answered questions that have drawings
    missing_replies: int = 0
    cut_short: int = 0  # replies that were refused or ran into the token limit
    # What each call cost in US$ (None if unknown), and the questions that it put.
    costs: list[tuple[float | None, list[int]]] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # about the law that it was given

    @property
    def statements(self) -> list[Statement]:
        return [statement for question in self.questions for statement in question.statements]

    def to(self, statement: Statement) -> Given:
        return self.given.get(statement.id, Given())

    def is_right(self, statement: Statement) -> bool:
        return statement.accepts(self.to(statement).answer)

    def marks_for(self, question: Question) -> int:
        right = sum(map(self.is_right, question.statements))
        if question.full_marks:
            return MARKS[-1]
        blank = any(self.to(statement).answer is None for statement in question.statements)
        if blank and self.paper.blank_voids_question:
            return 0
        return MARKS[right] if has_official_form(question) else right

    @property
    def marks(self) -> int:
        return sum(map(self.marks_for, self.questions))

    @property
    def max_marks(self) -> int:
        return sum(MARKS[-1] if has_official_form(q) else len(q.statements) for q in self.questions)

    @property
    def free_marks(self) -> int:
        return MARKS[-1] * sum(question.full_marks for question in self.questions)

    @property
    def passed(self) -> bool | None:
        """None where there is nothing to pass: part of a paper, or an exam with no pass mark."""
        whole = len(self.questions) == len(self.paper.questions) and not self.missing_replies
        return self.marks >= self.paper.pass_mark if whole and self.paper.pass_mark else None

    @property
    def cost(self) -> float | None:
        """A call that put other questions too counts in proportion."""
        mine = self.numbers
        shares = [(cost, len(mine & set(put)) / len(put)) for cost, put in self.costs]
        if not shares or any(cost is None for cost, share in shares if share):
            return None
        return sum((cost or 0) * share for cost, share in shares)

    @property
    def numbers(self) -> frozenset[int]:
        return frozenset(question.number for question in self.questions)

    def only(self, numbers: frozenset[int]) -> "Sitting":
        questions = [question for question in self.questions if question.number in numbers]
        unseen = self.unseen_figures and bool(self.paper.figures(questions))
        return replace(self, questions=questions, unseen_figures=unseen)


def has_official_form(question: Question) -> bool:
    """Any other question, in an exam of the user's own, scores one mark a right answer."""
    four = len(question.statements) == STATEMENTS_A_QUESTION
    return four and not any(statement.choices for statement in question.statements)
