"""From raw files to a tuned phrase-based model."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from otherwords import progress
from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import check_replaceable
from otherwords.files.staple import WeightedSet
from otherwords.lm.model import LanguageModel
from otherwords.lm.storage import open_lm
from otherwords.phrase.features import untuned_weights
from otherwords.phrase.model import PhraseModel, save_model
from otherwords.phrase.scorer import MAX_LANGUAGE_MODELS
from otherwords.plurals import counted
from otherwords.text.languages import language_tag
from otherwords.training.data import LENIENT, Data, hold_out, input_files, listed, read_data, sample_by_weight
from otherwords.training.phrase.corpus import TokenisedCorpus, tokenise, tokenizers_for
from otherwords.training.phrase.estimate import estimate_model
from otherwords.training.phrase.monolingual import monolingual_model
from otherwords.training.phrase.saved_steps import SavedSteps
from otherwords.training.phrase.settings import Settings
from otherwords.training.phrase.tuning import tune

logger = logging.getLogger(__name__)

_HELD_OUT_SENTENCES, _HELD_OUT_SETS = 500, 200
_FEWEST_TO_TUNE = 50
_CLASS_MODEL_WEIGHT = 0.2  # before tuning
_SMALL_CORPUS_PAIRS = 50_000  # up to this size, the held-out slice is worth a second pass


def train_phrase(
    inputs: StrPath | Sequence[StrPath],
    output: StrPath,
    *,
    source: str = "en",
    target: str = "pt",
    dev: StrPath | None = None,
    exclude: StrPath | Sequence[StrPath] = (),
    language_models: StrPath | Sequence[StrPath] = (),
    monolingual: StrPath | Sequence[StrPath] = (),
    licence: str | None = None,
    settings: Settings | None = None,
    threads: int | None = None,
) -> None:
    """Write a model folder at `output`. `language_models` and `monolingual` text add language models."""
    source, target, settings = language_tag(source), language_tag(target), settings or Settings()
    inputs, exclude, language_models, monolingual = map(
        listed, (inputs, exclude, language_models, monolingual)
    )
    if len(language_models) + bool(monolingual) >= MAX_LANGUAGE_MODELS:
        raise InputError(
            f"at most {MAX_LANGUAGE_MODELS - 1} language models can be added. Merge their texts."
        )
    files = input_files([*inputs, dev, *exclude, *monolingual], source, target)
    refuse_overwriting(output, [*files, *language_models])
    check_replaceable(output)
    more_language_models = [open_lm(path) for path in language_models]
    fit_phrase(
        read_data(inputs, source, target, dev, exclude, None if settings.clean else LENIENT),
        output,
        (source, target),
        settings,
        language_models=more_language_models,
        monolingual=monolingual,
        licence=licence,
        threads=threads,
    )


def fit_phrase(
    data: Data,
    output: StrPath,
    languages: tuple[str, str],
    settings: Settings,
    *,
    language_models: Sequence[LanguageModel] = (),
    monolingual: Sequence[StrPath] = (),
    licence: str | None = None,
    threads: int | None = None,
) -> None:
    """Train on pairs in memory. They are freed once tokenised, if the caller keeps no hold on them."""
    (source, target), more_language_models = languages, list(language_models)
    unfinished = Path(output).resolve().with_name(f".{Path(output).resolve().name}.unfinished")
    plan = _plan(data, source, target, settings)
    del data
    if monolingual:
        more_language_models += [
            monolingual_model(monolingual, plan.excluded, plan.corpus.tokenizers[1], settings.order, threads)
        ]

    def untuned(corpus: TokenisedCorpus) -> PhraseModel:
        lexicon, arrays = estimate_model(
            corpus, settings, more_language_models, SavedSteps(unfinished, corpus), threads
        )
        weights = untuned_weights(1 + len(more_language_models))
        of_classes = [_CLASS_MODEL_WEIGHT] * (len(arrays.language_models) - 1 - len(more_language_models))
        return PhraseModel(source, target, lexicon, arrays, np.append(weights, of_classes))

    model = untuned(plan.corpus)
    scores: list[float] = []
    if plan.dev:
        weights, scores = tune(model, plan.dev, settings.objective, settings.rounds, threads)
        whole = untuned(plan.whole) if plan.whole else model
        # The slice may bring just enough words for a class model, which was then not tuned.
        model = replace(whole if len(whole.weights) == len(weights) else model, weights=weights)
    with progress.step("Saving the model"):
        about = {**plan.summary, "licence": licence}
        about |= {"monolingual": [Path(path).name for path in monolingual]} if monolingual else {}
        save_model(model, output, settings=asdict(settings), data=about, tuning=[round(s, 2) for s in scores])
    shutil.rmtree(unfinished, ignore_errors=True)
    logger.info("Wrote %s, with %s.", output, counted(len(model.arrays.table.entries), "phrase pair"))


class _Plan(NamedTuple):
    """What to train and tune on. It holds no training text, so that memory is free for the steps after."""

    corpus: TokenisedCorpus
    dev: list[WeightedSet]
    whole: TokenisedCorpus | None  # with the held-out slice put back, to train on after tuning
    summary: dict[str, Any]
    excluded: Sequence[str]


def _plan(data: Data, source: str, target: str, settings: Settings) -> _Plan:
    tokenizers = tokenizers_for(data.pairs + sample_by_weight(data.sets, 2), source, target)

    def tokenised(part: Data) -> TokenisedCorpus:
        return tokenise(part.pairs + sample_by_weight(part.sets, settings.draws_per_set), tokenizers)

    if settings.rounds and 0 < len(data.dev) < _FEWEST_TO_TUNE:
        logger.warning("--dev is so small that tuning on it may do harm. Give more, or pass --rounds 0.")
    if data.dev or not settings.rounds:
        return _Plan(tokenised(data), data.dev if settings.rounds else [], None, data.summary, data.excluded)
    split = hold_out(data, _HELD_OUT_SENTENCES, _HELD_OUT_SETS)
    if len(split.dev) < _FEWEST_TO_TUNE or not (split.pairs or split.sets):
        logger.info("Too few sentences to hold some out for tuning: using the untuned weights.")
        return _Plan(tokenised(data), [], None, data.summary, data.excluded)
    small = len(data.pairs) + settings.draws_per_set * len(data.sets) <= _SMALL_CORPUS_PAIRS
    return _Plan(
        tokenised(split), split.dev, tokenised(data) if small else None, data.summary, split.excluded
    )
