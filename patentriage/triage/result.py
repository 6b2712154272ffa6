"""What screening found for one idea. Every output format is drawn from this."""

from dataclasses import asdict, dataclass, field
from typing import Any

from patentriage.evidence.chart.model import Chart
from patentriage.evidence.record import Match
from patentriage.evidence.search_terms import SearchTerms
from patentriage.intake.idea import Idea
from patentriage.triage.model import Manifest
from patentriage.triage.routing import Band, Route, band_of, confidence_of, is_adverse
from patentriage.triage.standing import Standing
from patentriage.triage.verdict import Verification


@dataclass(frozen=True)
class Basis:
    """What all the results of a run rest on."""

    model: Manifest
    threshold: float | None
    provider: str
    index: str | None  # None when no evidence was sought
    index_kind: str = ""
    index_records: int = 0
    index_private: bool = True
    index_dates: str = ""  # in words, if its records have any
    index_updated: str = ""
    search: str = ""


@dataclass(frozen=True)
class Result:
    idea: Idea  # its abstract is the text that was scored
    basis: Basis
    risk: float | None = None
    evidence: list[Match] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cut: bool = False  # the abstract went on beyond the model's window
    error: str | None = None  # why it was not scored or, if it has a risk, not charted or verified
    verification: Verification | None = None
    referred_to: str | None = None  # the language model that was to verify it
    standing: Standing | None = None
    chart: Chart | None = None
    terms: SearchTerms | None = None

    @property
    def threshold(self) -> float | None:
        return self.standing.threshold if self.standing else self.basis.threshold

    @property
    def label(self) -> str | None:
        if self.risk is None:
            return None
        goal = self.basis.model.goal
        return goal.adverse if is_adverse(self.risk) else goal.favourable

    @property
    def confidence(self) -> float | None:
        return None if self.risk is None else float(confidence_of(self.risk))

    @property
    def band(self) -> Band | None:
        return None if self.risk is None else band_of(self.risk, self.threshold)

    @property
    def route(self) -> Route | None:
        if self.risk is None:
            return None
        if self.verification:
            return Route.ESCALATED
        return Route.UNCERTAIN if self.band is Band.UNCLEAR else Route.CONFIDENT

    @property
    def decision(self) -> str | None:
        if self.verification:
            return self.verification.label
        return self.label if self.route is Route.CONFIDENT else None

    def to_json(self) -> dict[str, Any]:
        model = self.basis.model
        return {
            "id": self.idea.id,
            "title": self.idea.title,
            "abstract": self.idea.abstract,
            "section": self.idea.section or None,
            "risk": self.risk,
            "label": self.label,
            "confidence": self.confidence,
            "band": self.band,
            "route": self.route,
            "decision": self.decision,
            **(self.standing or Standing(None)).to_json(),
            "evidence": [match.to_json() for match in self.evidence],
            "chart": self.chart and self.chart.to_json(),
            "search_terms": self.terms and self.terms.to_json(),
            "verification": asdict(self.verification) if self.verification else None,
            "model": {
                "name": model.name,
                "target": model.target,
                "threshold": self.basis.threshold,
                "provider": self.basis.provider,
                "summary": model.summary,
            },
            "truncated": self.cut,
            "notes": self.notes,
            "error": self.error,
        }
