"""How often `eqe law search` finds a provision that the examiners cite.

python -m eval_suite.benchmarks.law_search

The query is a legal question with one of its statements. The texts and papers are imported into
the tool's home, unless they are there already.
"""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np

from eval_suite.benchmarks.law_data import imported_texts, real_papers
from patentriage.eqe.law.checking import check
from patentriage.eqe.law.citations import find
from patentriage.eqe.law.index import Index
from patentriage.eqe.law.library import Law, day_of
from patentriage.eqe.law.model import Place
from patentriage.eqe.law.query import of_statement
from patentriage.eqe.law.search import Searcher
from patentriage.eqe.papers.model import Paper
from patentriage.runtime.encoder import Floats

ASKED = Path(__file__).parent / "data" / "asked.toml"
TUNED_ON = ("2012", "2014", "2018", "2022")
K = 10


@dataclass(frozen=True)
class Case:
    question: str
    text: str
    day: str | None
    cited: set[Place]


def cases(paper: Paper, law: Law) -> Iterator[Case]:
    """A statement for which the examiners cite only decisions, or nothing, has no case."""
    day = day_of(paper)
    for question in paper.part("legal"):
        for statement in question.statements:
            if cited := {f.place for f in check(statement.reasoning, law, day) if f.place}:
                name = f"{paper.name}/{question.number}"
                yield Case(name, of_statement(question, statement), day, cited)


def held_out(papers: dict[str, Paper], law: Law) -> list[Case]:
    return [case for year in sorted(papers.keys() - TUNED_ON) for case in cases(papers[year], law)]


def asked() -> list[Case]:
    answers = tomllib.loads(ASKED.read_text(encoding="utf-8"))
    return [Case(text, text, None, {*find(place)[0].readings}) for text, place in answers.items()]


def methods(law: Law) -> dict[str, Callable[[Case], list[Place]]]:
    index = Index(law)
    early = unembedded(law)
    index.embed("cpu")
    searcher = Searcher(law, index, "cpu")
    nothing = np.zeros(len(index.entries), np.float32)

    def ranked(scores: Floats, case: Case) -> list[Place]:
        return [entry.place for entry in searcher.ranker(case.day).rank_plainly(scores, K)]

    return {
        "eqe law search": lambda c: [hit.place for hit in searcher.search(c.text, K, c.day)],
        "the same, before embedding": lambda c: [
            hit.place for hit in early.search(c.text, K, c.day)
        ],
        "BM25 alone": lambda c: ranked(index.keywords.scores(c.text), c),
        "MiniLM alone": lambda c: ranked(nothing + searcher.similarities(c.text), c),
    }


def unembedded(law: Law) -> Searcher:
    """Search as it is in the first seconds after an import."""

    class WithoutVectors(Index):
        def vectors(self) -> None:
            return None

    return Searcher(law, WithoutVectors(law))


def is_hit(case: Case, found: list[Place]) -> bool:
    return bool({place.provision for place in found} & {place.provision for place in case.cited})


def is_exact(case: Case, found: list[Place]) -> bool:
    """Where the examiners name a paragraph, the search must show that very one."""
    shown = {*found, *(place.provision for place in found)}
    return any(place.paragraph in shown or place.provision in found for place in case.cited)


def commonest(among: list[Case]) -> list[Place]:
    """A list that ignores the query shows how much of a hit rate comes for free."""
    cited = [p for case in among for p in sorted({p.provision for p in case.cited}, key=str)]
    return sorted(dict.fromkeys(cited), key=cited.count, reverse=True)[:K]


def interval(among: list[Case], hits: list[bool]) -> str:
    """By resampling whole questions, since their statements share a story and often reasons."""
    _, question = np.unique([case.question for case in among], return_inverse=True)
    right, size = np.bincount(question, hits), np.bincount(question)
    draws = np.random.default_rng(0).integers(len(size), size=(2000, len(size)))
    low, high = np.quantile(right[draws].sum(1) / size[draws].sum(1), [0.025, 0.975])
    return f"{low:.0%} to {high:.0%}"


def main() -> None:
    papers, law = real_papers(), imported_texts()
    tuning = [case for year in TUNED_ON for case in cases(papers[year], law)]
    others = held_out(papers, law)
    fixed = commonest(tuning)
    compared = methods(law) | {"the tuning years' ten commonest": lambda case: fixed}
    sets = {"Short questions tuned on": asked(), "Years tuned on": tuning, "Other years": others}
    for title, among in sets.items():
        print(f"{title}: {len(among)}")
        for name, method in compared.items():
            found = list(map(method, among))
            hits = list(map(is_hit, among, found))
            first = mean(is_hit(case, top[:3]) for case, top in zip(among, found, strict=True))
            print(
                f"  {name:32} top {K} {mean(hits):.1%} ({interval(among, hits)}), "
                f"top 3 {first:.1%}, paragraph in top {K} {mean(map(is_exact, among, found)):.1%}"
            )


if __name__ == "__main__":
    main()
