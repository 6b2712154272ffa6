"""The geometry of a portfolio's risk plot: a histogram, stacked by band."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from patentriage.triage.result import Result
from patentriage.triage.routing import Band

BINS = 50


@dataclass(frozen=True)
class Bar:
    band: Band
    start: float  # on the scale of risk
    below: int  # ideas of other bands in the same bin
    ideas: int


@dataclass(frozen=True)
class Plot:
    bars: list[Bar]
    tallest: int
    threshold: float | None
    bin_width: float = 1 / BINS


def risk_plot(results: Sequence[Result]) -> Plot:
    counts = Counter(
        (min(int(round(result.risk * BINS, 6)), BINS - 1), result.band)
        for result in results
        if result.band and result.risk is not None
    )
    heights: Counter[int] = Counter()
    bars = []
    for (place, band), ideas in sorted(counts.items()):
        bars.append(Bar(band, place / BINS, heights[place], ideas))
        heights[place] += ideas
    return Plot(bars, max(heights.values(), default=1), results[0].basis.threshold)
