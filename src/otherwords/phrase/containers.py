"""A max-heap and a hash map for kernels, in arrays that the caller made large enough."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.phrase.hashing import slot_of

HEAP_ITEM = np.dtype([("priority", np.float64), ("value", np.int64)])
MAP_ITEM = np.dtype([("key", np.uint64), ("value", np.int64)])  # a value of -1 marks a free place


@kernel
def push(heap: NDArray[Any], size: int, priority: float, value: int) -> int:
    """Returns the new size."""
    at = size
    while at > 0 and heap[(at - 1) >> 1].priority < priority:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at].priority, heap[at].value = priority, value
    return size + 1


@kernel
def pop(heap: NDArray[Any], size: int) -> tuple[int, int]:
    """Returns the value with the highest priority, and the new size."""
    top, size = heap[0].value, size - 1
    # The hole sinks to a leaf with no branch to mispredict; the last item then rises from there.
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[child + 1].priority > heap[child].priority
        heap[at] = heap[child]
        at = child
    push(heap, at, heap[size].priority, heap[size].value)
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
