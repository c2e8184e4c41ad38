"""Tables over 64-bit keys. Two phrases or search states with one key are taken to be the same."""

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import as_int, kernel
from otherwords.text.hashing import HashIndex, first_sights

ODD = np.uint64(0xD6E8FEB86659FD93)  # multiplying by it spreads a key's low bits upward and loses none


@kernel(inline=True)
def slot_of(key: np.uint64, n_slots: int) -> int:
    """Where a key starts its search in a table whose size is a power of two."""
    return as_int((key * ODD) >> np.uint64(33)) & (n_slots - 1)


def table_size(n_keys: int) -> int:
    return 1 << (2 * n_keys).bit_length()


def number_keys(keys: NDArray[np.uint64]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Number the distinct keys in order of first sight; also give where each was first seen.

    >>> [part.tolist() for part in number_keys(np.array([7, 3, 7, 9], np.uint64))]
    [[0, 1, 0, 2], [0, 1, 3]]
    """
    index = HashIndex()
    index.reserve(len(keys))
    numbers = index.add(keys)
    return numbers, np.flatnonzero(first_sights(numbers, 0))
