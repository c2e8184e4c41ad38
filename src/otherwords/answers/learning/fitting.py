"""Fitting the ranker's forests, one step after another.

Each step's inputs come from forests fitted on the other folds. So no prompt is scored by anything that has
seen it, and the last step's confidence is calibrated for new prompts.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.answers import candidates, change_features, search, seeds
from otherwords.answers.changes import words_of
from otherwords.answers.forest import Features, Floats
from otherwords.answers.learning.boosting import N_FOLDS, Goal, Rows, cross_fit
from otherwords.answers.learning.cases import Case, judge_changes
from otherwords.answers.learning.episodes import HEAVIEST
from otherwords.answers.learning.report import Outcome
from otherwords.answers.ranker import Forests
from otherwords.answers.selection import select, standing
from otherwords.progress import step

_GOALS = {
    "change_confidence": Goal("binary", change_features.LINEAR, change_features.RISING, most_trees=180),
    "change_ratio": Goal("l2", change_features.LINEAR, change_features.RISING, most_trees=60),
    "seed_confidence": Goal("binary", seeds.LINEAR, seeds.RISING, most_trees=200),
    "confidence": Goal("binary", candidates.LINEAR_CONFIDENCE, candidates.RISING_CONFIDENCE, most_trees=60),
    "weight": Goal("gamma", candidates.LINEAR_WEIGHT, candidates.RISING_WEIGHT, most_trees=50),
}
_RARE_SEED_IMPORTANCE = 0.5
_HEAVIEST_IMPORTANCE = 3  # an author's own translation is most often the commonest one


class _Pool(NamedTuple):
    """One episode's candidates."""

    episode: str
    confidence: Rows
    weight: Rows
    known: NDArray[np.bool_]
    is_reference: NDArray[np.bool_]


class Fitting:
    """The forests so far: `final` for new prompts, and `held_out[k]` for the cases of fold k."""

    def __init__(self, cases: Sequence[Case], base: Forests, threads: int):
        self._cases, self._threads = cases, threads
        self.final, self.held_out = base, [base] * N_FOLDS

    def fit_changes(self) -> None:
        parts = [rows for case in _shown(self._cases, "Describing changes") for rows in _change_rows(case)]
        self._extend("change_confidence", [confidence for confidence, _ in parts])
        self._extend("change_ratio", [ratio for _, ratio in parts])

    def fit_seeds(self) -> None:
        self._extend("seed_confidence", [rows for case in self._cases for rows in _seed_rows(case)])

    def fit_candidates(self) -> dict[str, list[Outcome]]:
        """Fit the last step, and return how each kind of episode fares on held-out folds."""
        cases = _shown(self._cases, "Describing candidates")
        pools = [pool for case in cases for pool in _pools(case, self.held_out[_fold(case)])]
        self._extend("confidence", [pool.confidence for pool in pools])
        self._extend("weight", [pool.weight for pool in pools])
        outcomes = defaultdict(list)
        for name, _, rows, known, is_reference in pools:
            scores = search.score_candidates(rows.features, self.held_out[rows.fold[0]], is_reference)
            chosen = select(*scores, is_reference)
            chosen = chosen[known[chosen]]
            outcomes[name].append(
                Outcome(
                    standing(scores.confidence, rows.features)[chosen],
                    rows.label[chosen],
                    is_reference[chosen],
                )
            )
        return outcomes

    def _extend(self, name: str, parts: list[Rows]) -> None:
        if not parts:
            return
        with step("Fitting the ranker"):
            final, held_out = cross_fit(
                Rows.join(parts), _GOALS[name], getattr(self.final, name), self._threads
            )
        self.final = self.final._replace(**{name: final})
        self.held_out = [
            old._replace(**{name: new}) for old, new in zip(self.held_out, held_out, strict=True)
        ]


def _shown(cases: Sequence[Case], description: str) -> Iterator[Case]:
    with step(description, len(cases)) as advance:
        for case in cases:
            yield case
            advance(1)


def _fold(case: Case) -> int:
    return case.example.group % N_FOLDS


def _rows(case: Case, features: Features, start: Floats, label: Floats, importance: Floats) -> Rows:
    narrow = {name: column.astype(np.float32) for name, column in features.items()}
    return Rows(narrow, start, label, importance, np.full(len(label), _fold(case)))


def _change_rows(case: Case) -> Iterator[tuple[Rows, Rows]]:
    """Rows for confidence and for weight ratio. A change that recurs in several seeds counts once."""
    example, met = case.example, set()
    for text, offered in case.changes.items():
        changes = [kept for change in offered if (kept := change.without(case.ignored_rules))]
        places = [(change.left, change.old, change.new, change.right) for change in changes]
        fresh = [at for at, place in enumerate(places) if place not in met]
        met.update(places)
        if not fresh:
            continue
        every = change_features.change_features(changes, words_of(text), example.prompt_words, case.hit_rates)
        features = {name: column[fresh] for name, column in every.items()}
        known, right, log_ratio = judge_changes(example, text, [changes[at] for at in fresh])
        importance = 1 if text == example.texts[0] else _RARE_SEED_IMPORTANCE
        rows = _rows(case, features, search.change_confidence_start(features), right, known * importance)
        start = search.change_ratio_start(features)
        yield rows, replace(rows, start=start, label=log_ratio, importance=right * importance)


def _seed_rows(case: Case) -> Iterator[Rows]:
    for _, references, listings in case.episodes:
        if proposed := [seed for seed in seeds.gather_seeds(references, listings) if not seed.is_reference]:
            features = seeds.seed_features(proposed, case.constraints.prompt, references, listings)
            weight, known = case.example.judge([" ".join(seed.words) for seed in proposed])
            importance = known / np.sqrt(1 + features["rank"])
            yield _rows(case, features, search.seed_confidence_start(features), np.sign(weight), importance)


def _pools(case: Case, forests: Forests) -> Iterator[_Pool]:
    finder = search.Search(case.constraints, case.hit_rates, forests, case.ignored_rules)
    for name, references, listings in case.episodes:
        found, features = finder.candidates(references, listings)
        if not found:
            continue
        weight, known = case.example.judge([candidate.key for candidate in found])
        is_reference = np.array([candidate.is_reference for candidate in found])
        importance = known * (_HEAVIEST_IMPORTANCE if name == HEAVIEST else 1)
        start = candidates.confidence_start(features)
        rows = _rows(case, features, start, np.sign(weight), importance * ~is_reference)
        weights = replace(
            rows,
            start=search.weight_start(features),
            label=weight,
            importance=importance * (weight > 0) / math.sqrt(len(found)),
        )
        yield _Pool(name, rows, weights, known > 0, is_reference)
