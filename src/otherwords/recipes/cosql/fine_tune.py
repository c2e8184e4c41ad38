"""`train responses` as a stage."""

from typing import Literal

from pydantic import Field

from otherwords.neural.hub.folder import require_converter
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Inputs, Model, OptionalInputs, Stage
from otherwords.recipes.stages.train_neural import NeuralSettings


class FineTune(Stage):
    examples: Inputs
    base: Model
    tables: Input | None = None  # the schema
    unpaired: OptionalInputs = Field(default=[])
    settings: NeuralSettings = NeuralSettings()
    device: Literal["auto", "cpu", "cuda"] = Field("auto", exclude=True)

    outputs = ("model",)

    def check_ready(self) -> None:
        require_converter("training a response model")

    def run(self, job: Job) -> None:
        from otherwords.sql.rewording.train import train_responses

        train_responses(
            self.examples,
            job.folder / "model",
            unpaired=self.unpaired,
            base=self.base,
            settings=self.settings.model_dump(exclude_none=True),
            device=self.device,
            threads=job.threads,
            schema=self.tables,
        )
