"""From a local result to the requests that verify it, and from their replies to a result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from patentriage.evidence.chart.model import Chart
from patentriage.evidence.record import Match
from patentriage.llm import Endpoint, Reply, Request
from patentriage.llm.messages import MAX_TOKENS
from patentriage.triage import prompt
from patentriage.triage.result import Basis, Result
from patentriage.triage.routing import Route
from patentriage.triage.verdict import Form, Verification, majority, split_cites

WITHHELD = (
    "The index is private, so its records were withheld from the language model. "
    "--send-private-records allows them."
)


class Variant(StrEnum):
    """Screening verifies. The others are the study's ablation and baselines."""

    VERIFY = "verify"  # uncertain ideas, with the classifier's view and the evidence
    BLANK_SLATE = "blank-slate"  # uncertain ideas, with the evidence alone
    NO_CLASSIFIER = "no-classifier"  # every idea, with the evidence alone
    ZERO_SHOT = "zero-shot"  # every idea, with neither

    @property
    def routed(self) -> bool:
        """Whether the classifier keeps its confident cases."""
        return self in (Variant.VERIFY, Variant.BLANK_SLATE)


@dataclass(frozen=True)
class Verifier:
    votes: int = 1
    send_private_records: bool = False
    temperature: float | None = None
    max_tokens: int | None = None
    variant: Variant = Variant.VERIFY

    def requests(self, result: Result) -> list[Request]:
        """One for each vote, or none if the idea is not to be sent."""
        if result.risk is None or (self.variant.routed and result.route is not Route.UNCERTAIN):
            return []
        form, evidence, signal = _form(result), self._evidence(result), None
        if self.variant is Variant.VERIFY:
            signal = {"label": result.label, "confidence": round(result.confidence or 0, 2)}
        chart = self._chart(result)
        request = Request(
            prompt.user_text(result.idea, signal, evidence, chart),
            prompt.system_text(form, bool(signal), bool(evidence), bool(chart)),
            schema=form.schema,
            temperature=self.temperature,
            max_tokens=self.max_tokens or MAX_TOKENS,
            validate=form.read,
            idea_sha256=prompt.idea_sha256(result.idea),
        )
        return [replace(request, sample=vote) for vote in range(self.votes)]

    def conclude(self, result: Result, replies: Sequence[Reply], endpoint: Endpoint) -> Result:
        """Without a majority the local result stays as it is, with the cause."""
        if not replies:
            return result
        notes = [*result.notes, *[WITHHELD] * self.withholds(result)]
        result = replace(result, notes=notes, referred_to=str(endpoint))
        votes = [None if reply.error else _form(result).read(reply.text) for reply in replies]
        causes = "; ".join(dict.fromkeys(reply.error for reply in replies if reply.error))
        if (verdict := majority(votes)) is None:
            return _failed(result, f"Not verified ({causes or 'the votes are tied'}).")
        chart = self._chart(result)
        supplied = self._evidence(result) + [c.reference for c in (chart.columns if chart else ())]
        verification = Verification(
            verdict.label,
            verdict.confidence,
            verdict.reasoning,
            *split_cites(verdict, [match.record.id for match in supplied]),
            [vote.label if vote else None for vote in votes],
            endpoint.name,
            endpoint.url,
        )
        if causes:
            result = _failed(result, f"A vote failed ({causes}); the others make a majority.")
        return replace(result, verification=verification)

    def shares(self, basis: Basis) -> bool:
        """Whether the index's records may be sent."""
        return self.send_private_records or not basis.index_private

    def withholds(self, result: Result) -> bool:
        return not self.shares(result.basis) and bool(result.evidence)

    def _evidence(self, result: Result) -> list[Match]:
        hidden = self.withholds(result) or self.variant is Variant.ZERO_SHOT
        return [] if hidden else result.evidence

    def _chart(self, result: Result) -> Chart | None:
        """It quotes the index, so it goes only where the evidence may."""
        return result.chart if self._evidence(result) else None


def _failed(result: Result, error: str) -> Result:
    return replace(result, error=f"{result.error or ''} {error}".strip())


def _form(result: Result) -> Form:
    return Form(result.basis.model.goal, reasons=result.basis.index is not None)
