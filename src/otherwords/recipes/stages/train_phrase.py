"""`train phrase` as a stage."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from otherwords.recipes.blocks import Lines
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Inputs, Language, OptionalInputs, Stage
from otherwords.recipes.stages.training import count_training_data

if TYPE_CHECKING:
    from otherwords.training.phrase.settings import Settings


class TrainPhrase(Stage):
    inputs: Inputs
    source: Language
    target: Language
    dev: Input | None = None
    exclude: OptionalInputs = Field(default=[])
    monolingual: OptionalInputs = Field(default=[])
    lm: OptionalInputs = Field(default=[])
    objective: Literal["bleu", "f1"] = "bleu"
    rounds: int = 6
    order: int = 5
    operation_order: int = 5
    class_order: int = 6
    max_phrase_length: int = 7
    draws_per_set: int = 16
    clean: bool = True
    licence: str | None = None

    outputs = ("model",)

    def _settings(self) -> "Settings":
        from otherwords.training.phrase.settings import Settings

        return Settings(**{name: getattr(self, name) for name in vars(Settings()) if name in vars(self)})

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        self._settings()
        return self

    def run(self, job: Job) -> None:
        from otherwords.training.phrase.train import train_phrase

        train_phrase(
            self.inputs,
            job.folder / "model",
            source=self.source,
            target=self.target,
            dev=self.dev,
            exclude=self.exclude,
            language_models=self.lm,
            monolingual=self.monolingual,
            licence=self.licence,
            settings=self._settings(),
            threads=job.threads,
        )
        if scores := count_training_data(job, job.folder / "model")["tuning"]:
            name = "BLEU" if self.objective == "bleu" else "Weighted F1"
            job.show(Lines(caption="Tuning", x="Round", y=name, series={name: list(enumerate(scores))}))
