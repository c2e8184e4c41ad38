"""Holding out part of a corpus. All that shares a source sentence stays together."""

import random

from pydantic import Field

from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.files.corpus import Pair, find_corpora, read_corpus
from otherwords.files.staple import WeightedSet, write_staple
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Stage


class Split(Stage):
    """`held_out` and `limit` (of the rest) count distinct sources. STAPLE stays STAPLE; all else is TSV."""

    input: Input
    source: Language
    target: Language
    held_out: int = Field(ge=0)
    limit: int | None = Field(None, ge=1)
    seed: int = Field(0, ge=0)

    outputs = ("rest.txt", "held_out.txt")

    def run(self, job: Job) -> None:
        corpora = find_corpora([self.input], self.source, self.target)
        entries = [entry for corpus in corpora for entry in read_corpus(corpus)]
        if len({type(entry) for entry in entries}) > 1:
            raise InputError("has both STAPLE sets and pairs. Split each by itself.", self.input)
        sources = list(dict.fromkeys(map(_source_of, entries)))
        if self.held_out >= len(sources):
            raise InputError(f"has only {len(sources):,} distinct sources. Hold out fewer.", self.input)
        random.Random(self.seed).shuffle(sources)
        parts = {"rest": sources[self.held_out :][: self.limit], "held_out": sources[: self.held_out]}
        for name, part in parts.items():
            wanted = set(part)
            with write_text(job.folder / f"{name}.txt") as stream:
                for entry in (entry for entry in entries if _source_of(entry) in wanted):
                    if isinstance(entry, Pair):
                        stream.write(f"{entry.source}\t{entry.target}\n")
                    else:
                        write_staple([entry], stream)
            job.count({name.replace("_", " "): len(part)})


def _source_of(entry: Pair | WeightedSet) -> str:
    return entry.source if isinstance(entry, Pair) else entry.prompt
