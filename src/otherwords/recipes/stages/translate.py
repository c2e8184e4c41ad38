"""`translate` as a stage."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice, tee
from typing import Any

from pydantic import Field

from otherwords.files.atomic import write_text
from otherwords.files.corpus import Pair, find_corpora, read_corpus
from otherwords.files.nbest import format_nbest
from otherwords.files.staple import WeightedSet, write_staple
from otherwords.models import load
from otherwords.recipes.blocks import Cell, Table
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Model, Stage
from otherwords.recipes.stages.search import Search
from otherwords.recipes.workers import reopen
from otherwords.translator import Candidate

_SHARD_LINES = 128
_SAMPLES = 3


class Translate(Stage):
    """`input` is plain lines, the source side of a corpus, or the prompts of a STAPLE file."""

    model: Model
    input: Input
    source: Language | None = None
    target: Language | None = None
    nbest: int = Field(1, ge=1, le=10_000)
    limit: int | None = Field(None, ge=1)
    search: Search = Search()

    outputs = ("best.txt", "nbest.jsonl", "sets.txt")

    def _prompts(self) -> Iterator[tuple[str | None, str]]:
        for corpus in find_corpora([self.input], self.source, self.target):
            for entry in read_corpus(corpus, plain_lines=True):
                yield (None, entry.source) if isinstance(entry, Pair) else (entry.id, entry.prompt)

    def _translate(self, lines: list[str]) -> list[Any]:
        options = self.search.model_dump(exclude_none=True)
        translator = reopen(load, self.model, source=self.source, target=self.target, threads=1, **options)
        return [
            [(one.text, float(one.score), {k: float(v) for k, v in one.features.items()}) for one in found]
            for found in translator.nbest(lines, self.nbest)
        ]

    def run(self, job: Job) -> None:
        prompts, ahead = tee(islice(self._prompts(), self.limit))
        lists = job.map(self._translate, (text for _, text in ahead), _SHARD_LINES)
        samples: list[list[Cell]] = []
        with ExitStack() as stack:
            best, nbest, sets = (stack.enter_context(write_text(job.folder / name)) for name in self.outputs)
            for number, ((id, text), found) in enumerate(zip(prompts, lists, strict=True)):
                candidates = [Candidate(*fields) for fields in found]
                best.write(format_nbest("text", number, text, candidates))
                nbest.write(format_nbest("jsonl", number, text, candidates))
                texts = [one.text for one in candidates if one.text]
                write_staple([WeightedSet(id or str(number + 1), text, [(t, 1.0) for t in texts])], sets)
                job.count({"lines": 1, "translations": len(texts)})
                if number < _SAMPLES:
                    samples.append([text, texts[:_SAMPLES]])
        job.show(Table(caption="The first lines", columns=["Input", "Translations"], rows=samples))
