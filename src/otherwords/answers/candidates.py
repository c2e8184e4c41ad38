"""Candidates: each seed with its likeliest combinations of changes, pooled and described for the ranker."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from otherwords.answers.changes import UNLABELLED, Change
from otherwords.answers.forest import ABSENT, Features, Floats, logit
from otherwords.answers.keys import answer_key
from otherwords.answers.seeds import Listing, Seed
from otherwords.answers.variation import Lattice

# How much the search prefers common wordings to rare ones that are as likely to be right.
_WEIGHT_IN_SEARCH = 0.25
LEAST_CONFIDENCE = 0.04
_APART = 5  # words


class Path(NamedTuple):
    """One way through a lattice. Its figures treat the changes as independent."""

    text: str
    changes: tuple[Change, ...]
    logp: float
    log_ratio: float  # of its weight to the seed's
    weakest: float
    doubtful: int
    closest: int  # words between the two nearest changes
    needs_review: bool = False

    @classmethod
    def of(cls, seed: Seed) -> "Path":
        """The path that changes nothing."""
        return _path(seed.text, [])


@dataclass(frozen=True)
class ScoredLattice:
    """A seed's changes, each with its probability of keeping the sentence right and its log weight ratio."""

    lattice: Lattice
    changes: Sequence[Change]
    confidence: Floats
    log_ratio: Floats

    def paths(self, limit: int, least_confidence: float) -> list[Path]:
        """The seed itself, then its best variants."""
        figures = zip(self.changes, self.confidence.tolist(), self.log_ratio.tolist(), strict=True)
        usable = {change.choice: (change, p, ratio) for change, p, ratio in figures if p >= least_confidence}
        costs = {c: -math.log(p) - _WEIGHT_IN_SEARCH * min(ratio, 0) for c, (_, p, ratio) in usable.items()}
        paths = []
        for variant in self.lattice.search(limit, lambda choice: costs.get(choice, math.inf)):
            if variant.cost > 1 - math.log(least_confidence):
                break
            path = _path(variant.text, [usable[choice] for choice in variant.choices])
            paths.append(
                path._replace(needs_review=True) if self.lattice.needs_review(variant.choices) else path
            )
        return paths


def _path(text: str, steps: list[tuple[Change, float, float]]) -> Path:
    if not steps:
        return Path(text, (), 0.0, 0.0, 1.0, 0, _APART)
    changes, ps, ratios = zip(*steps, strict=True)
    spans = sorted([(change.start, change.end) for change in changes])
    closest = min([_APART, *[after[0] - before[1] for before, after in pairwise(spans)]])
    doubtful = sum([p < 0.7 for p in ps])
    return Path(text, changes, math.log(math.prod(ps)), sum(ratios), min(ps), doubtful, max(closest, -1))


class Growth(NamedTuple):
    """A seed, how much it is trusted, its share of the weight, and the paths that start from it."""

    seed: Seed
    confidence: float
    share: float
    paths: list[Path]


@dataclass(slots=True)
class Candidate:
    """A distinct sentence, with the likeliest way to it and totals over all the ways."""

    key: str
    growth: Growth
    path: Path
    confidence: float
    sources: list[str]
    mass: float = 0.0
    ways: int = 0
    by_system: float = 0.0  # the best confidence by way of a seed that is not a reference
    proposed: float = 0.0  # its confidence as a seed
    reached: dict[int, float] | None = (
        None  # by listing: the best probability of a path from one of its seeds
    )

    @property
    def is_by_rule(self) -> bool:
        return self.growth.seed.is_reference and not any(change.is_borrowed for change in self.path.changes)

    @property
    def is_reference(self) -> bool:
        return self.growth.seed.is_reference and not self.path.changes


