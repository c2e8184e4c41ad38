"""Word alignment by two HMMs, one for each direction, that EM trains to agree (Liang et al. 2006).

The passes start with a simpler model that has no jumps to learn. Nothing is random, and counts are summed in
corpus order, so the links are the same in every run and on any number of threads.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from otherwords import progress
from otherwords.align.agreement import Expectations, Model, decode, expect
from otherwords.align.counts import Table, Tally
from otherwords.align.hmm import JUMPS, MAX_WORDS, Floats
from otherwords.align.lexicon import lexicon_of
from otherwords.align.links import Links, joined
from otherwords.align.pieces import cut, rejoin
from otherwords.align.stems import Side, side_of
from otherwords.parallel import thread_map
from otherwords.text.vocabulary import Sentences, Vocabulary

T = TypeVar("T")

DIAGONAL_PASSES = 3
HMM_PASSES = 2
_CELLS_PER_CHUNK = 1 << 20

_DISTANCES = np.abs(JUMPS - 1)  # from the usual jump, to the next word
_FIRST_JUMPS = (1 / (1 + _DISTANCES) ** 2).astype(np.float32)
_JUMP_FLOOR = 0.01 / (1 + _DISTANCES / 5)  # a corpus of short sentences has no long jumps to count


def align(
    source: Sentences,
    target: Sentences,
    source_vocabulary: Vocabulary,
    target_vocabulary: Vocabulary,
    threads: int | None = None,
) -> Links:
    """Learn from these pairs, and link their words. Letter case is ignored.

    >>> english, portuguese = Vocabulary(), Vocabulary()
    >>> source = english.encode([["the", "cat"], ["the", "dog"], ["one", "dog"], []])
    >>> target = portuguese.encode([["o", "gato"], ["o", "cão"], ["um", "cão"], ["nada"]])
    >>> links = align(source, target, english, portuguese)
    >>> links.pair(1), links.pair(3)
    ([(0, 0), (1, 1)], [])
    """
    if source.n_sentences != target.n_sentences:
        raise ValueError(f"{source.n_sentences} source sentences, but {target.n_sentences} target sentences")
    pieces = cut(source.offsets, target.offsets, MAX_WORDS)
    source_side, source_counts = side_of(Sentences(source.ids, pieces.source), source_vocabulary)
    target_side, target_counts = side_of(Sentences(target.ids, pieces.target), target_vocabulary)
    chunks = list(_chunks(source_side, target_side))
    model = Model(lexicon_of(Tally().table, source_counts, target_counts), (_FIRST_JUMPS,) * 2, hmm=False)
    with progress.step("Aligning words", (DIAGONAL_PASSES + HMM_PASSES + 1) * len(chunks)) as advance:

        def each_chunk(work: Callable[[Side, Side], T]) -> Iterator[T]:
            for result in thread_map(lambda chunk: work(*chunk), chunks, threads):
                advance(1)
                yield result

        for done in range(DIAGONAL_PASSES + HMM_PASSES):
            table, jump_counts = _summed(each_chunk(partial(expect, model=model, rounding=done == 0)))
            jumps = (_jumps(jump_counts[0]), _jumps(jump_counts[1])) if model.hmm else model.jumps
            model = Model(lexicon_of(table, source_counts, target_counts), jumps, done + 1 >= DIAGONAL_PASSES)
        return rejoin(joined(list(each_chunk(partial(decode, model=model)))), pieces)


def _chunks(source: Side, target: Side) -> Iterator[tuple[Side, Side]]:
    """Runs of pairs that take about equally long."""
    cells = np.cumsum((np.diff(source.offsets) + 1) * (np.diff(target.offsets) + 1))
    starts = np.flatnonzero(np.diff(cells // _CELLS_PER_CHUNK, prepend=-1))
    for start, end in pairwise([*starts.tolist(), len(cells)]):
        span = slice(start, end + 1)
        yield source._replace(offsets=source.offsets[span]), target._replace(offsets=target.offsets[span])


def _summed(parts: Iterable[Expectations]) -> tuple[Table, NDArray[np.float64]]:
    tally, jump_counts = Tally(), np.zeros((2, len(JUMPS)))
    for part in parts:
        tally.add(part.keys, part.counts)
        jump_counts += part.jump_counts
    return tally.table, jump_counts


def _jumps(counts: NDArray[np.float64]) -> Floats:
    return (counts / max(counts.sum(), 1) + _JUMP_FLOOR).astype(np.float32)
