"""Writing ARPA files."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.lm.decimals import MOST_BYTES, put_decimal
from otherwords.lm.ngrams import MARKERS, MAX_ORDER, NGrams, escape_marker
from otherwords.parallel import thread_map
from otherwords.text.vocabulary import offsets_of

_PLACES = 7
_NODES_AT_ONCE = 1 << 16
_TAB, _NEWLINE, _SPACE = b"\t\n "


def write_arpa(ngrams: NGrams, words: Sequence[str], stream: BinaryIO, threads: int | None = None) -> None:
    spellings = [word.encode() for word in (*map(escape_marker, words), *MARKERS)]
    letters = np.frombuffer(b"".join(spellings), np.uint8)
    offsets = offsets_of(list(map(len, spellings)))

    def lines(part: tuple[int, int, int]) -> bytes:
        length, node, stop = part
        buffer, pieces = np.empty(most_line_bytes + (1 << 21), np.uint8), []
        ids = np.empty((stop - node, length), np.int32)
        nodes: NDArray[np.int32] = np.arange(node, stop, dtype=np.int32)
        for place in reversed(range(length)):
            ids[:, place], nodes = ngrams.word[nodes], ngrams.context[nodes]
        while len(ids):
            n_done, size = _put_lines(
                ngrams, node, ids, letters, offsets, buffer, len(buffer) - most_line_bytes
            )
            pieces.append(buffer[:size].tobytes())
            node, ids = node + n_done, ids[n_done:]
        return b"".join(pieces)

    most_line_bytes = 2 * MOST_BYTES + MAX_ORDER * (max(map(len, spellings)) + 1)
    counts = "".join(f"ngram {length}={count}\n" for length, count in enumerate(ngrams.counts, 1))
    stream.write(f"\\data\\\n{counts}".encode())
    for length in range(1, ngrams.order + 1):
        stream.write(f"\n\\{length}-grams:\n".encode())
        first, end = ngrams.starts[length : length + 2].tolist()
        parts = [
            (length, node, min(node + _NODES_AT_ONCE, end)) for node in range(first, end, _NODES_AT_ONCE)
        ]
        stream.writelines(thread_map(lines, parts, threads))
    stream.write(b"\n\\end\\\n")


@kernel
def _put_lines(
    ngrams: NGrams,
    first_node: int,
    ids: NDArray[np.int32],
    letters: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    buffer: NDArray[np.uint8],
    enough: int,
) -> tuple[int, int]:
    """Stops once `enough` bytes are written. Gives the number of lines and of bytes."""
    line = at = 0
    while line < len(ids) and at < enough:
        node = first_node + line
        at = put_decimal(buffer, at, np.float64(ngrams.log10p[node]), _PLACES)
        for place in range(ids.shape[1]):
            buffer[at] = _SPACE if place else _TAB
            at += 1
            for i in range(offsets[ids[line, place]], offsets[ids[line, place] + 1]):
                buffer[at] = letters[i]
                at += 1
        if node < len(ngrams.log10_backoff):
            buffer[at] = _TAB
            at = put_decimal(buffer, at + 1, np.float64(ngrams.log10_backoff[node]), _PLACES)
        buffer[at] = _NEWLINE
        at += 1
        line += 1
    return line, at
