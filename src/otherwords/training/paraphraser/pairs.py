"""From sets of variants and tables of phrases to training pairs (Haque et al. 2020, section 3.6)."""

import heapq
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from otherwords.files.corpus import Pair
from otherwords.files.staple import WeightedSet

_WORD = re.compile(r"\w+")


def variant_pairs(
    sets: Sequence[WeightedSet], max_variants: int, max_pairs: int
) -> tuple[list[Pair], list[str]]:
    """Every ordered pair of each set's heaviest variants, and the sentences to copy: all of the set's.

    Past `max_pairs` (0 for no limit), the largest sets are cut to an equal share, drawn by weight.
    Of those, only the sentences that were drawn are copied.

    >>> pairs, copies = variant_pairs([WeightedSet("", "Hi", [("Oi", 3), ("Opa", 1), ("Olá", 2)])], 2, 0)
    >>> [tuple(pair) for pair in pairs], copies
    ([('Oi', 'Olá'), ('Olá', 'Oi')], ['Oi', 'Opa', 'Olá'])
    """
    heaviest = [one.heaviest(max_variants) for one in sets]
    sizes = np.array([len(variants) * (len(variants) - 1) for variants in heaviest], np.int64)
    share = _equal_share(sizes, max_pairs)
    rng = np.random.default_rng(0)
    pairs: list[Pair] = []
    copies: list[str] = []
    for one, variants, size in zip(sets, heaviest, sizes.tolist(), strict=True):
        if size <= share:
            pairs += [Pair(a, b) for a, _ in variants for b, _ in variants if a != b]
            copies += [text for text, _ in one.translations]
        else:
            pairs += (drawn := _draw(variants, share, rng))
            copies += dict.fromkeys(pair.target for pair in drawn)
    return pairs, copies


def _equal_share(sizes: np.ndarray, limit: int) -> int:
    """The most that each may keep, but at least 1, if all together are to be within `limit`."""
    largest = int(sizes.max(initial=1))
    if not limit:
        return largest
    return max(1, bisect_right(range(1, largest + 1), limit, key=lambda n: np.minimum(sizes, n).sum()))


def _draw(variants: list[tuple[str, float]], n: int, rng: np.random.Generator) -> list[Pair]:
    """Without replacement. A model should read rare variants more often than it writes them."""
    log_weights = np.log(np.maximum([weight for _, weight in variants], 1e-9))
    keys = log_weights[:, None] / 2 + log_weights + rng.gumbel(size=(len(variants), len(variants)))
    np.fill_diagonal(keys, -np.inf)
    sources, targets = np.unravel_index(np.argsort(-keys, axis=None)[:n], keys.shape)
    return [Pair(variants[i][0], variants[j][0]) for i, j in zip(sources, targets, strict=True)]


def table_pairs(table: Iterable[Pair], sentences: Iterable[str], limit: int) -> list[Pair]:
    """The distinct pairs of a table. Of over `limit` (0 for none), those whose words `sentences` use most.

    >>> table_pairs([Pair("lar", "morada"), Pair("lar", "casa")], ["A casa é o meu lar."], 1)
    [Pair(source='lar', target='casa')]
    """
    table = (pair for pair in table if pair.source != pair.target)
    if limit:
        uses = Counter(word for sentence in sentences for word in _WORD.findall(sentence.lower()))

        def rarest(phrase: str) -> int:
            return min(map(uses.__getitem__, _WORD.findall(phrase.lower())), default=0)

        table = iter(heapq.nlargest(limit, table, key=lambda pair: sorted(map(rarest, pair))))
    return list(dict.fromkeys(table))
