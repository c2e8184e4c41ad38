"""Seeds: the whole sentences that references, files and translators propose, before any rule is applied.

Scores differ in scale from system to system, so the features use ranks, gaps in units of a list's own spread,
and agreement between systems. Only a `logp` feature, which is a probability, is taken at face value.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from otherwords.answers.changes import Words, words_of
from otherwords.answers.forest import ABSENT, Features, logit
from otherwords.translator import Candidate

REFERENCE = "reference"

Gram = str | tuple[str, str]


class Listing(NamedTuple):
    """One system's translations of a prompt, best first. A file of translations has no scores."""

    name: str
    candidates: Sequence[Candidate]
    scored: bool = True

    @property
    def has_probabilities(self) -> bool:
        return "logp" in self.candidates[0].features

    @classmethod
    def from_file(cls, name: str, texts: Sequence[str]) -> "Listing":
        return cls(name, [Candidate(text, 0.0) for text in texts], scored=False)


@dataclass(slots=True)
class Seed:
    text: str
    words: Words
    is_reference: bool = False
    ranks: dict[int, int] = field(default_factory=dict)  # by listing
    sources: list[str] = field(default_factory=list)


def gather_seeds(references: Sequence[str], listings: Sequence[Listing]) -> list[Seed]:
    """Distinct seeds, references first."""
    seeds: dict[Words, Seed] = {}
    for text in references:
        seeds.setdefault(words_of(text), Seed(text, words_of(text), True, sources=[REFERENCE]))
    for index, listing in enumerate(listings):
        for rank, candidate in enumerate(listing.candidates):
            if words := words_of(candidate.text):
                seed = seeds.setdefault(words, Seed(candidate.text, words))
                if seed.ranks.setdefault(index, rank) == rank and listing.name not in seed.sources:
                    seed.sources.append(listing.name)
    return list(seeds.values())


def leading_text(references: Sequence[str], listings: Sequence[Listing]) -> str:
    """The sentence to paraphrase: the first reference, or else the first list's best."""
    return references[0] if references else listings[0].candidates[0].text


def grams(words: Words) -> list[Gram]:
    return [*words, *pairwise(("^", *words, "$"))]


class Distribution:
    """A listing as a distribution over its sentences, and over their words and word pairs."""

    def __init__(self, listing: Listing):
        self.listing = listing
        scores = np.array([candidate.score for candidate in listing.candidates])
        gaps = np.nan_to_num(scores.max() - scores, nan=0, posinf=1e6)
        self.gaps = gaps / max(float(gaps.mean()), 1e-6)
        shares = np.exp(-2 * self.gaps) / np.sqrt(np.arange(1, len(gaps) + 1))
        self.shares = shares / shares.sum()
        self.grams: Counter[Gram] = Counter()
        self.sentences: Counter[str] = Counter()  # by key
        for candidate, share in zip(listing.candidates, self.shares.tolist(), strict=True):
            words = words_of(candidate.text)
            self.grams.update(dict.fromkeys(grams(words), share))
            self.sentences[" ".join(words)] += share
        logps = [c.features["logp"] for c in listing.candidates if "logp" in c.features]
        self.total_logp = float(np.logaddexp.reduce(logps)) if logps else ABSENT


def _support(words: Words, systems: Sequence[Distribution]) -> tuple[float, ...]:
    """How far `systems` back a sentence: its words on average and at worst, and its word pairs likewise."""
    if not systems:
        return (ABSENT,) * 4
    backing = [max(system.grams[gram] for system in systems) for gram in grams(words)]
    singles, pairs = backing[: len(words)], backing[len(words) :]
    return sum(singles) / len(singles), min(singles), sum(pairs) / len(pairs), min(pairs)


def _left_out(words: Words, systems: Sequence[Distribution]) -> float:
    """How many of the words that `systems` expect are missing."""
    if not systems:
        return ABSENT
    present = set(words)
    return min(
        sum(share**2 for gram, share in system.grams.items() if isinstance(gram, str) and gram not in present)
        for system in systems
    )


_DOUBTS = ("unknown", "rare", "broken")  # counts that a translator may give
_GROUPS = ("own", "others", "references")
_SUPPORT = [
    f"{group}_{figure}" for group in _GROUPS for figure in ("words", "worst_word", "pairs", "worst_pair")
]
_PROBABILITY = ["logp", "logp_per_word", "logp_below_all", "total_logp"]
_NAMES = (
    *("share", "all_shares", "systems", "rank", "gap", *_DOUBTS, "copied", "repeated"),
    *("from_file", "prompt_words", "extra_words", "letter_ratio", "other_systems"),
    *_PROBABILITY,
    *_SUPPORT,
    *(f"{group}_left_out" for group in _GROUPS),
)
LINEAR = ("share_odds", "from_file", "probable", "probable_share", "probable_total")
RISING = frozenset(["share", "all_shares", "systems", *_PROBABILITY, *_SUPPORT])


def seed_features(
    seeds: Sequence[Seed], prompt: str, references: Sequence[str], listings: Sequence[Listing]
) -> Features:
    """Features of seeds that come from `listings`. There must be at least one."""
    systems = [Distribution(listing) for listing in listings]
    authors = [Distribution(Listing.from_file(REFERENCE, [text])) for text in references]
    prompt_words = words_of(prompt)
    plain = {word for word in prompt_words if len(word) > 2}
    rows = [_describe(seed, prompt_words, plain, systems, authors) for seed in seeds]
    features = dict(zip(_NAMES, np.array(rows, np.float64).T, strict=True))
    probable = features["logp"] > ABSENT
    return features | {
        "share_odds": logit(0.7 * features["share"]),
        "probable": probable * 1.0,
        "probable_share": probable * features["logp_below_all"].clip(-8),
        "probable_total": probable * features["total_logp"].clip(-8),
    }


def _describe(
    seed: Seed, prompt: Words, plain: set[str], systems: list[Distribution], authors: list[Distribution]
) -> tuple[float, ...]:
    proposals = [(systems[index], rank) for index, rank in seed.ranks.items()]
    own, rank = max(proposals, key=lambda proposal: proposal[0].shares[proposal[1]])
    groups = [own], [system for system in systems if system is not own], authors
    words = seed.words
    return (
        own.shares[rank],
        sum(system.shares[at] for system, at in proposals) / len(systems),
        len(proposals),
        rank,
        own.gaps[rank],
        *(min(s.listing.candidates[at].features.get(name, 0) for s, at in proposals) for name in _DOUBTS),
        sum(word in plain for word in words),
        len(words) - len(set(words)) - (len(prompt) - len(set(prompt))),
        any(not system.listing.scored for system, _ in proposals),
        len(prompt),
        len(words) - len(prompt),
        math.log(len("".join(words)) / max(len("".join(prompt)), 1)),
        len(systems) - len(proposals),
        *max(_probabilities(system, at, len(words)) for system, at in proposals),
        *(figure for group in groups for figure in _support(words, group)),
        *(_left_out(words, group) for group in groups),
    )


def _probabilities(system: Distribution, rank: int, n_words: int) -> tuple[float, ...]:
    features = system.listing.candidates[rank].features
    if "logp" not in features:
        return (ABSENT,) * len(_PROBABILITY)
    logp = features["logp"]
    figures = logp, logp / (n_words + 1), logp - system.total_logp, system.total_logp
    return tuple(max(figure, ABSENT) for figure in figures)
