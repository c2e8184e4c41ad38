"""Translation probabilities in both directions, from one table of link counts.

p(f | e) = (c * c / (c + 1) + likeness(e, f) + PRIOR / n_stems) / (count(e) + PRIOR), with c = count(e, f).

Shrinking small counts acts as a sparse prior does: a rare word cannot explain its whole sentence. Likeness is
a made-up count, from 0 to 1, for words that are spelled alike: names, numbers, punctuation and cognates.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.align.counts import Table, pair_key, slot_of, totals_of
from otherwords.align.hmm import Direction, Floats
from otherwords.align.stems import Side
from otherwords.bits import count_bits
from otherwords.kernel import kernel

PRIOR = 1.0
NULL_SHARE = 0.2
_FEWEST_STEMS = 1000  # that a language has, however few a tiny corpus shows


class Stems(NamedTuple):
    """One language's stems."""

    scale: Floats  # 1 / (count + PRIOR)
    null: Floats  # the probability of being emitted by nothing, times NULL_SHARE
    floor: np.float32  # PRIOR / n_stems


class Lexicon(NamedTuple):
    table: Table
    source: Stems
    target: Stems


class Words(NamedTuple):
    """One sentence, by position."""

    stems: NDArray[np.int32]
    sketches: NDArray[np.uint64]
    scale: Floats


def lexicon_of(
    table: Table, source_counts: NDArray[np.float64], target_counts: NDArray[np.float64]
) -> Lexicon:
    """`source_counts` and `target_counts` are each stem's occurrences, linked or not."""
    source_linked, target_linked = totals_of(table, len(source_counts), len(target_counts))
    shrunk = table.counts * table.counts
    shrunk /= table.counts + 1
    return Lexicon(
        Table(table.keys, shrunk), _stems(source_counts, source_linked), _stems(target_counts, target_linked)
    )


def _stems(counts: NDArray[np.float64], linked: NDArray[np.float64]) -> Stems:
    unlinked = np.maximum(counts - linked - 1, 0) + 1
    null = NULL_SHARE * unlinked / unlinked.sum()
    floor = np.float32(PRIOR / max(len(counts), _FEWEST_STEMS))
    return Stems((1 / (linked + PRIOR)).astype(np.float32), null.astype(np.float32), floor)


def new_words(longest: int) -> Words:
    return Words(np.empty(longest, np.int32), np.empty(longest, np.uint64), np.empty(longest, np.float32))


@kernel
def load_words(side: Side, pair: int, stems: Stems, words: Words, direction: Direction) -> Words:
    """The part of `words` that now holds the sentence. Its null emissions go into `direction`."""
    ids = side.ids[side.offsets[pair] : side.offsets[pair + 1]]
    for position, word in enumerate(ids):
        stem = side.stems[word]
        words.stems[position], words.sketches[position] = stem, side.sketches[word]
        words.scale[position], direction.null[position] = stems.scale[stem], stems.null[stem]
    return Words(words.stems[: len(ids)], words.sketches[: len(ids)], words.scale[: len(ids)])


@kernel
def fill_emissions(
    lexicon: Lexicon, source: Words, target: Words, of_source: Floats, of_target: Floats
) -> None:
    """Fill `of_source[i, j]` with p(source i | target j), and `of_target[j, i]` with the reverse."""
    n_source, n_target = len(source.stems), len(target.stems)
    for i in range(n_source):
        row, column = of_source[i * n_target :], of_target[i:]
        stem, sketch, scale = source.stems[i], source.sketches[i], source.scale[i]
        for j in range(n_target):
            row[j] = _likeness(sketch, target.sketches[j])
        for j in range(n_target):
            count = row[j] + lexicon.table.counts[slot_of(lexicon.table, pair_key(stem, target.stems[j]))]
            row[j] = (count + lexicon.source.floor) * target.scale[j]
            column[j * n_source] = (count + lexicon.target.floor) * scale


@kernel(inline=True)
def _likeness(one: np.uint64, other: np.uint64) -> np.float32:
    """0 until the sketches share half their bits, then rising to 1."""
    shared, total = np.int32(count_bits(one & other)), np.int32(count_bits(one) + count_bits(other))
    dice = np.float32(2) * np.float32(shared) / np.float32(total)
    excess = max(dice + dice - np.float32(1), np.float32(0))
    return excess * excess
