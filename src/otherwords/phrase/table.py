"""The phrase table. An entry holds no words: it points to one occurrence in the training corpus."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords import progress
from otherwords.parallel import thread_map
from otherwords.phrase import smoothing
from otherwords.phrase.bitext import Bitext
from otherwords.phrase.counts import Shard, count_pairs, distinct_rows, shard_starts, without_long_singletons
from otherwords.phrase.extract import Evidence, extract
from otherwords.phrase.hashing import number_keys
from otherwords.phrase.lexical import token_logps
from otherwords.phrase.reordering import orientation_logps
from otherwords.text.vocabulary import offsets_of

MAX_PHRASE_LENGTH = 16
MAX_TRANSLATIONS = 40  # kept for each source phrase
LARGE_CORPUS_TOKENS = 5_000_000  # past this, phrases seen once would be most of the memory
SCORE_UNIT = 1 / 256  # of the fixed-point natural logs in an entry

ENTRY = np.dtype(
    [
        ("source_start", "<i4"),
        ("target_start", "<i4"),
        ("reordering", "<i4"),  # a row of PhraseTable.reordering
        ("scores", "<i2", (4,)),  # phrase and lexical p(source | target), then both for p(target | source)
        ("source_length", "u1"),
        ("target_length", "u1"),
    ]
)
SPAN = np.dtype([("first", "<u4"), ("size", "u1")])


class PhraseTable(NamedTuple):
    keys: NDArray[np.uint64]  # (n_source_phrases,) sorted
    spans: NDArray[Any]  # (n_source_phrases,) of SPAN: where each one's entries are
    entries: NDArray[Any]  # of ENTRY
    reordering: NDArray[np.float32]  # (n_rows, 8) ln p; row 0 is the corpus's distribution


def build_table(
    bitext: Bitext,
    source_marks: NDArray[np.int64],
    target_marks: NDArray[np.int64],
    max_length: int = 7,
    threads: int | None = None,
) -> PhraseTable:
    source_logps, target_logps = token_logps(bitext)
    source, target = Evidence(source_logps, source_marks), Evidence(target_logps, target_marks)
    with progress.step("Extracting phrases", len(bitext.source.ids)) as advance:

        def count_shard(starts: NDArray[np.int32]) -> Shard:
            occurrences = extract(bitext, source, target, starts, max_length)
            if len(bitext.source.ids) > LARGE_CORPUS_TOKENS:
                occurrences = without_long_singletons(occurrences)
            shard = count_pairs(occurrences)
            advance(len(starts))
            return shard

        shards = list(thread_map(count_shard, shard_starts(bitext.source.ids), threads))
    with progress.step("Scoring phrases"):
        return _score(shards, threads)


def _score(shards: list[Shard], threads: int | None) -> PhraseTable:
    """Empties `shards` as it goes, to free their memory."""
    reordering = _merge_orientations(shards)
    n_pairs, discount = sum(len(shard.counts) for shard in shards), smoothing.discount(shards)
    targets = smoothing.target_marginals(shards, threads)

    def score_shard(counted: tuple[Shard, smoothing.Marginals]) -> tuple[NDArray[Any], ...]:
        shard, target = counted
        sources, firsts = number_keys(shard.pairs["source_key"])
        source = smoothing.marginals(sources, shard.counts)
        inverse = smoothing.conditional_logps(shard.counts, target, source, n_pairs, discount)
        direct = smoothing.conditional_logps(shard.counts, source, target, n_pairs, discount)
        scores = np.stack([inverse, shard.pairs["lexical_inverse"], direct, shard.pairs["lexical_direct"]], 1)
        kept, sizes = _best_of_each(sources, direct + 0.25 * scores.sum(1))
        return shard.pairs["source_key"][firsts], sizes, _entries(shard, scores, kept)

    remaining = ((shards.pop(), targets.pop()) for _ in range(len(shards)))
    key_parts, size_parts, entry_parts = zip(*thread_map(score_shard, remaining, threads), strict=True)
    keys, sizes = np.concatenate(key_parts), np.concatenate(size_parts)
    order = np.argsort(keys)
    spans = np.empty(len(keys), SPAN)
    spans["first"], spans["size"] = offsets_of(sizes)[:-1], sizes
    # As bytes, since NumPy copies records field by field.
    entries = np.concatenate([part.view(np.uint8) for part in entry_parts]).view(ENTRY)
    return PhraseTable(keys[order], spans.take(order), entries, reordering)


def _merge_orientations(shards: list[Shard]) -> NDArray[np.float32]:
    """Renumber the shards' orientation rows in one table, and return its log probabilities."""
    corpus_counts = sum(np.bincount(shard.orientation_row) @ shard.orientation_rows for shard in shards)
    unseen = np.zeros((1, shards[0].orientation_rows.shape[1]), np.int32)
    numbers, rows = distinct_rows(np.concatenate([unseen, *(shard.orientation_rows for shard in shards)]))
    first = len(unseen)
    for shard in shards:
        shard.orientation_row = numbers[first + shard.orientation_row]
        first += len(shard.orientation_rows)
    return orientation_logps(rows, np.asarray(corpus_counts))


def _best_of_each(
    sources: NDArray[np.int32], merit: NDArray[np.float64]
) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """The indices of each source phrase's best pairs, source by source, and how many each has."""
    ranks = np.minimum(-merit * 1024, 2**20 - 1).astype(np.int64)
    order = np.argsort((sources.astype(np.int64) << 20) + ranks, kind="stable")
    sizes = np.bincount(sources)
    places = np.arange(len(order)) - np.repeat(offsets_of(sizes)[:-1], sizes)
    return order[places < MAX_TRANSLATIONS], np.minimum(sizes, MAX_TRANSLATIONS).astype(np.uint8)


def _entries(shard: Shard, scores: NDArray[np.float64], kept: NDArray[np.int64]) -> NDArray[Any]:
    entries, pairs = np.empty(len(kept), ENTRY), shard.pairs.take(kept)
    for field in "source_start", "target_start", "source_length", "target_length":
        entries[field] = pairs[field]
    entries["reordering"] = shard.orientation_row[kept]
    entries["scores"] = np.rint(scores.take(kept, 0) / SCORE_UNIT).clip(np.iinfo(np.int16).min, 0)
    return entries
