"""The choices open to a sentence, and a best-first search through their combinations.

The search knows nothing of words: it takes costs, conflicts and a way to write a combination out. With
choices sorted by cost, each combination has two successors (add the next choice, or swap the last one for
the next), so n variants take O(n log n) however many combinations there are.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from otherwords.answers.variation.patterns import bits_of

# Most combinations make a new sentence. This ends the search where hardly any do.
_TRIES_PER_VARIANT = 8


@dataclass(eq=False, slots=True)
class Choice:
    """One change to a sentence. `text` is the sentence with this change alone."""

    rule: str
    kind: str
    prior: float
    variety: str = ""
    seen: int = 0
    authored: bool = False  # from a file that an author passed, so its prior is their word
    long_shot: bool = False  # right in too few sentences for any hit rate to vouch for it
    before: str = ""
    after: str = ""
    span: tuple[int, int] = (0, 0)  # of `before`, among the sentence's `split_words`
    text: str = ""
    also: tuple["Choice", ...] = ()  # other rules that make the same change


class Variant(NamedTuple):
    text: str
    cost: float
    choices: tuple[Choice, ...]


@dataclass
class Lattice:
    """`conflicts[i]` has a bit for each choice that rules choice `i` out; `write` takes such bits too."""

    sentence: str
    choices: list[Choice]
    conflicts: list[int]
    write: Callable[[int], str | None]
    mixes_varieties: Callable[[Sequence[Choice]], bool] = lambda _: False

    def needs_review(self, choices: Sequence[Choice]) -> bool:
        """Whether a person must see this variant: it has a long shot in it, or it mixes varieties."""
        long_shot = any(c.long_shot and all(other.long_shot for other in c.also) for c in choices)
        return long_shot or self.mixes_varieties(choices)

    def search(self, limit: int = 300, cost: Callable[[Choice], float] | None = None) -> Iterator[Variant]:
        """Distinct variants, cheapest first, starting with the sentence itself."""
        costs = [max(0.0, cost(choice) if cost else -math.log(choice.prior)) for choice in self.choices]
        seen: set[str] = set()
        tries = range(limit * _TRIES_PER_VARIANT)
        for _, (total, indices, bits) in zip(tries, cheapest_sets(costs, self.conflicts), strict=False):
            text = self.write(bits) if bits else self.sentence
            if text is not None and text not in seen:
                seen.add(text)
                yield Variant(text, total, tuple([self.choices[index] for index in indices]))
                if len(seen) == limit:
                    return


def cheapest_sets(
    costs: Sequence[float], conflicts: Sequence[int]
) -> Iterator[tuple[float, tuple[int, ...], int]]:
    """Every set of items without a conflict, by rising total cost: the cost, the items, and their bits.

    >>> [items for _, items, _ in cheapest_sets([1.0, 2.0, 4.0], [0b010, 0b001, 0])]
    [(), (0,), (1,), (2,), (0, 2), (1, 2)]
    """
    order = sorted((item for item, cost in enumerate(costs) if cost < math.inf), key=costs.__getitem__)
    rank_bit = {item: 1 << rank for rank, item in enumerate(order)}
    allowed = [~sum(rank_bit.get(other, 0) for other in bits_of(conflicts[item])) for item in order]
    yield 0.0, (), 0
    # An entry is a set (cost, items, bits) to be extended by the cheapest of the ranks still open to it.
    heap: list[tuple[float, int, float, tuple[int, ...], int]] = []

    def push(open_ranks: int, cost: float, items: tuple[int, ...], bits: int) -> None:
        if open_ranks:
            cheapest = order[(open_ranks & -open_ranks).bit_length() - 1]
            heapq.heappush(heap, (cost + costs[cheapest], open_ranks, cost, items, bits))

    push((1 << len(order)) - 1, 0.0, (), 0)
    while heap:
        total, open_ranks, cost, items, bits = heapq.heappop(heap)
        rank, later = (open_ranks & -open_ranks).bit_length() - 1, open_ranks & open_ranks - 1
        extended = (*items, order[rank]), bits | 1 << order[rank]
        yield total, *extended
        push(later, cost, items, bits)
        push(later & allowed[rank], total, *extended)
