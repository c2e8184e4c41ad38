"""From raw files to a neural model folder. This module itself does not need torch."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, check_replaceable, read_manifest
from otherwords.files.staple import WeightedSet
from otherwords.neural.extras import require_train_extra
from otherwords.text.languages import language_tag
from otherwords.training.data import LENIENT, Data, hold_out, input_files, listed, read_data
from otherwords.training.neural.settings import given_settings

_HELD_OUT_SENTENCES, _HELD_OUT_SETS = 500, 100
_REFERENCES = 8
_DRAWS_PER_SET = 8


def train_neural(
    inputs: StrPath | Sequence[StrPath],
    output: StrPath,
    *,
    source: str | None = None,
    target: str | None = None,
    dev: StrPath | None = None,
    exclude: StrPath | Sequence[StrPath] = (),
    base: StrPath | None = None,
    preset: str = "auto",
    settings: Mapping[str, Any] | None = None,
    clean: bool = True,
    licence: str | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> None:
    """Train a model, or fine-tune `base`. Called again after an interruption, it goes on where it was."""
    inputs, exclude = listed(inputs), listed(exclude)
    usual_source, usual_target = _languages_of(base)
    source, target = language_tag(source or usual_source), language_tag(target or usual_target)
    given = given_settings(preset, settings or {})
    require_train_extra("training a neural model", "matplotlib")
    refuse_overwriting(output, [*input_files([*inputs, dev, *exclude], source, target), base])
    check_replaceable(output)
    data = read_data(inputs, source, target, dev, exclude, None if clean else LENIENT)
    if not data.dev:
        data = hold_out(data, _HELD_OUT_SENTENCES, _HELD_OUT_SETS)
    if not data.dev or not (data.pairs or data.sets):
        raise InputError("there are too few pairs to hold some out for validation. Add more, or pass --dev.")
    fit_neural(
        data, output, (source, target), given, base=base, licence=licence, device=device, threads=threads
    )


def fit_neural(
    data: Data,
    output: StrPath,
    languages: tuple[str, str],
    given: Mapping[str, Any],
    *,
    base: StrPath | None,
    licence: str | None,
    device: str,
    threads: int | None,
) -> None:
    """Train on data in memory, which must have a `dev`."""
    from otherwords.training.neural.examples import Material
    from otherwords.training.neural.fit import fit

    weights = _pair_weights(data)
    references = [(one.prompt, [text for text, _ in one.heaviest(_REFERENCES)]) for one in data.dev]
    provenance = {**data.summary, "licence": licence}
    material = Material(*languages, list(weights), list(weights.values()), references, provenance)
    fit(material, output, given, base=base, device=device, threads=threads)


def _languages_of(base: StrPath | None) -> tuple[str, str]:
    """Those of a model that was trained here; else English and Portuguese."""
    manifest = read_manifest(base) if base and (Path(base) / MANIFEST).is_file() else {}
    known = manifest.get("prompt", manifest)
    return known.get("source", "en"), known.get("target", "pt")


def _pair_weights(data: Data) -> dict[tuple[str, str], float]:
    weights: dict[tuple[str, str], float] = dict(Counter(map(tuple, data.pairs)))  # type: ignore[arg-type]
    for one in data.sets:
        for text, weight in _expected_draws(one):
            weights[one.prompt, text] = weights.get((one.prompt, text), 0) + weight
    return weights


def _expected_draws(one: WeightedSet) -> list[tuple[str, float]]:
    """Each epoch draws afresh from a set, in proportion to its weights.

    >>> _expected_draws(WeightedSet("a", "Hi", [("Oi", 0.6), ("Olá", 0.2)]))
    [('Oi', 1.5), ('Olá', 0.5)]
    """
    total = sum(weight for _, weight in one.translations)
    draws = min(_DRAWS_PER_SET, len(one.translations))
    equal = 1 / len(one.translations)
    return [
        (text, round(draws * (weight / total if total else equal), 9)) for text, weight in one.translations
    ]
