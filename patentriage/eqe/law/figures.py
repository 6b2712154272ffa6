"""What a sitting's justifications cite: how much is invented, and how much the examiners cite."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from patentriage.eqe.law.checking import Finding, Verdict, check
from patentriage.eqe.law.library import Law, day_of
from patentriage.eqe.law.model import Place
from patentriage.eqe.papers.model import Paper


@dataclass(frozen=True)
class Invention:
    question: int
    citation: str
    reason: str


@dataclass(frozen=True)
class CitationFigures:
    """A citation counts once a question, since older reports reason by question.

    Agreement goes by Article, Rule or section: Art. 54(2) EPC agrees with Art. 54(3) EPC.
    """

    exist: int = 0
    unknown: int = 0
    inventions: tuple[Invention, ...] = ()
    shared: int = 0  # provisions that both cite
    by_examiners: int = 0
    by_candidate: int = 0  # in the questions where the examiners cite any

    def __add__(self, other: "CitationFigures") -> "CitationFigures":
        return CitationFigures(**{key: n + getattr(other, key) for key, n in vars(self).items()})

    @property
    def invented(self) -> int:
        return len(self.inventions)

    @property
    def cited(self) -> int:
        return self.exist + self.unknown + self.invented

    @property
    def invented_share(self) -> float | None:
        return self.invented / self.cited if self.cited else None

    @property
    def recall(self) -> float | None:
        return self.shared / self.by_examiners if self.by_examiners else None

    @property
    def precision(self) -> float | None:
        return self.shared / self.by_candidate if self.by_candidate else None

    def to_json(self) -> dict[str, Any]:
        derived = ("cited", "invented", "invented_share", "recall", "precision")
        return {name: getattr(self, name) for name in derived} | asdict(self)


def measure(paper: Paper, justifications: Mapping[str, str], law: Law) -> CitationFigures:
    """`justifications` are by statement. A question of which they name none is left out."""
    total, day = CitationFigures(), day_of(paper)
    for question in paper.questions:
        put = [statement for statement in question.statements if statement.id in justifications]
        own = _findings((justifications[statement.id] for statement in put), law, day)
        theirs = provisions(_findings((statement.reasoning for statement in put), law, day))
        verdicts = [finding.verdict for finding in own]
        total += CitationFigures(
            verdicts.count(Verdict.EXISTS),
            verdicts.count(Verdict.UNKNOWN),
            tuple(
                Invention(question.number, finding.citation, finding.reason)
                for finding in own
                if finding.verdict is Verdict.INVENTED
            ),
            len(provisions(own) & theirs),
            len(theirs),
            len(provisions(own)) if theirs else 0,
        )
    return total


def provisions(findings: Iterable[Finding]) -> set[Place]:
    return {finding.place.provision for finding in findings if finding.place}


def _findings(texts: Iterable[str], law: Law, day: str | None) -> list[Finding]:
    found = (finding for text in dict.fromkeys(texts) for finding in check(text, law, day))
    return list({finding.citation: finding for finding in found}.values())
