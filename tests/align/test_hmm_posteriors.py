from itertools import pairwise, product

import numpy as np
import pytest

from otherwords.align.hmm import JUMPS, diagonal_posteriors, hmm_posteriors, new_direction, new_trellis


def random_direction(rng, n_words, n_positions, peak=1):
    direction = new_direction(rng.uniform(0.05, 1, len(JUMPS)).astype(np.float32), max(n_words, n_positions))
    cells = direction.cells[: n_words * n_positions].reshape(n_words, n_positions)
    cells[:] = rng.uniform(0.01, 1, cells.shape) ** peak
    direction.null[:] = rng.uniform(0.01, 0.3, len(direction.null)) ** peak
    return direction, cells


def enumerate_alignments(direction, emissions):
    n_words, n_positions = emissions.shape
    weight = dict(zip(JUMPS.tolist(), direction.jumps.tolist(), strict=True))
    posteriors, jump_counts, total = np.zeros(emissions.shape), np.zeros(len(JUMPS)), 0
    for alignment in product([None, *range(n_positions)], repeat=n_words):
        linked = [(word, position) for word, position in enumerate(alignment) if position is not None]
        path = [-1, *(position for _, position in linked), n_positions]
        probability = np.prod(
            [direction.null[w] if p is None else emissions[w, p] for w, p in enumerate(alignment)]
        )
        for start, end in pairwise(path):
            probability *= weight[end - start] / sum(weight[to - start] for to in range(n_positions + 1))
        for link in linked:
            posteriors[link] += probability
        np.add.at(jump_counts, np.searchsorted(JUMPS, np.diff(path)), probability)
        total += probability
    return posteriors / total, jump_counts / total


@pytest.mark.parametrize(("n_words", "n_positions"), [(1, 1), (1, 4), (4, 1), (3, 3), (4, 3), (3, 5), (5, 2)])
def test_posteriors_and_jump_counts_match_enumeration(rng, n_words, n_positions):
    direction, cells = random_direction(rng, n_words, n_positions)
    posteriors, jump_counts = enumerate_alignments(direction, cells)
    hmm_posteriors(direction, n_words, n_positions, 0.0, new_trellis(5))
    assert cells == pytest.approx(posteriors, abs=1e-5)
    assert direction.jump_counts == pytest.approx(jump_counts, abs=1e-5)


def test_a_beam_changes_little(rng):
    direction, cells = random_direction(rng, 4, 5, peak=4)
    posteriors, _ = enumerate_alignments(direction, cells)
    hmm_posteriors(direction, 4, 5, 0.01, new_trellis(5))
    assert np.any(cells == 0)
    assert cells == pytest.approx(posteriors, abs=0.05)


def test_a_beam_never_drops_every_state():
    direction = new_direction(np.ones(len(JUMPS), np.float32), 300)
    direction.cells[:], direction.null[:] = 1e-9, 0
    hmm_posteriors(direction, 3, 300, 0.01, new_trellis(300))
    assert direction.cells[:900].reshape(3, 300).sum(axis=1) == pytest.approx(1, abs=1e-3)


def test_the_diagonal_model_weighs_emissions_by_distance(rng):
    direction, cells = random_direction(rng, 3, 7)
    distances = (np.arange(7) + 0.5) / 7 - (np.arange(3)[:, None] + 0.5) / 3
    expected = cells / (1 + (6 * distances) ** 2)
    diagonal_posteriors(direction, 3, 7, 6.0)
    assert cells == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-6)
