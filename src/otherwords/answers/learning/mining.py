"""Finding variation rules in weighted sets: the smallest edits that turn one right answer into another.

None of the forms needs a grammar: words for words, an ending for an ending, a stem for a stem, and two runs
of words that change places. An edit that is two smaller ones side by side is left to the lattice.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from otherwords.answers.changes import MINED, Words, words_of
from otherwords.answers.learning.examples import N_GROUPS, Example
from otherwords.answers.variation import Substitution
from otherwords.answers.variation.substitutions import shared_ends
from otherwords.progress import step

Edit = tuple[Words, Words]

ANY = "*"
_MOST_WORDS = 3
_MOST_ANSWERS = 500  # of a set, heaviest first
_LONGEST_ENDING = 5
_SHORTEST_STEM = 4
_LONGEST_MOVE = 5
_LEAST_MOVE_RATE = 0.02
_LEAST_RATE = 0.08
_PROMPTS_FOR_ANY_RATE = 6  # such a rule holds somewhere, and the ranker can learn where
_FEWEST_PROMPTS_FOR_A_PATTERN = 3


class Move(NamedTuple):
    """Any `first` words change places with the `second` words after them. The ranker learns where."""

    first: int
    second: int
    prior: float

    def statement(self) -> str:
        groups = " ".join(f"[{' '.join(['ANY.!PUNCT'] * length)}]" for length in (self.first, self.second))
        output = "$2 ^1" if self.first < self.second else "^2 $1"
        return f"rule {MINED}.move-{self.first}-{self.second}: {groups} > {output} {self.prior:.2g}"


class MinedRules(NamedTuple):
    """`unsupported[g]` names the rules that would not have been learned without group g's examples."""

    rules: list[Substitution]
    moves: list[Move]
    unsupported: list[set[str]]


def mine_rules(examples: Sequence[Example]) -> MinedRules:
    hits: defaultdict[Edit, list[int]] = defaultdict(list)
    tries: Counter[Words] = Counter()
    with step("Finding rules", len(examples)) as advance:
        for example in examples:
            seeds = [("^", *words_of(text), "$") for text in example.seeds]
            right = dict.fromkeys(("^", *key.split(), "$") for key in list(example.weights)[:_MOST_ANSWERS])
            for edit in {edit for seed in seeds for other in right for edit in _edits(seed, other, right)}:
                hits[edit].append(example.group)
            tries.update({pattern for seed in seeds for pattern in _patterns(seed)})
            advance(1)
    mined = MinedRules([], _moves(examples), [set() for _ in range(N_GROUPS)])
    for (before, after), groups in sorted(hits.items()):
        n_hits, n_tries = len(groups), tries[before]
        if _holds(before, n_hits, n_tries):
            rule = Substitution(" ".join(before), " ".join(after), round(n_hits / (n_tries + 1), 2), n_hits)
            mined.rules.append(rule)
            for group, n_own in Counter(groups).items():
                if not _holds(before, n_hits - n_own, n_tries - n_own):
                    mined.unsupported[group].add(rule.rule)
    return mined


def _moves(examples: Sequence[Example]) -> list[Move]:
    """The moves that are often right. A language with a fixed word order has none."""
    trials = [(words_of(text), example.weights) for example in examples for text in example.references]
    moves = []
    for first, second in product(range(1, _LONGEST_MOVE), repeat=2):
        outcomes = [
            " ".join(words[:at] + words[at + first : end] + words[at : at + first] + words[end:]) in right
            for words, right in trials
            for at, end in enumerate(range(first + second, len(words) + 1))
        ]
        often = max(_PROMPTS_FOR_ANY_RATE, _LEAST_MOVE_RATE * len(outcomes))
        if first + second <= _LONGEST_MOVE and sum(outcomes) >= often:
            moves.append(Move(first, second, sum(outcomes) / len(outcomes)))
    return moves


def _holds(before: Words, n_hits: int, n_tries: int) -> bool:
    is_pattern = ANY in before[0] and (before[0][0] == ANY or len(before[0]) <= _SHORTEST_STEM)
    return n_hits >= max(
        _FEWEST_PROMPTS_FOR_A_PATTERN if is_pattern else 1, min(_LEAST_RATE * n_tries, _PROMPTS_FOR_ANY_RATE)
    )


def _patterns(seed: Words) -> Iterator[Words]:
    """Every left side that a rule matching this sentence can have."""
    for start, word in enumerate(seed):
        for length in range(1, _MOST_WORDS + 1):
            yield seed[start : start + length]
        if 0 < start < len(seed) - 1:
            yield from ((ANY + word[-n:],) for n in range(1, min(len(word), _LONGEST_ENDING + 1)))
            yield from ((word[:n] + ANY,) for n in range(1, len(word) + 1))


def _edits(seed: Words, other: Words, right: Container[Words]) -> Iterator[Edit]:
    """The rules that turn `seed` into `other` in one step. Both begin with ^ and end with $."""
    start, tail = shared_ends(seed, other)
    end = len(seed) - tail
    old, new = seed[start:end], other[start : len(other) - tail]
    if old == new or max(len(old), len(new)) > _MOST_WORDS or any(ANY in word for word in old + new):
        return
    if _is_two_edits(seed[:start], old, new, seed[end:], right):
        return
    if not old:
        yield (seed[start - 1],), (seed[start - 1], *new)
        yield (seed[end],), (*new, seed[end])
        return
    yield old, new
    if len(old) == len(new) == 1:
        yield from _endings(old[0], new[0])
        yield from _stems(old[0], new[0])


def _is_two_edits(head: Words, old: Words, new: Words, tail: Words, right: Container[Words]) -> bool:
    return any(
        head + new[:j] + old[i:] + tail in right and head + old[:i] + new[j:] + tail in right
        for i in range(len(old) + 1)
        for j in range(len(new) + 1)
        if old[:i] != new[:j] and old[i:] != new[j:]
    )


def _endings(old: str, new: str) -> Iterator[Edit]:
    """The change of ending, bare and with the last letter of the stem."""
    stem = shared_ends(old, new)[0]
    for cut in (stem, stem - 1):
        if cut > 0 and 0 < len(old) - cut <= _LONGEST_ENDING and cut < len(new):
            yield (ANY + old[cut:],), (ANY + new[cut:],)


def _stems(old: str, new: str) -> Iterator[Edit]:
    """The change of stem, under any ending; or the loss of a prefix."""
    ending = shared_ends(old[::-1], new[::-1])[0]
    before, after = old[: len(old) - ending], new[: len(new) - ending]
    if not after:
        yield (before + ANY,), (ANY,)
    elif len(old) >= _SHORTEST_STEM:
        padding = old[len(before) : _SHORTEST_STEM]
        yield (before + padding + ANY,), (after + padding + ANY,)
