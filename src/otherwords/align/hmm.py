"""One direction's link posteriors under an HMM (Vogel et al. 1996; Och and Ney 2003).

Each word is emitted by a position on the other side, reached by a jump from the last position used, or by
nothing, which leaves that position as it is. State `p + 1` is position `p`; the first jump is from state 0,
and a last one goes past the end. The forward pass drops states below a share of their step's mass, which
leaves a handful, so a pair costs about n * m and not n * n * m.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel

MAX_WORDS = 300
_NO_JUMP = MAX_WORDS + 1  # a jump of `d` positions has index `_NO_JUMP + d`
JUMPS = np.arange(-_NO_JUMP, _NO_JUMP + 1)

Floats = NDArray[np.float32]


class Direction(NamedTuple):
    """A direction's jump model, what one pair needs of it, and the jumps counted so far."""

    jumps: Floats  # weights, by JUMPS
    cumulative: NDArray[np.float64]  # the sum of the weights before each
    jump_counts: NDArray[np.float64]
    cells: Floats  # (n_words * n_positions): emission probabilities going in, posteriors coming out
    null: Floats  # (n_words,): the probability of emission by nothing


class Trellis(NamedTuple):
    """The states that survive. Those after `k` words are in `starts[k]:starts[k + 1]`."""

    starts: NDArray[np.int64]
    states: NDArray[np.int64]
    forward: Floats
    backward: Floats
    scales: Floats  # (n_words,): 1 / the step's mass
    leaving: Floats  # by state: 1 / the weight of all jumps that it can make
    row: Floats  # by state


def new_direction(jumps: Floats, longest: int) -> Direction:
    cumulative = np.concatenate([[0], np.cumsum(jumps, dtype=np.float64)])
    cells, null = np.empty(longest * longest, np.float32), np.empty(longest, np.float32)
    return Direction(jumps, cumulative, np.zeros(len(JUMPS)), cells, null)


def new_trellis(longest: int) -> Trellis:
    size = longest + 2
    forward, backward = np.empty((2, size * size), np.float32)
    return Trellis(
        np.empty(size, np.int64),
        np.empty(size * size, np.int64),
        forward,
        backward,
        *np.empty((3, size), np.float32),
    )


@kernel
def hmm_posteriors(
    direction: Direction, n_words: int, n_positions: int, beam: float, trellis: Trellis
) -> None:
    for state in range(n_positions + 1):
        first = _NO_JUMP + 1 - state
        trellis.leaving[state] = 1 / (
            direction.cumulative[first + n_positions + 1] - direction.cumulative[first]
        )
    trellis.starts[0], trellis.starts[1], trellis.states[0], trellis.forward[0] = 0, 1, 0, 1
    beam = min(beam, 0.9 / (n_positions + 1))  # under the mean share, so that the best state survives
    for word in range(n_words):
        _step_forward(direction, word, n_positions, beam, trellis)
    _finish(direction, n_words, n_positions, trellis)
    for word in range(n_words - 1, -1, -1):
        _step_back(direction, word, n_positions, trellis)


@kernel(inline=True)
def _step_forward(direction: Direction, word: int, n_positions: int, beam: float, trellis: Trellis) -> None:
    start, end = trellis.starts[word], trellis.starts[word + 1]
    row, arrivals = trellis.row, trellis.row[1:]
    for state in range(n_positions + 1):
        row[state] = 0
    for before in range(start, end):
        state = trellis.states[before]
        mass = trellis.forward[before] * trellis.leaving[state]
        jumps = direction.jumps[_NO_JUMP + 1 - state :]
        for position in range(n_positions):
            arrivals[position] += mass * jumps[position]
    emissions = direction.cells[word * n_positions :]
    total = np.float32(0)
    for position in range(n_positions):
        arrivals[position] *= emissions[position]
        total += arrivals[position]
    for before in range(start, end):
        staying = trellis.forward[before] * direction.null[word]
        row[trellis.states[before]] += staying
        total += staying
    scale, floor = np.float32(1) / total, np.float32(beam) * total
    for state in range(n_positions + 1):  # written always and kept sometimes: a branch here mispredicts
        trellis.states[np.uint64(end)], trellis.forward[np.uint64(end)] = state, row[state] * scale
        end += row[state] >= floor
    trellis.starts[word + 2], trellis.scales[word] = end, scale


@kernel(inline=True)
def _finish(direction: Direction, n_words: int, n_positions: int, trellis: Trellis) -> None:
    last = range(trellis.starts[n_words], trellis.starts[n_words + 1])
    total = 0.0
    for node in last:
        state = trellis.states[node]
        trellis.backward[node] = direction.jumps[_NO_JUMP + n_positions + 1 - state] * trellis.leaving[state]
        total += trellis.forward[node] * trellis.backward[node]
    for node in last:
        trellis.backward[node] /= total
        jump = _NO_JUMP + n_positions + 1 - trellis.states[node]
        direction.jump_counts[jump] += trellis.forward[node] * trellis.backward[node]


@kernel(inline=True)
def _step_back(direction: Direction, word: int, n_positions: int, trellis: Trellis) -> None:
    start, middle, end = trellis.starts[word], trellis.starts[word + 1], trellis.starts[word + 2]
    states, forward, backward = (
        trellis.states[start:middle],
        trellis.forward[start:],
        trellis.backward[start:],
    )
    cells, staying = direction.cells[word * n_positions :], trellis.row
    for before, state in enumerate(states):
        backward[before] = staying[state] = 0
    null = direction.null[word] * trellis.scales[word]
    for node in range(middle, end):
        arrival = trellis.states[node]
        staying[arrival] = null * trellis.backward[node]
        if arrival == 0:
            continue
        onward = cells[arrival - 1] * trellis.scales[word] * trellis.backward[node]
        posterior = np.float32(0)
        for before, state in enumerate(states):
            jump = np.uint64(_NO_JUMP + arrival - state)
            rest = direction.jumps[jump] * trellis.leaving[np.uint64(state)] * onward
            backward[before] += rest
            posterior += forward[before] * rest
            direction.jump_counts[jump] += forward[before] * rest
        trellis.forward[node] = posterior  # its forward mass has had its last use
    for before, state in enumerate(states):
        backward[before] += staying[state]
    for position in range(n_positions):
        cells[position] = 0
    for node in range(middle, end):
        if trellis.states[node]:
            cells[trellis.states[node] - 1] = trellis.forward[node]


@kernel
def diagonal_posteriors(direction: Direction, n_words: int, n_positions: int, tension: float) -> None:
    """The simpler model that training starts with: each word by itself, drawn to the diagonal.

    It has no emission by nothing, which would take the frequent words before their partners were known.
    """
    for word in range(n_words):
        cells = direction.cells[word * n_positions :]
        centre = np.float32((word + 0.5) * n_positions / n_words - 0.5)
        width = np.float32(tension / n_positions)
        total = np.float32(0)
        for position in range(n_positions):
            distance = (np.float32(position) - centre) * width
            cells[position] /= np.float32(1) + distance * distance
        for position in range(n_positions):
            total += cells[position]
        scale = np.float32(1) / total
        for position in range(n_positions):
            cells[position] *= scale
