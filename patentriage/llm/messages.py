"""What is asked of a model, and what comes back."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

MAX_TOKENS = 4096


@dataclass(frozen=True)
class Tool:
    name: str
    guide: str  # tells the model how to call it
    run: Callable[[Mapping[str, Any]], str]  # a UserError goes back to the model


@dataclass(frozen=True)
class Request:
    user: str
    system: str = ""
    pdf: bytes | None = field(default=None, repr=False)
    schema: Mapping[str, Any] | None = None  # JSON Schema. Providers store it: no idea goes in it.
    temperature: float | None = None  # None leaves it to the model
    max_tokens: int = MAX_TOKENS  # a model's thinking counts
    sample: int = 0  # requests that differ only in this are separate calls
    expected_tokens: int = 800  # likely length of the reply with its thinking, for estimates
    validate: Callable[[str], object] | None = None  # raises ValueError for an unreadable reply
    idea_sha256: str | None = None  # for the audit log
    tools: tuple[Tool, ...] = ()  # set by `tools.offer`; a batch does not run them

    @property
    def system_with_schema(self) -> str:
        """For a server that cannot be made to follow a schema, and can only be asked to."""
        if self.schema is None:
            return self.system
        wish = "Reply with one JSON object and nothing else. It follows this JSON Schema:"
        return f"{self.system}\n\n{wish}\n{json.dumps(self.schema)}".lstrip()


class Outcome(StrEnum):
    ANSWERED = "answered"
    # The model replied, so these are paid for and kept.
    REFUSED = "refused"
    CUT_OFF = "cut off"
    UNREADABLE = "unreadable"
    # No reply came.
    TIMEOUT = "timeout"
    OVERLOADED = "overloaded"
    UNREACHABLE = "unreachable"
    REJECTED = "rejected"
    # Nothing was sent.
    OVER_BUDGET = "over budget"
    NOT_SENT = "not sent"


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    text: str = ""
    detail: str = ""  # why it failed
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None  # US$ when it was bought; None if price or usage is unknown
    cached: bool = False  # bought earlier, and free this time
    tool_calls: list[dict[str, Any]] = field(default_factory=list)  # tool, arguments and result

    @classmethod
    def from_stored(cls, fields: dict[str, Any]) -> "Reply":
        fields["outcome"] = Outcome(fields["outcome"])
        return cls(**fields)

    @property
    def error(self) -> str | None:
        return None if self.outcome is Outcome.ANSWERED else f"{self.outcome}: {self.detail}"


@dataclass
class CallError(Exception):
    """A call that brought no reply from the model."""

    outcome: Outcome
    detail: str
    retry: bool = False
    retry_after: float = 0
    maybe_billed: bool = False
    fatal: bool = False  # every other call would fail in the same way
