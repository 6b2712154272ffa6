"""Concurrent calls to one model, each cached, budgeted, logged and retried within bounds."""

import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from patentriage.errors import UserError
from patentriage.llm import audit, cache, pending, prices, providers
from patentriage.llm.budget import Budget, Estimate
from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import CallError, Outcome, Reply, Request
from patentriage.llm.tools import Dialogue
from patentriage.llm.workers import Workers
from patentriage.render.console import notice

LONGEST_PAUSE = 60  # seconds; a server that asks for more is not tried again
GIVE_UP_AFTER = 20  # calls in a row that brought no reply
UNATTENDED_GRACE = 5  # seconds for calls under way, where nobody can press Ctrl-C again


@dataclass(frozen=True)
class Limits:
    max_cost: float | None = None
    concurrency: int | None = None  # None: what suits the provider
    timeout: float = 600
    retries: int = 4
    retry_failed: bool = False  # buy a refused, cut-off or unreadable reply again

    @cached_property
    def budget(self) -> Budget:
        return Budget(self.max_cost)


class Client:
    """`consent` says, for the audit log, how the user allowed these transfers.

    Replies to a `confidential` client are kept where `audit purge` removes them.
    """

    def __init__(
        self, endpoint: Endpoint, limits: Limits, *, consent: str, confidential: bool
    ) -> None:
        self.endpoint, self.limits, self.consent = endpoint, limits, consent
        self.budget = limits.budget
        self.cache = cache.Cache(confidential)
        self.price = prices.lookup(endpoint.name)
        if self.price is None and limits.max_cost is not None:
            raise UserError(
                f"--max-cost needs the price of {endpoint.name}. In {prices.users_table()}, under "
                f'[prices], add "{endpoint.name}" = {{ input = 2, output = 10 }} with its own '
                "US$ per million tokens."
            )
        self._adapter = providers.adapter(endpoint)
        self._connection: providers.Connection | None = None
        self._connecting = threading.Lock()
        self._workers = Workers[Reply](limits.concurrency or endpoint.service.concurrency)
        self._in_batches = pending.keys()
        self._stopped = threading.Event()
        self._why_stopped = ""
        self._failures_in_a_row = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def payload(self, request: Request) -> dict[str, Any]:
        """The body of the call, exactly as it is sent."""
        if request.temperature not in (None, 1) and not self.endpoint.takes_temperature:
            raise UserError(
                f"{self.endpoint.name} refuses a temperature other than 1. Leave it out, or "
                "choose an older model such as anthropic/claude-sonnet-4-6."
            )
        if request.pdf is not None and not self.endpoint.sees_pdf:
            raise UserError(f"{self.endpoint.name} cannot be given a PDF.")
        return self._adapter.payload(self.endpoint, request)

    def key(self, request: Request) -> str:
        return cache.key(self.endpoint, self.payload(request), request.sample)

    def recall(self, request: Request, key: str) -> Reply | None:
        """The reply bought earlier, unless it failed and is to be bought again."""
        reply = self.cache.get(key)
        reply = reply and validated(request, reply)
        return None if reply and reply.error and self.limits.retry_failed else reply

    def preview(self, request: Request, batch: bool = False) -> dict[str, Any]:
        """What --dry-run shows."""
        estimate = self.estimate([request], batch)
        return {
            "destination": self.endpoint.url,
            "llm": self.endpoint.name,
            "payload": self.payload(request),
            "cached": bool(estimate.cached),
            "estimated_cost": estimate.cost,
            "max_cost": estimate.max_cost,
        }

    def estimate(self, requests: Iterable[Request], batch: bool = False) -> Estimate:
        distinct = {self.key(request): request for request in requests}
        dialogues = list(filter(None, map(self._unfinished, distinct.values())))
        due = [dialogue.request for dialogue in dialogues]
        counts = len(due), len(distinct) - len(due), sum(map(prices.likely_input, due))
        if self.price is None:
            return Estimate(*counts, None, None, None)
        share = prices.BATCH_DISCOUNT if batch else 1
        # A model that has tools is likely to use them for one round.
        likely = sum(self.price.likely(request) * (2 if request.tools else 1) for request in due)
        most = sum(self.price.at_most(r) for dialogue in dialogues for r in dialogue.longest_future)
        return Estimate(*counts, share * likely, share * most, self.price.source)

    def _unfinished(self, request: Request) -> Dialogue | None:
        """The dialogue as far as kept replies take it, unless they take it to its answer."""
        dialogue = Dialogue(request)
        while reply := self.recall(dialogue.request, self.key(dialogue.request)):
            if dialogue.hear(reply):
                return None
        return dialogue

    def connect(self) -> providers.Connection:
        """Finds the key and loads the SDK, and sends nothing. The first call does it if need be."""
        with self._connecting:
            if self._connection is None:
                self._connection = self._adapter.Connection(self.endpoint, self.limits.timeout)
            return self._connection

    def submit(self, request: Request) -> Future[Reply]:
        key = self.key(request)
        return self._workers.submit(lambda: self._converse(Dialogue(request), key))

    def ask_all(self, requests: Iterable[Request]) -> Iterator[Reply]:
        """Starts every call now, and gives the replies in order."""
        futures = [self.submit(request) for request in requests]
        return (future.result() for future in futures)

    def close(self) -> None:
        """Starts nothing more, and waits for the calls under way: they are paid for."""
        self._stop("the run was interrupted")
        attended = sys.stderr.isatty()
        with suppress(KeyboardInterrupt):
            if under_way := wait(self._workers.unfinished.copy(), 0.3).not_done:
                hint = " Press Ctrl-C to abandon them." if attended else ""
                notice(f"Waiting for the replies under way, so as not to pay twice.{hint}")
                wait(under_way, None if attended else UNATTENDED_GRACE)
        self._workers.unfinished.clear()
        self._workers.dismiss()

    def transfer(self, request: Request, batch: bool = False) -> audit.Transfer:
        payload_sha256 = cache.digest(self.payload(request))
        url, name = self.endpoint.url, self.endpoint.name
        return audit.Transfer(url, name, self.consent, payload_sha256, request.idea_sha256, batch)

    def priced(self, reply: Reply, share: float = 1) -> Reply:
        if self.price is None or reply.input_tokens is None or reply.output_tokens is None:
            return reply
        return replace(reply, cost=share * self.price.of(reply.input_tokens, reply.output_tokens))

    def _stop(self, why: str) -> None:
        self._why_stopped = self._why_stopped or why
        self._stopped.set()

    def _check_running(self) -> None:
        if self._stopped.is_set():
            raise CallError(Outcome.NOT_SENT, self._why_stopped)

    def _converse(self, dialogue: Dialogue, key: str) -> Reply:
        while not (answer := dialogue.hear(self._ask(dialogue.request, key))):
            key = self.key(dialogue.request)
        return answer

    def _ask(self, request: Request, key: str) -> Reply:
        try:
            if reply := self.recall(request, key):
                return reply
            self._check_running()
            if key in self._in_batches:
                raise CallError(Outcome.NOT_SENT, "it waits in a batch: collect it with --batch")
            with self.cache.lock(key):
                return self.recall(request, key) or self._call_with_retries(request, key)
        except CallError as error:
            return Reply(error.outcome, detail=error.detail)
        except (UserError, OSError) as error:  # no key, or nowhere to log and keep a reply
            self._stop(str(error))
            return Reply(Outcome.NOT_SENT, detail=str(error))

    def _call_with_retries(self, request: Request, key: str) -> Reply:
        failures: list[CallError] = []
        retrying = self.retrying().copy(after=lambda s: failures.append(s.outcome.exception()))
        try:
            reply: Reply = retrying(self._call, request, key)
        except CallError as error:
            if error.outcome not in (Outcome.OVER_BUDGET, Outcome.NOT_SENT):
                self._failures_in_a_row += 1
                if error.fatal or self._failures_in_a_row >= GIVE_UP_AFTER:
                    self._stop(f"earlier calls failed ({error.outcome}: {error.detail})")
            elif failures:  # only the retry was held back: the text has been sent
                raise failures[-1] from None
            raise
        self._failures_in_a_row = 0
        return reply

    def retrying(self) -> Any:
        """The SDKs' own retries are off: they would go unlogged, and obey any Retry-After."""
        import tenacity

        backoff = tenacity.wait_exponential(0.5, max=LONGEST_PAUSE) + tenacity.wait_random(0, 0.5)

        def pause(state: Any) -> float:
            return max(backoff(state), float(state.outcome.exception().retry_after))

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda e: isinstance(e, CallError) and e.retry and e.retry_after <= LONGEST_PAUSE
            ),
            wait=pause,
            stop=tenacity.stop_after_attempt(self.limits.retries + 1),
            sleep=tenacity.sleep_using_event(self._stopped),
            reraise=True,
        )

    def _call(self, request: Request, key: str) -> Reply:
        connection = self.connect()
        at_most = self.price.at_most(request) if self.price else 0
        self.budget.reserve(at_most)
        try:
            self._check_running()
            transfer = self.transfer(request)
            audit.begin([transfer])
            try:
                reply = self.priced(connection.send(self.payload(request)))
            except CallError as error:
                cost = None if error.maybe_billed else 0
                self.budget.charge(cost, at_most)
                audit.end({transfer.id: Reply(error.outcome, cost=cost)})
                raise
            self.budget.charge(reply.cost, at_most)
        finally:
            self.budget.release(at_most)
        checked = validated(request, reply)
        try:
            self.cache.put(key, reply)
            audit.end({transfer.id: checked})
        except OSError as error:  # this reply is still good, but the next would be lost too
            self._stop(f"replies cannot be stored: {error}")
            notice(f"A reply could not be stored: {error}")
        return checked


def validated(request: Request, reply: Reply) -> Reply:
    if request.validate and not reply.error:
        try:
            request.validate(reply.text)
        except ValueError as error:
            return replace(reply, outcome=Outcome.UNREADABLE, detail=str(error))
    return reply
