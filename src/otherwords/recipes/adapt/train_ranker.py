"""`train answers` over every system. What depends on a system is learned from prompts that none saw."""

from otherwords.answers.learning.train import train_answers
from otherwords.recipes.adapt.panel import Panel
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Stage


class TrainRanker(Stage):
    sets: Input
    unseen: Input
    panel: Panel
    mining: bool = True  # learn rules from the sets, besides the pack's
    source: Language
    target: Language

    outputs = ("model",)

    def run(self, job: Job) -> None:
        train_answers(
            [self.sets],
            job.folder / "model",
            source=self.source,
            target=self.target,
            unseen=self.unseen,
            models=self.panel.open(job.threads),
            mining=self.mining,
            threads=job.threads,
        )
