"""How a model is examined, and on what."""

from dataclasses import dataclass, field

# How much of the paper goes into one call.
REGIMES = {"question": "a question at a time", "ten": "ten at once", "paper": "whole paper"}
BASELINES = ("always-true", "always-false", "random")


@dataclass(frozen=True)
class Setup:
    llm: str  # PROVIDER/MODEL, or a baseline
    url: str | None = None  # where the model is served, if not by its provider
    regime: str = "question"
    justify: bool = True
    temperature: float | None = None
    max_tokens: int | None = None
    grounded: bool = False
    model: str | None = field(default=None, compare=False)  # its name on every platform

    @property
    def is_baseline(self) -> bool:
        return self.llm in BASELINES

    @property
    def label(self) -> str:
        """The model, and whatever was not left at its default."""
        notes = [
            self.url and f"at {self.url.partition('://')[2]}",
            self.regime != "question" and REGIMES[self.regime],
            not self.justify and "no justifications",
            self.temperature is not None and f"T={self.temperature:g}",
            self.max_tokens and f"{self.max_tokens} tokens",
            self.grounded and "grounded",
        ]
        listed = ", ".join(str(note) for note in notes if note)
        return f"{self.llm} ({listed})" if listed else self.llm


@dataclass(frozen=True)
class Syllabus:
    exams: tuple[str, ...]
    part: str = "all"
    questions: tuple[int, ...] = ()  # only these of the part, if any are named
    repeats: int = 1


Plan = tuple[Setup, Syllabus]
