"""Spreading work over cores. Kernels release the GIL, so threads are enough for them."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_elsewhere: ContextVar[Mapper | None] = ContextVar("elsewhere", default=None)


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """
    >>> list(batched("abcde", 2))
    [['a', 'b'], ['c', 'd'], ['e']]
    """
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def bounded_map(
    executor: Executor, function: Callable[[T], R], items: Iterable[T], in_flight: int | Callable[[], int]
) -> Iterator[R]:
    """Like `executor.map`, in order, but it reads only `in_flight` items ahead, so memory stays flat."""
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            while len(pending) >= (in_flight() if callable(in_flight) else in_flight):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def thread_map(function: Callable[[T], R], items: Iterable[T], threads: int | None = None) -> Iterator[R]:
    """`map` on `threads` threads (default: every core), in order.

    >>> list(thread_map(abs, [-1, 2, -3]))
    [1, 2, 3]
    """
    threads = threads or core_count()
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as executor:
        yield from bounded_map(executor, function, items, in_flight=4 * threads)


def shard_map(function: Callable[[T], R], shards: Iterable[T], threads: int | None = None) -> Iterator[R]:
    """`thread_map` for a function that changes nothing, and so may run on another machine."""
    mapper = _elsewhere.get()
    return mapper(function, shards) if mapper else thread_map(function, shards, threads)


@contextmanager
def shards_to(mapper: Mapper | None) -> Iterator[None]:
    """Inside this block, `shard_map` hands its work to `mapper`."""
    token = _elsewhere.set(mapper)
    try:
        yield
    finally:
        _elsewhere.reset(token)
