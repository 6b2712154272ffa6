"""Figures and caveats in the words that the terminal and the page share."""

from collections.abc import Iterable

from patentriage.eqe.comparison.entrants import Duel, Entrant
from patentriage.eqe.papers.model import Answer, Question, Statement
from patentriage.eqe.scoring.measures import Measures
from patentriage.llm.budget import dollars

NOTHING = "-"
SEEN_BEFORE = (
    "The EPO's papers and answers are public and may be in a model's training data, so a score can "
    "reflect memory. Questions of your own are the only test that a model cannot have seen."
)
UNEVEN = "Not every model sat the same papers. Compare them by paper, or by the paired test."
NO_LAW = "To find invented citations, first run: patentriage eqe law import"
RATED_UNEVENLY = "The models were not all rated on the same questions."
SIGNIFICANT = 0.05


def share(value: float | None) -> str:
    return NOTHING if value is None else f"{round(value, 2) or 0:.2f}"  # never -0.00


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
    return [note for note in notes if note] + measures.cautions


def footnotes(entrants: Iterable[Entrant], ranked: bool = False) -> list[str]:
    """Each caveat once, after those whom it concerns."""
    concerned: dict[str, list[str]] = {}
    for rank, entrant in enumerate(entrants, 1):
        for note in caveats(entrant.total):
            concerned.setdefault(note, []).append(f"#{rank}" if ranked else entrant.label)
    return [f"{', '.join(names)}: {note}" for note, names in concerned.items()]


def lead(duel: Duel) -> str:
    return f"{round(duel.lead, 2) or 0:+.2f}"


def finding(duel: Duel) -> str:
    """No gain is claimed that the paired test does not bear out."""
    if duel.p >= SIGNIFICANT:
        return "not shown"
    return "better" if duel.wins > duel.losses else "worse"


def steadiness(entrant: Entrant) -> str:
    found = entrant.reliability
    return f"{share(found.agreement)} ({span(found.interval)})" if found else NOTHING


def invented(entrant: Entrant) -> str:
    if not (cited := entrant.citations):
        return NOTHING
    return f"{cited.invented if entrant.law.editions or not cited.cited else '?'} of {cited.cited}"


def inventions(entrant: Entrant) -> list[str]:
    """Each with the first questions in which it stands."""
    places: dict[str, dict[str, None]] = {}
    for name, cited in entrant.cited_in.items():
        for invention in cited.inventions:
            places.setdefault(invention.citation, {})[f"{name} Q{invention.question}"] = None
    return [
        f"{citation} ({', '.join(list(found)[:3])}{', ...' * (len(found) > 3)})"
        for citation, found in places.items()
    ]


def scope(entrant: Entrant) -> str:
    repeats = max(map(len, entrant.repeats.values()))
    return (
        f"{', '.join(entrant.repeats)}: {entrant.total.statements} statements"
        + f", {repeats} repeats" * (repeats > 1)
    )
