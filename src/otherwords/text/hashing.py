"""Words as 64-bit hashes, straight from UTF-8 bytes, for text too large to make Python strings of.

Equal hashes are taken for equal words: among a hundred million, two collide once in 3,700 runs.
"""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.prefetch import prefetch

# Stored phrase tables hold hashes made from SEED and `extend_hash`, so neither may change.
SEED = np.uint64(0xCBF29CE484222325)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_AHEAD = 12
_WORD = re.compile(rb"\S+")
_NEWLINE, _SPACE = b"\n "


class HashedLines(NamedTuple):
    """Line `i` has the words `offsets[i]:offsets[i + 1]`."""

    hashes: NDArray[np.uint64]
    starts: NDArray[np.int32]  # of each word, in bytes
    offsets: NDArray[np.int64]


@kernel(inline=True)
def extend_hash(so_far: Any, unit: Any) -> Any:
    """The hash of a sequence with one more byte or character."""
    mixed = (so_far ^ np.uint64(unit)) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(32))


@kernel(inline=True)
def is_space(byte: Any) -> Any:
    return (byte == _SPACE) | ((byte >= 9) & (byte <= 13))


def hash_words(block: bytes) -> HashedLines:
    """Split lines that each end in LF at ASCII white space, as KenLM does.

    >>> lines = hash_words(b"a b\\n\\n a\\n")
    >>> lines.offsets.tolist(), lines.starts.tolist(), bool(lines.hashes[0] == lines.hashes[2])
    ([0, 2, 2, 3], [0, 2, 6], True)
    """
    most_words = len(block) // 2 + 1
    lines = HashedLines(
        np.empty(most_words, np.uint64), np.empty(most_words, np.int32), np.empty(len(block) + 2, np.int64)
    )
    n_lines = _hash_words(np.frombuffer(block, np.uint8), lines)
    n_words = lines.offsets[n_lines]
    return HashedLines(lines.hashes[:n_words], lines.starts[:n_words], lines.offsets[: n_lines + 1].copy())


def words_at(block: bytes, starts: NDArray[np.int32]) -> list[str]:
    """The words that start at these bytes."""
    matches = (_WORD.match(block, start) for start in starts.tolist())
    return [match[0].decode(errors="replace") for match in matches if match]


@kernel
def _hash_words(data: NDArray[np.uint8], lines: HashedLines) -> int:
    # Free of branches, which word ends would mispredict: each byte writes, and only an end moves on.
    n_words = n_lines = np.uint64(0)
    start, so_far = 0, SEED
    lines.offsets[0] = 0
    for i in range(len(data)):
        space = is_space(data[i])
        lines.hashes[n_words], lines.starts[n_words] = so_far, start
        n_words += np.uint64(space & (i > start))
        lines.offsets[n_lines + np.uint64(1)] = n_words
        n_lines += np.uint64(data[i] == _NEWLINE)
        start = i + 1 if space else start
        so_far = SEED if space else extend_hash(so_far, data[i])
    return int(n_lines)


class HashIndex:
    """Numbers hashes from 0, in order of first sight, in 16 to 32 bytes each.

    >>> index = HashIndex()
    >>> index.add(np.array([7, 9, 7], np.uint64)).tolist(), index.find(np.array([9, 8], np.uint64)).tolist()
    ([0, 1, 0], [1, -1])
    """

    def __init__(self) -> None:
        self._size = 0
        self._hashes = np.empty(512, np.uint64)
        self._slots = np.full(1024, -1, np.int32)

    def __len__(self) -> int:
        return self._size

    def add(self, hashes: NDArray[np.uint64]) -> NDArray[np.int32]:
        hashes = np.require(hashes, np.uint64, ["C", "W"])
        ids = np.empty(len(hashes), np.int32)
        done = 0
        while done < len(hashes):
            if self._size == len(self._hashes):
                self.reserve(2 * self._size)
            n_done, self._size = _look_up(
                self._slots, self._hashes, self._size, hashes[done:], ids[done:], True
            )
            done += n_done
        return ids

    def find(self, hashes: NDArray[np.uint64]) -> NDArray[np.int32]:
        """The number of each hash, or -1. Threads may call this at once."""
        ids = np.empty(len(hashes), np.int32)
        _look_up(self._slots, self._hashes, self._size, np.require(hashes, np.uint64, ["C", "W"]), ids, False)
        return ids

    def reserve(self, capacity: int) -> None:
        if capacity > len(self._hashes):
            known, self._size = self._hashes[: self._size], 0
            self._hashes, self._slots = np.empty(capacity, np.uint64), np.full(2 * capacity, -1, np.int32)
            self.add(known)


def join_hashes(first: NDArray[np.uint64], second: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each ordered pair of hashes."""
    mixed = first * _MULTIPLIER
    mixed ^= mixed >> np.uint64(29)
    mixed += second
    return mixed


def first_sights(ids: NDArray[np.int32], n_before: int) -> NDArray[np.bool_]:
    """Which of the ids from `HashIndex.add` were new to an index that held `n_before`."""
    return np.diff(np.maximum.accumulate(np.maximum(ids, n_before - 1)), prepend=n_before - 1) > 0


@kernel(inline=True)
def _first_slot(hashed: Any, n_slots: int) -> Any:
    return np.int64((hashed * _MULTIPLIER >> np.uint64(32)) * np.uint64(n_slots) >> np.uint64(32))


@kernel
def _look_up(
    slots: NDArray[np.int32],
    known: NDArray[np.uint64],
    size: int,
    hashes: NDArray[np.uint64],
    ids: NDArray[np.int32],
    adding: bool,
) -> tuple[int, int]:
    """Stops when `known` is full. Gives the number of hashes done, and the new size."""
    for i in range(len(hashes)):
        if i + 2 * _AHEAD < len(hashes):
            prefetch(slots, _first_slot(hashes[i + 2 * _AHEAD], len(slots)))
            prefetch(known, slots[_first_slot(hashes[i + _AHEAD], len(slots))])
        slot = _first_slot(hashes[i], len(slots))
        while slots[slot] >= 0 and known[slots[slot]] != hashes[i]:
            slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
        if adding and slots[slot] < 0:
            if size == len(known):
                return i, size
            slots[slot], known[size] = size, hashes[i]
            size += 1
        ids[i] = slots[slot]
    return len(hashes), size
