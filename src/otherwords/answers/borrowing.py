"""Changes that no rule knows: where a system's sentence differs from a seed in a few words, those words."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from rapidfuzz.distance import Indel

from otherwords.answers.variation import BORROWED, Substitution, split_words
from otherwords.answers.variation.substitutions import shared_ends
from otherwords.answers.variation.tokens import TOKEN, is_word

MOST_BORROWED = 16  # for a seed
_LONGEST = 3  # words, on either side
_LONGEST_MOVE = 5


class Lender:
    """A sentence to borrow from, and how far its system backs it."""

    def __init__(self, text: str, share: float):
        self.share = share
        written = [token for token in TOKEN.findall(text) if is_word(token)]
        self.words = ["^", *map(str.lower, written), "$"]
        self.written = [*self.words[:2], *written[1:], "$"]  # an opening capital marks no name


def borrow(text: str, lenders: Iterable[Lender]) -> tuple[Substitution, ...]:
    """The best-backed substitutions that bring `text` nearer to one of `lenders`.

    >>> lender = Lender("Você leva cartão de crédito?", 1)
    >>> [(swap.before, swap.after) for swap in borrow("Vocês aceitam só cartão de débito?", [lender])]
    [('vocês aceitam só', 'você leva'), ('débito', 'crédito')]
    """
    words = ["^", *split_words(text), "$"]
    backing: defaultdict[tuple[str, str], float] = defaultdict(float)
    for lender in lenders:
        spans = list(_differences(words, lender.words))
        for start, end, first, last in spans:
            if start == end:  # an insertion leans on the word after it, or else the one before
                lean = (0, 1) if end < len(words) - 1 else (1, 0)
                start, end, first, last = start - lean[0], end + lean[1], first - lean[0], last + lean[1]
                new = lender.words[first:last]
            else:
                new = lender.written[first:last]
            backing[" ".join(words[start:end]), " ".join(new)] += lender.share / len(spans)
    best = heapq.nlargest(MOST_BORROWED, backing, key=backing.__getitem__)
    return tuple(Substitution(*swap, kind=BORROWED) for swap in best)


def _differences(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """The short spans of `old` and `new` that stand in each other's place."""
    head, tail = shared_ends(old, new)
    whole = head, len(old) - tail, head, len(new) - tail
    gone, come = old[head : whole[1]], new[head : whole[3]]
    if gone and len(gone) <= _LONGEST_MOVE and sorted(gone) == sorted(come):
        yield whole
        return
    for before, after in pairwise(Indel.opcodes(old, new).as_matching_blocks()[:-1]):
        start, first = before.a + before.size, before.b + before.size
        if max(after.a - start, after.b - first) <= _LONGEST:
            yield start, after.a, first, after.b
    if 1 < min(len(gone), len(come)) <= max(len(gone), len(come)) <= _LONGEST + 1 and set(gone) & set(come):
        yield whole  # its parts may not stand alone, as when an article agrees across a word
