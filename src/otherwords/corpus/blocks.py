"""A corpus as blocks of TSV bytes, so that kernels can go through it with no Python string for each line."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.characters import NEWLINE, TAB
from otherwords.files.aligned import aligned_blocks
from otherwords.files.corpus import (
    HEADING_LINES,
    Corpus,
    Pair,
    heading_length,
    open_corpus,
    pairs_of,
    parse_corpus,
    parse_tsv,
)
from otherwords.files.utf8 import normalized
from otherwords.kernel import kernel
from otherwords.parallel import batched
from otherwords.text.hashing import is_space
from otherwords.text.vocabulary import offsets_of

T = TypeVar("T")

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

    def take(self, wanted: NDArray[np.bool_]) -> "Block":
        return Block(*self.gather(np.flatnonzero(np.repeat(wanted, 2))))

    def column(self, side: int) -> NDArray[np.uint8]:
        """One side as lines of text."""
        return self.gather(np.arange(side, 2 * self.n_pairs, 2), ends=b"\n")[0]

    def gather(
        self, sides: NDArray[np.int64], ends: bytes = b"\t\n"
    ) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
        return _gather(self.data, self.bounds[sides], self.bounds[sides + 1] - 1, ends)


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


def join_blocks(blocks: Iterable[Block]) -> Block:
    return split_sides(b"".join(block.data.data for block in blocks))


def read_blocks(corpus: Corpus) -> Iterator[Block]:
    """The same pairs as `read_pairs` gives."""
    if len(corpus.paths) == 2:
        return _tidied(corpus, aligned_blocks(*corpus.paths), lambda sides, _: _paste(*sides))
    form, raw = open_corpus(corpus.name)
    if form == "lines":
        return _tidied(corpus, raw, lambda tsv, line: split_sides(normalized(tsv, corpus.name, line)))
    return blocks_of(pairs_of(parse_corpus(corpus, form, raw)))


def _paste(sources: bytes, targets: bytes) -> Block:
    both = split_sides(sources + targets)
    return Block(*both.gather(np.arange(2 * both.n_pairs).reshape(2, -1).T.flatten()))


def _tidied(corpus: Corpus, pieces: Iterable[T], to_block: Callable[[T, int], Block]) -> Iterator[Block]:
    """A block with a header, a blank line or a stray tab is left to the line parser."""
    first_line = 1
    for piece in pieces:
        block = to_block(piece, first_line)
        if _has_one_tab_a_line(block) and not (first_line == 1 and _has_header(block, corpus)):
            yield _trimmed(block)
            first_line += block.n_pairs
        else:
            lines = block.data.tobytes().decode().split("\n")[:-1]
            yield block_of(parse_tsv(lines, corpus, first_line))
            first_line += len(lines)


def _has_one_tab_a_line(block: Block) -> bool:
    ends = block.data[block.bounds[1:] - 1]
    return bool((ends[::2] == TAB).all() and (ends[1::2] == NEWLINE).all())


def _has_header(block: Block, corpus: Corpus) -> bool:
    top = range(min(block.n_pairs, HEADING_LINES))
    return heading_length(("\t".join(block.pair(i)) for i in top), corpus) > 0


def _trimmed(block: Block) -> Block:
    """Without white space at either end of a side."""
    starts, stops = block.bounds[:-1].copy(), block.bounds[1:] - 1
    return Block(*_gather(block.data, starts, stops)) if _trim(block.data, starts, stops) else block


@kernel
def _trim(data: NDArray[np.uint8], starts: NDArray[np.int64], stops: NDArray[np.int64]) -> bool:
    any_trimmed = False
    for side in range(len(starts)):
        while starts[side] < stops[side] and is_space(data[starts[side]]):
            starts[side], any_trimmed = starts[side] + 1, True
        while starts[side] < stops[side] and is_space(data[stops[side] - 1]):
            stops[side], any_trimmed = stops[side] - 1, True
    return any_trimmed


def _gather(
    data: NDArray[np.uint8], starts: NDArray[np.int64], stops: NDArray[np.int64], ends: bytes = b"\t\n"
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The data and bounds of some spans, followed by each of `ends` in turn."""
    new_bounds = offsets_of(stops - starts + 1)
    gathered = np.empty(new_bounds[-1], np.uint8)
    _copy(data, starts, new_bounds, gathered)
    for turn, end in enumerate(ends):
        gathered[new_bounds[1 + turn :: len(ends)] - 1] = end
    gathered.flags.writeable = False  # as bytes are, so that kernels compile once
    return gathered, new_bounds


@kernel
def _copy(
    data: NDArray[np.uint8], starts: NDArray[np.int64], bounds: NDArray[np.int64], copies: NDArray[np.uint8]
) -> None:
    for side in range(len(starts)):
        original, copy = data[starts[side] :], copies[bounds[side] : bounds[side + 1]]
        for i in range(len(copy)):
            copy[i] = original[i]
