"""What must be copied, not translated: addresses, numbers, symbols and names that the model never saw.

Each such span reaches the network as a placeholder, and is put back in the output.
"""

import zlib
from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import regex
from numpy.typing import NDArray

from otherwords.neural.casing import fold

PLACEHOLDERS = tuple(chr(0xE010 + index) for index in range(6))
# A number or symbol seen this often is translated like a word: "1 cat" and "2 cats" differ in grammar.
FAMILIAR = 20

SPAN = regex.compile(
    r"""(?P<address>(?:https?://|www\.)\S*[\w/] | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+)
      | (?P<markup></?\w+(?:\s[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s?/?> | &\#?\w+; | \{\w*\} | %[sd]\b)
      | (?P<number>(?:(?<![^\s(])-?\.?)?\d+(?:[.,:/-]\d+)* | [A-Za-z]++[\d_][A-Za-z\d_]*)
      | (?P<word>\p{L}[\p{L}\p{M}\u200c]*)
      | (?P<symbol>(?:[^\p{L}\d\s\p{P}]|[\[\]{}\#%&*/@\\_§¶•])+)""",
    regex.VERBOSE,
)
Span: TypeAlias = regex.Match[str]


def is_literal(span: Span) -> bool:
    """Whether a translation must have this span as it is. `$` and `%` may be put into words."""
    return span.lastgroup != "word" and span[0] not in "$€£%"


def _key(word: str) -> int:
    return zlib.crc32(fold(word).encode(errors="replace"))


class WordCounts:
    """How often the training sources had each word, whatever its case. It stores hashes, not text.

    >>> counts = WordCounts.of(["A cat, a hat."])
    >>> counts["a"], counts["dog"]
    (2, 0)
    """

    def __init__(self, table: NDArray[np.uint32]):
        self.table = table  # (2, n_words): hashes and counts
        self._counts = dict(zip(*table.tolist(), strict=True))

    @classmethod
    def of(cls, sentences: Iterable[str], earlier: "WordCounts | None" = None) -> "WordCounts":
        counts: Counter[int] = Counter()
        for word, count in Counter(span[0] for text in sentences for span in SPAN.finditer(text)).items():
            counts[_key(word)] += count
        counts |= Counter(earlier._counts if earlier else {})  # not a sum: the text may be the same
        return cls(np.array(sorted(counts.items()), np.uint32).reshape(-1, 2).T.copy())

    def __getitem__(self, word: str) -> int:
        return self._counts.get(_key(word), 0)


def replace_span(text: str, span: str, replacement: str) -> str:
    """Replace the first `span` that stands whole in `text`.

    >>> replace_span("12 or 2", "2", "two")
    '12 or two'
    """
    for match in SPAN.finditer(text):
        if match[0] == span:
            return text[: match.start()] + replacement + text[match.end() :]
    return text
