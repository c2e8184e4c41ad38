"""Fitting forests with LightGBM, once for each fold and once on everything."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import lightgbm
import numpy as np
from numpy.typing import NDArray

from otherwords.answers.forest import DEPTH, N_SPLITS, TREE, Features, Floats, Forest, matrix

N_FOLDS = 3
_FEWEST_ROWS = 40  # in a leaf


@dataclass(frozen=True)
class Rows:
    """Training rows. The trees learn what to add to `start`, which is on the scale of the link function."""

    features: Features
    start: Floats
    label: Floats
    importance: Floats
    fold: NDArray[np.intp]

    @classmethod
    def join(cls, parts: Sequence["Rows"]) -> "Rows":
        features = {
            name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features
        }
        columns = zip(*((part.start, part.label, part.importance, part.fold) for part in parts), strict=True)
        return cls(features, *map(np.concatenate, columns))


@dataclass(frozen=True)
class CrossFitted:
    """`final` has seen every row, and `held_out[k]` none of fold k."""

    final: Forest
    held_out: tuple[Forest, ...]


def cross_fit(
    rows: Rows,
    objective: Literal["binary", "l2", "gamma"],
    *,
    rising: Collection[str],
    base: Forest,
    most_trees: int,
    threads: int,
) -> CrossFitted:
    """Add trees to `base` for as long as they help on held-out folds.

    The prediction never falls as a feature in `rising` grows. Besides keeping it sensible on rules and systems
    that it has not met, this stops the trees from reading a row's label off its leave-one-out rates.
    """
    usable = np.flatnonzero(rows.importance > 0)
    folds = [
        (np.flatnonzero(rows.fold[usable] != k), np.flatnonzero(rows.fold[usable] == k))
        for k in range(N_FOLDS)
    ]
    if min(len(held_out) for _, held_out in folds) < _FEWEST_ROWS:
        return CrossFitted(base, (base,) * N_FOLDS)
    names = tuple(rows.features)
    features = {name: column[usable] for name, column in rows.features.items()}
    settings = {
        "objective": objective,
        "monotone_constraints": [int(name in rising) for name in names],
        "max_depth": DEPTH,
        "num_leaves": N_SPLITS + 1,
        "learning_rate": 0.1,
        "min_data_in_leaf": _FEWEST_ROWS,
        "lambda_l2": 20.0,
        "feature_fraction": 0.5,
        "max_bin": 63,
        "feature_pre_filter": False,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": threads,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(
        matrix(features, names),
        rows.label[usable],
        weight=rows.importance[usable] / rows.importance[usable].mean(),
        init_score=rows.start[usable] + base.predict(features),
        params=settings,
        free_raw_data=False,
    )
    stop = lightgbm.early_stopping(15, verbose=False)
    trial: Any = lightgbm.cv(settings, data, most_trees, folds, callbacks=[stop], return_cvbooster=True)
    n_trees = trial["cvbooster"].best_iteration
    return CrossFitted(
        base + to_forest(lightgbm.train(settings, data, n_trees), names, n_trees),
        tuple(base + to_forest(booster, names, n_trees) for booster in trial["cvbooster"].boosters),
    )


def to_forest(booster: lightgbm.Booster, names: tuple[str, ...], n_trees: int) -> Forest:
    dumped = booster.dump_model(n_trees)["tree_info"]
    trees = np.zeros(len(dumped), TREE)
    for tree, record in zip(trees, dumped, strict=True):
        _fill(tree, 0, record["tree_structure"])
    return Forest(names, trees)


def _fill(tree: np.void, at: int, node: dict[str, Any]) -> None:
    """Copy a subtree. A leaf above the full depth is repeated under both sides of an idle split."""
    if at >= N_SPLITS:
        tree["leaf"][at - N_SPLITS] = node["leaf_value"]
        return
    if "split_feature" in node:
        tree["feature"][at], tree["threshold"][at] = node["split_feature"], _round_down(node["threshold"])
    _fill(tree, 2 * at + 1, node.get("left_child", node))
    _fill(tree, 2 * at + 2, node.get("right_child", node))


def _round_down(threshold: float) -> np.float32:
    """The float32 that splits float32 values as `threshold` does."""
    near = np.float32(min(threshold, 1e30))
    return near if float(near) <= threshold else np.nextafter(near, np.float32(-np.inf))
