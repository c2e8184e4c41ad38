"""Opening a translation model of any kind."""

from dataclasses import fields
from typing import Any, TypeVar

from otherwords.errors import InputError, ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import read_manifest
from otherwords.text.languages import base_language
from otherwords.translator import Translator

S = TypeVar("S")


def load(
    model: StrPath,
    *,
    source: str | None = None,
    target: str | None = None,
    threads: int | None = None,
    **search: Any,
) -> Translator:
    """Open a model folder, which must translate between `source` and `target` if they are given.

    `search` has settings for its kind of model, such as `pop_limit`.
    """
    translator = _open(model, threads, search)
    for wanted, own in (source, translator.source), (target, translator.target):
        if wanted and base_language(wanted) != base_language(own):
            raise InputError(
                f"translates from {translator.source} to {translator.target}. Change --from and --to, or the model.",
                model,
            )
    return translator


def _open(model: StrPath, threads: int | None, search: dict[str, Any]) -> Translator:
    kind = read_manifest(model)["kind"]
    if kind == "phrase":
        from otherwords.phrase.decoder import SearchSettings
        from otherwords.phrase.model import load_model
        from otherwords.phrase.translator import PhraseTranslator

        return PhraseTranslator(load_model(model), _settings(SearchSettings, search, kind), threads)
    raise ModelError(f"is a model of kind {kind!r}, which does not translate.", model)


def _settings(form: type[S], given: dict[str, Any], kind: str) -> S:
    known = [field.name for field in fields(form)]  # type: ignore[arg-type]
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() - known:
        raise InputError(f"a {kind} model has no setting {name}. It has {', '.join(known)}.")
    return form(**given)
