"""A back-off model as an automaton in one array, for kernels to query.

A state is a context that some n-gram extends or that has a back-off weight, so two histories share a state
whenever the model cannot tell them apart. It is named by its offset in `cells`, where it has

    a header:         number of slots, log10 back-off weight, the state to back off to
    then its slots:   word,            log10 probability,     the next state

with floats stored as their bits. Most contexts have a word or two, which share a cache line with the header;
larger ones are small hash tables. The empty context, at offset 0, has word `w` in slot `w`.
This layout, with `_first_slot`, is the stored format.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.errors import InputError
from otherwords.kernel import kernel
from otherwords.lm.ngrams import NGrams
from otherwords.parallel import thread_map
from otherwords.prefetch import prefetch

NO_CONTEXT = 0

_WIDTH = 3
_EMPTY = -1
_MOST_SLOTS_SCANNED = 4


class Tables(NamedTuple):
    cells: NDArray[np.int32]  # read-only, so that fresh and memory-mapped tables are one type to numba
    begin: int  # the state after <s>
    end: int  # the word id of </s>
    unknown: int  # the word id of <unk>, which is also the number of words


def tables_of(cells: NDArray[np.int32]) -> Tables:
    """`cells` is all there is to store."""
    cells.flags.writeable = False
    unknown, begin, end = range(int(cells[0]))[-3:]
    return Tables(cells, int(cells[_WIDTH * (1 + begin) + 2]), end, unknown)


@kernel(inline=True)
def step(tables: Tables, state: int, word: int) -> tuple[np.float32, np.int32]:
    """The log10 probability of `word` in `state`, and the state after it. An id out of range is unknown."""
    cells = tables.cells
    known = np.int64(word) if 0 <= word <= tables.end else tables.unknown
    at, log10p = np.int64(state), np.float32(0)
    while at != NO_CONTEXT:
        n_slots = _cell(cells, at)
        slot = _first_slot(known, n_slots)
        for _ in range(n_slots):
            place = at + _WIDTH * (1 + slot)
            if _cell(cells, place) == known:
                return log10p + _float(cells, place + 1), _cell(cells, place + 2)
            if _cell(cells, place) == _EMPTY:
                break
            slot = slot + 1 if slot + 1 < n_slots else 0
        log10p += _float(cells, at + 1)
        at = np.int64(_cell(cells, at + 2))
    place = _WIDTH * (1 + known)
    return log10p + _float(cells, place + 1), _cell(cells, place + 2)


@kernel(inline=True)
def prefetch_step(tables: Tables, state: Any) -> None:
    """Start fetching what a step from `state` will read first."""
    prefetch(tables.cells, state)
    prefetch(tables.cells, state + 2 * _WIDTH)


@kernel(inline=True)
def _cell(cells: NDArray[np.int32], index: Any) -> Any:
    return cells[np.uint64(index)]  # unsigned, to spare the check for a negative index


@kernel(inline=True)
def _float(cells: NDArray[np.int32], index: Any) -> Any:
    return np.int32(_cell(cells, index)).view(np.float32)


@kernel(inline=True)
def _first_slot(word: Any, n_slots: Any) -> Any:
    return (word * 0x9E3779B1 & 0xFFFFFFFF) * n_slots >> 32


def pack(ngrams: NGrams, threads: int | None = None) -> Tables:
    n_slots = np.zeros(len(ngrams.log10_backoff), np.int32)
    state_of = np.empty(len(n_slots), np.int32)
    size = _place_states(ngrams, n_slots, state_of)
    if size > np.iinfo(np.int32).max:
        raise InputError("the language model would take over 8 GiB. Use less text or a lower order.")
    cells = np.empty(size, np.int32)
    lengths = range(ngrams.order - 1, -1, -1)
    list(thread_map(lambda length: _fill_states(ngrams, length, n_slots, state_of, cells), lengths, threads))
    return tables_of(cells)


@kernel
def _place_states(ngrams: NGrams, n_slots: NDArray[np.int32], state_of: NDArray[np.int32]) -> int:
    """Give each node below the highest order a state: its own, or else (with -1 slots) its suffix's."""
    for node in range(1, len(ngrams.context)):
        n_slots[ngrams.context[node]] += 1
    size = 0
    for node in range(len(n_slots)):
        if n_slots[node] == 0 and ngrams.log10_backoff[node] == 0:
            n_slots[node], state_of[node] = -1, state_of[ngrams.suffix[node]]
            continue
        if node != 0 and n_slots[node] > _MOST_SLOTS_SCANNED:
            n_slots[node] += n_slots[node] // 2 + 1
        state_of[node] = size
        size += _WIDTH * (1 + n_slots[node])
    return size


@kernel
def _fill_states(
    ngrams: NGrams,
    length: int,
    n_slots: NDArray[np.int32],
    state_of: NDArray[np.int32],
    cells: NDArray[np.int32],
) -> None:
    """Write the states whose contexts have `length` words."""
    for node in range(ngrams.starts[length], ngrams.starts[length + 1]):
        if n_slots[node] >= 0:
            at = state_of[node]
            cells[at] = n_slots[node]
            cells[at + 1] = np.float32(ngrams.log10_backoff[node]).view(np.int32)
            cells[at + 2] = state_of[ngrams.suffix[node]]
            for place in range(at + _WIDTH, at + _WIDTH * (1 + n_slots[node])):
                cells[place] = _EMPTY
    for node in range(ngrams.starts[length + 1], ngrams.starts[length + 2]):
        context, word = ngrams.context[node], ngrams.word[node]
        at = state_of[context]
        slot = _first_slot(word, n_slots[context]) if length else word
        while cells[at + _WIDTH * (1 + slot)] != _EMPTY:
            slot = slot + 1 if slot + 1 < n_slots[context] else 0
        place = at + _WIDTH * (1 + slot)
        cells[place] = word
        cells[place + 1] = np.float32(ngrams.log10p[node]).view(np.int32)
        cells[place + 2] = state_of[node if node < len(state_of) else ngrams.suffix[node]]
