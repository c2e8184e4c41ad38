"""Fitting the ranker, one step after another.

No prompt is scored by anything that has seen it. Hit rates and learned rules leave the prompt out, and each
step's inputs come from forests fitted on the other folds, so the last step's confidence is calibrated for new
prompts.
"""

import math
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from otherwords.answers import candidates, change_features, search, seeds
from otherwords.answers.changes import Change, find_changes, words_of
from otherwords.answers.constraints import Constraints, Rules
from otherwords.answers.forest import Features, Floats
from otherwords.answers.hit_rates import HitRates, Traits, telling
from otherwords.answers.keys import answer_key
from otherwords.answers.learning.boosting import N_FOLDS, CrossFitted, Rows, cross_fit
from otherwords.answers.learning.episodes import Episode, episodes
from otherwords.answers.learning.examples import Example
from otherwords.answers.learning.report import Outcome
from otherwords.answers.ranker import Forests
from otherwords.answers.rows import CourseRow
from otherwords.answers.search import Search
from otherwords.answers.seeds import Listing
from otherwords.answers.selection import select
from otherwords.progress import step

_NEAR_MISSES = 20


@dataclass(frozen=True)
class LeftOut:
    """Hit rates without one prompt's part in them."""

    everything: HitRates
    own: HitRates

    def look_up(self, traits: Traits) -> Floats:
        counts = self.everything.look_up(traits) - self.own.look_up(traits)
        # Rounding error must not give away what was taken out.
        return counts.round(3) * telling(traits, counts)[..., None]


@dataclass
class Case:
    """An example, with what fitting has worked out about it."""

    example: Example
    fold: int
    constraints: Constraints
    unsupported: Container[str]
    translated: Sequence[Listing]
    own: HitRates = field(default_factory=HitRates.empty)
    episodes: list[Episode] = field(default_factory=list)

    def changes(self, text: str, ignored_rules: Container[str] = ()) -> list[Change]:
        return find_changes(words_of(text), self.constraints.lattice(text), ignored_rules)

    def rows(self, features: Features, start: Floats, label: Floats, importance: Floats) -> Rows:
        narrow = {name: column.astype(np.float32) for name, column in features.items()}
        return Rows(narrow, start, label, importance, np.full(len(label), self.fold))  # type: ignore[arg-type]

    def labels(self, keys: Sequence[str]) -> tuple[Floats, Floats]:
        """Each sentence's weight, which is 0 if it is wrong, and 1 where that is known."""
        weights, undecided = self.example.weights, self.example.undecided
        return np.array([weights.get(key, 0.0) for key in keys]), np.array(
            [float(k not in undecided) for k in keys]
        )


def make_cases(
    examples: Sequence[Example],
    rules: Rules,
    unsupported: Sequence[Container[str]],
    translated: Sequence[Sequence[Listing]],
) -> list[Case]:
    return [
        Case(example, index % N_FOLDS, Constraints(CourseRow("", example.prompt), rules), ignored, listings)
        for index, (example, ignored, listings) in enumerate(
            zip(examples, unsupported, translated, strict=True)
        )
    ]


