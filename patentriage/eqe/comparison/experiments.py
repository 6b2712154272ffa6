"""Finds the runs that differ in one thing only, and so show what that thing does.

Runs need not come from a sweep: any two that were set up alike are compared.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from patentriage.eqe.comparison.entrants import Duel, Entrant, Key, duels, shared
from patentriage.eqe.grounding.kinds import KINDS, kind_of
from patentriage.eqe.law.library import Law
from patentriage.eqe.runs.folder import Run
from patentriage.eqe.runs.setup import REGIMES, Setup
from patentriage.eqe.scoring.sitting import Sitting

FACTORS = {
    "temperature": "Temperature",
    "justify": "Asking for justifications",
    "regime": "Questions in one call",
    "platform": "One model on several platforms",
    "grounded": "Plain against grounded",
}


class Level(NamedTuple):
    value: Any  # to sort by; the first level is the one that the others are tested against
    label: str


@dataclass(frozen=True)
class Contrast:
    factor: str
    subject: str  # the model, and what is the same at every level
    levels: dict[Level, Entrant]  # all on the same questions

    @property
    def reference(self) -> Entrant:
        return next(iter(self.levels.values()))

    @cached_property
    def against_reference(self) -> dict[str, Duel]:
        first, *others = self.levels.values()
        return {duel.first: duel for duel in duels((e, first, shared(e, first)) for e in others)}

    @cached_property
    def by_kind(self) -> dict[str, Duel]:
        """Grounded against plain, on each kind of statement that was put."""
        if self.factor != "grounded":
            return {}
        plain, grounded = self.levels.values()
        counted = set(shared(plain, grounded))
        keys: dict[str, list[Key]] = {kind: [] for kind in KINDS}
        for name, (sitting, *_) in plain.repeats.items():
            for question in sitting.questions:
                for statement in question.statements:
                    if (name, statement.id) in counted:
                        keys[kind_of(question, statement)].append((name, statement.id))
        put = {kind: some for kind, some in keys.items() if some}
        return dict(zip(put, duels((grounded, plain, some) for some in put.values()), strict=True))


def build(runs: Sequence[Run], law: Law) -> list[Contrast]:
    runs = [run for run in runs if run.finished and not run.setup.is_baseline]
    models = {(run.setup.llm, run.setup.url): run.setup.model for run in runs if run.setup.model}
    return [contrast for factor in FACTORS for contrast in _contrasts(factor, runs, models, law)]


Models = dict[tuple[str, str | None], str]  # by platform, the names that sweeps have given


def _contrasts(factor: str, runs: list[Run], models: Models, law: Law) -> Iterator[Contrast]:
    alike: defaultdict[tuple[Setup, str], list[tuple[Level, Run]]] = defaultdict(list)
    for run in runs:
        rest, level = _split(run.setup, factor, models)
        if level.value is not None:  # a temperature that was left to the model is unknown
            alike[rest, run.paper.name].append((level, run))

    # Papers that were sat at the same levels are pooled.
    pools: defaultdict[Any, defaultdict[Level, list[Sitting]]]
    pools = defaultdict(lambda: defaultdict(list))
    for (rest, _), found in alike.items():
        levels = _on_the_same_questions(found)
        for level, sittings in levels.items() if len(levels) > 1 else []:
            pools[rest, sittings[0].paper.own_name, tuple(levels)][level] += sittings
    for (rest, *_), pool in pools.items():
        entrants = {level: Entrant(level.label, sittings, law) for level, sittings in pool.items()}
        yield Contrast(factor, rest.label, entrants)


def _split(setup: Setup, factor: str, models: Models) -> tuple[Setup, Level]:
    """A setup without the factor, and its level of it."""
    if factor == "platform":
        model = models.get((setup.llm, setup.url)) or setup.llm.partition("/")[2]
        label = Setup(setup.llm, setup.url).label
        return replace(setup, llm=model, url=None), Level(label, label)
    value = getattr(setup, factor)
    levels = {
        "temperature": Level(value, f"T={setup.temperature or 0:g}"),
        "justify": Level(value, "with the request" if value else "without"),
        "regime": Level(list(REGIMES).index(setup.regime), REGIMES[setup.regime]),
        "grounded": Level(value, "grounded" if value else "plain"),
    }
    return replace(setup, **{factor: getattr(Setup(""), factor)}), levels[factor]


def _on_the_same_questions(found: list[tuple[Level, Run]]) -> dict[Level, list[Sitting]]:
    """On the questions that were put at most levels; at each, the run with most repeats."""

    def covering(numbers: frozenset[int]) -> dict[Level, list[Sitting]]:
        ranked = sorted(found, key=lambda pair: (pair[0], len(pair[1].finished)))
        return {level: run.finished for level, run in ranked if numbers <= run.finished[0].numbers}

    scopes = [run.finished[0].numbers for _, run in found]
    best = max(scopes, key=lambda numbers: (len(covering(numbers)), len(numbers)))
    return {level: [s.only(best) for s in sittings] for level, sittings in covering(best).items()}
