"""What `run` and `sweep` share: from plans to replies, with the cost shown first."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from patentriage.cli.eqe.options import ASK_ABOVE
from patentriage.cli.llm_options import LlmOptions
from patentriage.eqe.papers import library
from patentriage.eqe.runs.examination import Examination, conduct
from patentriage.eqe.runs.folder import default_root
from patentriage.eqe.runs.setup import BASELINES, Plan, Setup, Syllabus
from patentriage.errors import Exit
from patentriage.llm import Client, Endpoint, resolve
from patentriage.llm.budget import dollars
from patentriage.render.console import notice, progress

if TYPE_CHECKING:
    from patentriage.eqe.grounding import Grounding


class Examiner(ExitStack):
    """Runs on one endpoint share a client, and so its limit on calls at once."""

    def __init__(self, plans: Sequence[Plan], llm: LlmOptions, runs_dir: Path | None) -> None:
        super().__init__()
        self._llm = llm
        self._clients: dict[Endpoint, Client] = {}
        self._failures: list[str] = []
        seats = dict.fromkeys((*self._seat(setup), syllabus) for setup, syllabus in plans)
        law = _grounding() if any(setup.grounded for setup, *_ in seats) else None
        if not llm.dry_run:
            _fetch([syllabus for *_, syllabus in seats])
        root = runs_dir or default_root()
        self.examinations = [
            Examination(setup, syllabus, client, law if setup.grounded else None, root)
            for setup, client, syllabus in seats
        ]
        self._announce()

    def _seat(self, setup: Setup) -> tuple[Setup, Client | None]:
        """The setup in the one spelling that names its folders."""
        if (baseline := setup.llm.lower().removeprefix("baseline/")) in BASELINES:
            return Setup(baseline), None
        endpoint = resolve(setup.llm, setup.url or self._llm.base_url)
        if endpoint not in self._clients:
            client = Client(endpoint, self._llm.limits, consent="eqe run", confidential=False)
            self._clients[endpoint] = self.enter_context(client)
        url = None if endpoint.is_providers_own else endpoint.url
        return replace(setup, llm=endpoint.name, url=url), self._clients[endpoint]

    def _announce(self) -> None:
        runs = [run for examination in self.examinations for run in examination.runs]
        for caution in dict.fromkeys(caution for run in runs for caution in run.cautions):
            notice(caution)
        self._estimates = {}
        for endpoint, client in self._clients.items():
            due = [call.request for e in self.examinations if e.client is client for call in e.due]
            estimate = self._estimates[client] = client.estimate(due)
            notice(f"{endpoint}: {estimate if due else 'every reply is stored already'}.")

    def ask(self, yes: bool) -> None:
        for client, estimate in self._estimates.items():
            if estimate.calls:
                client.connect()  # a missing key stops all models before any is paid
        cost = sum(estimate.cost or 0 for estimate in self._estimates.values())
        attended = sys.stdin.isatty() and sys.stderr.isatty()
        if cost > ASK_ABOVE and not yes and self._llm.max_cost is None and attended:
            click.confirm(f"Spend about {dollars(cost)}?", abort=True, err=True)
        with progress("Asking", sum(len(e.due) for e in self.examinations)) as advance:
            self._failures = conduct(self.examinations, advance)

    def conclude(self) -> None:
        """Says where the replies are, what they cost and what is missing."""
        paths = [run.path for examination in self.examinations for run in examination.runs]
        notice(f"Prompts and replies: {paths[0] if len(paths) == 1 else paths[0].parent}")
        if self._llm.limits.budget.calls:
            notice(f"Sent {self._llm.limits.budget}.")
        if self._failures:
            advice = "The same command again asks only for what is missing."
            notice("\n".join([*self._failures, advice]))
            click.get_current_context().exit(Exit.SOME_FAILED)
        notice("For comparisons, text metrics and each answer: patentriage eqe report")


def _grounding() -> "Grounding":
    from patentriage.eqe.grounding import Grounding

    return Grounding()


def _fetch(syllabuses: list[Syllabus]) -> None:
    exams = list(dict.fromkeys(exam for syllabus in syllabuses for exam in syllabus.exams))
    if set(exams) - {*library.names(), library.SAMPLE}:
        from patentriage.eqe.papers.fetching import fetch_missing

        fetch_missing(exams)
