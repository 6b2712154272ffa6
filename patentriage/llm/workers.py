"""Threads for calls. Unlike ThreadPoolExecutor's, they do not keep a process from ending."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Workers(Generic[T]):
    def __init__(self, count: int) -> None:
        self._count = count
        self._threads: list[threading.Thread] = []
        self._jobs: queue.SimpleQueue[tuple[Callable[[], T], Future[T]] | None]
        self._jobs = queue.SimpleQueue()
        self.unfinished: set[Future[T]] = set()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self.unfinished.add(future)
        future.add_done_callback(self.unfinished.discard)
        self._jobs.put((job, future))
        if len(self._threads) < self._count:
            self._threads.append(threading.Thread(target=self._work, daemon=True))
            self._threads[-1].start()
        return future

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

    def dismiss(self) -> None:
        """The threads end once the jobs in the queue are done."""
        while self._threads:
            self._threads.pop()
            self._jobs.put(None)
