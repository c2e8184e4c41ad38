"""Finding the pairs in a wrong language, fast.

A kernel runs the identifier's model, with rounded weights, over the start of each side. Only the few sides
that it doubts go to the identifier itself.
"""

import logging
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block
from otherwords.kernel import kernel
from otherwords.text.identify import MARGIN, identifier, labels_of, other_language

logger = logging.getLogger(__name__)

_BYTES_SCREENED = 80
_STEPS_A_NAT = 8
_DOUBT = int(MARGIN * 0.6 * _STEPS_A_NAT)
_MOST_CHARACTERS = 1000


class _Model(NamedTuple):
    """Naive Bayes over byte n-grams, which an automaton finds."""

    next_state: NDArray[np.uint32]  # (n_rows * 256,)
    row: NDArray[np.uint32]  # of each state
    feature: NDArray[np.int32]  # of each state, or -1
    cost: NDArray[np.uint8]  # (n_features, n_labels): -log p, in steps


@cache
def _model() -> _Model:
    source = identifier()
    with np.errstate(invalid="ignore"):
        every_half = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
        rounded = np.rint(-every_half * _STEPS_A_NAT).clip(0, 255).astype(np.uint8)
    return _Model(
        np.asarray(source.tk_nextmove, np.uint32),
        np.asarray(source.tk_row, np.uint32),
        np.array(source.tk_output, np.int32),
        np.ascontiguousarray(rounded[source.nb_ptc.view(np.uint16)]),
    )


class LanguageCheck:
    def __init__(self, source: str | None, target: str | None):
        """A side whose language is None, or unknown to the identifier, is not checked."""
        self._languages = source or "", target or ""
        self._model = _model()
        labels = [list(labels_of(language)) if language else [] for language in self._languages]
        self._is_own = np.array([np.isin(identifier().nb_classes, own) for own in labels])
        for language, own in zip(self._languages, labels, strict=True):
            if language and not own:
                logger.warning(
                    "The language identifier does not know %s, so that side is not checked.", language
                )

    def wrong(self, block: Block, candidates: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which of the candidate pairs have a side that is clearly in another language."""
        doubted = (candidates[:, None] & self._is_own.any(axis=1)).ravel()
        scratch = np.empty(_BYTES_SCREENED, np.int64), np.empty(self._is_own.shape[1], np.uint16)
        _screen(self._model, block, self._is_own, doubted, *scratch)
        wrong = np.zeros(block.n_pairs, bool)
        for side in np.flatnonzero(doubted).tolist():
            if not wrong[side // 2]:
                text = block.side(side)[:_MOST_CHARACTERS]
                wrong[side // 2] = other_language([text], self._languages[side % 2]) is not None
        return wrong


@kernel
def _screen(
    model: _Model,
    block: Block,
    is_own: NDArray[np.bool_],
    doubted: NDArray[np.bool_],
    features: NDArray[np.int64],
    costs: NDArray[np.uint16],
) -> None:
    for side in range(len(doubted)):
        if not doubted[side]:
            continue
        start = block.bounds[side]
        state = n_features = 0
        for at in range(start, min(block.bounds[side + 1] - 1, start + _BYTES_SCREENED)):
            state = np.int64(model.next_state[np.int64(model.row[state]) * 256 + block.data[at]])
            features[n_features] = model.feature[state]
            n_features += model.feature[state] >= 0
        for label in range(len(costs)):
            costs[label] = 0
        for i in range(n_features):
            row = model.cost[features[i]]
            for label in range(len(costs)):
                costs[label] += row[label]
        best = own = 1 << 16
        for label in range(len(costs)):
            best = min(best, np.int64(costs[label]))
            own = min(own, np.int64(costs[label]) if is_own[side % 2, label] else own)
        doubted[side] = own - best > _DOUBT
