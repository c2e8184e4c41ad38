"""`train paraphraser` as a stage (the paper's section 3.6)."""

from typing import Literal, Self

from pydantic import Field, model_validator

from otherwords.files.model_folder import read_manifest
from otherwords.neural.extras import require_train_extra
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Inputs, Language, Model, OptionalInputs, Stage
from otherwords.recipes.stages.train_neural import NeuralSettings
from otherwords.training.paraphraser.train import COUNTS, Kind, Settings, train_paraphraser


class TrainParaphraser(Stage):
    inputs: Inputs
    identity: OptionalInputs = Field(default=[])
    exclude: OptionalInputs = Field(default=[])
    source: Language
    target: Language
    model: Kind = "phrase"
    max_variants: int | None = None
    max_pairs: int | None = None
    max_table_pairs: int | None = None
    base: Model | None = None
    preset: Literal["auto", "adapt", "lstm"] = "auto"
    settings: NeuralSettings = NeuralSettings()

    outputs = ("model",)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        self._settings()
        return self

    def _settings(self) -> Settings:
        limits = self.max_variants, self.max_pairs, self.max_table_pairs
        return Settings(
            self.model, *limits, self.base, self.preset, self.settings.model_dump(exclude_none=True)
        )

    def check_ready(self) -> None:
        if self.model == "neural":
            require_train_extra("training a neural paraphraser")

    def run(self, job: Job) -> None:
        train_paraphraser(
            self.inputs,
            job.folder / "model",
            language=self.target,
            source=self.source,
            identity=self.identity,
            exclude=self.exclude,
            settings=self._settings(),
            threads=job.threads,
        )
        data = read_manifest(job.folder / "model")["data"]
        job.count({name.replace("_", " "): data[name] for name in COUNTS})
