"""Folding answers into a few lines of brackets that expand to exactly those answers, each once.

The least number of lines is a biclique partition, which is NP-hard. We greedily take out the block of
beginnings x endings that saves the most words, and fold its two sides in the same way. Lines have no nested
brackets, which would be shorter but are hard to check by eye.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product, takewhile
from typing import NamedTuple

from otherwords.answers.brackets import escape

Phrase = tuple[str, ...]
Slot = frozenset[Phrase]
Line = tuple[Slot, ...]

# Phrases with nothing in common share a bracket up to this number.
_MAX_LISTED = 8
# Up to this many words, one bracket that repeats some of them reads better than several lines.
_MAX_WORDS_LISTED = 16
_CLOSING = re.compile(r"(?<=[^\s.!?…])\s?[.!?…]+$")


class _Block(NamedTuple):
    beginnings: Slot
    endings: Slot

    @property
    def words_saved(self) -> int:
        sides = (self.beginnings, self.endings), (self.endings, self.beginnings)
        return sum((len(other) - 1) * sum(map(len, side)) for side, other in sides)


def fold(texts: Iterable[str]) -> list[str]:
    """Lines of brackets. Lines and choices follow the order of `texts`, so the first text can be read off.

    >>> fold(["Eu tenho um gato.", "Tenho um gato.", "Eu tenho uma gata.", "Tenho uma gata."])
    ['[Eu tenho/Tenho] [um gato/uma gata].']
    """
    # Capitals and closing marks are kept apart because `expand` adjusts both around an empty choice.
    groups: dict[tuple[bool, str], dict[Phrase, int]] = defaultdict(dict)
    for rank, text in enumerate(filter(None, (" ".join(text.split()) for text in texts))):
        closing = found[0] if (found := _CLOSING.search(text)) else ""
        groups[text[0].isupper(), closing].setdefault(tuple(text.removesuffix(closing).split()), rank)
    ranked = [
        _write(line, ranks, closing)
        for (_, closing), ranks in groups.items()
        for line in _lines(frozenset(ranks))
    ]
    return [written for _, written in sorted(ranked)]


def _lines(phrases: Slot) -> list[Line]:
    start, middles, end = _split_off_shared(phrases)
    if start or end:
        return [(frozenset([start]), *line, frozenset([end])) for line in _side(middles)]
    lines: list[Line] = []
    left = set(phrases)
    while blocks := _take_blocks(left):
        for block in blocks:
            lines += [first + last for first, last in product(_side(block.beginnings), _side(block.endings))]
    return lines + [(frozenset([phrase]),) for phrase in sorted(left)]


def _side(phrases: Slot) -> list[Line]:
    """The lines for part of a sentence, where listing a few phrases beats repeating all the rest."""
    if len(phrases) == 1:
        return [(phrases,)]
    lines = _lines(phrases)
    start, middles, end = _split_off_shared(phrases)
    if len(lines) > 1 and sum(map(len, middles)) <= _MAX_WORDS_LISTED:
        return [(frozenset([start]), middles, frozenset([end]))]
    alone = [line for line in lines if all(len(slot) == 1 for slot in line)]
    listed = sorted(phrase for line in alone for phrase in _phrases(line))
    shared = [(frozenset(listed[at : at + _MAX_LISTED]),) for at in range(0, len(listed), _MAX_LISTED)]
    return [line for line in lines if any(len(slot) > 1 for slot in line)] + shared


def _split_off_shared(phrases: Slot) -> tuple[Phrase, Slot, Phrase]:
    start = _shared_start(phrases)
    end = _shared_start(phrase[len(start) :][::-1] for phrase in phrases)[::-1]
    return start, frozenset(phrase[len(start) : len(phrase) - len(end)] for phrase in phrases), end


def _shared_start(phrases: Iterable[Phrase]) -> Phrase:
    return tuple(
        words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*phrases, strict=False))
    )


def _take_blocks(phrases: set[Phrase]) -> list[_Block]:
    """Remove from `phrases` the best block, and any that are nearly as good and do not overlap."""
    taken: list[_Block] = []
    worth_taking = 1
    savings = {block: block.words_saved for block in _blocks(sorted(phrases))}
    for block in sorted(savings, key=savings.__getitem__, reverse=True):
        if savings[block] < worth_taking:
            break
        covered = {first + last for first, last in product(*block)}
        if covered <= phrases and len(covered) == len(block.beginnings) * len(block.endings):
            phrases -= covered
            taken.append(block)
            worth_taking = max(worth_taking, savings[block] // 2)
    return taken


def _blocks(phrases: list[Phrase]) -> Iterator[_Block]:
    """For each beginning, its endings and all that can come before every one of them; and the reverse."""
    after: dict[Phrase, set[Phrase]] = defaultdict(set)
    before: dict[Phrase, set[Phrase]] = defaultdict(set)
    for phrase in phrases:
        for cut in range(len(phrase) + 1):
            after[phrase[:cut]].add(phrase[cut:])
            before[phrase[cut:]].add(phrase[:cut])
    for endings in dict.fromkeys(
        frozenset(found) for first, found in after.items() if first and len(found) > 1
    ):
        yield _Block(frozenset(set.intersection(*(before[last] for last in endings))), endings)
    for beginnings in dict.fromkeys(
        frozenset(found) for last, found in before.items() if last and len(found) > 1
    ):
        yield _Block(beginnings, frozenset(set.intersection(*(after[first] for first in beginnings))))


def _phrases(line: Line) -> Iterator[Phrase]:
    return (sum(choice, ()) for choice in product(*line))


def _write(line: Line, ranks: dict[Phrase, int], closing: str) -> tuple[int, str]:
    """The rank of a line's first answer, and its text."""
    choices = sorted(product(*line), key=lambda choice: ranks[sum(choice, ())])
    parts = []
    for slot in zip(*choices, strict=True):
        # An empty choice reads best last.
        options = [escape(" ".join(phrase)) for phrase in sorted(dict.fromkeys(slot), key=lambda p: not p)]
        parts.append(options[0] if len(options) == 1 else f"[{'/'.join(options)}]")
    return ranks[sum(choices[0], ())], " ".join(filter(None, parts)) + closing
