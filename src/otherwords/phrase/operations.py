"""The operation-sequence model (Durrani, Schmid and Fraser 2011).

A sentence pair is told as operations, in target order: generate a unit of linked words, go on with it at its
next source word, generate a word of one side alone, leave a gap, jump. An n-gram model scores the story.

The part that no context changes (which operation falls on which word) is stored on the corpus's tokens,
so any phrase pair's events can be read off its occurrence. Gaps and jumps follow from the coverage.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import as_int, kernel
from otherwords.phrase.bitext import UNLINKED, Bitext
from otherwords.phrase.coverage import WINDOW_WORDS, cover, frontier, gaps_from, is_free
from otherwords.phrase.hashing import number_keys
from otherwords.text.hashing import SEED, extend_hash
from otherwords.text.vocabulary import Sentences

NONE = -1
CONTINUE, IDENTICAL, INSERT_GAP, JUMP_FORWARD, JUMP_BACK = range(5)
_MAX_JUMP = 8  # JUMP_BACK + k goes back over k more gaps; longer jumps share the last operation
_N_FIXED = JUMP_BACK + _MAX_JUMP

_ALONE, _LAST = -1, -2
SOURCE_TOKEN = np.dtype([("word", "<i4"), ("operation", "<i4"), ("next", "<i4")])  # or _ALONE or _LAST
TARGET_TOKEN = np.dtype([("word", "<i4"), ("operation", "<i4"), ("unit", "<i4")])  # its first source position
EVENT = np.dtype([("operation", np.int32), ("position", np.int32)])  # NONE for a target word alone


class Tokens(NamedTuple):
    """The training corpus, as phrase entries point into it."""

    source: NDArray[Any]  # of SOURCE_TOKEN
    target: NDArray[Any]  # of TARGET_TOKEN; `unit` is NONE unless the token is its unit's first


def annotate(bitext: Bitext, same_word: NDArray[np.int32]) -> tuple[Tokens, int]:
    """The corpus with its operations, and their number. `same_word` has each source word's target id."""
    source, target = bitext
    tokens = Tokens(np.empty(len(source.ids), SOURCE_TOKEN), np.empty(len(target.ids), TARGET_TOKEN))
    tokens.source["word"], tokens.target["word"] = source.ids, target.ids
    roots = np.arange(len(source.ids), dtype=np.int32)
    keys = np.full(len(source.ids) + len(target.ids), SEED)
    _join_units(bitext, roots)
    _key_units(bitext, roots, tokens, keys)

    # Words seen once and left as they are teach the model what to expect around unknown words.
    once = np.where(np.bincount(source.ids, minlength=len(same_word)) == 1, same_word, NONE)
    copied = source.linked[once[source.ids[source.linked]] == target.ids[target.linked]]
    generates = np.concatenate([roots == np.arange(len(roots)), target.highest == UNLINKED])
    generates[copied] = False
    numbers, firsts = number_keys(keys[generates])
    operations = np.full(len(keys), NONE, np.int32)
    operations[: len(roots)], operations[copied], operations[generates] = (
        CONTINUE,
        IDENTICAL,
        _N_FIXED + numbers,
    )
    tokens.source["operation"], tokens.target["operation"] = np.split(operations, [len(roots)])
    return tokens, _N_FIXED + len(firsts)


@kernel
def _join_units(bitext: Bitext, roots: NDArray[np.int32]) -> None:
    """Point each source position to the first of those that links connect it with."""
    for link in range(len(bitext.source.linked)):
        one, other = bitext.source.linked[link], bitext.target.lowest[bitext.target.linked[link]]
        while roots[one] != one:
            one = roots[one]
        while roots[other] != other:
            other = roots[other]
        roots[max(one, other)] = min(one, other)
    for position in range(len(roots)):
        roots[position] = roots[roots[position]]


