"""Translation options: the best entries for each span of a sentence, priced once ahead of the search."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import as_int, kernel
from otherwords.lm.tables import NO_CONTEXT
from otherwords.phrase.features import (
    DELETIONS,
    LANGUAGE_MODELS,
    OPERATIONS,
    PHRASES,
    TABLE_SCORES,
    UNKNOWN,
    WORDS,
)
from otherwords.phrase.operations import EVENT, IDENTICAL, Tokens, list_events
from otherwords.phrase.scorer import OPERATION_SLOT, Scorer, charge, ngram_step, score_words
from otherwords.phrase.table import MAX_PHRASE_LENGTH, MAX_TRANSLATIONS, SCORE_UNIT, PhraseTable
from otherwords.text.hashing import SEED, extend_hash

OPTION = np.dtype(
    [
        ("score", np.float64),  # of the features that no context changes
        ("estimate", np.float64),  # with the n-gram models' scores out of context
        ("scores", np.float32, (4,)),
        ("words", np.int32),  # where they start in Options.words
        ("events", np.int32),
        ("reordering", np.int32),
        ("start", np.int16),
        ("end", np.int16),
        ("n_words", np.int8),
        ("n_events", np.int8),
        ("deletions", np.int8),
        ("copied", np.bool_),
        ("last", np.bool_),  # of its span's options, which run from best to worst
    ],
    align=True,
)


class Options(NamedTuple):
    options: NDArray[Any]  # of OPTION
    first: NDArray[np.int32]  # (n_source_words, max_length) the best option of each span, or -1
    words: NDArray[np.int32]
    events: NDArray[Any]  # of operations.EVENT


def empty_options(n_words: int, max_length: int) -> Options:
    size = n_words * max_length * MAX_TRANSLATIONS + 1
    return Options(
        np.empty(size, OPTION),
        np.full((n_words, max_length), -1, np.int32),
        np.empty(size * MAX_PHRASE_LENGTH, np.int32),
        np.empty(size * 2 * MAX_PHRASE_LENGTH, EVENT),
    )


@kernel
def collect_options(
    table: PhraseTable,
    tokens: Tokens,
    scorer: Scorer,
    sentence: NDArray[np.int32],
    copies: NDArray[np.int32],
    table_limit: int,
    found: Options,
) -> None:
    """Fill `found`. A word with no entry of its own, such as a negative id, becomes its `copies` id."""
    n_options = n_words = n_events = 0
    for start in range(len(sentence)):
        key = SEED
        for end in range(start + 1, min(start + found.first.shape[1], len(sentence)) + 1):
            key = extend_hash(key, sentence[end - 1])
            first, size = _find(table, key)
            n_made = max(size, 1) if end == start + 1 else size
            for i in range(n_made):
                option = found.options[n_options + i]
                option.start, option.end, option.last, option.copied = start, end, False, size == 0
                option.words, option.events = n_words, n_events
                if size:
                    _read_entry(table.entries[first + i], tokens, option, found)
                else:
                    _copy_word(copies[start], option, found)
                n_words, n_events = n_words + option.n_words, n_events + option.n_events
                option.score = charge_option(scorer, option)
                option.estimate = option.score + _estimate_ngrams(scorer, option, found)
            if n_made:
                _sort_best_first(found.options[n_options : n_options + n_made + 1])
                found.first[start, end - start - 1] = n_options
                n_options += min(n_made, table_limit)
                found.options[n_options - 1].last = True


@kernel(inline=True)
def _find(table: PhraseTable, key: np.uint64) -> tuple[int, int]:
    low, high = 0, len(table.keys)
    while low < high:
        middle = (low + high) >> 1
        if table.keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    if low == len(table.keys) or table.keys[low] != key:
        return 0, 0
    return as_int(table.spans[low].first), as_int(table.spans[low].size)


@kernel(inline=True)
def _read_entry(entry: Any, tokens: Tokens, option: Any, found: Options) -> None:
    start, target_start = as_int(entry.source_start), as_int(entry.target_start)
    option.n_words, option.reordering = entry.target_length, entry.reordering
    for i in range(4):
        option.scores[i] = entry.scores[i] * SCORE_UNIT
    for i in range(option.n_words):
        found.words[option.words + i] = tokens.target[target_start + i].word
    end, target_end = start + option.end - option.start, target_start + option.n_words
    events_end, option.deletions = list_events(
        tokens, start, end, target_start, target_end, found.events, as_int(option.events)
    )
    option.n_events = events_end - option.events


@kernel(inline=True)
def _copy_word(word: int, option: Any, found: Options) -> None:
    option.n_words = option.n_events = 1
    option.reordering = option.deletions = 0
    for i in range(4):
        option.scores[i] = 0.0
    found.words[option.words] = word
    found.events[option.events].operation, found.events[option.events].position = IDENTICAL, 0


@kernel(inline=True)
def charge_option(scorer: Scorer, option: Any) -> float:
    score = 0.0
    for i in range(4):
        score += charge(scorer, TABLE_SCORES + i, float(option.scores[i]))
    counts = (WORDS, option.n_words + 0.0), (PHRASES, 1.0), (UNKNOWN, option.copied + 0.0)
    for feature, count in counts:
        score += charge(scorer, feature, count)
    return score + charge(scorer, DELETIONS, float(option.deletions * scorer.has_operations))


@kernel(inline=True)
def _estimate_ngrams(scorer: Scorer, option: Any, found: Options) -> float:
    estimate = 0.0
    for model in range(len(scorer.word_maps)):
        logp, _ = score_words(
            scorer, model, NO_CONTEXT, found.words[option.words : option.words + option.n_words]
        )
        estimate += scorer.weights[LANGUAGE_MODELS + model] * logp
    if scorer.has_operations:
        state = NO_CONTEXT
        for i in range(option.events, option.events + option.n_events):
            logp, state = ngram_step(scorer, OPERATION_SLOT, state, as_int(found.events[i].operation))
            estimate += scorer.weights[OPERATIONS] * logp
    return estimate


@kernel(inline=True)
def _sort_best_first(options: NDArray[Any]) -> None:
    """An insertion sort, as the table is nearly in order. The last place is scratch space."""
    spare = len(options) - 1
    for i in range(1, spare):
        options[spare] = options[i]
        while i > 0 and options[i - 1].estimate < options[spare].estimate:
            options[i] = options[i - 1]
            i -= 1
        options[i] = options[spare]
