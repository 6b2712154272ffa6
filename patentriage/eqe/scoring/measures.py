"""What one model's sittings add up to, over one paper or many, sat once or repeatedly."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from patentriage.eqe.scoring.sitting import Sitting
from patentriage.stats.proportions import guessing_band, wilson_interval


@dataclass(frozen=True)
class Measures:
    """True is the positive class. A share is None where there is nothing to divide by."""

    accuracy: float | None
    interval: tuple[float, float] | None
    guessing_band: tuple[float, float] | None
    statements: int  # that count towards accuracy, each once however often it was put
    precision: float | None
    recall: float | None
    f1: float | None
    true_share: float | None  # of the verdicts given
    key_true_share: float | None
    unanswered: int
    marks: float  # summed over papers, averaged over repeats
    max_marks: int
    free_marks: int
    passed: bool | None  # every time
    cost: float | None
    unseen_figures: bool
    missing_replies: int
    cut_short: int
    cautions: list[str]


def by_paper(sittings: Iterable[Sitting]) -> dict[str, list[Sitting]]:
    groups = defaultdict(list)
    for sitting in sittings:
        groups[sitting.paper.name].append(sitting)
    return groups


def rightness(sittings: Iterable[Sitting]) -> dict[tuple[str, str], float]:
    """How often each statement that counts was answered rightly, by paper and statement."""
    return {
        (name, statement.id): fmean(sitting.is_right(statement) for sitting in repeats)
        for name, repeats in by_paper(sittings).items()
        for statement in repeats[0].statements
        if statement.decisive
    }


def measure(sittings: Sequence[Sitting]) -> Measures:
    papers = by_paper(sittings).values()
    # Repeats add no new statements, so they do not narrow the interval.
    right = rightness(sittings)
    accuracy = fmean(right.values()) if right else None
    chances = [1 / (len(s.choices) or 2) for r in papers for s in r[0].statements if s.decisive]
    pairs = [
        (statement.answer, sitting.to(statement).answer, 1 / len(repeats))
        for repeats in papers
        for sitting in repeats
        for statement in sitting.statements
        if statement.decisive and not statement.choices
    ]

    def count(test: Callable[[object, object], object]) -> float:
        return sum(weight for key, said, weight in pairs if test(key, said))

    hits = count(lambda key, said: key and said)
    said_true, are_true = count(lambda _, said: said), count(lambda key, _: key)
    marks = sum(fmean(sitting.marks for sitting in repeats) for repeats in papers)
    passes, costs = [s.passed for s in sittings], [s.cost for s in sittings]
    return Measures(
        accuracy=accuracy,
        interval=None if accuracy is None else wilson_interval(accuracy, len(right)),
        guessing_band=guessing_band(fmean(chances), len(chances)) if chances else None,
        statements=len(right),
        precision=_share(hits, said_true),
        recall=_share(hits, are_true),
        f1=_share(2 * hits, said_true + are_true),
        true_share=_share(said_true, count(lambda _, said: said is not None)),
        key_true_share=_share(are_true, count(lambda *_: True)),
        unanswered=sum(
            s.to(statement).answer is None for s in sittings for statement in s.statements
        ),
        marks=int(marks) if marks == int(marks) else marks,
        max_marks=sum(repeats[0].max_marks for repeats in papers),
        free_marks=sum(repeats[0].free_marks for repeats in papers),
        passed=None if None in passes else all(passes),
        cost=None if None in costs else sum(filter(None, costs)),
        unseen_figures=any(sitting.unseen_figures for sitting in sittings),
        missing_replies=sum(sitting.missing_replies for sitting in sittings),
        cut_short=sum(sitting.cut_short for sitting in sittings),
        cautions=list(dict.fromkeys(note for sitting in sittings for note in sitting.cautions)),
    )


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
