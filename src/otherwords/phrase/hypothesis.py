"""A partial translation, and the one function that scores adding a phrase to it."""

from typing import Any

import numpy as np

from otherwords.kernel import as_int, kernel
from otherwords.phrase.coverage import cover, gaps_from
from otherwords.phrase.features import (
    AFTER,
    BEFORE,
    DISTORTION,
    GAP_WIDTH,
    GAPS,
    LANGUAGE_MODELS,
    OPEN_GAPS,
    OPERATIONS,
)
from otherwords.phrase.operations import INSERT_GAP, NONE, moves
from otherwords.phrase.options import Options
from otherwords.phrase.reordering import N_ORIENTATIONS, orientation
from otherwords.phrase.scorer import (
    FIRST_LANGUAGE_SLOT,
    N_SLOTS,
    OPERATION_SLOT,
    Scorer,
    charge,
    ngram_step,
    score_words,
)
from otherwords.text.hashing import SEED, extend_hash

HYPOTHESIS = np.dtype(
    [
        ("score", np.float64),
        ("window", np.int64),  # with `gap`, the coverage
        ("states", np.int32, (N_SLOTS,)),
        ("previous", np.int32),  # -1 for the empty hypothesis
        ("option", np.int32),
        ("reordering", np.int32),  # of the last phrase
        ("rival", np.int32),  # the next best that was recombined into the same state, or -1
        ("sibling", np.int32),  # the next best state with the same coverage and `end`, or -1
        ("future", np.float32),
        ("gap", np.int16),
        ("start", np.int16),  # of the last phrase
        ("end", np.int16),
        ("cursor", np.int16),  # of the operation sequence
    ],
    align=True,
)


@kernel(inline=True)
def begin(scorer: Scorer, empty: Any) -> None:
    empty.score = 0.0
    empty.window = empty.gap = empty.start = empty.end = empty.cursor = empty.reordering = 0
    empty.previous = empty.option = empty.rival = empty.sibling = -1
    for slot in range(N_SLOTS):
        empty.states[slot] = scorer.models[slot].begin


@kernel
def extend(scorer: Scorer, found: Options, old: Any, option: Any, new: Any) -> None:
    """Set the score and the state of `new`: `old` followed by `option`."""
    start, end = as_int(option.start), as_int(option.end)
    score = old.score + option.score + charge(scorer, DISTORTION, float(abs(start - old.end)))
    turn = orientation(as_int(old.start), as_int(old.end), start, end)
    score += charge(scorer, BEFORE + turn, float(scorer.reordering[option.reordering, turn]))
    if old.end > 0:
        score += charge(scorer, AFTER + turn, float(scorer.reordering[old.reordering, N_ORIENTATIONS + turn]))
    new.gap, new.window = cover(as_int(old.gap), old.window, start, end)
    new.start, new.end, new.reordering, new.cursor = start, end, option.reordering, 0
    complete = new.gap == len(found.first)

    for slot in range(N_SLOTS):
        new.states[slot] = 0
    words = found.words[option.words : option.words + option.n_words]
    for model in range(len(scorer.word_maps)):
        slot = FIRST_LANGUAGE_SLOT + model
        logp, state = score_words(scorer, model, as_int(old.states[slot]), words)
        if complete:
            logp += ngram_step(scorer, slot, state, scorer.models[slot].end)[0]
        score += charge(scorer, LANGUAGE_MODELS + model, logp)
        new.states[slot] = state
    if scorer.has_operations:
        score += _extend_operations(scorer, found, old, option, new)
    new.score = score


@kernel(inline=True)
def _extend_operations(scorer: Scorer, found: Options, old: Any, option: Any, new: Any) -> float:
    gap, window, cursor = as_int(old.gap), old.window, as_int(old.cursor)
    state, total = as_int(old.states[OPERATION_SLOT]), 0.0
    gaps = open_gaps = gap_width = 0
    for i in range(option.events, option.events + option.n_events):
        event = found.events[i]
        if event.position != NONE:
            position = as_int(option.start) + event.position
            if position != cursor:
                gap_width += position - gap
                for move in moves(gap, window, cursor, position):
                    if move != NONE:
                        logp, state = ngram_step(scorer, OPERATION_SLOT, state, move)
                        total, gaps = total + logp, gaps + (move == INSERT_GAP)
            gap, window = cover(gap, window, position, position + 1)
            cursor = position + 1
            open_gaps += gaps_from(gap, window, gap)
        logp, state = ngram_step(scorer, OPERATION_SLOT, state, as_int(event.operation))
        total += logp
    if gap == len(found.first):
        total += ngram_step(scorer, OPERATION_SLOT, state, scorer.models[OPERATION_SLOT].end)[0]
    new.states[OPERATION_SLOT], new.cursor = state, cursor
    score = 0.0
    counts = (
        (OPERATIONS, total),
        (GAPS, gaps + 0.0),
        (OPEN_GAPS, open_gaps + 0.0),
        (GAP_WIDTH, gap_width + 0.0),
    )
    for feature, value in counts:
        score += charge(scorer, feature, value)
    return score


@kernel(inline=True)
def group_key(hypothesis: Any) -> np.uint64:
    """Hypotheses with one group key can be followed by the same spans, at the same distortion."""
    return extend_hash(extend_hash(SEED, hypothesis.window), (as_int(hypothesis.gap) << 16) | hypothesis.end)


@kernel(inline=True)
def state_key(hypothesis: Any) -> np.uint64:
    """Hypotheses with one state key score alike from here on."""
    rest = (as_int(hypothesis.reordering) << 32) | (as_int(hypothesis.start) << 16) | hypothesis.cursor
    key = extend_hash(group_key(hypothesis), rest)
    for slot in range(N_SLOTS):
        key = extend_hash(key, hypothesis.states[slot])
    return key
