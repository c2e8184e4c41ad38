"""Boosted regression trees, evaluated in NumPy. `learning/boosting.py` fits them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Features = Mapping[str, Floats]  # a column for each name, a row for each item

DEPTH = 4
N_SPLITS = 2**DEPTH - 1
# One full binary tree in heap order: node i has children 2i + 1 and 2i + 2.
TREE = np.dtype([("feature", "<i2", N_SPLITS), ("threshold", "<f4", N_SPLITS), ("leaf", "<f4", N_SPLITS + 1)])
# Stands for "does not apply", below every real value.
ABSENT = -100.0

_CELLS_AT_ONCE = 1 << 15  # rows times trees that stay in the cache


@dataclass(frozen=True)
class Forest:
    """A sum of trees. It asks for features by name, so a stored one outlives the addition of new ones."""

    names: tuple[str, ...]
    trees: NDArray[np.void]

    @classmethod
    def empty(cls) -> "Forest":
        return cls((), np.zeros(0, TREE))

    def __add__(self, other: "Forest") -> "Forest":
        names = tuple(dict.fromkeys(self.names + other.names))
        moved = other.trees.copy()
        moved["feature"] = np.array([names.index(name) for name in other.names], np.int16)[moved["feature"]]
        return Forest(names, np.concatenate([self.trees, moved]))

    def predict(self, features: Features) -> Floats:
        n_rows = len(next(iter(features.values())))
        if not n_rows or not len(self.trees):
            return np.zeros(n_rows)
        rows = matrix(features, self.names)
        step = max(1, _CELLS_AT_ONCE // len(self.trees))
        return np.concatenate([self._sum(rows[start : start + step]) for start in range(0, n_rows, step)])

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
