"""Simulates how often a target accuracy holds on new cases, and how many stay confident."""

from dataclasses import dataclass

import click
import numpy as np
from scipy.special import expit

from eval_suite.thresholds.choosing import Sample, for_accuracy
from patentriage.stats.ranking import Array
from patentriage.stats.selective import error_by_coverage
from patentriage.triage.centres import CENTRES
from patentriage.triage.routing import risk_of

NEW_CASES = 200_000


@dataclass(frozen=True)
class World:
    """True log-odds are normal, with a spread for each centre; 0.9 gives the study's AUROC."""

    spreads: tuple[float, ...]
    temperature: float = 1  # below 1, the model is over-confident

    def draw(self, rng: np.random.Generator, rows: int) -> tuple[Sample, Array]:
        """Cases, and the chance that each is labelled rightly."""
        centre = rng.integers(len(self.spreads), size=rows)
        odds = rng.normal(size=rows) * np.array(self.spreads)[centre]
        names = np.array(list(CENTRES) if len(self.spreads) > 1 else [""])
        adverse = rng.random(rows) < expit(odds)
        return Sample(risk_of(odds, self.temperature), adverse, names[centre]), expit(abs(odds))


WORLDS = {
    "Like the study's model": (World((0.9,)), (0.7, 0.75, 0.8, 0.85)),
    "The same, over-confident": (World((0.9,), 0.65), (0.8,)),
    "A strong model": (World((3,)), (0.9, 0.95)),
    "Two unlike centres": (World((0.5, 1.4)), (0.8,)),
    "Eight unlike centres": (World((0.4, 0.6, 0.8, 0.9, 0.9, 1, 1.2, 1.5)), (0.8,)),
}


@dataclass(frozen=True)
class Outcome:
    held: float  # share of trials; one that promises nothing breaks no promise
    coverage: float  # mean over the trials
    oracle: float  # the coverage of the best threshold, were the truth known


def simulate(world: World, target: float, trials: int, rows: int = 10_000) -> Outcome:
    rng = np.random.default_rng(0)
    new, chance = world.draw(rng, NEW_CASES)
    enough = np.flatnonzero(error_by_coverage(new.right, new.confidence) <= 1 - target)
    held, coverage = [], []
    for _ in range(trials):
        kept = for_accuracy(world.draw(rng, rows)[0], target).confident(new)
        held.append(not kept.any() or chance[kept].mean() >= target)
        coverage.append(kept.mean())
    oracle = (enough.max(initial=-1) + 1) / NEW_CASES
    return Outcome(float(np.mean(held)), float(np.mean(coverage)), float(oracle))


@click.command()
@click.option("--trials", default=300)
def main(trials: int) -> None:
    print("| Simulated model | Target | Held | Confident | Oracle | Share of the oracle's |")
    for name, (world, targets) in WORLDS.items():
        for target in targets:
            got = simulate(world, target, trials)
            shares = (
                f"{got.coverage:.0%}",
                f"{got.oracle:.0%}",
                f"{got.coverage / got.oracle:.0%}",
            )
            print("|", " | ".join([name, f"{target:.0%}", f"{got.held:.1%}", *shares]), "|")


if __name__ == "__main__":
    main()
