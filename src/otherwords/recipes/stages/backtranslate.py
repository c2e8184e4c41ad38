"""`corpus backtranslate` as a stage."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pydantic import Field

from otherwords.files.atomic import write_text
from otherwords.files.corpus import find_corpora, pairs_of, read_corpus
from otherwords.models import load
from otherwords.recipes.blocks import Cell, Table
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Inputs, Language, Model, Stage
from otherwords.recipes.stages.search import Search
from otherwords.recipes.workers import reopen

_SHARD_LINES = 500
_SAMPLES = 3


class Backtranslate(Stage):
    """`inputs` are text in the target language, or corpora of which that side is taken."""

    model: Model
    inputs: Inputs
    source: Language
    target: Language
    cyclic: Model | None = None
    temperature: float | None = Field(None, ge=0.01, le=100)
    rounds: int = Field(1, ge=1, le=100)
    tag: str = ""
    seed: int = Field(0, ge=0)
    limit: int | None = Field(None, ge=1)
    search: Search = Search()

    outputs = ("pairs.tsv",)

    def _lines(self) -> Iterator[str]:
        for corpus in find_corpora(self.inputs, self.source, self.target):
            yield from (pair.target for pair in pairs_of(read_corpus(corpus, plain_lines=True)))

    def _make_pairs(self, numbered: list[tuple[int, str]]) -> list[Any]:
        from otherwords.training.backtranslate import BackTranslator

        options = {"threads": 1, **self.search.model_dump(exclude_none=True)}
        reverse = reopen(load, self.model, source=self.target, target=self.source, **options)
        forward = None
        if self.cyclic:
            forward = reopen(load, self.cyclic, source=self.source, target=self.target, **options)
        seed = self.seed + numbered[0][0] * 1_000_003  # each shard draws differently
        maker = BackTranslator(reverse, forward, self.temperature, self.rounds, self.tag, seed)
        return [(list(maker.pairs(line for _, line in numbered)), maker.counts)]

    def run(self, job: Job) -> None:
        samples: list[list[Cell]] = []
        numbered = enumerate(islice(self._lines(), self.limit))
        with write_text(job.folder / "pairs.tsv") as stream:
            for pairs, counts in job.map(self._make_pairs, numbered, _SHARD_LINES):
                stream.writelines(f"{source}\t{target}\n" for source, target in pairs)
                job.count(counts)
                samples += pairs[: _SAMPLES - len(samples)]
        job.show(Table(caption="The first pairs", columns=["Source, as made", "Target"], rows=samples))
