"""Gets a reply for every row of one sample, in every design. No analysis makes a further call."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from eval_suite.cases.scores import ideas_of
from eval_suite.cases.selection import Cases
from eval_suite.llm.designs import TRIAGE, Design, designs, evidence_for, sample_rows
from patentriage.evidence.index import Index
from patentriage.llm import Client, Outcome, Reply, Request
from patentriage.render.console import notice, progress
from patentriage.stats.ranking import Array
from patentriage.triage.result import Basis, Result
from patentriage.triage.verdict import Form
from patentriage.triage.verifier import WITHHELD, Verifier

REPLIED = (Outcome.ANSWERED, Outcome.REFUSED, Outcome.CUT_OFF, Outcome.UNREADABLE)
NO_VERDICT = -1


@dataclass(frozen=True)
class Answers:
    llm: str
    designs: dict[str, Design]
    rows: Array  # of the test, those for which every call brought a reply
    said: dict[str, Array]  # for each design, rows by runs: 1 adverse, 0 favourable, NO_VERDICT
    costs: Array  # of verifying each row once; NaN where the price is unknown
    incomplete: int  # rows left out
    failures: dict[str, int]  # calls that brought no reply, by cause
    notes: list[str]


class Survey:
    """The requests for a sample. Making them sends nothing."""

    def __init__(
        self,
        cases: Cases,
        index: Path | None,
        evidence: str,
        search: str,
        size: int,
        verifier: Verifier,
    ) -> None:
        self._cases, self.rows = cases, sample_rows(cases, size)
        opened = Index(index) if index else None
        private = bool(opened and opened.manifest.private)
        withheld = private and not verifier.send_private_records
        self.notes = [WITHHELD] * withheld
        found = [
            evidence_for(cases, row, opened, search) if opened and not withheld else {}
            for row in self.rows
        ]
        if opened and found[0] and evidence == "balanced":
            opened.require_both_outcomes()
        self.designs = designs(evidence if found[0] else "none", list(found[0]), verifier.votes)

        # Without a threshold every row is uncertain, so a sweep can later route any of them.
        basis = Basis(cases.model, None, "", index.name if index else None, index_private=private)
        ideas, risks = ideas_of(cases.test.iloc[self.rows]), cases.risk[self.rows].tolist()
        self._requests = [
            {
                name: replace(verifier, variant=design.variant, votes=design.runs).requests(
                    Result(idea, basis, risk, matches.get(design.evidence, []))
                )
                for name, design in self.designs.items()
            }
            for idea, risk, matches in zip(ideas, risks, found, strict=True)
        ]

    @property
    def requests(self) -> list[Request]:
        """Row by row, so that a budget which runs out leaves whole rows."""
        return [request for row in self._requests for runs in row.values() for request in runs]

    def previews(self, client: Client) -> Iterator[dict[str, Any]]:
        for row, by_design in zip(self.rows, self._requests, strict=True):
            for name, requests in by_design.items():
                estimate = client.estimate(requests)
                yield client.preview(requests[0]) | {
                    "id": f"{self._cases.test['id'][row]}: {name}",
                    "calls": estimate.calls,
                    "estimated_cost": estimate.cost,
                    "max_cost": estimate.max_cost,
                    "notes": self.notes,
                }

    def ask(self, client: Client) -> Answers:
        requests, replies = self.requests, []
        notice(
            f"Asking about {len(self.rows):,} rows in {len(self.designs)} ways: "
            f"{client.estimate(requests)}."
        )
        with progress("Asking", len(requests)) as advance:
            for reply in client.ask_all(requests):
                replies.append(reply)
                advance()
        notice(f"Spent: {client.budget}.")

        table = np.array(replies, object).reshape(len(self.rows), -1)
        whole = np.array([all(reply.outcome in REPLIED for reply in row) for row in table])
        ends = np.cumsum([design.runs for design in self.designs.values()])
        columns = dict(zip(self.designs, np.hsplit(table[whole], ends[:-1]), strict=True))
        read = np.vectorize(self._read, [int])
        return Answers(
            client.endpoint.name,
            self.designs,
            self.rows[whole],
            {name: read(runs) for name, runs in columns.items()},
            np.array([reply.cost for reply in columns[TRIAGE][:, 0]], float),
            int((~whole).sum()),
            Counter(str(reply.outcome) for reply in replies if reply.outcome not in REPLIED),
            self.notes + _first_failure(replies),
        )

    def _read(self, reply: Reply) -> int:
        goal = self._cases.model.goal
        if reply.error:
            return NO_VERDICT
        return int(Form(goal, reasons=False).read(reply.text).label == goal.adverse)


def _first_failure(replies: list[Reply]) -> list[str]:
    return [f"A call failed ({r.error})." for r in replies if r.outcome not in REPLIED][:1]
