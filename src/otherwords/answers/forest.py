"""Boosted regression trees, evaluated in NumPy. `learning/boosting.py` fits them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Features = Mapping[str, NDArray[Any]]  # a column for each name, a row for each item

DEPTH = 4
N_SPLITS = 2**DEPTH - 1
# One full binary tree in heap order: node i has children 2i + 1 and 2i + 2.
TREE = np.dtype([("feature", "<i2", N_SPLITS), ("threshold", "<f4", N_SPLITS), ("leaf", "<f4", N_SPLITS + 1)])
# Stands for "does not apply", below every real value.
ABSENT = -100.0

_CELLS_AT_ONCE = 1 << 15  # rows times trees that stay in the cache


@dataclass(frozen=True)
class Forest:
    """A linear model plus a sum of trees. Features go by name, so new ones break no stored forest."""

    names: tuple[str, ...] = ()
    trees: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, TREE))
    slopes: Mapping[str, float] = field(default_factory=dict)
    intercept: float = 0.0

    def __add__(self, other: "Forest") -> "Forest":
        names = tuple(dict.fromkeys(self.names + other.names))
        moved = other.trees.copy()
        moved["feature"] = np.array([names.index(name) for name in other.names], np.int16)[moved["feature"]]
        slopes = {**self.slopes, **{name: self.slopes.get(name, 0) + x for name, x in other.slopes.items()}}
        return Forest(names, np.concatenate([self.trees, moved]), slopes, self.intercept + other.intercept)

    def predict(self, features: Features) -> Floats:
        total = np.full(len(next(iter(features.values()))), self.intercept)
        if self.slopes:
            total += (matrix(features, tuple(self.slopes)) * np.array(list(self.slopes.values()))).sum(axis=1)
        if len(self.trees):
            rows, step = matrix(features, self.names), max(1, _CELLS_AT_ONCE // len(self.trees))
            for start in range(0, len(rows), step):
                total[start : start + step] += self._sum(rows[start : start + step])
        return total

    @cached_property
    def _nodes(self) -> tuple[NDArray[np.intp], NDArray[np.float32], NDArray[np.intp], NDArray[np.float32]]:
        """Every tree's splits, then its leaves, in flat arrays: feature, threshold, left child and value."""
        n_trees, n_nodes = len(self.trees), 2 * N_SPLITS + 1
        feature = np.zeros((n_trees, n_nodes), np.intp)
        threshold, value = np.zeros((2, n_trees, n_nodes), np.float32)
        feature[:, :N_SPLITS], threshold[:, :N_SPLITS] = self.trees["feature"], self.trees["threshold"]
        value[:, N_SPLITS:] = self.trees["leaf"]
        left = np.arange(n_trees)[:, None] * n_nodes + 2 * np.arange(n_nodes) + 1
        return feature.ravel(), threshold.ravel(), left.ravel(), value.ravel()

    def _sum(self, rows: NDArray[np.float32]) -> Floats:
        feature, threshold, left, value = self._nodes
        cells, row_starts = rows.ravel(), np.arange(len(rows))[:, None] * rows.shape[1]
        node = np.arange(0, len(left), 2 * N_SPLITS + 1)[None, :]  # becomes (rows, trees)
        for _ in range(DEPTH):
            node = left.take(node) + (cells.take(feature.take(node) + row_starts) > threshold.take(node))
        return value.take(node).sum(axis=1, dtype=np.float64)


def matrix(features: Features, names: tuple[str, ...]) -> NDArray[np.float32]:
    """(rows, names)."""
    return np.ascontiguousarray(np.array([features[name] for name in names], np.float32).T)


def sigmoid(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds))


def logit(probability: Floats) -> Floats:
    """Log odds, kept finite."""
    clipped = np.clip(probability, 1e-3, 1 - 1e-3)
    return np.log(clipped / (1 - clipped))
