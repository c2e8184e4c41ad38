"""Phrase extraction: every pair of spans that no link leaves (Koehn, Och and Marcu 2003)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.phrase.bitext import UNLINKED, Bitext
from otherwords.phrase.reordering import observed_orientations
from otherwords.text.hashing import SEED, extend_hash

OCCURRENCE = np.dtype(
    [
        ("source_key", np.uint64),
        ("target_key", np.uint64),
        ("source_start", np.int32),
        ("target_start", np.int32),
        ("lexical_inverse", np.float32),
        ("lexical_direct", np.float32),
        ("source_length", np.uint8),
        ("target_length", np.uint8),
        ("before", np.uint8),
        ("after", np.uint8),
    ],
    align=True,
)


class Evidence(NamedTuple):
    """What extraction adds up over one side of a phrase pair."""

    logps: NDArray[np.float32]  # (n_tokens,) see `lexical`
    marks: NDArray[np.int64]  # (n_words,) see `verbatim`


def extract(
    bitext: Bitext, source: Evidence, target: Evidence, starts: NDArray[np.int32], max_length: int
) -> NDArray[Any]:
    """The occurrences of all phrase pairs whose source side begins at one of `starts`."""
    sentences = np.searchsorted(bitext.source.offsets, starts, "right") - 1
    found = np.empty(8 * len(starts), OCCURRENCE)
    while (n_found := _extract(bitext, source, target, starts, sentences, max_length, found)) > len(found):
        found = np.empty(n_found, OCCURRENCE)
    return found[:n_found]


@kernel
def _extract(
    bitext: Bitext,
    source_evidence: Evidence,
    target_evidence: Evidence,
    starts: NDArray[np.int32],
    sentences: NDArray[np.int64],
    max_length: int,
    found: NDArray[Any],
) -> int:
    source, target = bitext
    n_found = 0
    for i in range(len(starts)):
        start, sentence = starts[i], sentences[i]
        low, high = len(target.ids), UNLINKED
        key, logp, mark = SEED, 0.0, 0
        for end in range(start + 1, min(start + max_length, source.offsets[sentence + 1]) + 1):
            key = extend_hash(key, source.ids[end - 1])
            logp += source_evidence.logps[end - 1]
            mark += source_evidence.marks[source.ids[end - 1]]
            low, high = min(low, source.lowest[end - 1]), max(high, source.highest[end - 1])
            if high - low >= max_length:
                break
            if high == UNLINKED or _a_link_leaves(bitext, start, end, low, high + 1):
                continue
            before, after = observed_orientations(bitext, sentence, start, end, low, high + 1)
            first = n_found
            n_found = _add_targets(
                bitext, target_evidence, sentence, low, high + 1, mark, max_length, found, first
            )
            for j in range(first, min(n_found, len(found))):
                pair = found[j]
                pair.source_key, pair.source_start, pair.source_length = key, start, end - start
                pair.lexical_inverse, pair.before, pair.after = logp, before, after
    return n_found


@kernel(inline=True)
def _a_link_leaves(bitext: Bitext, start: int, end: int, target_start: int, target_end: int) -> bool:
    for position in range(target_start, target_end):
        if bitext.target.lowest[position] < start or bitext.target.highest[position] >= end:
            return True
    return False


@kernel(inline=True)
def _add_targets(
    bitext: Bitext,
    evidence: Evidence,
    sentence: int,
    low: int,
    high: int,
    source_mark: int,
    max_length: int,
    found: NDArray[Any],
    n_found: int,
) -> int:
    """Add `low:high`, and each widening of it over unlinked words. Past the end of `found`, only count."""
    target = bitext.target
    for start in range(low, max(target.offsets[sentence], high - max_length) - 1, -1):
        if start < low and target.highest[start] != UNLINKED:
            break
        key, logp, mark = SEED, 0.0, 0
        for end in range(start + 1, min(start + max_length, target.offsets[sentence + 1]) + 1):
            if end > high and target.highest[end - 1] != UNLINKED:
                break
            key = extend_hash(key, target.ids[end - 1])
            logp += evidence.logps[end - 1]
            mark += evidence.marks[target.ids[end - 1]]
            if end >= high and mark == source_mark:
                if n_found < len(found):
                    pair = found[n_found]
                    pair.target_key, pair.target_start, pair.target_length = key, start, end - start
                    pair.lexical_direct = logp
                n_found += 1
    return n_found
