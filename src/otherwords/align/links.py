"""The links of a corpus, as flat arrays and as `i-j` text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.text.vocabulary import offsets_of

_PAIRS_PER_BLOCK = 1 << 15
_MOST_BYTES_PER_LINK = 22
_ZERO, _DASH, _SPACE, _NEWLINE = b"0- \n"


class Links(NamedTuple):
    """Pair `k` has the links in `offsets[k]:offsets[k + 1]`, sorted by source, then target position."""

    source: NDArray[np.int32]
    target: NDArray[np.int32]
    offsets: NDArray[np.int64]  # (n_pairs + 1,)

    @property
    def n_pairs(self) -> int:
        return len(self.offsets) - 1

    def pair(self, index: int) -> list[tuple[int, int]]:
        span = slice(self.offsets[index], self.offsets[index + 1])
        return list(zip(self.source[span].tolist(), self.target[span].tolist(), strict=True))


def joined(parts: Sequence[Links]) -> Links:
    nothing = np.empty(0, np.int32)
    return Links(
        np.concatenate([nothing, *(part.source for part in parts)]),
        np.concatenate([nothing, *(part.target for part in parts)]),
        offsets_of(np.concatenate([nothing, *(np.diff(part.offsets) for part in parts)])),
    )


def format_links(links: Links) -> Iterator[bytes]:
    r"""Blocks of lines, one line for each pair.

    >>> list(format_links(Links(np.int32([0, 12]), np.int32([1, 0]), np.int64([0, 2, 2]))))
    [b'0-1 12-0\n\n']
    """
    for first in range(0, links.n_pairs, _PAIRS_PER_BLOCK):
        offsets = links.offsets[first : first + _PAIRS_PER_BLOCK + 1]
        text = np.empty(_MOST_BYTES_PER_LINK * (offsets[-1] - offsets[0]) + len(offsets), np.uint8)
        yield text[: _format(links._replace(offsets=offsets), text)].tobytes()


@kernel
def _format(links: Links, text: NDArray[np.uint8]) -> int:
    end = 0
    for pair in range(len(links.offsets) - 1):
        for link in range(links.offsets[pair], links.offsets[pair + 1]):
            end = _append(links.source[link], _DASH, text, end)
            end = _append(links.target[link], _SPACE, text, end)
        if links.offsets[pair] == links.offsets[pair + 1]:
            end += 1
        text[end - 1] = _NEWLINE
    return end


@kernel
def _append(number: int, separator: int, text: NDArray[np.uint8], end: int) -> int:
    power = 1
    while 10 * power <= number:
        power *= 10
    while power:
        text[end] = _ZERO + number // power % 10
        power //= 10
        end += 1
    text[end] = separator
    return end + 1
