"""Sorting `--model` values into a ranker and translators."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from otherwords.answers.ranker import KIND, Ranker, shipped_ranker
from otherwords.answers.seeds import Listing
from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, read_manifest
from otherwords.text.languages import base_language
from otherwords.translator import Translator

Model = StrPath | Translator

BUILTIN = "builtin"
N_BEST = 12


@dataclass(frozen=True)
class System:
    """A translator, under the name that an answer's `sources` gives it."""

    name: str
    translator: Translator

    @classmethod
    def open(cls, model: Model, source: str, target: str, threads: int | None) -> "System":
        if not isinstance(model, Translator):
            from otherwords.models import load

            name = Path(model).resolve().name if Path(model).exists() else str(model)
            return cls(name, load(model, source=source, target=target, threads=threads))
        if [*map(base_language, (model.source, model.target))] != [*map(base_language, (source, target))]:
            raise InputError(
                f"the model translates from {model.source} to {model.target}. Pass those languages."
            )
        return cls(getattr(model, "name", type(model).__name__), model)

    def listings(self, prompts: Sequence[str]) -> list[Listing]:
        return [Listing(self.name, candidates) for candidates in self.translator.nbest(prompts, N_BEST)]


def open_models(
    models: Sequence[Model], source: str, target: str, threads: int | None
) -> tuple[Ranker, list[System]]:
    """The ranker among `models`, or else the package's own, and the translators."""
    trained, translators = [], []
    # The same system twice would seem to agree with itself.
    for model in {_identity(model): model for model in models}.values():
        if isinstance(model, Translator) or not _is_ranker(model):
            translators.append(System.open(model, source, target, threads))
        else:
            trained.append(model)
    if len(trained) > 1:
        raise InputError(
            "is a second model from `train answers`. Pass one, trained on all the sets.", trained[1]
        )
    if not trained:
        return shipped_ranker(source, target), translators
    ranker = Ranker.load(trained[0])
    if not ranker.is_for(source, target):
        raise InputError(
            f"is for other languages. Pass --from {ranker.source} --to {ranker.target}.", trained[0]
        )
    return ranker, translators


def _identity(model: Model) -> object:
    return id(model) if isinstance(model, Translator) else Path(model).resolve()


def _is_ranker(path: StrPath) -> bool:
    return (Path(path) / MANIFEST).is_file() and read_manifest(path)["kind"] == KIND
