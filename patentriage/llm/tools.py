"""Tool calls in plain text.

A model calls a tool by writing a JSON object, and is then asked again with the result. So every
provider and every local model gets the same words, and each round is an ordinary call.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from patentriage.errors import UserError
from patentriage.llm.messages import Reply, Request, Tool

ROUNDS = 3  # of calls; the reply after them is the answer
ROOM = 24_000  # bytes that all rounds together may add to the request
LONGEST_CALL = 4000  # characters

GUIDE = (
    "You can use tools before you answer. To do so, reply with nothing but your calls, one JSON "
    "object a line, and wait for the results. Make all the calls that you need at once. A reply "
    "without a call is your answer."
)
CALLED = "\n\nYou have made these calls."
GO_ON = "\n\nMake further calls if you must. Otherwise answer now, in the form asked for above."
CONCLUDE = "\n\nNo more calls are possible. Answer now, in the form asked for above."

_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.S)
_OPENING = re.compile(r'\{\s*"')


def offer(request: Request, tools: Sequence[Tool]) -> Request:
    guide = "\n\n".join([GUIDE, *(tool.guide for tool in tools)])
    return replace(request, user=f"{guide}\n\n{request.user}", tools=tuple(tools))


class Dialogue:
    """Send `request` and pass the reply to `hear`, until that gives the answer."""

    def __init__(self, opening: Request) -> None:
        self._opening = opening
        self._tools = {tool.name: tool for tool in opening.tools}
        self._replies: list[Reply] = []
        self._calls: list[dict[str, Any]] = []
        self._record = CALLED
        self._rounds_left = ROUNDS if opening.tools else 0
        self.request = opening

    @property
    def longest_future(self) -> list[Request]:
        """Requests at least as long and as many as those that may still be sent."""
        full = replace(self._opening, user=self._opening.user + " " * (ROOM + len(GO_ON)))
        return [self.request, *[full] * self._rounds_left]

    def hear(self, reply: Reply) -> Reply | None:
        self._replies.append(reply)
        wishes = list(self._read(reply.text)) if self._rounds_left and not reply.error else []
        made_before = len(self._calls)
        self._rounds_left -= 1
        for name, arguments, _ in wishes:
            self._call(name, arguments)
        if len(self._calls) == made_before:
            # An answer may quote an earlier call. A reply of little else is going in circles.
            if sum(length for *_, length in wishes) <= len(reply.text) / 2:
                return self._summed()
            self._rounds_left = 0
        closing = GO_ON if self._rounds_left else CONCLUDE
        self.request = replace(self._opening, user=self._opening.user + self._record + closing)
        return None

    def _read(self, text: str) -> Iterator[tuple[str, dict[str, Any], int]]:
        """Each call's tool, arguments and length. Some models keep to the form they were taught."""
        text = _THINKING.sub("", text)
        for opening in _OPENING.finditer(text):
            try:
                call, length = json.JSONDecoder().raw_decode(
                    text[opening.start() : opening.start() + LONGEST_CALL]
                )
                json.dumps(call, ensure_ascii=False).encode()  # half a surrogate pair is no text
            except (ValueError, RecursionError):
                continue
            name = str(call.pop("tool", None) or call.pop("name", None))
            nested = call.get("arguments") or call.get("parameters")
            if name in self._tools:
                yield name, nested if isinstance(nested, dict) else call, length

    def _call(self, name: str, arguments: dict[str, Any]) -> None:
        if any((call["tool"], call["arguments"]) == (name, arguments) for call in self._calls):
            return
        written = json.dumps({"tool": name, **arguments}, ensure_ascii=False)
        try:
            result = self._tools[name].run(arguments)
        except UserError as error:
            result = f"Error: {error}"
        record = f"{self._record}\n\n{written}\nResult:\n{result}"
        if len(record.encode()) > ROOM:
            self._rounds_left = 0
            return
        self._record = record
        self._calls.append({"tool": name, "arguments": arguments, "result": result})

    def _summed(self) -> Reply:
        def total(field: str) -> Any:
            amounts = [getattr(reply, field) for reply in self._replies]
            return None if None in amounts else sum(amounts)

        return replace(
            self._replies[-1],
            input_tokens=total("input_tokens"),
            output_tokens=total("output_tokens"),
            cost=total("cost"),
            cached=all(reply.cached for reply in self._replies),
            tool_calls=self._calls,
        )
