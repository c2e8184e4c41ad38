"""Fitting the ranker's forests, one step after another.

Each step's inputs come from forests fitted on the other folds. So no prompt is scored by anything that has
seen it, and the last step's confidence is calibrated for new prompts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.answers import candidates, change_features, search, seeds
from otherwords.answers.advised_search import AdvisedSearch, seed_ratio_start
from otherwords.answers.changes import words_of
from otherwords.answers.forest import Features, Floats
from otherwords.answers.keys import answer_key
from otherwords.answers.learning.boosting import N_FOLDS, NUISANCE, Rows, cross_fit
from otherwords.answers.learning.cases import Case, judge_changes, shown
from otherwords.answers.learning.episodes import USUAL, Episode
from otherwords.answers.learning.goals import ADVISED_GOALS, GOALS
from otherwords.answers.learning.report import Outcome
from otherwords.answers.ranker import Forests
from otherwords.answers.selection import select, standing
from otherwords.progress import step

_RARE_SEED_IMPORTANCE = 0.5
_USUAL_IMPORTANCE = 3  # an author's own translation is most often the commonest one


class _Pool(NamedTuple):
    """One episode's candidates."""

    episode: str
    confidence: Rows
    weight: Rows
    known: NDArray[np.bool_]
    is_reference: NDArray[np.bool_]


class Fitting:
    """The forests so far: `final` for new prompts, and `held_out[k]` for the cases of fold k.

    With `under`, another fitting's held-out forests, these are corrections to add to them.
    """

    def __init__(self, cases: Sequence[Case], base: Forests, threads: int, under: Sequence[Forests] = ()):
        self._cases, self._threads = cases, threads
        self._under, self._goals = (under, ADVISED_GOALS) if under else ([Forests()] * N_FOLDS, GOALS)
        self.final, self.held_out = base, [base] * N_FOLDS

    def fit_changes(self) -> None:
        self._fit_each("Describing changes", _change_rows)

    def fit_seeds(self) -> None:
        self._fit_each("Describing seeds", _seed_rows)

    def fit_advised_seeds(self) -> None:
        forests = self._whole()
        self._fit_each("Judging seeds", lambda case: _advised_seed_rows(case, forests[_fold(case)]))

    def _fit_each(self, description: str, describe: Callable[[Case], Iterator[tuple[str, Rows]]]) -> None:
        parts = defaultdict(list)
        for case in shown(self._cases, description):
            for name, rows in describe(case):
                parts[name].append(rows)
        for name, found in parts.items():
            self._extend(name, found)

    def fit_candidates(self) -> dict[str, list[Outcome]]:
        """Fit the last step, and return how each kind of episode fares on held-out folds."""
        cases, forests = shown(self._cases, "Describing candidates"), self._whole()
        pools = [pool for case in cases for pool in _pools(case, forests[_fold(case)])]
        self._extend("confidence", [pool.confidence for pool in pools], thin=True)
        self._extend("weight", [pool.weight for pool in pools])
        outcomes, forests = defaultdict(list), self._whole()
        for name, _, rows, known, is_reference in pools:
            scores = search.score_candidates(rows.features, forests[rows.fold[0]], is_reference)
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

    def _whole(self) -> list[Forests]:
        return list(map(Forests.plus, self._under, self.held_out))

    def _extend(self, name: str, parts: list[Rows], *, thin: bool = False) -> None:
        if not parts:
            return
        with step("Fitting the ranker"):
            rows = Rows.join(parts).thinned() if thin else Rows.join(parts)
            rows = rows.after_each([getattr(forests, name) for forests in self._under])
            final, held_out = cross_fit(rows, self._goals[name], getattr(self.final, name), self._threads)
        self.final = self.final._replace(**{name: final})
        self.held_out = [
            old._replace(**{name: new}) for old, new in zip(self.held_out, held_out, strict=True)
        ]


def _fold(case: Case) -> int:
    return case.example.group % N_FOLDS


def _rows(case: Case, features: Features, start: Floats, label: Floats, importance: Floats) -> Rows:
    narrow = {name: column.astype(np.float32) for name, column in features.items()}
    return Rows(narrow, start, label, importance, np.full(len(label), _fold(case)))