@kernel
def _key_units(bitext: Bitext, roots: NDArray[np.int32], tokens: Tokens, keys: NDArray[np.uint64]) -> None:
    """Chain each unit's source tokens, and hash its words into the key of its first one."""
    source, target = bitext
    for position in range(len(roots)):
        tokens.source[position].next = _ALONE if source.highest[position] == UNLINKED else _LAST
        keys[roots[position]] = extend_hash(keys[roots[position]], source.ids[position])
    for position in range(len(roots) - 1, -1, -1):
        if roots[position] != position:
            root = tokens.source[roots[position]]
            tokens.source[position].next, root.next = root.next, position
    for position in range(len(roots)):
        tokens.source[position].operation = NONE  # for now, whether a target token has claimed the unit
    for position in range(len(target.ids)):
        owner = len(roots) + position
        tokens.target[position].unit = NONE
        if target.highest[position] != UNLINKED:
            owner = roots[target.highest[position]]
            if tokens.source[owner].operation == NONE:
                tokens.source[owner].operation, tokens.target[position].unit = CONTINUE, owner
        keys[owner] = extend_hash(keys[owner], ~target.ids[position])


@kernel
def list_events(
    tokens: Tokens, start: int, end: int, target_start: int, target_end: int, events: NDArray[Any], at: int
) -> tuple[int, int]:
    """Write a pair's events at `at`, with positions from `start`. Returns their end, and the deletions."""
    at, deletions = _add_deletions(tokens, start, start, end, events, at, 0)
    for i in range(target_start, target_end):
        if tokens.target[i].operation != NONE:
            events[at].operation, events[at].position = tokens.target[i].operation, NONE
            at += 1
        position = tokens.target[i].unit
        while position >= 0:
            events[at].operation, events[at].position = tokens.source[position].operation, position - start
            at, deletions = _add_deletions(tokens, position + 1, start, end, events, at + 1, deletions)
            position = tokens.source[position].next
    return at, deletions


@kernel(inline=True)
def _add_deletions(
    tokens: Tokens, position: int, start: int, end: int, events: NDArray[Any], at: int, deletions: int
) -> tuple[int, int]:
    while position < end and tokens.source[position].next == _ALONE:
        events[at].operation, events[at].position = tokens.source[position].operation, position - start
        position, at, deletions = position + 1, at + 1, deletions + 1
    return at, deletions


@kernel(inline=True)
def moves(gap: int, window: int, cursor: int, position: int) -> tuple[int, int, int]:
    """The operations that take the cursor to another, untranslated position. Unused places are NONE."""
    if cursor < position and is_free(gap, window, cursor, position):
        return INSERT_GAP, NONE, NONE
    last = frontier(gap, window)
    leaving = INSERT_GAP if cursor < last and is_free(gap, window, cursor, cursor + 1) else NONE
    jump = (
        JUMP_FORWARD if position >= last else JUMP_BACK + min(gaps_from(gap, window, position), _MAX_JUMP) - 1
    )
    return leaving, jump, INSERT_GAP if is_free(gap, window, position - 1, position) else NONE


def operation_sequences(bitext: Bitext, tokens: Tokens) -> Sentences:
    """Each pair's story. One that reorders past the coverage window is left empty."""
    source, target = bitext
    events = np.empty((np.diff(source.offsets) + np.diff(target.offsets)).max(), EVENT)
    ids = np.empty(4 * len(source.ids) + len(target.ids), np.int32)
    offsets = np.zeros_like(source.offsets)
    _tell(tokens, source.offsets, target.offsets, events, ids, offsets)
    return Sentences(ids[: offsets[-1]].copy(), offsets)


@kernel
def _tell(
    tokens: Tokens,
    source_offsets: NDArray[np.int64],
    target_offsets: NDArray[np.int64],
    events: NDArray[Any],
    ids: NDArray[np.int32],
    offsets: NDArray[np.int64],
) -> None:
    for i in range(len(offsets) - 1):
        at = offsets[i]
        gap = window = cursor = offsets[0]
        n_events, _ = list_events(
            tokens,
            source_offsets[i],
            source_offsets[i + 1],
            target_offsets[i],
            target_offsets[i + 1],
            events,
            gap,
        )
        for j in range(n_events):
            position = as_int(events[j].position)
            if position - gap >= WINDOW_WORDS:
                at = offsets[i]
                break
            if position != NONE:
                if position != cursor:
                    for move in moves(gap, window, cursor, position):
                        if move != NONE:
                            ids[at] = move
                            at += 1
                gap, window = cover(gap, window, position, position + 1)
                cursor = position + 1
            ids[at] = events[j].operation
            at += 1
        offsets[i + 1] = at
