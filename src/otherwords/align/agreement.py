"""One pass over some pairs, in which the two directions agree on each link (Liang et al. 2006).

While training, a link counts for the geometric mean of its two posteriors. Counts too small to matter are
dropped, which keeps the table about as large as a dictionary and not as large as the corpus.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.align.counts import pair_key
from otherwords.align.hmm import (
    Direction,
    Floats,
    Trellis,
    diagonal_posteriors,
    hmm_posteriors,
    new_direction,
    new_trellis,
)
from otherwords.align.lexicon import Lexicon, Words, fill_emissions, load_words, new_words
from otherwords.align.links import Links
from otherwords.align.stems import Side
from otherwords.align.symmetrize import UNLINKED, Choices, grow_diag_final_and
from otherwords.kernel import kernel

BEAM = 0.01
TENSION = 6.0
LEAST_COUNT = 0.1
LEAST_POSTERIOR = 0.25
_LEAST_PRODUCT = np.float32(LEAST_COUNT**2)


class Model(NamedTuple):
    lexicon: Lexicon
    jumps: tuple[Floats, Floats]  # for emitting source words, and target words
    hmm: bool  # or else the diagonal model


class Expectations(NamedTuple):
    keys: NDArray[np.uint64]  # pairs of stems, with repeats
    counts: Floats
    jump_counts: NDArray[np.float64]  # (2, len(JUMPS))


class _Workspace(NamedTuple):
    of_source: Direction
    of_target: Direction
    source: Words
    target: Words
    trellis: Trellis


def expect(source: Side, target: Side, model: Model, rounding: bool) -> Expectations:
    """The E step. With `rounding`, small counts are pooled and given to one link in turn, instead of dropped.

    The first pass needs that: it knows nothing yet, so all of its counts are small.
    """
    workspace = _workspace(source, target, model)
    # A pair's counts sum to at most sqrt(n * m), so to at most its mean length.
    most = int((_n_words(source) + _n_words(target)) / 2 / LEAST_COUNT * 1.01) + 1
    keys, counts = np.empty(most, np.uint64), np.empty(most, np.float32)
    end = _expect(source, target, model, workspace, rounding, keys, counts)
    jump_counts = np.stack([workspace.of_source.jump_counts, workspace.of_target.jump_counts])
    return Expectations(keys[:end], counts[:end], jump_counts)


def decode(source: Side, target: Side, model: Model) -> Links:
    """Each word chooses the position with the best mean of the two posteriors. Then symmetrise."""
    of_source, of_target = (
        Choices(np.full(_n_words(side), UNLINKED, np.int32), side.offsets - side.offsets[0])
        for side in (source, target)
    )
    _choose(source, target, model, _workspace(source, target, model), of_source, of_target)
    return grow_diag_final_and(of_source, of_target)


def _n_words(side: Side) -> int:
    return int(side.offsets[-1] - side.offsets[0])


def _workspace(source: Side, target: Side, model: Model) -> _Workspace:
    longest = max(int(np.diff(side.offsets).max()) for side in (source, target))
    of_source, of_target = (new_direction(jumps, longest) for jumps in model.jumps)
    return _Workspace(of_source, of_target, new_words(longest), new_words(longest), new_trellis(longest))


@kernel
def _posteriors(source: Side, target: Side, pair: int, model: Model, work: _Workspace) -> tuple[int, int]:
    source_words = load_words(source, pair, model.lexicon.source, work.source, work.of_source)
    target_words = load_words(target, pair, model.lexicon.target, work.target, work.of_target)
    n_source, n_target = len(source_words.stems), len(target_words.stems)
    if n_source == 0 or n_target == 0:
        return 0, 0
    fill_emissions(model.lexicon, source_words, target_words, work.of_source.cells, work.of_target.cells)
    if model.hmm:
        hmm_posteriors(work.of_source, n_source, n_target, BEAM, work.trellis)
        hmm_posteriors(work.of_target, n_target, n_source, BEAM, work.trellis)
    else:
        diagonal_posteriors(work.of_source, n_source, n_target, TENSION)
        diagonal_posteriors(work.of_target, n_target, n_source, TENSION)
    return n_source, n_target


@kernel
def _expect(
    source: Side,
    target: Side,
    model: Model,
    work: _Workspace,
    rounding: bool,
    keys: NDArray[np.uint64],
    counts: Floats,
) -> int:
    end, pool = 0, 0.0
    for pair in range(len(source.offsets) - 1):
        n_source, n_target = _posteriors(source, target, pair, model, work)
        for i in range(n_source):
            row, column = work.of_source.cells[i * n_target :], work.of_target.cells[i:]
            for j in range(n_target):
                product = row[j] * column[np.uint64(j * n_source)]
                if product < _LEAST_PRODUCT:
                    if not rounding:
                        continue
                    pool += np.sqrt(product)
                    if pool < LEAST_COUNT:
                        continue
                    pool -= LEAST_COUNT
                keys[end] = pair_key(work.source.stems[i], work.target.stems[j])
                counts[end] = max(np.sqrt(product), LEAST_COUNT)
                end += 1
    return end


@kernel
def _choose(
    source: Side, target: Side, model: Model, work: _Workspace, of_source: Choices, of_target: Choices
) -> None:
    for pair in range(len(source.offsets) - 1):
        n_source, n_target = _posteriors(source, target, pair, model, work)
        forward, backward = work.of_source.cells, work.of_target.cells
        _choose_for(of_source.positions[of_source.offsets[pair] :], forward, backward, n_source, n_target)
        _choose_for(of_target.positions[of_target.offsets[pair] :], backward, forward, n_target, n_source)


@kernel
def _choose_for(
    chosen: NDArray[np.int32], own: Floats, other: Floats, n_words: int, n_positions: int
) -> None:
    for word in range(n_words):
        row, column, best = own[word * n_positions :], other[word:], np.float32(2 * LEAST_POSTERIOR)
        for position in range(n_positions):
            both = row[position] + column[np.uint64(position * n_words)]
            if both > best:
                chosen[word], best = position, both
