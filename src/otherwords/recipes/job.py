"""What a running stage works with: its folder, the workers, and its part of the report."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from otherwords import progress
from otherwords.parallel import batched, shards_to
from otherwords.recipes.blocks import Block
from otherwords.recipes.workers import Workers

T = TypeVar("T")


@dataclass
class Job:
    folder: Path  # for the outputs; it is renamed when the stage ends, so store no path into it
    scratch: Path  # outlives an interruption, and is deleted when the stage ends
    workers: Workers
    labels: Mapping[str, str] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    _n_maps: int = 0

    @property
    def threads(self) -> int:
        """For work that is not sharded. No output may depend on it."""
        return self.workers.threads

    def label(self, path: str) -> str:
        """An input's name in the recipe. See `Stage.shows_names`."""
        return self.labels.get(path, Path(path).name)

    def count(self, counts: Mapping[str, int]) -> None:
        """Add to the counts of data that the report gives for this stage."""
        for name, count in counts.items():
            self.counts[name] = self.counts.get(name, 0) + int(count)

    def show(self, *blocks: Block) -> None:
        self.blocks += blocks

    def map(
        self, function: Callable[[list[T]], Iterable[Any]], items: Iterable[T], shard_size: int
    ) -> Iterator[Any]:
        """What `function` gives for each shard of `items`, joined up in order.

        It may run in another process or on another machine: make it a module's function, a stage's method or
        a `partial` of one, and let it use one thread and open models with `workers.reopen`. Its results go
        through JSON, and are saved, so that an interrupted stage repeats no finished shard.
        """
        self._n_maps += 1
        total = len(items) if isinstance(items, Sized) else None
        saved = self.scratch / f"map-{self._n_maps}-by-{shard_size}.jsonl"
        return self._map(function, batched(items, shard_size), saved, total)

    def _map(
        self,
        function: Callable[[list[T]], Iterable[Any]],
        shards: Iterator[list[T]],
        saved: Path,
        total: int | None,
    ) -> Iterator[Any]:
        sizes = deque[int]()

        def measured(shard: list[T]) -> list[T]:
            sizes.append(len(shard))
            return shard

        with progress.step("Working through shards", total) as advance, saved.open("a+b") as stream:
            # Shards are saved in order, a line each, so those that are done are the first ones.
            for found in _whole_lines(stream):
                advance(len(next(shards, ())))
                yield from found
            for text in self.workers.map(partial(_as_json, function), map(measured, shards)):
                stream.write(f"{text}\n".encode())
                stream.flush()
                advance(sizes.popleft())
                yield from json.loads(text)

    def sharing(self) -> AbstractContextManager[None]:
        """A block in which the library's own `shard_map`s go to the cluster, if there is one."""
        return shards_to(self.workers.map if self.workers.is_cluster else None)


def _whole_lines(stream: BinaryIO) -> Iterator[list[Any]]:
    """The saved results. What an interruption left half-written is cut off, for new ones to follow."""
    end = stream.seek(0)
    with suppress(ValueError):
        while (line := stream.readline()).endswith(b"\n"):
            yield json.loads(line)
            end += len(line)
    stream.truncate(stream.seek(end))


def _as_json(function: Callable[[list[T]], Iterable[Any]], shard: list[T]) -> str:
    return json.dumps(list(function(shard)))
