"""grow-diag-final-and (Koehn et al. 2005): from the links both directions share towards those either has."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.align.links import Links
from otherwords.kernel import kernel

UNLINKED = -1
# Sides before corners, as (source, target) steps.
_NEIGHBOURS = np.array([(0, -1), (-1, 0), (0, 1), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)])


class Choices(NamedTuple):
    """One direction's alignment: for each word of one side, a position on the other, or `UNLINKED`."""

    positions: NDArray[np.int32]
    offsets: NDArray[np.int64]  # (n_pairs + 1,)


class _Growth(NamedTuple):
    """One pair. Each link is some word's choice, so a flag for each word holds them all."""

    choices: NDArray[np.int32]  # (2, longest): the source words' choices, then the target words'
    kept: NDArray[np.bool_]  # (2, longest): whether that choice is a link
    covered: NDArray[np.bool_]  # (2, longest): whether the word has any link


def grow_diag_final_and(of_source: Choices, of_target: Choices) -> Links:
    """
    >>> offsets = np.int64([0, 3])
    >>> of_source, of_target = Choices(np.int32([0, 0, 2]), offsets), Choices(np.int32([0, -1, 0]), offsets)
    >>> grow_diag_final_and(of_source, of_target).pair(0)
    [(0, 0), (1, 0), (2, 2)]
    """
    lengths = np.diff(of_source.offsets), np.diff(of_target.offsets)
    if len(lengths[0]) != len(lengths[1]):
        raise ValueError("the two directions have different numbers of pairs")
    for (positions, _), own, other in zip((of_source, of_target), lengths, lengths[::-1], strict=True):
        if len(positions) != own.sum() or np.any((positions < UNLINKED) | (positions >= other.repeat(own))):
            raise ValueError("a choice lies outside its pair")
    shape = (2, max(side.max(initial=0) for side in lengths))
    growth = _Growth(np.empty(shape, np.int32), np.empty(shape, np.bool_), np.empty(shape, np.bool_))
    most = len(of_source.positions) + len(of_target.positions)
    links = Links(np.empty(most, np.int32), np.empty(most, np.int32), np.zeros_like(of_source.offsets))
    _symmetrize(of_source, of_target, growth, links)
    return Links(
        links.source[: links.offsets[-1]].copy(), links.target[: links.offsets[-1]].copy(), links.offsets
    )


@kernel
def _symmetrize(of_source: Choices, of_target: Choices, growth: _Growth, links: Links) -> None:
    for pair in range(len(links.offsets) - 1):
        n_source = _load(of_source, pair, growth, 0)
        n_target = _load(of_target, pair, growth, 1)
        for i in range(n_source):
            j = growth.choices[0, i]
            if j != UNLINKED and growth.choices[1, j] == i:
                _link(growth, i, j)
        while _grow(growth, n_source, n_target):
            pass
        for j in range(n_target):
            _link_if_both_free(growth, growth.choices[1, j], j)
        for i in range(n_source):
            _link_if_both_free(growth, i, growth.choices[0, i])
        end = links.offsets[pair]
        for i in range(n_source):
            for j in range(n_target):
                if _is_linked(growth, i, j):
                    links.source[end], links.target[end] = i, j
                    end += 1
        links.offsets[pair + 1] = end


@kernel
def _load(choices: Choices, pair: int, growth: _Growth, side: int) -> int:
    start, end = choices.offsets[pair], choices.offsets[pair + 1]
    for word in range(end - start):
        growth.choices[side, word] = choices.positions[start + word]
        growth.kept[side, word] = growth.covered[side, word] = False
    return end - start


@kernel
def _grow(growth: _Growth, n_source: int, n_target: int) -> bool:
    """Add each choice that touches a link and covers a new word. Returns whether there was one."""
    grown = False
    for i in range(n_source):
        for j in range(n_target):
            if not _is_linked(growth, i, j):
                continue
            for step in range(len(_NEIGHBOURS)):
                near_i, near_j = i + _NEIGHBOURS[step, 0], j + _NEIGHBOURS[step, 1]
                if (
                    0 <= near_i < n_source
                    and 0 <= near_j < n_target
                    and not (growth.covered[0, near_i] and growth.covered[1, near_j])
                    and (growth.choices[0, near_i] == near_j or growth.choices[1, near_j] == near_i)
                ):
                    _link(growth, near_i, near_j)
                    grown = True
    return grown


@kernel(inline=True)
def _is_linked(growth: _Growth, i: int, j: int) -> bool:
    return (growth.choices[0, i] == j and growth.kept[0, i]) or (
        growth.choices[1, j] == i and growth.kept[1, j]
    )


@kernel
def _link(growth: _Growth, i: int, j: int) -> None:
    growth.kept[0, i] |= growth.choices[0, i] == j
    growth.kept[1, j] |= growth.choices[1, j] == i
    growth.covered[0, i] = growth.covered[1, j] = True


@kernel
def _link_if_both_free(growth: _Growth, i: int, j: int) -> None:
    if i != UNLINKED and j != UNLINKED and not growth.covered[0, i] and not growth.covered[1, j]:
        _link(growth, i, j)
