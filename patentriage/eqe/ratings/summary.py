"""What the raters thought of each model, whether they agree, and which measures follow them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from patentriage.eqe.ratings.ledger import CRITERIA, HIGHEST, LOWEST, Item, Ledger
from patentriage.eqe.scoring import overlap

FEWEST_TO_CORRELATE = 4

Marks = dict[str, list[float]]  # of one answer, by criterion: each rater's, from 0 to 1


@dataclass(frozen=True)
class Standing:
    llm: str
    answers: int
    score: float  # the mean over the criteria
    criteria: dict[str, float]
    by_exam: dict[str, float]
    accuracy: float | None  # on the same answers


@dataclass(frozen=True)
class Correlation:
    rho: float  # Spearman's, with an answer's score
    p: float
    answers: int


@dataclass(frozen=True)
class Ratings:
    raters: list[str]
    standings: list[Standing]  # best first
    is_uneven: bool  # whether some were rated on other questions than the rest
    rated_twice: int  # answers
    agreement: dict[str, float | None]  # Krippendorff's alpha, by criterion
    correlations: dict[str, Correlation | None]  # by measure


def summarise(runs: Collection[str] | None = None, encoder: str | None = None) -> Ratings | None:
    """Of the runs with these folder names, or of all. None if none of their answers was rated."""
    ledger = Ledger.load()
    rated: defaultdict[Item, Marks] = defaultdict(lambda: defaultdict(list))
    raters = set()
    for rater, scores in ledger.raters.items():
        for code in (code for code in scores if runs is None or ledger.items[code].run in runs):
            raters.add(rater)
            for criterion, score in scores[code].items():
                rated[ledger.items[code]][criterion].append((score - LOWEST) / (HIGHEST - LOWEST))
    if not rated:
        return None
    standings = [
        _standing(llm, {item: marks for item, marks in rated.items() if item.llm == llm})
        for llm in sorted({item.llm for item in rated})
    ]
    scopes = {frozenset((i.exam, i.question) for i in rated if i.llm == s.llm) for s in standings}
    return Ratings(
        sorted(raters),
        sorted(standings, key=lambda standing: -standing.score),
        len(scopes) > 1,
        sum(max(map(len, marks.values())) > 1 for marks in rated.values()),
        {key: alpha(marks.get(key, []) for marks in rated.values()) for key in CRITERIA},
        _correlations(rated, encoder),
    )


def _score(marks: Marks) -> float:
    return fmean(map(fmean, marks.values()))


def _standing(llm: str, rated: dict[Item, Marks]) -> Standing:
    criteria = {key: [fmean(m[key]) for m in rated.values() if key in m] for key in CRITERIA}
    accuracies = [item.accuracy for item in rated if item.accuracy is not None]
    return Standing(
        llm,
        len(rated),
        fmean(map(_score, rated.values())),
        {key: fmean(means) for key, means in criteria.items() if means},
        {
            exam: fmean(_score(marks) for item, marks in rated.items() if item.exam == exam)
            for exam in sorted({item.exam for item in rated})
        },
        fmean(accuracies) if accuracies else None,
    )


def alpha(units: Iterable[Sequence[float]]) -> float | None:
    """Krippendorff's, on an interval scale. Unlike a correlation, it lets raters skip answers."""
    pairable = [unit for unit in units if len(unit) > 1]
    values = [value for unit in pairable for value in unit]
    if len(pairable) < 2 or len(set(values)) < 2:
        return None
    within = sum(len(unit) * variance(unit) for unit in pairable) / len(values)
    return 1 - within / variance(values)


def _correlations(rated: dict[Item, Marks], encoder: str | None) -> dict[str, Correlation | None]:
    points = defaultdict(list)
    points["accuracy"] = [
        (item.accuracy, _score(rated[item])) for item in rated if item.accuracy is not None
    ]
    items = [item for item in rated if item.reference]
    rows = overlap.scores([(item.said, item.reference) for item in items], encoder)
    for item, row in zip(items, rows, strict=True):
        for metric, value in row.items():
            points[metric].append((value, _score(rated[item])))
    return {measure: _spearman(pairs) for measure, pairs in points.items()}


def _spearman(pairs: list[tuple[float, float]]) -> Correlation | None:
    from scipy.stats import spearmanr

    # Means of equal scores can differ in their last digits, which would break the ties.
    columns = [[round(value, 9) for value in column] for column in zip(*pairs, strict=True)]
    if len(pairs) < FEWEST_TO_CORRELATE or any(len(set(column)) < 2 for column in columns):
        return None
    rho, p = spearmanr(*columns)
    return Correlation(float(rho), float(p), len(pairs))
