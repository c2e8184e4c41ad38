"""Sorting `--model` values by what they are: a ranker, translators, paraphrasers and judges."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from otherwords.answers.judges import Judge, judges_of, language_judge
from otherwords.answers.ranker import KIND, Ranker, shipped_ranker
from otherwords.answers.seeds import Listing
from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import stored_kind
from otherwords.text.languages import base_language
from otherwords.translator import Translator

Model = StrPath | Translator

BUILTIN = "builtin"
N_BEST = 12

_LANGUAGE_MODEL = "lm"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class System:
    """A translator, under the name that an answer's `sources` gives it."""

    name: str
    translator: Translator
    judges: Sequence[Judge] = ()

    def listings(self, sentences: Sequence[str]) -> list[Listing]:
        return [Listing(self.name, candidates) for candidates in self.translator.nbest(sentences, N_BEST)]


@dataclass(frozen=True)
class Panel:
    """The models that are consulted about a prompt."""

    systems: list[System] = field(default_factory=list)
    paraphrasers: list[System] = field(default_factory=list)
    outside_judges: list[Judge] = field(default_factory=list)  # reverse models and language models

    def __bool__(self) -> bool:
        return bool(self.systems or self.paraphrasers or self.outside_judges)

    @property
    def judges(self) -> list[Judge]:
        return [*(judge for system in self.systems for judge in system.judges), *self.outside_judges]

    def translations(self, prompts: Sequence[str]) -> list[list[Listing]]:
        """Each system's list for each prompt."""
        return _listings(self.systems, prompts)

    def paraphrases(self, sentences: Sequence[str]) -> list[list[Listing]]:
        return _listings(self.paraphrasers, sentences)

    @classmethod
    def open(cls, models: Sequence[Model], source: str, target: str, threads: int | None) -> "Panel":
        panel = cls()
        for model in _distinct(models):
            if is_language_model(model) and not isinstance(model, Translator):
                from otherwords.lm.storage import open_lm

                panel.outside_judges.append(language_judge(open_lm(model), target, str(model)))
            else:
                panel._seat(model, source, target, threads)
        return panel

    def _seat(self, model: Model, source: str, target: str, threads: int | None) -> None:
        name, translator = _open_translator(model, source, target, threads)
        pair = base_language(translator.source), base_language(translator.target)
        source, target = base_language(source), base_language(target)
        if pair == (source, target):
            taken, names = {system.name for system in self.systems}, (f"{name} {n}" for n in count(2))
            unique = next(each for each in chain([name], names) if each not in taken)
            self.systems.append(System(unique, translator, judges_of(translator)))
        elif pair == (target, target):
            self.paraphrasers.append(System(name, translator))
        elif pair == (target, source) and (judges := judges_of(translator, reverse=True)):
            log.info("%s translates from %s to %s, so it only scores answers.", name, target, source)
            self.outside_judges.extend(judges)
        else:
            raise InputError(
                f"translates from {translator.source} to {translator.target}. "
                "Change --from and --to, or the model.",
                name if isinstance(model, Translator) else model,
            )


def _listings(systems: Sequence[System], sentences: Sequence[str]) -> list[list[Listing]]:
    listed = [system.listings(sentences) for system in systems] if sentences else []
    return [[each[at] for each in listed] for at in range(len(sentences))]


def _open_translator(model: Model, source: str, target: str, threads: int | None) -> tuple[str, Translator]:
    if isinstance(model, Translator):
        return getattr(model, "name", type(model).__name__), model
    from otherwords.models import kind_of, load

    name = Path(model).resolve().name if Path(model).exists() else str(model)
    if name == "model":  # as every stage of a recipe calls its own
        name = f"{Path(model).absolute().parent.name}/{name}"
    if kind_of(model) == "hub":  # which may know many languages, and must be told the pair
        return name, load(model, source=source, target=target, threads=threads)
    return name, load(model, threads=threads)


def open_models(
    models: Sequence[Model], source: str, target: str, threads: int | None
) -> tuple[Ranker, Panel]:
    """The ranker among `models`, or else the package's own, and the others."""
    trained = [m for m in _distinct(models) if _kind(m) == KIND and not isinstance(m, Translator)]
    if len(trained) > 1:
        raise InputError(
            "is a second model from `train answers`. Pass one, trained on all the sets.", trained[1]
        )
    ranker = Ranker.load(trained[0]) if trained else shipped_ranker(source, target)
    if not ranker.is_for(source, target):
        raise InputError(
            f"is for other languages. Pass --from {ranker.source} --to {ranker.target}.", trained[0]
        )
    return ranker, Panel.open([model for model in models if _kind(model) != KIND], source, target, threads)


def _distinct(models: Sequence[Model]) -> list[Model]:
    """The same system twice would seem to agree with itself."""
    return list({id(m) if isinstance(m, Translator) else Path(m).resolve(): m for m in models}.values())


def is_language_model(model: Model) -> bool:
    return _kind(model) == _LANGUAGE_MODEL


def _kind(model: Model) -> str:
    """What a model folder or an ARPA file holds."""
    if isinstance(model, Translator):
        return ""
    if str(model).lower().endswith((".arpa", ".arpa.gz")):
        return _LANGUAGE_MODEL
    return stored_kind(model) or ""
