"""`train neural` as a stage."""

from dataclasses import fields
from typing import Any, Literal, Self

from pydantic import Field, create_model, model_validator

from otherwords.recipes.blocks import Lines
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Inputs, Language, Model, OptionalInputs, Settings, Stage
from otherwords.recipes.stages.training import count_training_data
from otherwords.training.neural import settings as library

_optional: dict[str, Any] = {
    field.name: (field.type | None, None)  # type: ignore[operator]
    for field in fields(library.Settings)
}
NeuralSettings: Any = create_model("NeuralSettings", __base__=Settings, __module__=__name__, **_optional)


class TrainNeural(Stage):
    inputs: Inputs
    source: Language
    target: Language
    dev: Input | None = None
    exclude: OptionalInputs = Field(default=[])
    base: Model | None = None
    preset: Literal["auto", "adapt", "lstm"] = "auto"
    settings: NeuralSettings = NeuralSettings()
    clean: bool = True
    licence: str | None = None
    device: Literal["auto", "cpu", "cuda"] = Field("auto", exclude=True)  # like threads, not in the key

    outputs = ("model",)

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        library.Settings(**library.given_settings(self.preset, self.settings.model_dump(exclude_none=True)))
        return self

    def check_ready(self) -> None:
        from otherwords.neural.extras import require_train_extra

        require_train_extra("training a neural model")

    def run(self, job: Job) -> None:
        from otherwords.training.neural.train import train_neural

        train_neural(
            self.inputs,
            job.folder / "model",
            source=self.source,
            target=self.target,
            dev=self.dev,
            exclude=self.exclude,
            base=self.base,
            preset=self.preset,
            settings=self.settings.model_dump(exclude_none=True),
            clean=self.clean,
            licence=self.licence,
            device=self.device,
            threads=job.threads,
        )
        history = count_training_data(job, job.folder / "model")["history"]
        job.count({"steps": history[-1]["step"]})
        curves = {
            name: [(result["step"], result[field]) for result in history if result[field] is not None]
            for name, field in (("development", "cross_entropy"), ("training", "training_cross_entropy"))
        }
        job.show(Lines(caption="Cross-entropy", x="Step", y="Nats a token", series=curves))
