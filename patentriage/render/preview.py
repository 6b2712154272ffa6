"""What --dry-run prints: each payload, exactly as it would be sent."""

from collections.abc import Iterable, Iterator
from typing import Any

from patentriage.llm.budget import dollars
from patentriage.render.console import notice
from patentriage.render.escape import plain, to_json


def print_previews(
    previews: Iterable[dict[str, Any]],
    output_format: str,
    prices: str | None,
    subject: str = "Uncertain ideas",
) -> None:
    ideas = calls = 0
    likely = most = 0.0
    as_array = output_format == "json"
    for preview in previews:
        if as_array:
            print("," if ideas else "[", to_json(preview, indent=2), sep="\n", end="")
        elif output_format == "jsonl":
            print(to_json(preview))
        else:
            print(plain("\n".join(_for_people(preview))), end="\n\n")
        ideas, calls = ideas + 1, calls + preview["calls"]
        likely += preview["estimated_cost"] or 0
        most += preview["max_cost"] or 0
    if as_array:
        print("\n]" if ideas else "[]")
    cost = f"about {dollars(likely)}, at most {dollars(most)} ({prices})" if prices else "unknown"
    notice(f"Dry run: nothing was sent. {subject}: {ideas:,}. Calls to make: {calls:,}.")
    notice(f"Cost: {cost}.")


def _for_people(preview: dict[str, Any]) -> Iterator[str]:
    cost = preview["estimated_cost"]
    yield f"=== {preview['id']}"
    yield f"Destination: {preview['destination']} ({preview['llm']})"
    yield f"Calls: {preview['calls']}. Cost: {'unknown' if cost is None else dollars(cost)}."
    yield from preview["notes"]
    for name, value in preview["payload"].items():
        yield from _fields(name, value)


def _fields(name: str, value: Any) -> Iterator[str]:
    """JSON would show a prompt as one line full of escapes."""
    if isinstance(value, str) and "\n" in value:
        yield f"--- {name}\n{value}"
    elif isinstance(value, list | dict) and "\\n" in to_json(value):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(f"{name}.{key}", part)
    else:
        yield f"--- {name}: {to_json(value)}"
