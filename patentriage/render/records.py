"""Screening results for programs and spreadsheets, written as they arrive."""

import csv
from collections.abc import Iterable
from typing import Any, TextIO

from patentriage.render import wording
from patentriage.render.escape import spreadsheet_cell, to_json
from patentriage.triage.result import Result

CSV_COLUMNS = (
    *("id", "title", "risk", "label", "confidence", "band", "route", "decision"),
    *("evidence", "model", "target", "notes", "error", "abstract"),
    *("llm", "llm_confidence", "reasoning", "cites", "unknown_cites"),
    *("section", "threshold", "centre", "right", "cases", "search_terms", "chart"),
)


def write_jsonl(results: Iterable[Result], out: TextIO) -> None:
    for result in results:
        print(to_json(result.to_json()), file=out, flush=True)


def write_json(results: Iterable[Result], out: TextIO) -> None:
    out.write("[")
    for position, result in enumerate(results):
        out.write(f"{',' if position else ''}\n{to_json(result.to_json(), indent=2)}")
    out.write("\n]\n")


def write_csv(results: Iterable[Result], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)
    for result in results:
        writer.writerow(map(spreadsheet_cell, flat(result).values()))
        out.flush()


def flat(result: Result) -> dict[str, Any]:
    """A value for each of CSV_COLUMNS."""
    row = result.to_json() | {
        "evidence": "; ".join(
            f"{match.record.id} ({match.record.status or 'status unknown'}, "
            f"{match.similarity:.2f}{', weak' if match.weak else ''})"
            for match in result.evidence
        ),
        "model": result.basis.model.name,
        "target": result.basis.model.target,
        "notes": " ".join(result.notes),
        "search_terms": result.terms and result.terms.query,
    }
    if result.standing and (record := result.standing.record):
        row |= {"right": record.right, "cases": record.cases}
    if chart := result.chart:
        facts = (f"{label}: {text}" for label, text in wording.chart_facts(chart))
        row["chart"] = " ".join([*facts, chart.caveat])
    if verdict := result.verification:
        row |= {
            "llm": verdict.llm,
            "llm_confidence": verdict.confidence,
            "reasoning": verdict.reasoning,
            "cites": "; ".join(verdict.cites),
            "unknown_cites": "; ".join(verdict.unknown_cites),
        }
    return {column: row.get(column) for column in CSV_COLUMNS}
