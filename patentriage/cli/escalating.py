"""The part of `screen` that decides whether ideas may leave this machine."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from patentriage.cli.llm_options import LlmOptions, llm_options
from patentriage.render.console import notice

if TYPE_CHECKING:
    from patentriage.triage.escalation import Escalation
    from patentriage.triage.model import Manifest

BATCH_RETENTION = (
    "Batches fall outside zero data retention: Anthropic stores them for up to 29 days. "
    "This tool asks for each to be deleted once it is collected."
)


@dataclass(frozen=True)
class Escalating:
    llm: LlmOptions
    escalate: bool | None
    votes: int
    batch: bool
    send_private_records: bool

    def start(self, model: "Manifest", subject: str = "Uncertain ideas") -> "Escalation | None":
        """None if nothing may be sent. A dry run needs no consent."""
        consent = "none" if self.llm.dry_run else self._consent(model)
        if consent is None:
            return None
        from patentriage.llm import Client, Request
        from patentriage.triage.escalation import Escalation
        from patentriage.triage.verifier import Verifier

        llm = self.llm
        if self.send_private_records:
            consent += ", --send-private-records"
        client = Client(llm.endpoint(), llm.limits, consent=consent, confidential=True)
        client.payload(Request("", temperature=llm.temperature))  # fails now if it is refused
        if self.batch:
            from patentriage.llm.batch import require_support

            require_support(client.endpoint)
            notice(BATCH_RETENTION)
        if not llm.dry_run:
            if self.escalate or self.batch:  # otherwise a missing key must not cost the scores
                client.connect()
            notice(f"{subject} go to {client.endpoint} ({consent}).")
        verifier = Verifier(self.votes, self.send_private_records, llm.temperature, llm.max_tokens)
        return Escalation(client, verifier, self.batch)

    def _consent(self, model: "Manifest") -> str | None:
        from patentriage.triage import consent

        if self.escalate is not None:
            return "--escalate" if self.escalate else None
        if (standing := consent.standing()) is None:
            asked = self.llm.named or self.batch or self.send_private_records or self.votes > 1
            why_not = "you have not consented" if asked else None
        elif model.name == "starter":
            why_not = "your standing consent does not apply to the starter model"
        elif not standing.covers(endpoint := self.llm.endpoint()):
            why_not = (
                f"your standing consent is for {standing.llm} at {standing.destination}, "
                f"not for {endpoint}"
            )
        else:
            return str(standing)
        if why_not:
            notice(f"Nothing is sent: {why_not}. --escalate consents for one run.")
        return None


def _odd(ctx: click.Context, param: click.Parameter, votes: int) -> int:
    if votes % 2 == 0:
        raise click.BadParameter("use an odd number, so that there is a majority.")
    return votes


def escalation_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the command one argument, `escalating: Escalating`."""

    @click.option(
        "--escalate/--no-escalate",
        default=None,
        help="Consent, for this run, to send uncertain ideas to the language model; or send "
        "nothing, whatever your standing consent.",
    )
    @click.option(
        "--send-private-records",
        is_flag=True,
        help="Also send similar records from a private index.",
    )
    @click.option(
        "--votes",
        type=click.IntRange(1, 15),
        default=1,
        metavar="N",
        callback=_odd,
        help="Ask N times and take the majority. The study used 3.",
    )
    @click.option(
        "--batch",
        is_flag=True,
        help="Half price, within 24 hours, but outside zero data retention.",
    )
    @llm_options()
    @wraps(command)
    def gathered(*args: Any, **given: Any) -> Any:
        chosen = {name: given.pop(name) for name in Escalating.__dataclass_fields__}
        if chosen["escalate"] is False and chosen["llm"].dry_run:
            raise click.UsageError("--no-escalate sends nothing, so --dry-run has nothing to show.")
        return command(*args, escalating=Escalating(**chosen), **given)

    return gathered
