"""What a run is expected to cost, and a cap on what it does."""

import math
import threading
from dataclasses import dataclass

from patentriage.llm.messages import CallError, Outcome


def dollars(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


@dataclass(frozen=True)
class Estimate:
    calls: int  # still to be made
    cached: int
    input_tokens: int
    cost: float | None  # None where the price is unknown
    max_cost: float | None  # if every reply ran to its limit
    price_source: str | None

    def __str__(self) -> str:
        text = f"{self.calls:,} call{'s' * (self.calls != 1)}"
        if self.cached:
            text += f" ({self.cached:,} more answered earlier)"
        if self.cost is None or self.max_cost is None:
            return f"{text}, about {self.input_tokens:,} input tokens, price unknown"
        if not self.max_cost:
            return f"{text}, no cost"
        return (
            f"{text}, about {dollars(self.cost)} and at most {dollars(self.max_cost)} "
            f"({self.price_source})"
        )


class Budget:
    """Each call sets aside the most that it can cost, so the cap holds however many run at once."""

    def __init__(self, cap: float | None = None) -> None:
        self.cap = math.inf if cap is None else cap
        self.calls = 0
        self.spent = 0.0
        self.unpriced = 0  # calls that may have been billed for an amount that we do not know
        self._doubtful = 0.0  # the most that those can have cost
        self._held: list[float] = []
        self._settled = threading.Condition()

    def __str__(self) -> str:
        calls = f"{self.calls:,} call{'s' * (self.calls != 1)}"
        if self.unpriced and not self.spent:
            return f"{calls}, cost unknown"
        rest = f", and {self.unpriced:,} of unknown cost" if self.unpriced else ""
        return f"{calls}, {dollars(self.spent)}{rest}"

    def reserve(self, amount: float, wait: bool = True) -> None:
        """Calls under way mostly cost less than they set aside, so it is worth waiting for them."""
        with self._settled:
            while self.spent + self._doubtful + sum(self._held) + amount > self.cap:
                if not (wait and self._held):
                    raise CallError(
                        Outcome.OVER_BUDGET,
                        f"this call could cost up to {dollars(amount)}, which is more than is "
                        f"left of --max-cost {self.cap:g}",
                    )
                self._settled.wait()
            self._held.append(amount)

    def release(self, reserved: float) -> None:
        with self._settled:
            self._held.remove(reserved)
            self._settled.notify_all()

    def charge(self, cost: float | None, at_most: float = 0) -> None:
        with self._settled:
            self.calls += 1
            if cost is None:
                self.unpriced += 1
                self._doubtful += at_most
            else:
                self.spent += cost
