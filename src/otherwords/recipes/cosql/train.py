"""The stage that trains one of the paper's LSTMs. Its pairs are neither cleaned nor made distinct."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from otherwords.neural.extras import require_train_extra
from otherwords.recipes.cosql.examples import read_text_pairs
from otherwords.recipes.cosql.preparation import Preparation
from otherwords.recipes.cosql.prepare import PAIRS, VALIDATION
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, OptionalInputs, Stage
from otherwords.recipes.stages.train_neural import NeuralSettings
from otherwords.training.neural.settings import Settings, given_settings

# Sentences are cut when they are prepared, and the paper trains to the last step.
_AS_IN_THE_PAPER = {"max_tokens": 500, "patience": 0, "checkpoints": 1}


class Train(Stage):
    prepared: Input
    pairs: OptionalInputs = Field(default=[])  # in place of the prepared ones
    reverse: bool = False
    bpe: bool = False
    settings: NeuralSettings = NeuralSettings()  # changes to the preset `lstm`
    device: Literal["auto", "cpu", "cuda"] = Field("auto", exclude=True)

    outputs = ("model",)

    def training_settings(self) -> dict[str, Any]:
        text = "verbatim" if self.bpe else "words"
        changes = self.settings.model_dump(exclude_none=True)
        return given_settings("lstm", {"text": text, **_AS_IN_THE_PAPER, **changes})

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        Settings(**self.training_settings())
        return self

    def check_ready(self) -> None:
        require_train_extra("training a neural model")

    def run(self, job: Job) -> None:
        from otherwords.training.neural.examples import Material
        from otherwords.training.neural.fit import fit

        prepared, model = Path(self.prepared), job.folder / "model"
        source, target = (1, 0) if self.reverse else (0, 1)
        files = self.pairs or [str(prepared / PAIRS)]
        pairs = [(pair[source], pair[target]) for file in files for pair in read_text_pairs(file)]
        validation = [(pair[source], [pair[target]]) for pair in read_text_pairs(prepared / VALIDATION)]
        languages = "zxx", "en"  # the first is the tag for what is no human language
        material = Material(languages[source], languages[target], pairs, [1] * len(pairs), validation)
        fit(material, model, self.training_settings(), device=self.device, threads=job.threads)
        Preparation.load(prepared).save(model)
        job.count({"pairs": len(pairs)})
