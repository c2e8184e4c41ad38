"""A corpus in a temporary file, for work that takes several passes in flat memory, even from a pipe."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block, split_sides


class Spool:
    """One pass at a time."""

    def __init__(self, file: IO[bytes]):
        self.n_pairs = 0
        self._file = file
        self._sizes: list[int] = []

    def add(self, block: Block) -> None:
        self._sizes.append(self._file.write(block.data.data))
        self.n_pairs += block.n_pairs

    def __iter__(self) -> Iterator[Block]:
        self._file.seek(0)
        return (split_sides(self._file.read(size)) for size in self._sizes)

    def placed(self) -> Iterator[tuple[Block, slice]]:
        """Each block, with the numbers of its pairs."""
        first = 0
        for block in self:
            yield block, slice(first, first + block.n_pairs)
            first += block.n_pairs

    def take(self, wanted: NDArray[np.bool_]) -> Iterator[Block]:
        return (block.take(wanted[place]) for block, place in self.placed())


@contextmanager
def spooled(blocks: Iterable[Block]) -> Iterator[Spool]:
    with TemporaryFile() as file:
        spool = Spool(file)
        for block in blocks:
            spool.add(block)
        yield spool
