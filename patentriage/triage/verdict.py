"""A language model's verdict on an idea: its form, how it is read, and how votes are counted."""

import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from patentriage.triage.targets import Target

CONFIDENCES = ("HIGH", "MEDIUM", "LOW")
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Verdict:
    label: str
    confidence: str
    reasoning: str = ""
    cites: tuple[str, ...] = ()


@dataclass(frozen=True)
class Form:
    """Without reasons, there is nowhere for a model to name a reference that it remembers."""

    target: Target
    reasons: bool = True

    @property
    def labels(self) -> list[str]:
        return [self.target.favourable, self.target.adverse]

    @property
    def schema(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "label": {"type": "string", "enum": self.labels},
            "confidence": {"type": "string", "enum": list(CONFIDENCES)},
        }
        if self.reasons:
            fields["reasoning"] = {"type": "string"}
            fields["cites"] = {"type": "array", "items": {"type": "string"}}
        return {
            "type": "object",
            "properties": fields,
            "required": list(fields),
            "additionalProperties": False,
        }

    def read(self, reply: str) -> Verdict:
        """Raises ValueError, which never quotes the reply. Nothing is guessed from prose."""
        fields = _json_object(reply)
        label = _one_of(fields, "label", self.labels)
        confidence = _one_of(fields, "confidence", CONFIDENCES)
        if not self.reasons:
            return Verdict(label, confidence)
        reasoning, cites = fields.get("reasoning"), fields.get("cites") or []
        if not isinstance(reasoning, str):
            raise ValueError("the reply has no reasoning")
        if not (isinstance(cites, list) and all(isinstance(cite, str | int) for cite in cites)):
            raise ValueError("the reply's cites are not a list of ids")
        ids = dict.fromkeys(filter(None, (str(cite).strip() for cite in cites)))
        return Verdict(label, confidence, " ".join(reasoning.split()), tuple(ids))


def _json_object(reply: str) -> dict[str, Any]:
    """The whole reply, or its only code block. JSON amid prose may be quoted from the idea."""
    text = _THINKING.sub("", reply).strip()
    if not text.startswith("{") and len(blocks := _FENCED.findall(text)) == 1:
        text = blocks[0]
    try:
        fields = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ValueError("the reply is not the JSON object that was asked for")
    return {name.lower(): value for name, value in fields.items()}


def _one_of(fields: dict[str, Any], name: str, allowed: Sequence[str]) -> str:
    value = str(fields.get(name)).strip().upper()  # even a held schema may change the letter case
    if value not in allowed:
        raise ValueError(f"the reply's {name} is not one of {', '.join(allowed)}")
    return value


@dataclass(frozen=True)
class Verification:
    label: str
    confidence: str
    reasoning: str
    cites: list[str]
    unknown_cites: list[str]  # cited, but never supplied
    votes: list[str | None]  # None where a call failed
    llm: str
    destination: str


def majority(votes: Sequence[Verdict | None]) -> Verdict | None:
    """The least confident vote of those that make up more than half of all that were sought."""
    cast = [vote for vote in votes if vote]
    counts = Counter(vote.label for vote in cast)
    winners = [vote for vote in cast if counts[vote.label] > len(votes) / 2]
    return max(winners, key=lambda vote: CONFIDENCES.index(vote.confidence), default=None)


def split_cites(verdict: Verdict, supplied: Collection[str]) -> tuple[list[str], list[str]]:
    """The ids that were supplied, and those that were not."""
    known = [cite for cite in verdict.cites if cite in supplied]
    return known, [cite for cite in verdict.cites if cite not in supplied]
