"""Opening a translation model of any kind."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from otherwords.errors import InputError, ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, read_manifest
from otherwords.text.languages import base_language
from otherwords.translator import Translator

S = TypeVar("S")

_HUB_NAME = re.compile(r"(\w[\w.-]*)/\w[\w.-]*")


def load(
    model: StrPath,
    *,
    source: str | None = None,
    target: str | None = None,
    threads: int | None = None,
    **search: Any,
) -> Translator:
    """Open a model folder, a Hugging Face model or `builtin`, to translate between `source` and `target`.

    `A+B` is an ensemble of neural models. `search` has settings for the kind of model, such as `beam`.
    """
    translator = _open(model, source, target, threads, search)
    for wanted, own in (source, translator.source), (target, translator.target):
        if wanted and base_language(wanted) != base_language(own):
            raise InputError(
                f"translates from {translator.source} to {translator.target}. "
                "Change --from and --to, or the model.",
                model,
            )
    return translator


def kind_of(model: StrPath) -> str:
    """What `model` names. Only `owner/name`, where `owner` is no folder here, is looked for on the hub."""
    if model == "builtin":
        return "neural"
    if model == "":
        raise ModelError(
            "the model's name is empty. Pass a model folder, builtin, or a hub model's owner/name."
        )
    if Path(model).exists():
        saved_by_transformers = (Path(model) / "config.json").is_file() and not (
            Path(model) / MANIFEST
        ).exists()
        return "hub" if saved_by_transformers else read_manifest(model)["kind"]
    if isinstance(model, str) and "+" in model and all(model.split("+")):
        return "ensemble"
    name = _HUB_NAME.fullmatch(model) if isinstance(model, str) else None
    if name and not Path(name[1]).exists():
        return "hub"
    raise ModelError("is not a folder. Pass a model folder, builtin, or a hub model's owner/name.", model)


def _open(
    model: StrPath, source: str | None, target: str | None, threads: int | None, search: dict[str, Any]
) -> Translator:
    kind = kind_of(model)
    if kind in ("neural", "ensemble", "hub"):
        from otherwords.neural import folder
        from otherwords.neural.engine import Search

        settings = _settings(Search, search, kind)
        if kind == "neural":
            return folder.load_neural(model, settings, threads)
        if kind == "ensemble":
            return folder.load_ensemble(str(model).split("+"), settings, threads)
        from otherwords.neural.hub.folder import load_hub

        return load_hub(model, source, target, settings, threads)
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
