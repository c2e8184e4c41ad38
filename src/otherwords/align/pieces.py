"""Cutting very long pairs along their diagonal, so that time and memory stay linear in a line's length."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.align.links import Links
from otherwords.text.vocabulary import offsets_of

Offsets = NDArray[np.int64]


class Pieces(NamedTuple):
    """Finer offsets into the same words. Pair `k` became pieces `firsts[k]:firsts[k + 1]`."""

    source: Offsets
    target: Offsets
    firsts: Offsets


def cut(source: Offsets, target: Offsets, max_words: int) -> Pieces:
    """
    >>> [offsets.tolist() for offsets in cut(np.int64([0, 2, 9]), np.int64([0, 0, 3]), max_words=3)]
    [[0, 2, 4, 6, 9], [0, 0, 1, 2, 3], [0, 1, 4]]
    """
    longer = np.maximum(np.diff(source), np.diff(target))
    n_pieces = np.maximum(-(-longer // max_words), 1)
    firsts = offsets_of(n_pieces)
    rank, among = np.arange(firsts[-1]) - firsts[:-1].repeat(n_pieces), n_pieces.repeat(n_pieces)

    def finer(offsets: Offsets) -> Offsets:
        starts = offsets[:-1].repeat(n_pieces) + np.diff(offsets).repeat(n_pieces) * rank // among
        return np.append(starts, offsets[-1]).astype(np.int64, copy=False)

    return Pieces(finer(source), finer(target), firsts)


def rejoin(links: Links, pieces: Pieces) -> Links:
    """The links of the pieces, shifted in place to count from the start of their pair."""
    for pair in np.flatnonzero(np.diff(pieces.firsts) > 1):
        first, end = pieces.firsts[pair : pair + 2]
        span, n_links = (
            slice(links.offsets[first], links.offsets[end]),
            np.diff(links.offsets[first : end + 1]),
        )
        for positions, offsets in ((links.source, pieces.source), (links.target, pieces.target)):
            positions[span] += (offsets[first:end] - offsets[first]).repeat(n_links)
    return links._replace(offsets=links.offsets[pieces.firsts])
