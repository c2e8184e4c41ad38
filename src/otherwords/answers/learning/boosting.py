"""Fitting forests with LightGBM, once for each fold and once on everything."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from otherwords.answers.forest import DEPTH, N_SPLITS, TREE, Features, Floats, Forest, matrix, sigmoid

N_FOLDS = 3
# A feature of training rows alone. Its effect is fitted, so that no other feature takes it up, then dropped.
NUISANCE = "nuisance"
_FEWEST_ROWS = 60  # in a leaf
_FEWEST_TO_THIN = 50_000
_RIDGE = 30.0
_NEWTON_STEPS = 10
_LONGEST_STEP = 0.5  # the root mean square change in predictions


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

    def take(self, wanted: NDArray[np.bool_]) -> "Rows":
        features = {name: column[wanted] for name, column in self.features.items()}
        return Rows(
            features, self.start[wanted], self.label[wanted], self.importance[wanted], self.fold[wanted]
        )

    def thinned(self) -> "Rows":
        """A sample that keeps every important row, and stands for the rest without bias."""
        if len(self.label) < _FEWEST_TO_THIN:
            return self
        chance = np.minimum(self.importance / max(np.quantile(self.importance, 0.8), 1e-9), 1)
        kept = np.random.default_rng(0).random(len(chance)) < chance
        return replace(self.take(kept), importance=self.importance[kept] / chance[kept])

    def after(self, forest: Forest) -> "Rows":
        """These rows, with what `forest` predicts counted into their start."""
        return replace(self, start=self.start + forest.predict(self.features))

    def after_each(self, forests: Sequence[Forest]) -> "Rows":
        """The same with a forest for each fold."""
        start = self.start.copy()
        for fold, forest in enumerate(forests):
            if forest.slopes and (own := self.fold == fold).any():
                start[own] = self.take(own).after(forest).start
        return replace(self, start=start)


class Goal(NamedTuple):
    """A linear model sums the `linear` features, which trees do badly, and trees then correct it.

    The trees never fall as a feature in `rising` grows, which keeps them sane on new rules and systems.
    """

    objective: Literal["binary", "l2", "gamma"]
    linear: tuple[str, ...]
    rising: Collection[str]
    most_trees: int


def cross_fit(rows: Rows, goal: Goal, base: Forest, threads: int) -> tuple[Forest, list[Forest]]:
    """Add to `base` a linear model, and as many trees as help on held-out folds.

    Returns a forest that has seen every row, and for each fold one that has not seen that fold.
    """
    rows = rows.take(rows.importance > 0)
    if np.bincount(rows.fold, minlength=N_FOLDS).min() < _FEWEST_ROWS:
        return base, [base] * N_FOLDS
    rows = replace(rows.after(base), importance=rows.importance / rows.importance.mean())
    names = tuple(name for name in rows.features if name != NUISANCE)
    settings = _settings(goal, names, threads)
    if NUISANCE in rows.features:
        goal = goal._replace(linear=(*goal.linear, NUISANCE))
    data = lightgbm.Dataset(
        matrix(rows.features, names), rows.label, weight=rows.importance, params=settings
    ).construct()

    def part(wanted: NDArray[np.bool_], start: Floats) -> lightgbm.Dataset:
        return data.subset(np.flatnonzero(wanted).tolist()).construct().set_init_score(start[wanted])

    trials, losses = [], []
    for fold in range(N_FOLDS):
        seen = rows.fold != fold
        linear, history = _fit_linear(rows.take(seen), goal), dict[str, Any]()
        start = rows.after(linear).start
        watch: Any = {"valid_sets": [part(~seen, start)], "callbacks": [lightgbm.record_evaluation(history)]}
        trials.append((linear, lightgbm.train(settings, part(seen, start), goal.most_trees, **watch)))
        losses.append(next(iter(history["valid_0"].values())))
    n_trees = 1 + int(np.mean(losses, axis=0).argmin())
    linear = _fit_linear(rows, goal)
    trials.append((linear, lightgbm.train(settings, data.set_init_score(rows.after(linear).start), n_trees)))
    *held_out, final = [
        base + _without_nuisance(linear) + to_forest(booster, names, n_trees) for linear, booster in trials
    ]
    return final, held_out


def _without_nuisance(linear: Forest) -> Forest:
    return replace(linear, slopes={name: x for name, x in linear.slopes.items() if name != NUISANCE})


def _settings(goal: Goal, names: tuple[str, ...], threads: int) -> dict[str, Any]:
    return {
        "objective": goal.objective,
        "monotone_constraints": [int(name in goal.rising) for name in names],
        "max_depth": DEPTH,
        "num_leaves": N_SPLITS + 1,
        "learning_rate": 0.15,
        "min_data_in_leaf": _FEWEST_ROWS,
        "lambda_l2": _RIDGE,
        "feature_fraction": 0.5,
        "extra_trees": True,
        "max_bin": 63,
        "feature_pre_filter": False,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": threads,
        "verbosity": -1,
    }


def _fit_linear(rows: Rows, goal: Goal) -> Forest:
    """Ridge regression by Newton's method, with short steps, since full ones can overshoot."""
    x = np.column_stack([matrix(rows.features, goal.linear), np.ones(len(rows.label))])
    slopes = np.zeros(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        gradient, curvature = _derivatives(goal.objective, rows.start + x @ slopes, rows.label)
        hessian = (x.T * (rows.importance * curvature)) @ x + _RIDGE * np.eye(len(slopes))
        move = np.linalg.solve(hessian, x.T @ (rows.importance * gradient) + _RIDGE * slopes)
        slopes -= move / max(1, np.sqrt(np.mean((x @ move) ** 2)) / _LONGEST_STEP)
    *named, intercept = slopes.round(5).tolist()
    return Forest(slopes=dict(zip(goal.linear, named, strict=True)), intercept=intercept)


def _derivatives(objective: str, predicted: Floats, label: Floats) -> tuple[Floats, Floats | float]:
    if objective == "binary":
        p = sigmoid(predicted)
        return p - label, p * (1 - p)
    return (1 - label * np.exp(-predicted) if objective == "gamma" else predicted - label), 1.0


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
