"""Similar records in the terminal."""

from collections.abc import Sequence

from rich.table import Table

from patentriage.evidence.record import Match
from patentriage.render.console import table

PRECEDENTS_CAVEAT = (
    "Precedents, not prior art. The summaries are model-written from the MPEP: "
    "read a decision before you cite it."
)


def outcome(match: Match) -> str:
    status = match.record.status or "unknown"
    return status.replace("_103", " §103").replace("_", " ").lower()


def name(match: Match) -> str:
    return match.record.details.get("case", match.record.id)


def evidence_table(matches: Sequence[Match]) -> Table:
    rows = [
        (f"{match.similarity:.2f}{' weak' if match.weak else ''}", outcome(match), _describe(match))
        for match in matches
    ]
    if not any(match.record.status for match in matches):
        return table(["Similarity", "Record"], [(similarity, text) for similarity, _, text in rows])
    return table(["Similarity", "Outcome", "Record"], rows)


def _describe(match: Match) -> str:
    record, facts = match.record, match.record.details
    if "case" in facts:
        return (
            f"{facts['case']}, {facts['citation']}\n"
            f"{record.title}. {facts['rationale']} (MPEP {facts['mpep']})"
        )
    relatives = f" (also {', '.join(match.duplicates)})" if match.duplicates else ""
    return f"{record.id}{relatives}\n{record.title or record.abstract[:100]}"
