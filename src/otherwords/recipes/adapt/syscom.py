"""SysCom, and SysCom with paraphrases of its safest sentences: MMT-B1 and MMT-B5."""

from typing import Annotated

from pydantic import Field

from otherwords.files.staple import read_staple
from otherwords.models import load
from otherwords.recipes.adapt.combining import SystemLists, write_sets
from otherwords.recipes.adapt.recorded import Recorded
from otherwords.recipes.adapt.rules import OVERLAP, Texts, mmt, mono_sets, syscom
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Models, Stage
from otherwords.recipes.workers import reopen

_SHARD_PROMPTS = 25


class SysCom(Stage):
    prompts: Input
    systems: SystemLists
    paraphrasers: Annotated[Models, Field(min_length=1)]
    tops: list[Annotated[int, Field(ge=1)]] = Field([1, 5], min_length=1)
    overlap: float = Field(OVERLAP, ge=0, le=1)
    source: Language
    target: Language

    def output_names(self) -> tuple[str, ...]:
        return ("syscom.txt", *(f"mmt-b{top}.txt" for top in self.tops))

    def run(self, job: Job) -> None:
        prompts = list(read_staple(self.prompts))
        found = list(job.map(self._shard, [one.prompt for one in prompts], _SHARD_PROMPTS))
        for at, name in enumerate(self.output_names()):
            write_sets(job.folder / name, prompts, [sets[at] for sets in found])
            job.count({f"answers in {name}": sum(len(sets[at]) for sets in found)})

    def _shard(self, prompts: list[str]) -> list[tuple[Texts, ...]]:
        systems = self.systems.open(self.source, self.target)
        # The largest would not do: a smaller one may have a sentence in another system's spelling.
        sentences = [
            text for top in self.tops for texts in mono_sets(systems, prompts, top) for text in texts
        ]
        models = (
            reopen(load, path, source=self.target, target=self.target, threads=1)
            for path in self.paraphrasers
        )
        paraphrasers = [Recorded.of(model, sentences, systems.n) for model in models]
        extended = (mmt(systems, paraphrasers, prompts, top, self.overlap) for top in self.tops)
        return list(zip(syscom(systems, prompts), *extended, strict=True))
