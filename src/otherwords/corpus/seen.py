"""Finding repeats in a stream, at eight bytes for each distinct item."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray


class Seen:
    """A set of hashes, as sorted runs of halving sizes in one array.

    >>> seen = Seen()
    >>> seen.add(np.array([5, 3, 5], np.uint64)).tolist(), seen.add(np.array([4, 3], np.uint64)).tolist()
    ([False, False, True], [False, True])
    """

    def __init__(self) -> None:
        self._hashes = np.empty(0, np.uint64)
        self._bounds = [0]

    def add(self, hashes: NDArray[np.uint64]) -> NDArray[np.bool_]:
        """Add hashes, and say which had come before."""
        distinct, firsts = np.unique(hashes, return_index=True)
        new = ~self.holds(distinct)
        self._push(distinct[new])
        repeated = np.ones(len(hashes), bool)
        repeated[firsts[new]] = False
        return repeated

    def holds(self, hashes: NDArray[np.uint64]) -> NDArray[np.bool_]:
        found = np.zeros(hashes.shape, bool)
        for start, stop in pairwise(self._bounds):
            run = self._hashes[start:stop]
            found |= run.take(run.searchsorted(hashes), mode="clip") == hashes
        return found

    def _push(self, run: NDArray[np.uint64]) -> None:
        if not len(run):
            return
        bounds, size = self._bounds, len(self._hashes) + len(run)
        self._hashes.resize(size, refcheck=False)  # in place, so that there is never a second copy
        self._hashes[bounds[-1] :] = run
        while len(bounds) > 1 and bounds[-1] - bounds[-2] < 2 * (size - bounds[-1]):
            bounds.pop()
        self._hashes[bounds[-1] :].sort()
        bounds.append(size)
