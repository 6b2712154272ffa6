"""Anthropic's Message Batches: half the price, within a day, and never submitted twice."""

import json
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar, cast

from filelock import FileLock

from patentriage import home
from patentriage.errors import UserError
from patentriage.llm import audit, pending
from patentriage.llm.client import Client, validated
from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import CallError, Outcome, Reply, Request
from patentriage.llm.pending import Pending
from patentriage.llm.prices import BATCH_DISCOUNT
from patentriage.llm.providers import answers, claude
from patentriage.render.console import notice

T = TypeVar("T")
MAX_REQUESTS, MAX_BYTES = 10_000, 100_000_000  # the service takes 100,000 and 256 MB
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60
CLOCK_SKEW = timedelta(hours=1)
UNCOLLECTED = "the batch is not collected yet: run the same command again"


def require_support(endpoint: Endpoint) -> None:
    if endpoint.provider != "anthropic":
        raise UserError(f"--batch works with anthropic/ models only, not with {endpoint.name}.")


class BatchRun:
    """`run` submits and waits. However that ends, `reply` says where each request stands."""

    def __init__(self, client: Client, requests: Sequence[Request]) -> None:
        require_support(client.endpoint)
        self._client = client
        self._requests = {client.key(request): request for request in requests}
        self._replies: dict[str, Reply] = {}

    def reply(self, request: Request) -> Reply:
        key = self._client.key(request)
        known = self._replies.get(key) or self._client.recall(request, key)
        return known or Reply(Outcome.TIMEOUT, detail=UNCOLLECTED)

    def run(self) -> None:
        try:
            with FileLock(home.folder("batches") / "submit.lock"):
                for note in self._notes():
                    if note.batch_id is None:
                        self._identify(note)
                self._submit_the_rest()
            for note in self._notes():
                with FileLock(note.path.with_suffix(".lock")):
                    if note.path.exists():  # or another process has collected it meanwhile
                        self._collect(note)
        except CallError as error:
            failed = Reply(error.outcome, detail=f"{error.detail}; run the same command again")
            self._replies |= dict.fromkeys(self._unanswered(), failed)

    def _notes(self) -> list[Pending]:
        return [note for note in pending.load() if note.transfers.keys() & self._requests.keys()]

    def _unanswered(self) -> list[str]:
        return [
            key
            for key, request in self._requests.items()
            if key not in self._replies and not self._client.recall(request, key)
        ]

    def _submit_the_rest(self) -> None:
        waiting, price = pending.keys(), self._client.price
        affordable = []
        for key in self._unanswered():
            if key not in waiting:
                at_most = BATCH_DISCOUNT * price.at_most(self._requests[key]) if price else 0
                try:
                    self._client.budget.reserve(at_most, wait=False)
                    affordable.append(key)
                except CallError as error:
                    self._replies[key] = Reply(error.outcome, detail=error.detail)
        for entries in self._within_limits(affordable):
            self._submit(entries)

    def _within_limits(self, keys: list[str]) -> Iterator[list[dict[str, Any]]]:
        entries: list[dict[str, Any]] = []
        size = 0
        for key in keys:
            entries.append({"custom_id": key, "params": self._client.payload(self._requests[key])})
            size += len(json.dumps(entries[-1]))
            if len(entries) == MAX_REQUESTS or size >= MAX_BYTES or key == keys[-1]:
                yield entries
                entries, size = [], 0

    def _submit(self, entries: list[dict[str, Any]]) -> None:
        """Noted first and never retried: the service would take, and bill, the same batch twice."""
        sdk = self._connection().sdk
        keys = [entry["custom_id"] for entry in entries]
        transfers = [self._client.transfer(self._requests[key], batch=True) for key in keys]
        ids = {key: transfer.id for key, transfer in zip(keys, transfers, strict=True)}
        audit.begin(transfers)
        note = Pending(uuid.uuid4().hex, datetime.now(UTC).isoformat(), ids)
        note.save()
        try:
            with sdk.errors():
                note.batch_id = sdk.client.messages.batches.create(requests=entries).id
        except CallError as error:
            if error.outcome is Outcome.REJECTED:  # otherwise it may have arrived after all
                self._close(note, {}, Reply(error.outcome, detail=error.detail, cost=0))
            raise
        note.save()
        notice(f"Submitted {len(entries):,} requests as {note.batch_id}.")

    def _identify(self, note: Pending) -> None:
        """A batch whose confirmation was lost can be recognised only by its results."""

        def candidates(sdk: Any) -> Iterator[str]:
            for batch in sdk.messages.batches.list(limit=100):  # newest first
                if batch.created_at < datetime.fromisoformat(note.submitted) - CLOCK_SKEW:
                    return
                if sum(batch.request_counts.to_dict().values()) == len(note.transfers):
                    yield batch.id

        known = {other.batch_id for other in pending.load()}
        for batch_id in self._call(lambda sdk: list(candidates(sdk))):
            if batch_id not in known and self._results(batch_id).keys() == note.transfers.keys():
                note.batch_id = batch_id
                note.save()
                return
        self._close(note, {}, Reply(Outcome.UNREACHABLE, cost=0))

    def _collect(self, note: Pending) -> None:
        batch_id = str(note.batch_id)
        results = self._results(batch_id)
        replies = {key: self._keep(key, results[key]) for key in note.transfers if key in results}
        lost = Reply(Outcome.REJECTED, detail=f"{batch_id} has no result for it any more")
        self._replies |= dict.fromkeys(note.transfers, lost) | replies
        self._close(note, replies, lost)
        try:  # the provider would keep the texts for 29 days
            self._call(lambda sdk: sdk.messages.batches.delete(batch_id))
        except CallError as error:
            notice(f"{batch_id} could not be deleted at the provider ({error.detail}).")

    def _keep(self, key: str, result: dict[str, Any]) -> Reply:
        if result["type"] != "succeeded":  # and so not billed
            said = result.get("error", {}).get("error", {}).get("message", "")
            detail = self._connection().sdk.redact(f"{result['type']} in the batch. {said}")
            return Reply(Outcome.REJECTED, detail=detail, cost=0)
        try:
            reply = self._client.priced(claude.read(result["message"]), BATCH_DISCOUNT)
        except (LookupError, TypeError):
            return Reply(Outcome.UNREADABLE, detail=answers.NOT_A_MODEL)
        self._client.cache.put(key, reply)
        self._client.budget.charge(reply.cost)
        return validated(self._requests[key], reply) if key in self._requests else reply

    def _close(self, note: Pending, replies: dict[str, Reply], otherwise: Reply) -> None:
        audit.end({id_: replies.get(key, otherwise) for key, id_ in note.transfers.items()})
        note.path.unlink()

    def _results(self, batch_id: str) -> dict[str, Any]:
        """Waits for the batch to end. One that has expired or been deleted has no results."""
        import httpx2

        def read(sdk: Any) -> dict[str, Any]:
            # Not the SDK's own method, which takes the key to any address that the server names.
            answer = sdk.get(f"/v1/messages/batches/{batch_id}/results", cast_to=httpx2.Response)
            rows = map(json.loads, filter(None, answer.content.splitlines()))
            return {row["custom_id"]: row["result"] for row in rows}

        def status(sdk: Any) -> str:
            return str(sdk.messages.batches.retrieve(batch_id).processing_status)

        pause = FIRST_PAUSE
        try:
            while self._call(status) != "ended":
                if pause == FIRST_PAUSE:
                    notice(
                        f"Waiting for {batch_id}, which can take 24 hours. You may press Ctrl-C: "
                        "the same command collects it later."
                    )
                time.sleep(pause)
                pause = min(pause * 1.5, LONGEST_PAUSE)
            return self._call(read)
        except CallError as error:
            if error.detail.startswith("HTTP 404"):
                return {}
            raise

    def _connection(self) -> claude.Connection:
        return cast(claude.Connection, self._client.connect())

    def _call(self, action: Callable[[Any], T]) -> T:
        """For requests that carry no text and are safe to repeat."""
        sdk = self._connection().sdk
        return cast(T, self._client.retrying()(sdk.errors()(action), sdk.client))
