"""Declaring a kind of stage: its typed settings, its inputs, its outputs and its work.

A kind is a module that defines one subclass of `Stage`: `train-phrase` is `recipes/stages/train_phrase.py`,
and `adapt.combine` is `recipes/adapt/combine.py`. What that module imports is the kind's code version.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from otherwords.recipes.job import Job
from otherwords.text.languages import language_tag

Resolver = Callable[[str, bool], str]
"""Turns an input as written, and whether it is a model, into what the stage's field holds."""


def _input(written: str, info: ValidationInfo) -> str:
    return info.context(written, False) if info.context else written


def _model(written: str, info: ValidationInfo) -> str:
    return info.context(written, True) if info.context else written


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Input = Annotated[str, AfterValidator(_input)]
"""`@stage`, `@stage/file`, or a file or folder in the data folder. In `run`, it is an absolute path."""
Model = Annotated[str, AfterValidator(_model)]
"""An `Input`, `builtin`, `hub:owner/name` or `A+B`. In `run`, it is what `load` takes."""
OptionalInputs = Annotated[list[Input], BeforeValidator(_listed)]
Inputs = Annotated[list[Input], BeforeValidator(_listed), Field(min_length=1)]
Models = Annotated[list[Model], BeforeValidator(_listed)]
Language = Annotated[str, AfterValidator(lambda text: language_tag(text))]


class Settings(BaseModel):
    """A table of settings. Validators may raise `ValueError`, and must not open the inputs."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, validate_default=True)


class Stage(Settings, ABC):
    """Fields named `source` and `target` default to the recipe's languages."""

    outputs: ClassVar[tuple[str, ...]] = ()
    """The files and folders that `run` makes. `@stage` is the first."""
    headline: ClassVar[bool] = False
    """Whether its blocks open the report, as results."""
    shows_names: ClassVar[bool] = False
    """Whether it calls `job.label`, so that renaming an input reruns it."""

    def output_names(self) -> tuple[str, ...]:
        """Override this where the outputs depend on the settings."""
        return self.outputs

    def check_ready(self) -> None:
        """Raise if `run` would lack an extra. It is called before any stage runs."""

    @abstractmethod
    def run(self, job: Job) -> None:
        """Write the outputs in `job.folder`. After an interruption it is called again on the same folder."""
