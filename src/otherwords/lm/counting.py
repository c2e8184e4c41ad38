"""Counting the n-grams of a text.

Positions in the text are kept grouped by the n-gram that starts there. Splitting each group by its next
word gives the (n+1)-grams in linear time, with no comparison sort and no hash table.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.errors import InputError
from otherwords.kernel import kernel
from otherwords.lm.ngrams import MARKERS
from otherwords.parallel import thread_map
from otherwords.text.vocabulary import Sentences

_MAX_NODES = 2**31 - 1
_WORD_MASK = 0xFFFFFFFF
_STRETCH = 1 << 20


class Counts(NamedTuple):
    """Nodes numbered as in `NGrams`. Those with the same context are adjacent."""

    starts: NDArray[np.int64]
    context: NDArray[np.int32]
    word: NDArray[np.int32]
    suffix: NDArray[np.int32]
    occurrences: NDArray[np.int32]


def count_ngrams(sentences: Sentences, n_words: int, order: int, threads: int | None = None) -> Counts:
    n_ids = n_words + len(MARKERS)
    n_tokens = len(sentences.ids) + 2 * sentences.n_sentences
    most_nodes = 1 + n_ids + (order - 1) * n_tokens
    if max(most_nodes, n_tokens) > _MAX_NODES:
        raise InputError(f"{n_tokens:,} words are too many at order {order}. Use less text or a lower order.")
    # Only the pages that are written take memory.
    counts = Counts(np.zeros(order + 2, np.int64), *(np.zeros(most_nodes, np.int32) for _ in range(4)))
    counts.starts[1] = 1
    counts.occurrences[0] = n_tokens
    counts.word[1 : 1 + n_ids] = np.arange(n_ids)
    child_of, cursors = np.arange(1, 1 + n_ids), np.empty(n_ids, np.int64)

    # An entry is `node << 32 | last word`. The entry of the n-gram one position on tells both the next
    # word and the suffix of the longer n-gram, for one cache miss.
    entries = _with_markers(sentences, begin=n_words + 1, end=n_words + 2)
    entry_at = np.empty(n_tokens + 1, np.int64)
    positions, regrouped = np.arange(n_tokens), np.empty(n_tokens, np.int64)

    def look_ahead(part: slice) -> None:
        np.take(entry_at[1:], positions[part], out=entries[part], mode="clip")

    def record(part: slice) -> None:
        entry_at[positions[part]] = entries[part]

    n_live = n_tokens
    for length in range(1, order + 1):
        n_longer = _split_groups(counts, length, positions, entries, regrouped, child_of, cursors)
        if length < order:
            _in_stretches(record, n_live, threads)
            positions, regrouped, n_live = regrouped, positions, n_longer
            _in_stretches(look_ahead, n_live, threads)
    return Counts(counts.starts, *(column[: counts.starts[-1]] for column in counts[1:]))


def _with_markers(sentences: Sentences, begin: int, end: int) -> NDArray[np.int64]:
    bounds = sentences.offsets + 2 * np.arange(len(sentences.offsets))
    text = np.empty(bounds[-1], np.int64)
    is_word = np.ones(len(text), bool)
    text[bounds[:-1]], text[bounds[1:] - 1] = begin, end
    is_word[bounds[:-1]] = is_word[bounds[1:] - 1] = False
    text[is_word] = sentences.ids
    return text


def _in_stretches(work: Callable[[slice], None], size: int, threads: int | None) -> None:
    parts = [slice(start, min(start + _STRETCH, size)) for start in range(0, size, _STRETCH)]
    list(thread_map(work, parts, threads if len(parts) > 1 else 1))


@kernel
def _split_groups(
    counts: Counts,
    length: int,
    positions: NDArray[np.int64],
    entries: NDArray[np.int64],
    regrouped: NDArray[np.int64],
    child_of: NDArray[np.int64],
    cursors: NDArray[np.int64],
) -> int:
    """Add the n-grams of `length`, put their own entries in `entries`, and say how many positions go on."""
    end_of_sentence = len(child_of) - 1
    first_child = counts.starts[length]
    n_nodes = first_child + (len(child_of) if length == 1 else 0)
    stop = n_regrouped = 0
    for context in range(counts.starts[length - 1], counts.starts[length]):
        start, stop = stop, stop + counts.occurrences[context]
        if counts.word[context] == end_of_sentence:
            continue
        for i in range(start, stop):
            word = entries[i] & _WORD_MASK
            if child_of[word] < first_child:
                child_of[word] = n_nodes
                counts.context[n_nodes] = context
                counts.word[n_nodes] = word
                counts.suffix[n_nodes] = entries[i] >> 32
                n_nodes += 1
            counts.occurrences[child_of[word]] += 1
            entries[i] = child_of[word] << 32 | word
        for child in range(first_child, n_nodes):
            cursors[child - first_child] = n_regrouped
            n_regrouped += counts.occurrences[child]
        for i in range(start, stop):
            sibling = (entries[i] >> 32) - first_child
            regrouped[cursors[sibling]] = positions[i]
            cursors[sibling] += 1
        first_child = n_nodes
    counts.starts[length + 1] = n_nodes
    return n_regrouped
