"""Screening results for programs and spreadsheets, written as they arrive."""

import csv
from collections.abc import Iterable
from typing import TYPE_CHECKING, TextIO

from patentriage.render.escape import spreadsheet_cell, to_json

if TYPE_CHECKING:
    from patentriage.triage.result import Result

CSV_COLUMNS = (
    *("id", "title", "risk", "label", "confidence", "band", "route", "decision"),
    *("evidence", "model", "target", "notes", "error", "abstract"),
    *("llm", "llm_confidence", "reasoning", "cites", "unknown_cites"),
)


def write_jsonl(results: Iterable["Result"], out: TextIO) -> None:
    for result in results:
        print(to_json(result.to_json()), file=out, flush=True)


def write_json(results: Iterable["Result"], out: TextIO) -> None:
    out.write("[")
    for position, result in enumerate(results):
        out.write(f"{',' if position else ''}\n{to_json(result.to_json(), indent=2)}")
    out.write("\n]\n")


def write_csv(results: Iterable["Result"], out: TextIO) -> None:
    writer = csv.DictWriter(out, CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for result in results:
        row = result.to_json() | {
            "evidence": "; ".join(
                f"{match.record.id} ({match.record.status or 'status unknown'}, "
                f"{match.similarity:.2f}{', weak' if match.weak else ''})"
                for match in result.evidence
            ),
            "model": result.basis.model.name,
            "target": result.basis.model.target,
            "notes": " ".join(result.notes),
        }
        if verdict := result.verification:
            row |= {
                "llm": verdict.llm,
                "llm_confidence": verdict.confidence,
                "reasoning": verdict.reasoning,
                "cites": "; ".join(verdict.cites),
                "unknown_cites": "; ".join(verdict.unknown_cites),
            }
        writer.writerow({column: spreadsheet_cell(value) for column, value in row.items()})
        out.flush()