def count_hits(cases: Sequence[Case]) -> HitRates:
    """Try every rule on every case's seeds. This also settles each case's episodes."""
    with step("Trying rules", len(cases)) as advance:
        for case in cases:
            changes = {text: case.changes(text) for text in case.example.seeds}
            case.constraints.forget_lattices(but=case.example.references)
            case.own = _own_hit_rates(case, changes)
            misses = [
                c.choice.text for c in changes[case.example.texts[0]] if c.key not in case.example.weights
            ]
            case.episodes = episodes(
                case.example, case.translated, misses[:: len(misses) // _NEAR_MISSES + 1]
            )
            advance(1)
    return HitRates.merged([case.own for case in cases])


def _outcomes(case: Case, text: str, changes: Sequence[Change]) -> tuple[Floats, Floats, Floats]:
    """For each change to the right answer `text`: whether it is known, whether right, and its log weight ratio."""
    weight, known = case.labels([change.key for change in changes])
    own_weight = case.example.weights[answer_key(text)]
    return known, np.sign(weight), np.log(np.where(weight > 0, weight / own_weight, 1))


def _own_hit_rates(case: Case, changes: dict[str, list[Change]]) -> HitRates:
    flat = [change for found in changes.values() for change in found]
    if not flat:
        return HitRates.empty()
    counts = np.concatenate([np.stack(_outcomes(case, *item), axis=1) for item in changes.items()])
    traits = change_features.change_traits(flat, case.example.prompt_words)
    every = np.hstack([traits.own, traits.with_prompt.reshape(len(flat), -1)])
    table = HitRates.summed(every.ravel(), counts.repeat(every.shape[1], axis=0))
    tried = table.counts[:, 0] > 0
    return HitRates(table.traits[tried], table.counts[tried] / table.counts[tried, :1])


@dataclass
class Fitting:
    """The forests so far: `final` for new prompts, and `held_out[k]` for the cases of fold k."""

    cases: Sequence[Case]
    hit_rates: HitRates
    final: Forests
    threads: int
    held_out: list[Forests] = field(init=False)

    def __post_init__(self) -> None:
        self.held_out = [self.final] * N_FOLDS

    def _search(self, case: Case) -> Search:
        return Search(
            case.constraints, LeftOut(self.hit_rates, case.own), self.held_out[case.fold], case.unsupported
        )

    def _extend(self, name: str, parts: list[Rows], fit: "partial[CrossFitted]") -> None:
        if not parts:
            return
        with step("Fitting the ranker"):
            fitted = fit(Rows.join(parts), base=getattr(self.final, name), threads=self.threads)
        self.final = self.final._replace(**{name: fitted.final})
        self.held_out = [
            old._replace(**{name: new}) for old, new in zip(self.held_out, fitted.held_out, strict=True)
        ]

    def fit_changes(self) -> None:
        confidences, ratios = [], []
        with step("Describing changes", len(self.cases)) as advance:
            for case in self.cases:
                finder = self._search(case)
                for text in case.example.references:
                    words = words_of(text)
                    if changes := case.changes(text, case.unsupported):
                        features = change_features.change_features(
                            changes, words, case.example.prompt_words, finder.evidence
                        )
                        known, right, log_ratio = _outcomes(case, text, changes)
                        rows = case.rows(features, search.change_confidence_start(features), right, known)
                        confidences.append(rows)
                        ratios.append(
                            replace(
                                rows,
                                start=search.change_ratio_start(features),
                                label=log_ratio,
                                importance=right,
                            )
                        )
                advance(1)
        rising = change_features.RISING_CONFIDENCE
        self._extend(
            "change_confidence",
            confidences,
            partial(cross_fit, objective="binary", rising=rising, most_trees=200),
        )
        self._extend(
            "change_ratio",
            ratios,
            partial(cross_fit, objective="l2", rising=change_features.RISING_RATIO, most_trees=80),
        )

    def fit_seeds(self) -> None:
        parts = []
        for case in self.cases:
            for _, references, listings in case.episodes:
                if proposed := [
                    seed for seed in seeds.gather_seeds(references, listings) if not seed.is_reference
                ]:
                    features = seeds.seed_features(proposed, case.constraints.prompt, references, listings)
                    weight, known = case.labels([" ".join(seed.words) for seed in proposed])
                    importance = known / np.sqrt(1 + features["rank"])
                    parts.append(
                        case.rows(
                            features, search.seed_confidence_start(features), np.sign(weight), importance
                        )
                    )
        self._extend(
            "seed_confidence",
            parts,
            partial(cross_fit, objective="binary", rising=seeds.RISING, most_trees=200),
        )

    def fit_candidates(self) -> dict[str, list[Outcome]]:
        """Fit the last step, and return how each kind of episode fares on held-out folds."""
        confidences, weights, seen = [], [], []
        with step("Describing candidates", len(self.cases)) as advance:
            for case in self.cases:
                finder = self._search(case)
                for episode in case.episodes:
                    found, features = finder.candidates(episode.references, episode.listings)
                    if not found:
                        continue
                    weight, known = case.labels([candidate.key for candidate in found])
                    given = np.array([candidate.is_reference for candidate in found])
                    importance = known / math.sqrt(len(found))
                    rows = case.rows(
                        features, candidates.confidence_start(features), np.sign(weight), importance * ~given
                    )
                    confidences.append(rows)
                    weights.append(
                        replace(
                            rows,
                            start=search.weight_start(features),
                            label=weight,
                            importance=importance * (weight > 0),
                        )
                    )
                    seen.append((episode.name, case.fold, rows.features, weight, known > 0, given))
                case.constraints.forget_lattices()
                advance(1)
        self._extend(
            "confidence",
            confidences,
            partial(cross_fit, objective="binary", rising=candidates.RISING_CONFIDENCE, most_trees=60),
        )
        self._extend(
            "weight",
            weights,
            partial(cross_fit, objective="gamma", rising=candidates.RISING_WEIGHT, most_trees=50),
        )
        outcomes = defaultdict(list)
        for name, fold, features, weight, known, given in seen:
            scores = search.score_candidates(features, self.held_out[fold], given)
            chosen = select(*scores, given)
            chosen = chosen[known[chosen]]
            outcomes[name].append(Outcome(scores.confidence[chosen], weight[chosen], given[chosen]))
        return outcomes
