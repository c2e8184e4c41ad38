"""Decoding one sentence of ids: options, future costs, search, n-best."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from otherwords.errors import InputError
from otherwords.phrase.features import LANGUAGE_MODELS
from otherwords.phrase.future_cost import fill_span_estimates
from otherwords.phrase.model import Arrays
from otherwords.phrase.nbest import best_derivations
from otherwords.phrase.operations import Tokens
from otherwords.phrase.options import collect_options, empty_options
from otherwords.phrase.scorer import MEMO, MEMO_SIZE, N_SLOTS, Scorer
from otherwords.phrase.search import Limits, empty_space, search
from otherwords.phrase.table import MAX_TRANSLATIONS, PhraseTable

A = TypeVar("A", bound=NDArray[Any])

MAX_WORDS = 200  # longer lines are translated in pieces
MAX_NBEST = 10_000
_NO_ZONES = np.empty((0, 2), np.int64)


@dataclass(frozen=True)
class SearchSettings:
    pop_limit: int = 1000
    distortion_limit: int = 12
    table_limit: int = 20

    def __post_init__(self) -> None:
        for name, low, high in (
            ("pop_limit", 1, 100_000),
            ("distortion_limit", 0, 40),
            ("table_limit", 1, MAX_TRANSLATIONS),
        ):
            if not low <= getattr(self, name) <= high:
                raise InputError(f"the {name.replace('_', ' ')} must be from {low} to {high:,}.")


class Decoded(NamedTuple):
    words: list[NDArray[np.int32]]  # best first
    features: NDArray[np.float64]  # (n, n_features)


class Decoder:
    """Safe to share between threads."""

    def __init__(self, arrays: Arrays, weights: NDArray[np.float64], settings: SearchSettings):
        if len(weights) != LANGUAGE_MODELS + len(arrays.language_models):
            raise ValueError("need one weight for each feature")
        self._arrays, self._weights, self._table_limit = (
            arrays,
            np.array(weights, np.float64),
            settings.table_limit,
        )
        self._table = PhraseTable(*map(_read_only, arrays.table))
        self._tokens = Tokens(*map(_read_only, arrays.tokens))
        self._limits = Limits(settings.pop_limit, settings.distortion_limit, _NO_ZONES)
        self._thread = threading.local()

    def decode(
        self,
        sentence: NDArray[np.int32],
        copies: NDArray[np.int32],
        n: int,
        zones: NDArray[np.int64] = _NO_ZONES,
    ) -> Decoded:
        """`copies` has the target id, perhaps a new one, that each word becomes if it is passed through.

        `zones` are from `find_zones`.
        """
        if not (0 < len(sentence) == len(copies) <= MAX_WORDS and 0 < n <= MAX_NBEST and copies.min() >= 0):
            raise ValueError(f"need 1 to {MAX_WORDS} words, a copy of each, and n from 1 to {MAX_NBEST}")
        own, n_words = self._workspace(len(sentence)), len(sentence)
        found = own.options._replace(first=np.full((n_words, self._arrays.max_length), -1, np.int32))
        collect_options(self._table, self._tokens, own.scorer, sentence, copies, self._table_limit, found)
        spans = np.empty((n_words + 1, n_words + 1))
        fill_span_estimates(found, spans)
        best = search(own.scorer, found, spans, self._limits._replace(zones=zones), own.space)
        return Decoded(*best_derivations(own.scorer, found, own.space.hypotheses, best, n))

    def _workspace(self, n_words: int) -> threading.local:
        own, arrays = self._thread, self._arrays
        if not hasattr(own, "scorer"):
            own.scorer, own.room = self._new_scorer(), 0
        if own.room < n_words:
            own.room = min(2 * n_words, MAX_WORDS)
            own.options = empty_options(own.room, arrays.max_length)
            own.space = empty_space(own.room, arrays.max_length, self._limits)
        return own

    def _new_scorer(self) -> Scorer:
        arrays = self._arrays
        filler = arrays.language_models[0]
        models = [arrays.operations or filler, *arrays.language_models, *[filler] * N_SLOTS]
        memo = np.empty(MEMO_SIZE, MEMO)
        memo["key"] = -1
        return Scorer(
            self._weights,
            tuple(models[:N_SLOTS]),
            _read_only(arrays.word_maps),
            self._table.reordering,
            arrays.operations is not None,
            np.zeros(len(self._weights)),
            memo,
        )


def _read_only(array: A) -> A:
    """Fresh arrays then have the type of memory-mapped ones, and numba compiles the decoder once."""
    view = array.view()
    view.flags.writeable = False
    return view