def pool(growths: Sequence[Growth], *, references_first: bool = False) -> list[Candidate]:
    """With `references_first`, a proposal's way does not displace one that rules make from a reference."""
    found: dict[str, Candidate] = {}
    for growth in growths:
        seed = growth.seed
        masses = [math.exp(path.log_ratio) for path in growth.paths]
        total = sum(mass * math.exp(path.logp) for mass, path in zip(masses, growth.paths, strict=True))
        for path, mass in zip(growth.paths, masses, strict=True):
            key, p = answer_key(path.text), math.exp(path.logp)
            confidence = growth.confidence * p
            candidate = found.get(key)
            if candidate is None:
                candidate = found[key] = Candidate(key, growth, path, confidence, [])
            elif (seed.is_reference and not path.changes) or (
                confidence > candidate.confidence
                and not (references_first and not seed.is_reference and candidate.is_by_rule)
            ):
                candidate.growth, candidate.path, candidate.confidence = growth, path, confidence
            candidate.mass += growth.share * mass / total
            candidate.ways += 1
            if not path.changes:
                candidate.proposed, candidate.sources = growth.confidence, seed.sources
            if seed.ranks:
                _count_systems(candidate, growth, p)
    return [candidate for key, candidate in found.items() if key]


def _count_systems(candidate: Candidate, growth: Growth, p: float) -> None:
    reached = candidate.reached = candidate.reached or {}
    for listing, rank in growth.seed.ranks.items():
        reached[listing] = max(reached.get(listing, 0), p / math.sqrt(rank + 1))
    if not growth.seed.is_reference:
        candidate.by_system = max(candidate.by_system, growth.confidence * p)


_NAMES = (
    *("confidence", "seed_confidence", "path_logp", "weakest", "closest", "by_system", "proposed"),
    *("ways", "best_system", "second_system", "log_mass", "log_ratio", "seed_share"),
    *("from_reference", "changes", "doubtful", "kinds", "unwritten", "lexical", "words", "vouched"),
    "borrowed",
)
LINEAR_CONFIDENCE = ("odds", "path_logp", "changes", "lexical", "unwritten", "log_ratio", "from_reference")
RISING_CONFIDENCE = frozenset(_NAMES[:10]) | {"odds"}
LINEAR_WEIGHT = ("log_mass", "log_ratio", "changes", "log_expected_right")
RISING_WEIGHT = frozenset(["log_mass", "log_ratio"])


def candidate_features(candidates: Sequence[Candidate], listings: Sequence[Listing]) -> Features:
    features = dict(zip(_NAMES, np.array([_describe(c, listings) for c in candidates]).T, strict=True))
    confidence = features["confidence"]
    return features | {
        "odds": logit(confidence),
        "log_expected_right": np.full(len(candidates), np.log1p(confidence.sum())),
        "best_confidence": np.full(len(candidates), confidence.max()),
        "needs_review": np.array([candidate.path.needs_review for candidate in candidates], float),
    }


def lift_parts(candidates: Sequence[Candidate], confidence: Floats) -> Floats:
    """`confidence`, raised so that no candidate is less likely than itself with one more change."""
    ways = [frozenset(change.choice for change in candidate.path.changes) for candidate in candidates]
    index = {way: at for at, way in enumerate(ways) if way}
    lifted = confidence.tolist()
    for way in sorted(index, key=len, reverse=True):
        for choice in way:
            if (part := index.get(way - {choice})) is not None:
                lifted[part] = max(lifted[part], lifted[index[way]])
    return np.array(lifted)


def confidence_start(features: Features) -> Floats:
    """Log odds of being right if the seed and the changes were independent. The ranker corrects it."""
    return features["odds"]


def _describe(candidate: Candidate, listings: Sequence[Listing]) -> tuple[float, ...]:
    path, growth = candidate.path, candidate.growth
    systems = candidate.reached or {}
    reached = [*sorted(systems.values(), reverse=True), 0.0, 0.0]
    return (
        candidate.confidence,
        growth.confidence,
        path.logp,
        path.weakest,
        path.closest,
        candidate.by_system,
        candidate.proposed,
        candidate.ways,
        reached[0] if listings else ABSENT,
        reached[1] if len(listings) > 1 else ABSENT,
        math.log(candidate.mass),
        path.log_ratio,
        growth.share,
        growth.seed.is_reference,
        len(path.changes),
        path.doubtful,
        len({change.offers[0].kind for change in path.changes}),
        sum([change.offers[0].kind in UNLABELLED for change in path.changes]),
        sum([":" in change.offers[0].rule for change in path.changes]),
        len(growth.seed.words),
        len(systems) > 1 or any(listings[at].has_probabilities for at in systems),
        sum([change.is_borrowed for change in path.changes]),
    )
