"""A bounded queue in front of a worker. Whatever arrives while it is busy goes to it as the next batch."""

import asyncio
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from otherwords.errors import OtherwordsError
from otherwords.server.service.workers import Job, Worker


class Busy(OtherwordsError):
    """The queue is full."""


class Lane:
    def __init__(self, worker: Worker, max_batch: int, max_queue: int):
        self.worker, self._max_batch, self._max_queue = worker, max_batch, max_queue
        self.n_requests = 0
        self._waiting: deque[tuple[Job, asyncio.Future[Any]]] = deque()
        self._thread = ThreadPoolExecutor(1)
        self._feeder: asyncio.Task[None] | None = None

    @contextmanager
    def place(self) -> Iterator[None]:
        """One request's place in the queue, which it keeps over all of its jobs."""
        if self.n_requests >= self._max_queue:
            raise Busy(f"the server's queue of {self._max_queue} requests is full. Try again in a moment.")
        self.n_requests += 1
        try:
            yield
        finally:
            self.n_requests -= 1

    async def ask(self, method: str, argument: Any) -> Any:
        """A request that is one job."""
        with self.place():
            return await self.run(method, argument)

    async def run(self, method: str, argument: Any) -> Any:
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((Job.of(method, argument), future))
        if self._feeder is None or self._feeder.done():
            self._feeder = asyncio.create_task(self._feed())
        outcome = await future
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _feed(self) -> None:
        while self._waiting:
            taken = [self._waiting.popleft() for _ in range(min(self._max_batch, len(self._waiting)))]
            wanted = [(job, future) for job, future in taken if not future.cancelled()]
            outcomes = await asyncio.get_running_loop().run_in_executor(
                self._thread, self.worker.run, [job for job, _ in wanted]
            )
            for (_, future), outcome in zip(wanted, outcomes, strict=True):
                if not future.cancelled():
                    future.set_result(outcome)

    def close(self) -> None:
        self.worker.close()
        self._thread.shutdown(cancel_futures=True)
