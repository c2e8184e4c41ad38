"""Teaching a network to copy.

A small corpus has few names and numbers, and a network learns those by heart. So where both sides of a pair
share one, it is often swapped for a placeholder, or for a name that the network cannot know.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from otherwords.neural.casing import first_word_start
from otherwords.neural.spans import FAMILIAR, PLACEHOLDERS, SPAN, WordCounts

_PLACEHOLDER_SHARE = 0.25
_NEW_NAME_SHARE = 0.4


def teach_copying(
    pairs: Sequence[tuple[str, str]], counts: WordCounts, seed: int
) -> Iterator[tuple[str, str]]:
    rng = random.Random(seed)
    shared = [_shared_spans(*pair) for pair in pairs]
    names = {
        span
        for (source, _), spans in zip(pairs, shared, strict=True)
        for span in spans
        if span.isalpha() and source.find(span) != first_word_start(source)
    }
    name_list = sorted(names)
    for (source, target), spans in zip(pairs, shared, strict=True):
        swaps = {}
        for span, placeholder in zip(spans, rng.sample(PLACEHOLDERS, len(PLACEHOLDERS)), strict=False):
            chance, familiar = rng.random(), counts[span] >= FAMILIAR
            if not span.isalpha():
                if not familiar or chance < _PLACEHOLDER_SHARE:
                    swaps[span] = placeholder
            elif span in names and chance < _PLACEHOLDER_SHARE:
                swaps[span] = placeholder
            elif span in names and familiar and chance < _PLACEHOLDER_SHARE + _NEW_NAME_SHARE:
                swaps[span] = _new_name(name_list, rng)
        yield _swapped(source, swaps), _swapped(target, swaps)


def _shared_spans(source: str, target: str) -> list[str]:
    """The numbers, symbols and capitalised words that stand once on each side."""
    in_source, in_target = (
        Counter(span[0] for span in SPAN.finditer(text) if span.lastgroup != "word" or _is_capital(span[0]))
        for text in (source, target)
    )
    return [span for span, count in in_source.items() if count == in_target[span] == 1]


def _is_capital(word: str) -> bool:
    return len(word) > 2 and word[0].isupper()


def _new_name(names: Sequence[str], rng: random.Random) -> str:
    """A name from the corpus, or the start of one with the end of another."""
    first, second = rng.choice(names), rng.choice(names)
    return first if rng.random() < 0.4 else first[: rng.randint(2, 4)] + second[-rng.randint(2, 4) :].lower()


def _swapped(text: str, swaps: dict[str, str]) -> str:
    return SPAN.sub(lambda span: swaps.get(span[0], span[0]), text) if swaps else text
