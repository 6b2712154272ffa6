"""What a run came to, counted as its results stream past."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from patentriage.errors import Exit
from patentriage.triage.result import Result
from patentriage.triage.routing import Route


class Tally:
    def __init__(self, fail_on: Collection[str]) -> None:
        self._fail_on = fail_on
        self.routes: Counter[Route] = Counter()
        self.failed = self.cut = self.adverse = 0
        self.unread = 0  # references

    def count(self, results: Iterable[Result], advance: Callable[[], None]) -> Iterator[Result]:
        for result in results:
            if result.route:
                self.routes[result.route] += 1
            self.failed += bool(result.error)
            self.cut += result.cut
            self.adverse += result.decision == result.basis.model.goal.adverse
            advance()
            yield result

    @property
    def scored(self) -> int:
        return self.routes.total()

    @property
    def matched(self) -> bool:
        counts = {"risk": self.adverse, "uncertain": self.routes[Route.UNCERTAIN]}
        return any(counts[condition] for condition in self._fail_on)

    @property
    def status(self) -> Exit:
        if not self.scored:
            return Exit.UNUSABLE
        return Exit.SOME_FAILED if self.failed or self.unread else Exit.DONE

    def __str__(self) -> str:
        routes = ", ".join(f"{count:,} {route}" for route, count in self.routes.items())
        others = {"had an error": self.failed, "too long and cut short": self.cut}
        rest = "".join(f"; {count:,} {what}" for what, count in others.items() if count)
        return f"Scored {self.scored:,} ({routes}){rest}"
