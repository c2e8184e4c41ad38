"""The search when models are consulted: their evidence enters every step, and references come first.

A proposal that the rules reach from a reference is scored by that way, which is the better known. The other
proposals are weighed against the reference, so that all candidates' weights are on one scale.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from otherwords.answers.candidates import Candidate, Growth, Path, candidate_features, pool
from otherwords.answers.changes import Change, Words
from otherwords.answers.evidence import Advice, Evidence
from otherwords.answers.forest import Features, Floats, logit
from otherwords.answers.hit_rates import HitRates
from otherwords.answers.judges import ROLES
from otherwords.answers.keys import answer_key
from otherwords.answers.ranker import Forests
from otherwords.answers.search import (
    MOST_VARIED_PROPOSALS,
    MOST_VARIED_REFERENCES,
    Search,
    predict_changes,
    shares_of,
)
from otherwords.answers.seeds import Listing, Seed, gather_seeds, seed_features
from otherwords.answers.variation import Choice, Substitution

_MOST_BORROWERS = 2  # the other seeds are mostly these with something borrowed
_MOST_VARIED_BESIDE_A_REFERENCE = 4

_TERMS = (
    *("beyond_rules", "beside_reference", "odds_with_reference", "odds_beyond_rules", "logp_with_reference"),
    *("proposal_odds", "log_best_system", "log_second_system", "log_ways", "root_proposed"),
    "beyond_rules_unjudged",
)
LINEAR_SEED = "reached_odds", "reached_ratio", "unreached"
LINEAR_CANDIDATE = *_TERMS, "pooled_gap", "borrowed"


def seed_ratio_start(features: Features) -> Floats:
    return features["reached_ratio"]


@dataclass(kw_only=True)
class AdvisedSearch(Search):
    """`forests` must include the corrections."""

    advice: Advice
    borrowed_rates: HitRates
    _evidence: Evidence = field(init=False)
    _borrowers: set[str] = field(default_factory=set)
    _effects: dict[Choice, Floats] = field(default_factory=dict)

    @classmethod
    def after(cls, plain: Search, forests: Forests, advice: Advice, rates: HitRates) -> "AdvisedSearch":
        """A search of the same prompt as `plain`."""
        shared = plain.ignored_rules, plain.unfamiliar_variety, plain.offers
        return cls(plain.constraints, plain.hit_rates, forests, *shared, advice=advice, borrowed_rates=rates)

    def candidates(
        self, references: Sequence[str], listings: Sequence[Listing]
    ) -> tuple[list[Candidate], Features]:
        growths, seeds, features = self.proposals(references, listings)
        ratios = {growth.seed.words: 0.0 for growth in growths}
        if seeds:
            predicted = seed_ratio_start(features) + self.forests.seed_ratio.predict(features)
            ratios |= zip([seed.words for seed in seeds], predicted.tolist(), strict=True)
            reached = {seed.words for seed, p in zip(seeds, features["reached"], strict=True) if p}
            growths += self._grow_proposals(*self._trusted(seeds, features), reached, bool(references))
        found = pool(growths, references_first=True)
        if not found:
            return [], {}
        plain = {**candidate_features(found, listings), **self._judged(found)}
        return found, {**plain, **_rescaled(found, plain, ratios), **_terms(plain)}

    def proposals(
        self, references: Sequence[str], listings: Sequence[Listing]
    ) -> tuple[list[Growth], list[Seed], Features]:
        """The references with their variants; the other seeds; and the features of those."""
        prompt = self.constraints.prompt
        self._evidence = Evidence(prompt, references, listings, self.advice)
        seeds = gather_seeds(references, listings)
        authored, seeds = [s for s in seeds if s.is_reference], [s for s in seeds if not s.is_reference]
        self._borrowers.update(seed.text for seed in authored[:_MOST_BORROWERS])
        growths = [
            self._grow(seed, 1, 1 / len(authored), 1, vary=at < MOST_VARIED_REFERENCES)
            for at, seed in enumerate(authored)
        ]
        if not seeds:
            return growths, [], {}
        features = {**seed_features(seeds, prompt, references, listings), **_reach(seeds, growths)}
        return growths, seeds, features | dict(self._evidence.seed_features(seeds))

    def _grow_proposals(
        self, seeds: list[Seed], trust: Floats, reached: set[Words], has_reference: bool
    ) -> list[Growth]:
        new = [seed.text for seed in seeds if seed.words not in reached]
        varied = new[: _MOST_VARIED_BESIDE_A_REFERENCE if has_reference else MOST_VARIED_PROPOSALS]
        if not has_reference:
            self._borrowers.update(varied[:_MOST_BORROWERS])
        shares = shares_of(np.append(trust, float(has_reference)))[:-1]
        best = max(trust.max(initial=0), has_reference)
        return [
            self._grow(seed, p, share, best, vary=seed.text in varied)
            for seed, p, share in zip(seeds, trust.tolist(), shares.tolist(), strict=True)
        ]

    def _borrowed(self, seed: Seed) -> tuple[Substitution, ...]:
        return self._evidence.borrowed(seed.text) if seed.text in self._borrowers else ()

    def _usable(self, offered: list[Change]) -> list[Change]:
        return super()._usable([change for change in offered if self.advice.rules or change.is_borrowed])

    def _predict(self, seed: Seed, changes: list[Change]) -> tuple[Floats, Floats]:
        effects, forests = self._evidence.effects(seed.text, changes), self.forests
        self._effects.update(zip([change.choice for change in changes], effects, strict=True))
        figures = np.zeros((2, len(changes)))
        for borrowed, rates, confidence, ratio in (
            (False, self.hit_rates, forests.change_confidence, forests.change_ratio),
            (True, self.borrowed_rates, forests.borrowed_confidence, forests.borrowed_ratio),
        ):
            if held := [at for at, change in enumerate(changes) if change.is_borrowed == borrowed]:
                some = [changes[at] for at in held]
                judged = self._evidence.change_features(seed.text, some, effects[held])
                features = {**self._describe(seed, some, rates), **judged}
                figures[:, held] = predict_changes(features, confidence, ratio)
        return figures[0], figures[1]

    def _judged(self, found: Sequence[Candidate]) -> Features:
        effects = np.zeros((len(found), len(ROLES)))
        for effect, candidate in zip(effects, found, strict=True):
            for change in candidate.path.changes:
                effect += self._effects[change.choice]
        scores = self._evidence.scores([candidate.growth.seed.text for candidate in found])
        return self._evidence.candidate_features([tuple(c.key.split()) for c in found], scores, effects)


def _reach(seeds: Sequence[Seed], growths: Sequence[Growth]) -> dict[str, Floats]:
    """What the rules make of each seed, if they lead to it from a reference without borrowing."""
    ways: dict[str, Path] = {}
    for path in sorted((path for growth in growths for path in growth.paths), key=lambda path: path.logp):
        if not any(change.is_borrowed for change in path.changes):
            ways[answer_key(path.text)] = path
    paths = [ways.get(" ".join(seed.words)) for seed in seeds]
    p, ratio = np.array([(math.exp(path.logp), path.log_ratio) if path else (0, 0) for path in paths]).T
    unreached = (p == 0) * float(bool(growths))
    return {"reached": p, "reached_odds": logit(p) * (p > 0), "reached_ratio": ratio, "unreached": unreached}


def _rescaled(found: Sequence[Candidate], plain: Features, ratios: dict[Words, float]) -> Features:
    """Each candidate's weight: its seed's, times its path's ratio, as a share of what is expected right."""
    log_ratio = plain["log_ratio"] + [ratios[candidate.growth.seed.words] for candidate in found]
    log_mass = log_ratio - np.log(np.exp(log_ratio) @ plain["confidence"] / plain["confidence"].max())
    has_reference = plain["from_reference"].max()
    return {
        "log_mass": log_mass,
        "pooled_gap": (plain["log_mass"] - log_mass).clip(-5, 5) * (1 - has_reference),
    }


def _terms(plain: Features) -> Features:
    """Products and logarithms for the linear model, which does most of the last step's work."""
    proposed, has_reference = 1 - plain["from_reference"], plain["from_reference"].max()
    beyond = has_reference * np.maximum(proposed, plain["borrowed"] > 0)
    terms = (
        beyond,
        has_reference * proposed,
        plain["odds"] * has_reference,
        plain["odds"] * beyond,
        plain["path_logp"] * has_reference,
        logit(plain["seed_confidence"]) * proposed,
        *(np.log(0.02 + plain[name].clip(0)) for name in ("best_system", "second_system")),
        np.log(plain["ways"]),
        np.sqrt(plain["proposed"]),
        beyond * (1 - plain["has_forward"]),
    )
    return dict(zip(_TERMS, terms, strict=True))
