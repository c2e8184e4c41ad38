"""Batches, as a function of the seed and the epoch alone, so that a resumed run sees the same ones."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from otherwords.neural.rows import Rows, lay_out
from otherwords.text.vocabulary import Sentences

Indices = NDArray[np.int64]

_ROW_TOKENS = 48
_BATCHES_SORTED_TOGETHER = 32


class Examples(NamedTuple):
    source: Sentences
    target: Sentences
    weights: NDArray[np.float64]  # how often, on average, an epoch uses each pair


def epoch_batches(
    examples: Examples, rng: np.random.Generator, *, tokens: int, sentences: int | None, by_length: bool
) -> list[Indices]:
    """Batches of `sentences` pairs or, without that, of about `tokens` target tokens."""
    uses = np.floor(examples.weights + rng.random(len(examples.weights))).astype(np.int64)
    order = rng.permutation(np.repeat(np.arange(len(uses)), uses if uses.any() else 1))
    lengths = examples.target.lengths
    sizes, size = (np.ones_like(lengths), sentences) if sentences else (lengths, tokens)
    n_batches = max(1, round(sizes[order].sum() / size))
    if by_length:
        groups = np.array_split(order, -(-n_batches // _BATCHES_SORTED_TOGETHER))
        both = lengths + examples.source.lengths
        order = np.concatenate([group[np.argsort(both[group], kind="stable")] for group in groups])
    ends = np.cumsum(sizes[order])
    cuts = np.searchsorted(ends, ends[-1] * np.arange(1, n_batches) / n_batches, side="right")
    batches = [batch for batch in np.split(order, cuts) if len(batch)]
    return [batches[index] for index in rng.permutation(len(batches))]


def batch_rows(examples: Examples, batch: Indices, pack: bool, device: torch.device) -> tuple[Rows, Rows]:
    row_of = None
    if pack:
        lengths = [side.offsets[batch + 1] - side.offsets[batch] for side in examples[:2]]
        row_of = _balance(*lengths)
        order = np.argsort(row_of, kind="stable")
        batch, row_of = batch[order], row_of[order]
    source, target = (lay_out(side.take(batch), device, row_of) for side in examples[:2])
    return source, target


def _balance(source: Indices, target: Indices) -> Indices:
    """A row for each pair, so that rows are about equally full on both sides: longest first, each to the
    row that it leaves emptiest."""
    shares = np.stack([source / source.sum(), target / target.sum()], axis=1)
    n_rows = max(1, min(int(1 / shares.max()), int(target.sum()) // _ROW_TOKENS))
    order = np.argsort(-shares.max(axis=1), kind="stable")
    row_of = np.empty(len(order), np.int64)
    row_of[order[:n_rows]] = np.arange(n_rows)
    source_fill, target_fill = shares[order[:n_rows]].T.copy()
    for pair, (s, t) in zip(order[n_rows:].tolist(), shares[order[n_rows:]].tolist(), strict=True):
        row = row_of[pair] = np.maximum(source_fill + s, target_fill + t).argmin()
        source_fill[row] += s
        target_fill[row] += t
    return row_of
