"""How many pairs to select: held-out perplexity under a model of the best pairs, for a range of sizes.

Building a Kneser-Ney model for each size would take memory in proportion to the corpus. Instead one pass
counts only the n-grams of the held-out text, for every size at once. The models are interpolated trigrams in
Witten-Bell's form, with a context's number of distinct followers taken to be a power of its count.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block
from otherwords.corpus.spool import Spool
from otherwords.corpus.words import Words, words_of
from otherwords.files.atomic import write_bytes
from otherwords.parallel import thread_map
from otherwords.progress import step
from otherwords.text.hashing import HashIndex, join_hashes

_ORDER = 3
_N_SIZES = 21  # each 1/sqrt(2) of the next, down to a thousandth of the corpus
_VOCABULARY_SIZE = 100_000  # of the uniform distribution; the same for all sizes, so that they compare
_FOLLOWERS_EXPONENT = 0.7
_FOLLOWERS_FACTORS = 2.0 ** np.arange(-3, 6, 0.25)
_BEGIN, _END, _CONTEXT = np.arange(1, 4, dtype=np.uint64)


class Point(NamedTuple):
    pairs: int
    threshold: float  # the highest score among them
    perplexity: float  # the geometric mean over the sides


def sweep(
    pool: Spool,
    scores: NDArray[np.float32],
    held_out: Block,
    sides: Sequence[int],
    threads: int | None = None,
) -> list[Point]:
    thresholds, sizes = _cuts(scores)
    counters = [_Counter(held_out, side, len(sizes)) for side in sides]

    def count(item: tuple[Block, slice]) -> list[NDArray[np.int64]]:
        block, place = item
        return [counter.cells_of(block, thresholds.searchsorted(scores[place])) for counter in counters]

    with step("Trying sizes"):
        for found in thread_map(count, pool.placed(), threads):
            for counter, cells in zip(counters, found, strict=True):
                np.add.at(counter.counts.ravel(), cells, 1)
    perplexities = np.exp(np.mean(list(thread_map(_Counter.entropies, counters, threads)), axis=0))
    return list(map(Point, sizes.tolist(), thresholds.tolist(), perplexities.tolist()))


def best_point(points: Sequence[Point]) -> Point:
    return min(points, key=lambda point: point.perplexity)


def _cuts(scores: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    ranked = scores[np.isfinite(scores)]
    ranked.sort()
    sizes = np.ceil(len(ranked) * 0.5 ** (np.arange(_N_SIZES) / 2)).astype(np.int64)
    thresholds = np.unique(ranked[sizes - 1])
    return thresholds, ranked.searchsorted(thresholds, "right")


class _Counter:
    """Counts of one side's held-out n-grams and their contexts, in each band of scores."""

    def __init__(self, held_out: Block, side: int, n_bands: int):
        self._side, self._index = side, HashIndex()
        text, _ = _with_markers(words_of(held_out, side))
        predicted = np.flatnonzero(text != _BEGIN)
        context, self._ids = np.full(len(predicted), _CONTEXT), []
        for length in range(1, _ORDER + 1):
            self._ids.append(
                (self._index.add(context), self._index.add(join_hashes(~context, text[predicted])))
            )
            context = join_hashes(context, text[predicted - length])
        self.counts = np.zeros((n_bands + 1, len(self._index)), np.int64)  # the last band is never selected

    def cells_of(self, block: Block, bands: NDArray[np.int64]) -> NDArray[np.int64]:
        """The cells of `counts` to which a block adds one."""
        text, lengths = _with_markers(words_of(block, self._side))
        rows = np.repeat(bands * len(self._index), lengths)
        predicted = np.flatnonzero(text != _BEGIN)
        context, cells = np.full(len(predicted), _CONTEXT), []
        for length in range(1, _ORDER + 1):
            context_ids = self._index.find(context)
            known = np.flatnonzero(context_ids >= 0)  # no longer context can be known where this one is not
            predicted, context = predicted[known], context[known]
            ngram_ids = self._index.find(join_hashes(~context, text[predicted]))
            cells += [rows[predicted] + context_ids[known], (rows[predicted] + ngram_ids)[ngram_ids >= 0]]
            context = join_hashes(context, text[predicted - length])
        return np.concatenate(cells)

    def entropies(self) -> list[float]:
        """In nats a word, for each size, with each order's smoothing fitted in turn."""
        entropies = []
        for counts in self.counts[:-1].cumsum(axis=0).astype(np.float32):
            p = np.float32(1 / _VOCABULARY_SIZE)
            for context_ids, ngram_ids in self._ids:
                n_context = counts[context_ids]
                followers = np.outer(_FOLLOWERS_FACTORS, np.maximum(n_context, 1) ** _FOLLOWERS_EXPONENT)
                options = (counts[ngram_ids] + followers * p) / (n_context + followers)
                p = options[np.log(options).sum(axis=1).argmax()]
            entropies.append(-float(np.log(p).mean()))
        return entropies


def _with_markers(words: Words) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """The words with a full context of _BEGIN before each sentence and _END after it, and the new lengths."""
    lengths = np.diff(words.offsets)
    added = _ORDER * np.arange(1, len(lengths) + 1)
    text = np.full(len(words.hashes) + _ORDER * len(lengths), _BEGIN)
    text[np.arange(len(words.hashes)) + np.repeat(added - 1, lengths)] = words.hashes
    text[words.offsets[1:] + added - 1] = _END
    return text, lengths + _ORDER


def plot_sweep(points: Sequence[Point], path: str) -> None:
    """The file's ending, .png, .svg or .pdf, gives its format."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import StrMethodFormatter

    figure, best = Figure(figsize=(6.4, 4), layout="constrained"), best_point(points)
    axes = figure.subplots()
    axes.plot([point.pairs for point in points], [point.perplexity for point in points], marker=".")
    axes.plot(best.pairs, best.perplexity, "o", label=f"Lowest: {best.pairs:,} pairs")
    axes.set(xscale="log", xlabel="Pairs selected, best first", ylabel="Held-out perplexity")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.grid(alpha=0.3)
    axes.legend()
    with write_bytes(path) as stream:
        figure.savefig(stream, format=path.rpartition(".")[2].lower(), dpi=150)
