"""SysCom with translations of paraphrased prompts."""

from pydantic import Field

from otherwords.files.staple import read_staple
from otherwords.models import load
from otherwords.recipes.adapt.combining import SystemLists, write_sets
from otherwords.recipes.adapt.rules import OVERLAP, Texts, with_reworded_prompts
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Model, Stage
from otherwords.recipes.workers import reopen

_SHARD_PROMPTS = 25


class Reword(Stage):
    prompts: Input
    systems: SystemLists
    paraphraser: Model
    translator: Model
    wordings: int = Field(4, ge=2, le=100)
    overlap: float = Field(OVERLAP, ge=0, le=1)
    source: Language
    target: Language

    outputs = ("sets.txt",)

    def run(self, job: Job) -> None:
        prompts = list(read_staple(self.prompts))
        found = job.map(self._shard, [one.prompt for one in prompts], _SHARD_PROMPTS)
        write_sets(job.folder / "sets.txt", prompts, found)

    def _shard(self, prompts: list[str]) -> list[Texts]:
        return with_reworded_prompts(
            self.systems.open(self.source, self.target),
            reopen(load, self.paraphraser, source=self.source, target=self.source, threads=1),
            reopen(load, self.translator, source=self.source, target=self.target, threads=1),
            prompts,
            self.wordings,
            self.overlap,
        )