def _change_rows(case: Case) -> Iterator[tuple[str, Rows]]:
    """Rows for each forest of changes. A change that recurs with the same evidence counts once."""
    example, met = case.example, set()
    for (text, offered, advice), borrowed in product(case.trials, (False, True)):
        own = (change.without(case.ignored_rules) for change in offered if change.is_borrowed == borrowed)
        changes = [change for change in own if change]
        places = [(advice, change.left, change.old, change.new, change.right) for change in changes]
        fresh = [at for at, place in enumerate(places) if place not in met]
        met.update(places)
        if not fresh:
            continue
        rates, name = (case.borrowed_rates, "borrowed") if borrowed else (case.hit_rates, "change")
        every = change_features.change_features(changes, words_of(text), example.prompt_words, rates)
        if advice:
            every = {**every, **advice.change_features(text, changes, advice.effects(text, changes))}
        if borrowed:
            every = _with_nuisance(case, every, np.ones(len(changes)))
        features = {feature: column[fresh] for feature, column in every.items()}
        known, right, log_ratio = judge_changes(example, text, [changes[at] for at in fresh])
        importance = 1 if text == example.texts[0] else _RARE_SEED_IMPORTANCE
        rows = _rows(case, features, search.change_confidence_start(features), right, known * importance)
        yield f"{name}_confidence", rows
        start = search.change_ratio_start(features)
        yield f"{name}_ratio", replace(rows, start=start, label=log_ratio, importance=right * importance)


def _seed_rows(case: Case) -> Iterator[tuple[str, Rows]]:
    """Translators' lists count here too, since they are many and real, as simulated files are not."""
    for _, references, listings, _ in case.episodes + case.advised_episodes:
        if proposed := [seed for seed in seeds.gather_seeds(references, listings) if not seed.is_reference]:
            features = seeds.seed_features(proposed, case.constraints.prompt, references, listings)
            yield "seed_confidence", _judge_seeds(case, proposed, features)[0]


def _advised_seed_rows(case: Case, forests: Forests) -> Iterator[tuple[str, Rows]]:
    """A seed's weight is taken against the heaviest reference's, or else the heaviest seed's."""
    for (_, references, listings, _), finder in _searches(case, forests):
        if not listings or not isinstance(finder, AdvisedSearch):
            continue
        _, proposed, features = finder.proposals(references, listings)
        if not proposed:
            continue
        rows, weight = _judge_seeds(case, proposed, _with_nuisance(case, features, features["unreached"]))
        yield "seed_confidence", rows
        anchor = max(case.example.judge([*map(answer_key, references)])[0], default=weight.max())
        ratio = np.log(np.where(weight > 0, weight / (anchor or 1), 1))
        start, importance = seed_ratio_start(features), rows.importance * rows.label
        yield "seed_ratio", replace(rows, start=start, label=ratio, importance=importance)


def _judge_seeds(case: Case, proposed: Sequence[seeds.Seed], features: Features) -> tuple[Rows, Floats]:
    weight, known = case.example.judge([" ".join(seed.words) for seed in proposed])
    importance = known / np.sqrt(1 + features["rank"])
    return _rows(case, features, search.seed_confidence_start(features), np.sign(weight), importance), weight


def _searches(case: Case, forests: Forests) -> Iterator[tuple[Episode, search.Search]]:
    plain = search.Search(case.constraints, case.hit_rates, forests, case.ignored_rules)
    for episode in case.episodes:
        advice = episode.advice
        yield episode, AdvisedSearch.after(plain, forests, advice, case.borrowed_rates) if advice else plain


def _pools(case: Case, forests: Forests) -> Iterator[_Pool]:
    for (name, references, listings, _), finder in _searches(case, forests):
        found, features = finder.candidates(references, listings)
        if not found:
            continue
        weight, known = case.example.judge([candidate.key for candidate in found])
        is_reference = np.array([candidate.is_reference for candidate in found])
        importance = known * _stakes(features) * (_USUAL_IMPORTANCE if name in USUAL else 1)
        start = candidates.confidence_start(features)
        if "beyond_rules" in features:
            features = _with_nuisance(case, features, features["beyond_rules"])
        rows = _rows(case, features, start, np.sign(weight), importance * ~is_reference)
        start = search.weight_start(features)
        weights = replace(rows, start=start, label=weight, importance=importance * (weight > 0))
        yield _Pool(name, rows, weights, known > 0, is_reference)


def _stakes(features: Features) -> Floats:
    """About how far each candidate can move its prompt's F1, by recall and by precision, if it is in play.

    Counting candidates alike would fit the long tails of large sets, which no choice turns on.
    """
    in_play = np.minimum(3 * features["confidence"] / features["best_confidence"], 1)
    return in_play * (np.minimum(np.exp(features["log_mass"]), 0.5) + np.exp(-features["log_expected_right"]))


def _with_nuisance(case: Case, features: Features, beyond_rules: Floats) -> Features:
    """In a familiar set, what the pack does not reach is wrong more often than in a new one."""
    return {**features, NUISANCE: beyond_rules * case.example.familiar}
