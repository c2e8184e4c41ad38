"""A back-off model as a list of n-grams: what estimation and ARPA files give, and tables are packed from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_ORDER = 12
MARKERS = ("<unk>", "<s>", "</s>")
"""Their ids follow the last word's, in this order, so that the same strings in a text are ordinary words."""
_RESERVED = {*MARKERS, "<UNK>"}


class NGrams(NamedTuple):
    """Node 0 is the empty n-gram, and node `1 + w` the unigram of word `w`. Shorter n-grams come first."""

    starts: NDArray[np.int64]  # (order + 2,): the n-grams of length n are nodes starts[n]:starts[n + 1]
    context: NDArray[np.int32]  # the node without the last word
    word: NDArray[np.int32]  # the last word
    suffix: NDArray[np.int32]  # the longest node that is left when first words are taken off
    log10p: NDArray[np.float32]
    log10_backoff: NDArray[np.float32]  # stops before the highest order, which has none

    @property
    def order(self) -> int:
        return len(self.starts) - 2

    @property
    def counts(self) -> list[int]:
        """How many n-grams there are of each length, from 1."""
        return np.diff(self.starts)[1:].tolist()


def escape_marker(word: str) -> str:
    r"""A word's spelling in an ARPA file: one that would be read as a marker gets a backslash.

    >>> print(*map(escape_marker, ["<s>", r"\<s>", "<b>"]))
    \<s> \\<s> <b>
    """
    return "\\" + word if word.lstrip("\\") in _RESERVED else word


def unescape_marker(spelling: str) -> str:
    return spelling.removeprefix("\\") if spelling.lstrip("\\") in _RESERVED else spelling
