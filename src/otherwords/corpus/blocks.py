"""A corpus as blocks of TSV bytes, so that kernels can go through it with no Python string for each line."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.characters import NEWLINE, TAB
from otherwords.files.corpus import Corpus, Pair, corpus_bytes, pairs_of, parse_corpus, parse_tsv
from otherwords.files.utf8 import normalized
from otherwords.parallel import batched

_PAIRS_IN_A_BLOCK = 8192


class Block(NamedTuple):
    """Lines of valid UTF-8, each with one tab. Sides are numbered through: pair `i` has `2i` and `2i + 1`."""

    data: NDArray[np.uint8]
    bounds: NDArray[np.int64]  # side s, with the tab or LF that ends it, is data[bounds[s]:bounds[s + 1]]

    @property
    def n_pairs(self) -> int:
        return len(self.bounds) // 2

    def side(self, index: int) -> str:
        return self.data[self.bounds[index] : self.bounds[index + 1] - 1].tobytes().decode()

    def pair(self, index: int) -> Pair:
        return Pair(self.side(2 * index), self.side(2 * index + 1))

    def lines(self, wanted: NDArray[np.bool_]) -> bytes:
        """The TSV of the wanted pairs."""
        edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False))
        runs, view = self.bounds[2 * edges].reshape(-1, 2).tolist(), self.data.data
        return b"".join([view[start:stop] for start, stop in runs])


def block_of(pairs: Iterable[tuple[str, str]]) -> Block:
    """
    >>> block_of([("Hi.", "Oi."), ("a\\tb", "")]).pair(1)
    Pair(source='a b', target='')
    """
    pairs = list(pairs)
    block = split_sides("".join([f"{source}\t{target}\n" for source, target in pairs]).encode())
    if len(block.bounds) == 2 * len(pairs) + 1:
        return block
    to_spaces = str.maketrans("\t\n", "  ")
    return block_of((source.translate(to_spaces), target.translate(to_spaces)) for source, target in pairs)


def blocks_of(pairs: Iterable[tuple[str, str]]) -> Iterator[Block]:
    return map(block_of, batched(pairs, _PAIRS_IN_A_BLOCK))


def split_sides(tsv: bytes) -> Block:
    data = np.frombuffer(tsv, np.uint8)
    ends = np.flatnonzero(data - np.uint8(TAB) <= NEWLINE - TAB)
    return Block(data, np.concatenate([[0], ends + 1]))


def read_blocks(corpus: Corpus) -> Iterator[Block]:
    """The same pairs as `read_pairs` gives."""
    form, raw = corpus_bytes(corpus)
    return (
        _tsv_blocks(corpus, raw) if form == "lines" else blocks_of(pairs_of(parse_corpus(corpus, form, raw)))
    )


def _tsv_blocks(corpus: Corpus, raw_blocks: Iterable[bytes]) -> Iterator[Block]:
    first_line = 1
    for raw in raw_blocks:
        tsv = normalized(raw, corpus.name, first_line)
        block = split_sides(tsv)
        has_header = first_line == 1 and not list(parse_tsv([tsv[: tsv.index(b"\n")].decode()], corpus))
        if has_header or not _is_tidy(block):
            lines = tsv.decode().split("\n")[:-1]
            yield block_of(parse_tsv(lines, corpus, first_line))
            first_line += len(lines)
        else:
            yield block
            first_line += block.n_pairs


def _is_tidy(block: Block) -> bool:
    """Whether each line has one tab, and no side starts or ends with a space."""
    data, bounds = block
    ends = data[bounds[1:] - 1]
    filled = np.diff(bounds) > 1
    edges = data[np.concatenate([bounds[:-1][filled], bounds[1:][filled] - 2])]
    return bool((ends[::2] == TAB).all() and (ends[1::2] == NEWLINE).all() and (edges > ord(" ")).all())
