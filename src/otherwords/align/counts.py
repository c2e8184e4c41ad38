"""Expected link counts for pairs of stems, in an open-addressing hash table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class Table(NamedTuple):
    keys: NDArray[np.uint64]  # a power of two of them, 0 where free
    counts: NDArray[np.float32]


@kernel(inline=True)
def pair_key(source: int, target: int) -> np.uint64:
    return np.uint64(source + 1) << _HALF | np.uint64(target)


@kernel(inline=True)
def slot_of(table: Table, key: np.uint64) -> np.uint64:
    """The slot that holds `key`, or the free one, with a count of 0, where it would go."""
    mask = np.uint64(len(table.keys) - 1)
    slot = (key * _MIX) >> _HALF & mask
    # One test for both ways to stop, since which of them it is cannot be predicted.
    while min(table.keys[slot] ^ key, table.keys[slot]):
        slot = (slot + np.uint64(1)) & mask
    return slot


def totals_of(table: Table, n_source: int, n_target: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The counts summed for each source stem, and for each target stem."""
    filled = np.flatnonzero(table.keys)
    sources, targets = np.divmod(table.keys[filled].astype(np.int64), 1 << 32)
    counts = table.counts[filled]
    by_source, by_target = np.bincount(sources - 1, counts, n_source), np.bincount(targets, counts, n_target)
    return by_source.astype(np.float64), by_target.astype(np.float64)


class Tally:
    """A table being filled. It grows to stay at most half full."""

    def __init__(self) -> None:
        self.table, self._filled = _empty(1), 0

    def add(self, keys: NDArray[np.uint64], counts: NDArray[np.float32]) -> None:
        if 2 * (self._filled + len(keys)) > len(self.table.keys):
            old, self.table = self.table, _empty(2 * (self._filled + len(keys)))
            _add(self.table, old.keys, old.counts)
        self._filled += _add(self.table, keys, counts)


def _empty(at_least: int) -> Table:
    size = 1 << at_least.bit_length()
    return Table(np.zeros(size, np.uint64), np.zeros(size, np.float32))


@kernel
def _add(table: Table, keys: NDArray[np.uint64], counts: NDArray[np.float32]) -> int:
    new = 0
    for index, key in enumerate(keys):
        if key:
            slot = slot_of(table, key)
            new += table.keys[slot] == 0
            table.keys[slot] = key
            table.counts[slot] += counts[index]
    return new
