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
from otherwords.answers.changes import Words, find_changes
from otherwords.answers.constraints import Constraints
from otherwords.answers.forest import Features, Floats, sigmoid
from otherwords.answers.hit_rates import HitRates
from otherwords.answers.ranker import Forests
from otherwords.answers.seeds import Listing, Seed, gather_seeds, seed_features

_PATHS = 160  # for a prompt, shared among its seeds
_FEWEST_PATHS = 24  # for a seed that is varied at all
_MOST_VARIED_REFERENCES = 32
_MOST_VARIED_PROPOSALS = 6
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


@dataclass
class Search:
    """The work on one prompt. It remembers each seed's lattice, since training asks for it many times."""

    constraints: Constraints
    hit_rates: HitRates
    forests: Forests
    ignored_rules: Container[str] = ()
    unfamiliar_variety: str = ""  # the one asked for, if the training sets were of another
    _lattices: dict[Words, ScoredLattice] = field(default_factory=dict)

    def candidates(
        self, references: Sequence[str], listings: Sequence[Listing]
    ) -> tuple[list[Candidate], Features]:
        seeds = gather_seeds(references, listings)
        authored = [seed for seed in seeds if seed.is_reference]
        proposed, trust = self._trusted_proposals(seeds[len(authored) :], references, listings)
        trust = np.concatenate([np.ones(len(authored)), trust])
        shares = trust**2 / max((trust**2).sum(), 1e-12)
        varied = [at < _MOST_VARIED_REFERENCES for at in range(len(authored))]
        varied += [at < _MOST_VARIED_PROPOSALS for at in range(len(proposed))]
        # With a weak best guess, its variants are still the best there is.
        floor = LEAST_CONFIDENCE * trust.max(initial=0)
        growths = [
            Growth(seed, p, share, self._paths(seed, share, floor / p if vary and p > 2 * floor else None))
            for seed, p, share, vary in zip(
                authored + proposed, trust.tolist(), shares.tolist(), varied, strict=True
            )
        ]
        found = pool(growths)
        return found, candidate_features(found, listings) if found else {}

    def _trusted_proposals(
        self, seeds: list[Seed], references: Sequence[str], listings: Sequence[Listing]
    ) -> tuple[list[Seed], Floats]:
        """The seeds that the author's constraints allow, likeliest first, and their confidence."""
        if not seeds:
            return [], np.zeros(0)
        features = seed_features(seeds, self.constraints.prompt, references, listings)
        trust = sigmoid(seed_confidence_start(features) + self.forests.seed_confidence.predict(features))
        # Training sets seldom make a translator give up, so the trees cannot be left to judge this.
        trust = np.where(features["broken"] > 0, np.minimum(trust, _MOST_TRUST_IF_BROKEN), trust)
        order = np.argsort(-trust, kind="stable")
        order = order[self.constraints.allowed_proposals([seeds[at] for at in order])]
        return [seeds[at] for at in order], trust[order]

    def _paths(self, seed: Seed, share: float, least_confidence: float | None) -> list[Path]:
        if least_confidence is None or self.constraints.is_wrong(seed.words):
            paths = [Path.of(seed)]
        else:
            if seed.words not in self._lattices:
                self._lattices[seed.words] = self._score(seed)
            limit = max(_FEWEST_PATHS, math.ceil(_PATHS * math.sqrt(share)))
            paths = self._lattices[seed.words].paths(limit, least_confidence)
        if seed.is_reference or self.constraints.fits(seed.text):
            return paths
        return [path for path in paths if self.constraints.fits(path.text)]

    def _score(self, seed: Seed) -> ScoredLattice:
        constraints = self.constraints
        lattice = constraints.lattice(seed.text)
        offered = find_changes(seed.words, lattice)
        changes = [kept for change in offered if (kept := change.without(self.ignored_rules))]
        if not changes:
            return ScoredLattice(lattice, changes, np.zeros(0), np.zeros(0))
        features = change_features(changes, seed.words, constraints.prompt_words, self.hit_rates)
        confidence = sigmoid(
            change_confidence_start(features) + self.forests.change_confidence.predict(features)
        )
        log_ratio = change_ratio_start(features) + self.forests.change_ratio.predict(features)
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
