"""Search and charts against what examiners did, in seven real office actions (PANORAMA)."""

import html
import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

import numpy as np
import pandas as pd

from eval_suite.benchmarks.harness import real_data
from eval_suite.benchmarks.search_data import POOL, Remembering, indexed, records_of
from patentriage.evidence.chart.comparing import Charter
from patentriage.evidence.chart.model import Cover
from patentriage.evidence.embedder import Embedder, search_text
from patentriage.evidence.index import Index
from patentriage.evidence.record import Match, Record
from patentriage.intake.idea import Idea, Passage, tidy
from patentriage.runtime.compute import Compute

TOP = 10


@dataclass(frozen=True)
class Action:
    application: Idea
    cited: list[Record]
    applied: dict[int, set[str]]  # for each claim rejected over references, their ids


def _text(source: str) -> str:
    return tidy(html.unescape(source))


def _claims(texts: Sequence[str]) -> tuple[Passage, ...]:
    """In this data a claim may run on into the claims that follow it."""
    claims = []
    for number, text in enumerate(map(_text, texts), 1):
        own = re.split(rf" {number + 1}\. (?=[A-Z])", text)[0]
        claims.append(Passage(f"claim {number}", re.sub(r"^\d+\s?\.\s*", "", own)))
    return tuple(claims)


def actions() -> list[Action]:
    found = []
    for path in sorted((real_data() / "patents" / "panorama").glob("*.json")):
        data = json.loads(path.read_bytes())
        cited = [
            Record(
                "US" + patent["referenceIdentifier"],
                _text(patent["title"]),
                _text(patent["abstract"]),
                passages=_claims(patent["claims"]),
            )
            for patent in data["patentsCitedByExaminer"]
        ]
        applied = {
            claim["claimNumber"]: names
            for claim in data["parsed_CTNF"]
            if (
                names := {record.id for record in cited}
                & {
                    "US" + re.sub(r"\D", "", patent["patentNum"])
                    for reason in claim["reasons"]
                    if reason["sectionCode"] in (102, 103)
                    for patent in reason["citedPatents"]
                }
            )
        }
        title, abstract = _text(data["title"]), _text(data["abstract"])
        # The list may hold the application's own publication or its parent, word for word.
        used = set().union(*applied.values())
        cited = [r for r in cited if r.id in used or r.title.lower() != title.lower()]
        idea = Idea(path.name, title, abstract, passages=_claims(data["initialClaims"]))
        found.append(Action(idea, cited, applied))
    return found


def _ids(matches: Sequence[Match]) -> list[str]:
    return [name for match in matches for name in (match.record.id, *match.duplicates)]


def report_search(cases: list[Action], index: Index, embedder: Embedder, name: str) -> None:
    texts = [search_text(case.application.title, case.application.abstract) for case in cases]
    vectors = embedder.embed(texts).vectors
    for search, words in [("MiniLM alone", []), ("hybrid", texts)]:
        found = index.natural(vectors, TOP, words)
        hits = [
            [record.id in _ids(matches) for record in case.cited]
            for case, matches in zip(cases, found, strict=True)
        ]
        print(
            f"  {name}, {search}: {sum(map(sum, hits))} of {sum(map(len, hits))} references, "
            f"and at least one for {sum(map(any, hits))} of {len(cases)} applications"
        )


def chart_hits(case: Action, index: Index, embedder: Embedder) -> list[dict[str, float]]:
    """For each claim, whether each choice includes a reference that the examiner applied."""
    charter, rows = Charter(index, embedder), []
    for number, applied in case.applied.items():
        chart = charter.chart(case.application, number)
        claim = embedder.embed([" ".join(chart.features)]).vectors
        nearest = [match.record.id for match in index.natural(claim, 2)[0]]
        best, pair = (cover.ids if cover else [] for cover in (chart.best, chart.pair))
        choices = {
            "best reference": best,
            "best reference or pair": best + pair,
            "first two columns": Cover.of(*chart.columns[:2]).ids,
            "nearest by MiniLM": nearest[:1],
            "nearest two": nearest,
        }
        row = {name: float(bool(applied & {*ids})) for name, ids in choices.items()}
        if index.manifest.records == len(case.cited):
            for size in (1, 2):
                draws = combinations((record.id for record in case.cited), size)
                row[f"{size} at random"] = mean(bool(applied & {*ids}) for ids in draws)
        rows.append(row | {"(no feature matched)": not best})
    return rows


def report_charts(name: str, hits: list[list[dict[str, float]]]) -> None:
    claims = pd.DataFrame([row for rows in hits for row in rows])
    counts = ", ".join(f"{choice} {count:.0f}" for choice, count in claims.sum().items())
    print(f"  {name}, of {len(claims)} claims: {counts}", flush=True)


def report_time(cases: list[Action], index: Index) -> None:
    embedder, times = Embedder(Compute()), []
    for case in cases:
        start = time.perf_counter(), time.process_time()
        Charter(index, embedder).chart(case.application, 1)
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    for name, seconds in zip(("wall", "CPU"), np.transpose(times), strict=True):
        print(f"  {name}: median {np.median(seconds):.2f} s, at most {seconds.max():.2f} s")


def main() -> None:
    cases, pool, embedder = actions(), records_of(POOL), Remembering(Compute(bulk=True))
    cited = [record for case in cases for record in case.cited]
    print(f"The examiner's references in the top {TOP}, among {len(pool) + len(cited):,} records")
    # The pool has no claims, so references that have them would stand out for that alone.
    with indexed(pool + [Record(r.id, r.title, r.abstract) for r in cited], embedder) as index:
        report_search(cases, index, embedder, "abstracts")
    with indexed(pool + cited, embedder) as index:
        report_search(cases, index, embedder, "references with their claims")
        print("Charts that name a reference which the examiner applied to the claim")
        report_charts("Among all", [chart_hits(case, index, embedder) for case in cases])
        hits = []
        for case in cases:
            with indexed(case.cited, embedder) as own:
                hits.append(chart_hits(case, own, embedder))
        report_charts("Among the application's own references", hits)
        print("Time to chart a first claim, among all")
        report_time(cases, index)


if __name__ == "__main__":
    main()
