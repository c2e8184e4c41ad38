"""From one prompt's seeds to its scored candidates. Building and training both go through this."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.answers.candidates import (
    LEAST_CONFIDENCE,
    Candidate,
    Growth,
    Path,
    ScoredLattice,
    candidate_features,
    confidence_start,
    pool,
)
from otherwords.answers.change_features import change_features
from otherwords.answers.changes import Change, Words, find_changes
from otherwords.answers.constraints import Constraints
from otherwords.answers.forest import Features, Floats, Forest, sigmoid
from otherwords.answers.hit_rates import HitRates
from otherwords.answers.ranker import Forests
from otherwords.answers.seeds import Listing, Seed, gather_seeds, seed_features
from otherwords.answers.variation import Lattice, Substitution

# By a seed and what it borrows: its lattice and the changes in it.
Offers = dict[tuple[str, tuple[Substitution, ...]], tuple[Lattice, list[Change]]]

_PATHS = 160  # for a prompt, shared among its seeds
_FEWEST_PATHS = 24  # for a seed that is varied at all
MOST_VARIED_REFERENCES = 32
MOST_VARIED_PROPOSALS = 6
_MOST_TRUST_IF_BROKEN = 0.2


def change_confidence_start(features: Features) -> Floats:
    return 0.7 * features["pair_odds"]


def change_ratio_start(features: Features) -> Floats:
    return features["rule_ratio"]


def seed_confidence_start(features: Features) -> Floats:
    return features["share_odds"]


def weight_start(features: Features) -> Floats:
    return features["log_mass"]


class Scores(NamedTuple):
    confidence: Floats
    weight: Floats  # the share of all right answers' weight, if it is right


def score_candidates(features: Features, forests: Forests, is_reference: NDArray[np.bool_]) -> Scores:
    confidence = sigmoid(confidence_start(features) + forests.confidence.predict(features))
    return Scores(
        np.where(is_reference, 1, confidence),
        np.minimum(np.exp(weight_start(features) + forests.weight.predict(features)), 1),
    )


def predict_changes(features: Features, confidence: Forest, ratio: Forest) -> tuple[Floats, Floats]:
    odds = change_confidence_start(features) + confidence.predict(features)
    return sigmoid(odds), change_ratio_start(features) + ratio.predict(features)


def shares_of(trust: Floats) -> Floats:
    """How the weight is split among seeds."""
    return trust**2 / max((trust**2).sum(), 1e-12)


@dataclass
class Search:
    """The work on one prompt. It remembers each seed's lattice, since training asks for it many times."""

    constraints: Constraints
    hit_rates: HitRates
    forests: Forests
    ignored_rules: Container[str] = ()
    unfamiliar_variety: str = ""  # the one asked for, if the training sets were of another
    offers: Offers = field(default_factory=dict)  # which the searches of one prompt may share
    _lattices: dict[Words, ScoredLattice] = field(default_factory=dict)

    def candidates(
        self, references: Sequence[str], listings: Sequence[Listing]
    ) -> tuple[list[Candidate], Features]:
        seeds = gather_seeds(references, listings)
        authored = [seed for seed in seeds if seed.is_reference]
        proposed, trust = seeds[len(authored) :], np.zeros(0)
        if proposed:
            features = seed_features(proposed, self.constraints.prompt, references, listings)
            proposed, trust = self._trusted(proposed, features)
        trust = np.concatenate([np.ones(len(authored)), trust])
        varied = [at < MOST_VARIED_REFERENCES for at in range(len(authored))]
        varied += [at < MOST_VARIED_PROPOSALS for at in range(len(proposed))]
        growths = [
            self._grow(seed, p, share, trust.max(), vary=vary)
            for seed, p, share, vary in zip(
                authored + proposed, trust.tolist(), shares_of(trust).tolist(), varied, strict=True
            )
        ]
        found = pool(growths)
        return found, candidate_features(found, listings) if found else {}

    def _trusted(self, seeds: list[Seed], features: Features) -> tuple[list[Seed], Floats]:
        """The seeds that the author's constraints allow, likeliest first, and their confidence."""
        trust = sigmoid(seed_confidence_start(features) + self.forests.seed_confidence.predict(features))
        # Training sets seldom make a translator give up, so the trees cannot be left to judge this.
        trust = np.where(features["broken"] > 0, np.minimum(trust, _MOST_TRUST_IF_BROKEN), trust)
        order = np.argsort(-trust, kind="stable")
        order = order[self.constraints.allowed_proposals([seeds[at] for at in order])]
        return [seeds[at] for at in order], trust[order]

    def _grow(self, seed: Seed, trust: float, share: float, best_trust: float, *, vary: bool) -> Growth:
        # With a weak best guess, its variants are still the best there is.
        floor = LEAST_CONFIDENCE * best_trust
        if vary and trust > 2 * floor and not self.constraints.is_wrong(seed.words):
            if seed.words not in self._lattices:
                self._lattices[seed.words] = self._score(seed)
            limit = max(_FEWEST_PATHS, math.ceil(_PATHS * math.sqrt(share)))
            paths = self._lattices[seed.words].paths(limit, floor / trust)
        else:
            paths = [Path.of(seed)]
        if not seed.is_reference and not self.constraints.fits(seed.text):
            paths = [path for path in paths if self.constraints.fits(path.text)]
        return Growth(seed, trust, share, paths)

    def _score(self, seed: Seed) -> ScoredLattice:
        constraints, asked = self.constraints, (seed.text, self._borrowed(seed))
        if asked not in self.offers:
            lattice = constraints.lattice(*asked)
            self.offers[asked] = lattice, find_changes(seed.words, lattice)
        lattice, offered = self.offers[asked]
        if not (changes := self._usable(offered)):
            return ScoredLattice(lattice, changes, np.zeros(0), np.zeros(0))
        confidence, log_ratio = self._predict(seed, changes)
        for at, change in enumerate(changes):
            offer = change.offers[0]
            if offer.variety and offer.variety == self.unfamiliar_variety:
                confidence[at] = max(confidence[at], offer.prior)
                log_ratio[at] = max(log_ratio[at], 0)
            # An author's own rule is as likely as the author says.
            if stated := [offer.prior for offer in change.offers if offer.authored]:
                confidence[at] = stated[-1]
        likely = np.flatnonzero(confidence >= LEAST_CONFIDENCE)
        confidence[likely] *= constraints.allowed_changes(seed, [changes[at] for at in likely])
        return ScoredLattice(lattice, changes, confidence, log_ratio)

    def _borrowed(self, seed: Seed) -> tuple[Substitution, ...]:
        return ()

    def _usable(self, offered: list[Change]) -> list[Change]:
        return [kept for change in offered if (kept := change.without(self.ignored_rules))]

    def _predict(self, seed: Seed, changes: list[Change]) -> tuple[Floats, Floats]:
        """Each change's confidence and log weight ratio."""
        features = self._describe(seed, changes, self.hit_rates)
        return predict_changes(features, self.forests.change_confidence, self.forests.change_ratio)

    def _describe(self, seed: Seed, changes: list[Change], rates: HitRates) -> Features:
        return change_features(changes, seed.words, self.constraints.prompt_words, rates)
