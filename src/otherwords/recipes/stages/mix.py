"""Joining corpora into one, with some repeated or cut down."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from otherwords.recipes.blocks import Cell, Table
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Settings, Stage

if TYPE_CHECKING:
    from otherwords.corpus.blocks import Block


class Part(Settings):
    input: Input
    repeat: int = Field(1, ge=1, le=1000)
    limit: int | None = Field(None, ge=0)


def _as_parts(value: object) -> object:
    parts = [value] if isinstance(value, str) else value
    return (
        [{"input": one} if isinstance(one, str) else one for one in parts]
        if isinstance(parts, list)
        else parts
    )


class Mix(Stage):
    """A `limit` takes a random sample of that many pairs, in their order."""

    inputs: Annotated[list[Part], BeforeValidator(_as_parts), Field(min_length=1)]
    source: Language
    target: Language
    limit: int | None = Field(None, ge=0)
    shuffle: bool = False
    swap: bool = False
    seed: int = Field(0, ge=0)

    outputs = ("pairs.tsv", "source.txt", "target.txt")
    shows_names = True

    def run(self, job: Job) -> None:
        from otherwords.corpus.blocks import Block, join_blocks
        from otherwords.corpus.output import write_pairs
        from otherwords.corpus.spool import spooled

        rows: list[list[Cell]] = []

        def arranged(block: Block) -> Block:
            sides = np.arange(2 * block.n_pairs).reshape(-1, 2)
            if self.shuffle:
                sides = np.random.default_rng(self.seed).permutation(sides)
            return Block(*block.gather((sides[:, ::-1] if self.swap else sides).flatten()))

        parts = chain.from_iterable(self._read(part, job, rows) for part in self.inputs)
        with spooled(parts) as pool:
            kept = pool.take(self._sample(pool.n_pairs, self.limit))
            # Only a shuffle holds the corpus in memory.
            with spooled(map(arranged, [join_blocks(kept)] if self.shuffle else kept)) as mixed:
                write_pairs(mixed, [str(job.folder / "pairs.tsv")])
                write_pairs(mixed, [str(job.folder / "source.txt"), str(job.folder / "target.txt")])
        job.count({"pairs": mixed.n_pairs})
        job.show(Table(caption="What is mixed", columns=["Corpus", "Pairs", "Taken", "Times"], rows=rows))

    def _read(self, part: Part, job: Job, rows: list[list[Cell]]) -> Iterator["Block"]:
        from otherwords.corpus.blocks import read_blocks
        from otherwords.corpus.spool import spooled
        from otherwords.files.corpus import find_corpora

        corpora = find_corpora([part.input], self.source, self.target)
        with spooled(chain.from_iterable(map(read_blocks, corpora))) as pool:
            taken = self._sample(pool.n_pairs, part.limit)
            rows.append([job.label(part.input), pool.n_pairs, int(taken.sum()), part.repeat])
            for _ in range(part.repeat):
                yield from pool.take(taken)

    def _sample(self, n_pairs: int, limit: int | None) -> NDArray[np.bool_]:
        if limit is None:
            return np.ones(n_pairs, bool)
        return np.random.default_rng(self.seed).permutation(n_pairs) < limit
