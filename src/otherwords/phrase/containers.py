"""A max-heap and a hash map for kernels, in arrays that the caller made large enough."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.phrase.hashing import slot_of

MAX_ITEMS = 1 << 26
_LEAST = np.iinfo(np.int64).min
MAP_ITEM = np.dtype([("key", np.uint64), ("value", np.int64)])  # a value of -1 marks a free place


def empty_heap(capacity: int) -> NDArray[np.int64]:
    assert capacity <= MAX_ITEMS
    return np.empty(capacity + 3, np.int64)  # `pop` reads a whole family of children


@kernel(inline=True)
def heap_item(priority: float, index: int) -> int:
    """One integer that orders as `priority` does, to 8 digits, and has `index` in its low bits."""
    bits = np.float64(priority).view(np.int64)
    return (bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF)) & -MAX_ITEMS | index  # type: ignore[return-value]


@kernel(inline=True)
def index_of(item: int) -> int:
    return item & (MAX_ITEMS - 1)


@kernel(inline=True)
def push(heap: NDArray[np.int64], size: int, item: int) -> int:
    """Returns the new size. The heap has four children to a node, and unsigned indices spare a check."""
    at = size
    while at > 0 and heap[np.uint64((at - 1) >> 2)] < item:
        heap[np.uint64(at)] = heap[np.uint64((at - 1) >> 2)]
        at = (at - 1) >> 2
    heap[np.uint64(at)] = item
    return size + 1


@kernel
def pop(heap: NDArray[np.int64], size: int) -> tuple[int, int]:
    """Returns the greatest item, and the new size."""
    size -= 1
    top, last = heap[0], heap[size]
    heap[size] = heap[size + 1] = heap[size + 2] = _LEAST
    # The hole sinks to a leaf with no branch to mispredict; the last item then rises from there.
    at = 0
    while 4 * at + 1 < size:
        first = 4 * at + 1
        a, b = heap[np.uint64(first)], heap[np.uint64(first + 1)]
        c, d = heap[np.uint64(first + 2)], heap[np.uint64(first + 3)]
        left, right = max(a, b), max(c, d)
        heap[np.uint64(at)] = max(left, right)
        at = first + (right > left) * (2 + (d > c)) + (right <= left) * (b > a)
    push(heap, at, last)
    return top, size


@kernel(inline=True)
def clear(table: NDArray[Any]) -> None:
    for i in range(len(table)):
        table[i].value = -1


@kernel
def exchange(table: NDArray[Any], key: np.uint64, value: int) -> int:
    """Store `value` under `key`, and return what was there, or -1. The table's size is a power of two."""
    slot = slot_of(key, len(table))
    while table[slot].value >= 0 and table[slot].key != key:
        slot = (slot + 1) & (len(table) - 1)
    before = table[slot].value
    table[slot].key, table[slot].value = key, value
    return before
