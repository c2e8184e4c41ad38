"""64-bit keys for phrases and search states. Two things with one key are taken to be the same thing."""

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel

SEED = np.uint64(0x243F6A8885A308D3)
ODD = np.uint64(0x9E3779B97F4A7C15)


@kernel(inline=True)
def mix(key: np.uint64, value: int) -> np.uint64:
    """The key of a sequence, from the key of all but its last value. Stored tables depend on it."""
    key = (key ^ np.uint64(value)) * ODD
    return key ^ (key >> np.uint64(32))


@kernel(inline=True)
def slot_of(key: np.uint64, n_slots: int) -> int:
    """Where a key starts its search in a table whose size is a power of two."""
    return np.int64((key * ODD) >> np.uint64(33)) & (n_slots - 1)  # type: ignore[return-value]


def table_size(n_keys: int) -> int:
    return 1 << (2 * n_keys).bit_length()


def number_keys(keys: NDArray[np.uint64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Number the distinct keys in order of first sight; also give where each was first seen.

    >>> [part.tolist() for part in number_keys(np.array([7, 3, 7, 9], np.uint64))]
    [[0, 1, 0, 2], [0, 1, 3]]
    """
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    slots = np.full(table_size(len(keys)), -1, np.int32)
    n_distinct = _number_keys(np.ascontiguousarray(keys), slots, numbers, firsts)
    return numbers, firsts[:n_distinct].copy()


@kernel
def _number_keys(
    keys: NDArray[np.uint64], slots: NDArray[np.int32], numbers: NDArray[np.int32], firsts: NDArray[np.int32]
) -> int:
    n_distinct = 0
    for i in range(len(keys)):
        slot = slot_of(keys[i], len(slots))
        while slots[slot] >= 0 and keys[slots[slot]] != keys[i]:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot] = firsts[n_distinct] = i
            numbers[i] = n_distinct
            n_distinct += 1
        else:
            numbers[i] = numbers[slots[slot]]
    return n_distinct
