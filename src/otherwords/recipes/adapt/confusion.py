"""Confusion-network combination, on the lattice that answer sets use.

Every translation is aligned to the one that is closest to the rest, and votes for the words in which it
differs. Neighbouring words that differ are one choice, which keeps an article with its noun. Paths through
the network may be sentences that no system wrote.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from otherwords.answers.variation import Choice, Lattice
from otherwords.answers.variation.patterns import bits_of
from otherwords.metrics.staple import staple_key

_KIND = "confusion network"

Words = tuple[str, ...]


class _Arc(NamedTuple):
    """Other words for the backbone's from `start` to `end`."""

    start: int
    end: int
    words: Words

    def meets(self, other: "_Arc") -> bool:
        """Arcs that only touch meet too: no translation has shown that their words can be neighbours."""
        return self.start <= other.end and other.start <= self.end


def votes_of(lists: Sequence[Sequence[str]], system_weights: Sequence[float]) -> dict[str, float]:
    """A sentence's votes fall with its rank, since scores do not compare between systems."""
    votes: dict[str, float] = {}
    for texts, weight in zip(lists, system_weights, strict=True):
        for rank, text in enumerate(texts, 1):
            votes[text] = votes.get(text, 0.0) + weight / rank
    return votes


def confusion_network(votes: Mapping[str, float]) -> Lattice:
    """
    >>> network = confusion_network({"eu vi o carro": 3, "vi o carro": 2, "eu vi o automóvel": 1})
    >>> [variant.text for variant in network.search()]
    ['eu vi o carro', 'vi o carro', 'eu vi o automóvel', 'vi o automóvel']
    """
    sentences = {tuple(text.split()): votes[text] for text in votes}
    keys = {words: [*map(staple_key, words)] for words in sentences}
    backbone = min(
        sentences,
        key=lambda one: sum(n * Levenshtein.distance(keys[one], keys[w]) for w, n in sentences.items()),
    )
    paths = [(list(_arcs(keys[backbone], keys[words], words)), n) for words, n in sentences.items()]
    support: Counter[_Arc] = Counter()
    for arcs, n in paths:
        support.update(dict.fromkeys(arcs, n))
    arcs = list(support)

    def write(bits: int) -> str:
        words = list(backbone)
        for arc in sorted((arcs[at] for at in bits_of(bits)), reverse=True):
            words[arc.start : arc.end] = arc.words
        return " ".join(words)

    def odds(arc: _Arc) -> float:
        """Against the votes for leaving those words alone."""
        return support[arc] / math.fsum(n for others, n in paths if not any(map(arc.meets, others)))

    choices = [
        Choice(_KIND, _KIND, min(1.0, odds(arc)), span=(arc.start, arc.end), text=write(1 << at))
        for at, arc in enumerate(arcs)
    ]
    conflicts = [sum(1 << at for at, other in enumerate(arcs) if arc.meets(other)) for arc in arcs]
    return Lattice(" ".join(backbone), choices, conflicts, write)


def _arcs(backbone: list[str], keys: list[str], words: Words) -> Iterator[_Arc]:
    for equal, run in groupby(Levenshtein.opcodes(backbone, keys), lambda step: step.tag == "equal"):
        if not equal:
            steps = list(run)
            first, last = steps[0], steps[-1]
            yield _Arc(first.src_start, last.src_end, words[first.dest_start : last.dest_end])
