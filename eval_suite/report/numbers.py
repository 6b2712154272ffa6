"""How figures are printed. A dash stands for one that does not exist."""

from collections.abc import Callable, Sequence


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def score(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def points(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:+z.1f} pp"


def count(value: int) -> str:
    return f"{value:,}"


def threshold(value: float | None) -> str:
    return "none" if value is None else f"{value:.4f}".rstrip("0").ljust(4, "0")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def span(ends: Sequence[float] | None, form: Callable[[float], str] = percent) -> str:
    return " to ".join(map(form, ends)) if ends else "-"
