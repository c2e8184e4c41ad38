"""Finding the pairs in a wrong language: the identifier's model, with rounded weights, run by a kernel.

The start of each side is screened first. A side that looks wrong is then judged without the words that the
other side has too, since names, code and placeholders belong to neither language.
"""

import logging
import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block, block_of
from otherwords.kernel import kernel
from otherwords.text.identify import NOT_A_LANGUAGE, identifier, labels_of, margin_needed

logger = logging.getLogger(__name__)

_BYTES_SCREENED = 48
_BYTES_JUDGED = 256  # so that costs add up within 16 bits
_STEPS_A_NAT = 10
_MOST_COST = 255
_LANES = 64
_WORD = re.compile(r"[^\s.,:;!?\"()]+")


class _Model(NamedTuple):
    """Naive Bayes over byte n-grams, which an automaton finds."""

    next_state: NDArray[np.uint32]  # (n_rows * 256,)
    row: NDArray[np.uint32]  # of each state
    feature: NDArray[np.int32]  # of each state, or -1
    cost: NDArray[np.uint8]  # (n_features, n_labels rounded up to whole vectors): -log p, in steps


@cache
def _model() -> _Model:
    source = identifier()
    n_features, n_labels = source.nb_ptc.shape
    with np.errstate(invalid="ignore"):
        every_half = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
        # The identifier weighs a feature seen once by log 2.
        rounded = np.rint(-every_half * np.log(2) * _STEPS_A_NAT).clip(0, _MOST_COST).astype(np.uint8)
    cost = np.full((n_features, n_labels + -n_labels % 32), _MOST_COST, np.uint8)
    cost[:, :n_labels] = rounded[source.nb_ptc.view(np.uint16)]
    cost[:, source.nb_classes.index(NOT_A_LANGUAGE)] = _MOST_COST
    automaton = np.asarray(source.tk_nextmove, np.uint32), np.asarray(source.tk_row, np.uint32)
    for array in automaton:  # as when they are mapped from the cache, so that the kernel is compiled once
        array.flags.writeable = False
    return _Model(*automaton, np.array(source.tk_output, np.int32), cost)


class LanguageCheck:
    def __init__(self, source: str | None, target: str | None):
        """A side whose language is None, or unknown to the identifier, is not checked."""
        self._model = _model()
        self._own_labels = {}
        for side, language in enumerate((source, target)):
            if language and labels_of(language):
                self._own_labels[side] = np.flatnonzero(
                    np.isin(identifier().nb_classes, [*labels_of(language)])
                )
            elif language:
                logger.warning(
                    "The language identifier does not know %s, so that side is not checked.", language
                )

    def wrong(self, block: Block, candidates: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which of the candidate pairs have a side that is clearly in another language."""
        wrong = np.zeros(block.n_pairs, bool)
        for side in self._own_labels:
            pairs = np.flatnonzero(candidates & ~wrong)
            doubted = pairs[self.margins(block, pairs, side, _BYTES_SCREENED) > margin_needed(np.inf) / 2]
            words = [
                _own_words(block.side(2 * i + side), block.side(2 * i + 1 - side)) for i in doubted.tolist()
            ]
            stripped = block_of((text, text) for text in map(" ".join, words))
            margins = self.margins(stripped, np.arange(len(words)), side, _BYTES_JUDGED)
            wrong[doubted] = margins > np.array([margin_needed(len(own)) for own in words])
        return wrong

    def margins(self, block: Block, pairs: NDArray[np.int64], side: int, n_bytes: int) -> NDArray[np.float64]:
        """By how many nats the likeliest language leads the expected one, on the first bytes of a side."""
        starts = block.bounds[2 * pairs + side]
        lengths = np.minimum(block.bounds[2 * pairs + side + 1] - 1 - starts, n_bytes)
        costs = np.zeros((len(pairs), self._model.cost.shape[1]), np.uint16)
        _add_costs(
            self._model, block.data, starts, lengths, np.empty((n_bytes + 1, _LANES), np.uint32), costs
        )
        return (costs[:, self._own_labels[side]].min(axis=1) - costs.min(axis=1)) / _STEPS_A_NAT


def _own_words(text: str, other_side: str) -> list[str]:
    shared = set(_WORD.findall(other_side))
    words = [word for word in dict.fromkeys(_WORD.findall(text)) if word not in shared]
    return [word.lower() if word.isupper() and len(word) > 1 else word for word in words]


@kernel
def _add_costs(
    model: _Model,
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
    states: NDArray[np.uint32],
    costs: NDArray[np.uint16],
) -> None:
    # The automaton is far larger than the cache, so many texts walk it abreast and their misses overlap.
    for first in range(0, len(starts), _LANES):
        n_lanes = min(_LANES, len(starts) - first)
        for lane in range(n_lanes):
            states[0, lane] = 0
        for at in range(len(states) - 1):
            for lane in range(n_lanes):
                if at < lengths[first + lane]:
                    row = np.int64(model.row[states[at, lane]])
                    states[at + 1, lane] = model.next_state[row * 256 + data[starts[first + lane] + at]]
        for lane in range(n_lanes):
            total = costs[first + lane]
            for at in range(lengths[first + lane]):
                feature = model.feature[states[at + 1, lane]]
                if feature >= 0:
                    cost = model.cost[feature]
                    for label in range(len(total)):
                        total[label] += cost[label]
