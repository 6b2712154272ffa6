"""Sends uncertain ideas for verification while scoring goes on, and keeps the results in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from typing import Any

from patentriage.llm import Client, Outcome, Reply
from patentriage.render.console import notice
from patentriage.triage.result import Result
from patentriage.triage.verifier import WITHHELD, Verifier

LOOK_AHEAD = 2000  # results held back behind one that awaits its reply
ABANDONED = Reply(Outcome.TIMEOUT, detail="the run was interrupted")


class Escalation:
    def __init__(self, client: Client, verifier: Verifier, batch: bool = False) -> None:
        self.client, self.verifier, self.batch = client, verifier, batch
        self.interrupted = False  # by Ctrl-C, but every idea has a result

    def verify(self, results: Iterable[Result]) -> Iterator[Result]:
        return self._in_a_batch(results) if self.batch else self._as_they_come(results)

    def previews(self, results: Iterable[Result]) -> Iterator[dict[str, Any]]:
        """What would be sent for each idea. Its votes all carry the same payload."""
        for result in results:
            if requests := self.verifier.requests(result):
                estimate = self.client.estimate(requests, self.batch)
                yield {
                    "id": result.idea.id,
                    "destination": self.client.endpoint.url,
                    "llm": self.client.endpoint.name,
                    "calls": estimate.calls,
                    "estimated_cost": estimate.cost,
                    "max_cost": estimate.max_cost,
                    "notes": [WITHHELD] * self.verifier.withholds(result),
                    "payload": self.client.payload(requests[0]),
                }

    def _as_they_come(self, results: Iterable[Result]) -> Iterator[Result]:
        waiting: deque[tuple[Result, list[Future[Reply]]]] = deque()

        def finish_first() -> Result:
            result, calls = waiting.popleft()
            replies = [call.result() if call.done() else ABANDONED for call in calls]
            return self.verifier.conclude(result, replies, self.client.endpoint)

        all_scored = False
        try:
            for result in results:
                waiting.append((result, [*map(self.client.submit, self.verifier.requests(result))]))
                if len(waiting) > LOOK_AHEAD:
                    wait(waiting[0][1])
                while waiting and all(call.done() for call in waiting[0][1]):
                    yield finish_first()
            all_scored = True
            while waiting:
                wait(waiting[0][1])
                yield finish_first()
        except KeyboardInterrupt:
            self.client.close()
            while waiting:
                yield finish_first()
            if not all_scored:
                raise
            self.interrupted = True

    def _in_a_batch(self, results: Iterable[Result]) -> Iterator[Result]:
        from patentriage.llm.batch import BatchRun

        asked = [(result, self.verifier.requests(result)) for result in results]
        every_request = [request for _, requests in asked for request in requests]
        notice(f"At the batch price: {self.client.estimate(every_request, batch=True)}.")
        batch = BatchRun(self.client, every_request)
        try:
            batch.run()
        except KeyboardInterrupt:
            self.interrupted = True
        for result, requests in asked:
            replies = [batch.reply(request) for request in requests]
            yield self.verifier.conclude(result, replies, self.client.endpoint)
