"""Running shards on this machine's cores. `cluster.py` runs them on other machines."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from otherwords.errors import OtherwordsError
from otherwords.parallel import bounded_map, core_count

T = TypeVar("T")
R = TypeVar("R")

_SHARDS_IN_FLIGHT_A_WORKER = 4
_MOST_KEPT_OPEN = 16

_local = threading.local()


def reopen(opener: Callable[..., T], *arguments: Any, **options: Any) -> T:
    """`opener(*arguments, **options)`, called once by each worker: `reopen(load, path, threads=1)`."""
    opened = vars(_local).setdefault("opened", {})
    key = opener, repr((arguments, options))
    if key not in opened:
        if len(opened) >= _MOST_KEPT_OPEN:
            del opened[next(iter(opened))]
        opened[key] = opener(*arguments, **options)
    return opened[key]


def close_reopened() -> None:
    vars(_local).pop("opened", None)


def timed(function: Callable[[T], R], shard: T) -> tuple[R, float]:
    """The result, and the CPU seconds that it took."""
    start = time.process_time()
    return function(shard), time.process_time() - start


class Workers:
    """A process for each core, since decoding and answer sets spend much of their time in Python."""

    is_cluster = False

    def __init__(self, threads: int | None = None):
        self.threads = threads or core_count()
        self.cpu_seconds = 0.0  # spent in other processes

    def map(self, function: Callable[[T], R], shards: Iterable[T]) -> Iterator[R]:
        """In order, with a bounded number in flight."""
        shards = iter(shards)
        first = list(islice(shards, self.threads))
        if len(first) < 2:  # not worth starting a process
            yield from map(function, chain(first, shards))
            return
        context = multiprocessing.get_context("spawn")
        try:
            with ProcessPoolExecutor(len(first), context, initializer=_start_worker) as executor:
                task = partial(timed, function)
                yield from self._through(executor, task, chain(first, shards), lambda: len(first))
        except BrokenProcessPool:
            raise OtherwordsError(
                "a worker process died, perhaps for lack of memory. "
                "Run the recipe again to resume, with fewer --threads."
            ) from None

    def _through(
        self,
        executor: Executor,
        task: Callable[[T], tuple[R, float]],
        shards: Iterable[T],
        n_workers: Callable[[], int],
    ) -> Iterator[R]:
        results = bounded_map(executor, task, shards, lambda: _SHARDS_IN_FLIGHT_A_WORKER * n_workers())
        for result, seconds in results:
            self.cpu_seconds += seconds
            yield result

    @contextmanager
    def serving(self, module: str) -> Iterator[None]:
        """A block in which the stage that `module` declares is run."""
        try:
            yield
        finally:
            close_reopened()

    def close(self) -> None:
        pass


def _start_worker() -> None:
    """Ctrl-C ends a worker quietly, and a killed run leaves none behind."""

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
