"""Kneser-Ney phrase probabilities (Foster, Kuhn and Johnson 2006), with one discount as in Moses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.parallel import thread_map
from otherwords.phrase.counts import Shard
from otherwords.phrase.hashing import number_keys

_PAIRS_PER_PART = 1 << 19
_FALLBACK_DISCOUNT = 0.5


class Marginals(NamedTuple):
    """For each pair: how often one of its phrases was seen, and with how many different partners."""

    count: NDArray[np.int32]  # type: ignore[assignment]
    partners: NDArray[np.int32]


def marginals(phrases: NDArray[np.int32], counts: NDArray[np.int32]) -> Marginals:
    return Marginals(
        np.bincount(phrases, counts).astype(np.int32)[phrases], np.bincount(phrases).astype(np.int32)[phrases]
    )


def target_marginals(shards: Sequence[Shard], threads: int | None) -> list[Marginals]:
    """A target phrase turns up in many shards, so these are counted in parts that split the keys."""
    n_parts = min(256, 1 + sum(len(shard.counts) for shard in shards) // _PAIRS_PER_PART)
    results = [Marginals(np.empty_like(shard.counts), np.empty_like(shard.counts)) for shard in shards]

    def split(shard: Shard) -> list[NDArray[np.int32]]:
        parts = (shard.pairs["target_key"] % np.uint64(n_parts)).astype(np.uint8)
        order = np.argsort(parts, kind="stable").astype(np.int32)
        return np.split(order, np.bincount(parts, minlength=n_parts).cumsum()[:-1])

    def count_part(members: Sequence[NDArray[np.int32]]) -> None:
        keys = np.concatenate([s.pairs["target_key"][m] for s, m in zip(shards, members, strict=True)])
        counts = np.concatenate([s.counts[m] for s, m in zip(shards, members, strict=True)])
        found, first = marginals(number_keys(keys)[0], counts), 0
        for result, indices in zip(results, members, strict=True):
            result.count[indices] = found.count[first : first + len(indices)]
            result.partners[indices] = found.partners[first : first + len(indices)]
            first += len(indices)

    list(thread_map(count_part, zip(*thread_map(split, shards, threads), strict=True), threads))
    return results


def discount(shards: Sequence[Shard]) -> float:
    once, twice = (sum(np.count_nonzero(shard.counts == k) for shard in shards) for k in (1, 2))
    return float(once / (once + 2 * twice)) if once and twice else _FALLBACK_DISCOUNT


def conditional_logps(
    counts: NDArray[np.int32], given: Marginals, predicted: Marginals, n_pairs: int, discount: float
) -> NDArray[np.float64]:
    """ln p(predicted phrase | given phrase) for each pair."""
    backoff = discount * given.partners * (predicted.partners / n_pairs)
    return np.log((counts - discount + backoff) / given.count)
