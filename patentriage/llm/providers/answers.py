"""How a provider's stop reasons and HTTP errors become outcomes, with no key left in them."""

import re
from collections.abc import Iterable, Mapping
from textwrap import shorten

from patentriage.llm.messages import CallError, Outcome, Reply

FINISHED = {"end_turn", "stop"}
REFUSED = {"refusal", "content_filter", "content_filtered", "guardrail_intervened"}
CUT_OFF = {"max_tokens", "length", "model_context_window_exceeded"}
NOT_A_MODEL = "the server's answer is not a model's reply; check the base URL and any proxy"


def reply(
    text: str, stop: str | None, tokens: tuple[object, object], category: str | None = None
) -> Reply:
    """A failure's detail never quotes the model, whose words may name a reference."""
    if stop in FINISHED and text.strip():
        outcome, detail = Outcome.ANSWERED, ""
    elif stop in REFUSED:
        outcome = Outcome.REFUSED
        detail = "the model declined" + (f" (category: {category})" if category else "")
    elif stop in CUT_OFF:
        outcome, detail = Outcome.CUT_OFF, f"the reply ended early ({stop}); see --max-tokens"
    else:
        outcome = Outcome.UNREADABLE
        detail = "the reply is empty" if stop in FINISHED else f"the reply ended with '{stop}'"
    read, written = (count if isinstance(count, int) and count >= 0 else None for count in tokens)
    # JSON can carry half of a surrogate pair, which no file can hold.
    return Reply(outcome, text.encode(errors="replace").decode(), detail, read, written)


def redact(text: str, secrets: Iterable[str | None]) -> str:
    """Servers echo a key that they refuse, whole or in part."""
    for secret in filter(None, secrets):
        text = text.replace(secret, "[key]")
    return shorten(re.sub(r"\bsk-[\w*.-]{6,}", "[key]", text), 300)


def http_error(status: int, message: str, headers: Mapping[str, str]) -> CallError:
    if 300 <= status < 400:
        detail = f"HTTP {status}: the server redirects to another address, which is not followed"
        return CallError(Outcome.REJECTED, detail, fatal=True)
    detail = f"HTTP {status}: {message}"
    if status in (408, 409, 429) or status >= 500:
        pause = headers.get("retry-after", "")
        seconds = float(pause) if re.fullmatch(r"\d+(\.\d+)?", pause) else 0
        # A gateway that gave up waiting does not stop the model behind it.
        return CallError(Outcome.OVERLOADED, detail, True, seconds, maybe_billed=status == 504)
    return CallError(Outcome.REJECTED, detail, fatal=status in (401, 402, 403, 404, 407))


def timeout(seconds: float) -> CallError:
    """Not tried again: the model may have finished, and been paid."""
    detail = f"no reply within {seconds:g} s; see --timeout"
    return CallError(Outcome.TIMEOUT, detail, maybe_billed=True)


def connection_error(url: str, cause: str, connected: bool) -> CallError:
    what = f"the connection to {url} broke" if connected else f"cannot connect to {url}"
    return CallError(Outcome.UNREACHABLE, f"{what} ({cause})", retry=True, maybe_billed=connected)
