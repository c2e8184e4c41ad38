"""Translating a long line in pieces, so that nothing is ever cut off."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

from otherwords.translator import Candidate

# From the best place to cut to the worst. Each piece keeps the space that follows it.
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"""[.!?…।؟]["'”’»)]*\s+|[。！？]""",
        r"[,;:]\s+|[，；、]",
        r"\s+",
        r"(?<=\w)(?=\W)",
        r"(?s:.)",
    )
]


def split_line(line: str, size: Callable[[str], int], limit: int) -> list[str]:
    """Pieces that add up to `line`, each of `size` at most `limit`. A line that fits is one piece.

    >>> split_line("One two. Three, four five six seven.", lambda text: len(text.split()), 3)
    ['One two. ', 'Three, ', 'four five ', 'six seven.']
    """
    if len(line) < 2 or size(line) <= limit:
        return [line]
    middle = len(line) / 2
    for pattern in _BREAKS:
        if cuts := [match.end() for match in pattern.finditer(line) if 0 < match.end() < len(line)]:
            break
    cut = min(cuts, key=lambda place: abs(place - middle))
    return split_line(line[:cut], size, limit) + split_line(line[cut:], size, limit)


def nbest_in_pieces(
    lines: Sequence[str],
    n: int,
    split: Callable[[str], list[str]],
    nbest: Callable[[list[str]], list[list[Candidate]]],
) -> list[list[Candidate]]:
    """`nbest` sees the pieces of all lines at once, stripped and never blank. A blank line gives `""`."""
    pieces = [[piece for piece in split(line) if piece.strip()] for line in lines]
    lists = iter(nbest([piece.strip() for own in pieces for piece in own]))
    return [_joined(own, list(islice(lists, len(own))), n) for own in pieces]


def _joined(pieces: list[str], lists: list[list[Candidate]], n: int) -> list[Candidate]:
    if len(lists) < 2:
        return lists[0] if lists else [Candidate("", 0.0)]
    half = len(lists) // 2
    left, right = _joined(pieces[:half], lists[:half], n), _joined(pieces[half:], lists[half:], n)
    space = " " if pieces[half - 1][-1].isspace() or pieces[half - 1][-1] in "。！？，；、" else ""
    # The candidate at (i, j) has (i + 1)(j + 1) - 1 that beat it.
    cells = [(a, b) for i, a in enumerate(left) for b in right[: n // (i + 1)]]
    best: dict[str, Candidate] = {}
    for a, b in heapq.nlargest(n, cells, key=lambda cell: cell[0].score + cell[1].score):
        features = Counter(a.features)
        features.update(b.features)
        text = a.text + space + b.text
        best.setdefault(text, Candidate(text, a.score + b.score, dict(features)))
    return list(best.values())
