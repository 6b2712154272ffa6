"""Figures and caveats in the words that the terminal and the page share."""

from patentriage.eqe.papers.model import Answer, Question, Statement
from patentriage.eqe.scoring.measures import Measures
from patentriage.llm.budget import dollars

NOTHING = "-"
SEEN_BEFORE = (
    "The EPO's papers and answers are public and may be in a model's training data, so a score can "
    "reflect memory. Questions of your own are the only test that a model cannot have seen."
)
UNEVEN = "Not every model sat the same papers. Compare them by paper, or by the paired test."


def share(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.2f}"


def span(ends: tuple[float, float] | None) -> str:
    return NOTHING if ends is None else f"{ends[0]:.2f}-{ends[1]:.2f}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def cost(amount: float | None) -> str:
    return "unknown" if amount is None else dollars(amount)


def marks(measures: Measures) -> str:
    return f"{round(measures.marks, 1):g}/{measures.max_marks}"


def result(measures: Measures) -> str:
    return {True: "pass", False: "fail", None: NOTHING}[measures.passed]


def answer(value: Answer | None) -> str:
    return "unanswered" if value is None else str(value).upper()


def key(statement: Statement, question: Question) -> str:
    notes = [
        statement.answer is not None and answer(statement.answer),
        statement.both_accepted and "either answer accepted",
        question.full_marks and "full marks for all",
    ]
    return ", ".join(note for note in notes if note)


def caveats(measures: Measures) -> list[str]:
    notes = [
        measures.unseen_figures and "Text only: it could not see the drawings, and was told so.",
        measures.missing_replies
        and f"Unfinished. Calls with no reply: {measures.missing_replies}. Their statements count "
        "as unanswered.",
        measures.cut_short
        and f"Replies refused or cut off by --max-tokens: {measures.cut_short}. What they hold "
        "was marked.",
    ]
    return [note for note in notes if note]
