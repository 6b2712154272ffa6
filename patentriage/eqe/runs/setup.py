"""How a model is examined."""

from dataclasses import dataclass

REGIMES = ("question", "ten", "paper")  # how much of the paper goes into one call
BASELINES = ("always-true", "always-false", "random")


@dataclass(frozen=True)
class Setup:
    llm: str  # PROVIDER/MODEL, or a baseline
    url: str | None = None  # where the model is served, if not by its provider
    regime: str = "question"
    justify: bool = True
    temperature: float | None = None
    max_tokens: int | None = None

    @property
    def is_baseline(self) -> bool:
        return self.llm in BASELINES

    @property
    def label(self) -> str:
        """The model, and whatever was not left at its default."""
        notes = [
            self.url and f"at {self.url.partition('://')[2]}",
            {"ten": "ten at once", "paper": "whole paper"}.get(self.regime),
            not self.justify and "no justifications",
            self.temperature is not None and f"T={self.temperature:g}",
            self.max_tokens and f"{self.max_tokens} tokens",
        ]
        listed = ", ".join(str(note) for note in notes if note)
        return f"{self.llm} ({listed})" if listed else self.llm
