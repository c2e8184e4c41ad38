"""From raw files to a tuned phrase-based model."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from otherwords import progress
from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting
from otherwords.files.corpus import Pair
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import check_replaceable
from otherwords.lm.kneser_ney import estimate
from otherwords.lm.model import LanguageModel
from otherwords.lm.ngrams import MAX_ORDER
from otherwords.lm.storage import open_lm
from otherwords.phrase.bitext import make_bitext
from otherwords.phrase.estimate import estimate_arrays, same_words
from otherwords.phrase.features import untuned_weights
from otherwords.phrase.lexicon import Lexicon
from otherwords.phrase.model import PhraseModel, save_model
from otherwords.phrase.names import learn_names
from otherwords.phrase.scorer import MAX_LANGUAGE_MODELS
from otherwords.phrase.table import MAX_PHRASE_LENGTH
from otherwords.text.languages import language_tag
from otherwords.text.tokens import Tokenizer
from otherwords.text.truecase import Truecaser, lower_case
from otherwords.text.vocabulary import Vocabulary
from otherwords.training.data import LENIENT, Data, hold_out, input_files, read_data, sample_by_weight
from otherwords.training.phrase.saved_links import align_or_resume
from otherwords.training.phrase.tuning import Objective, tune

logger = logging.getLogger(__name__)

_HELD_OUT_SENTENCES, _HELD_OUT_SETS = 500, 200
_FEWEST_TO_TUNE = 50
_SMALL_CORPUS_PAIRS = 50_000  # up to this size, the held-out slice is worth a second pass


@dataclass(frozen=True)
class Settings:
    order: int = 5
    operation_order: int = 5  # 0 for no operation-sequence model
    max_phrase_length: int = 7
    draws_per_set: int = 16
    objective: Objective = "bleu"
    rounds: int = 6  # 0 keeps the untuned weights
    clean: bool = True

    def __post_init__(self) -> None:
        for name, low, high in (
            ("order", 1, MAX_ORDER),
            ("operation_order", 0, MAX_ORDER),
            ("max_phrase_length", 1, MAX_PHRASE_LENGTH),
            ("draws_per_set", 1, 1000),
            ("rounds", 0, 100),
        ):
            if not low <= getattr(self, name) <= high:
                raise InputError(f"the {name.replace('_', ' ')} must be from {low} to {high:,}.")
        if self.objective not in ("bleu", "f1"):
            raise InputError("the objective must be bleu or f1.")


def train_phrase(
    inputs: Sequence[StrPath],
    output: StrPath,
    *,
    source: str = "en",
    target: str = "pt",
    dev: StrPath | None = None,
    exclude: Sequence[StrPath] = (),
    language_models: Sequence[StrPath] = (),
    licence: str | None = None,
    settings: Settings | None = None,
    threads: int | None = None,
) -> None:
    """Write a model folder at `output`. `language_models` are used beside the corpus's own."""
    source, target, settings = language_tag(source), language_tag(target), settings or Settings()
    if len(language_models) >= MAX_LANGUAGE_MODELS:
        raise InputError(
            f"at most {MAX_LANGUAGE_MODELS - 1} language models can be added. Merge their texts."
        )
    refuse_overwriting(output, [*input_files([*inputs, dev, *exclude], source, target), *language_models])
    check_replaceable(output)
    unfinished = Path(output).resolve().with_name(f".{Path(output).resolve().name}.unfinished")
    estimator = _Estimator(
        source, target, settings, [open_lm(path) for path in language_models], unfinished, threads
    )
    data = read_data(inputs, source, target, dev, exclude, None if settings.clean else LENIENT)
    model, scores = _estimate_and_tune(data, estimator)
    about = {**data.summary, "licence": licence}
    with progress.step("Saving the model"):
        save_model(model, output, settings=asdict(settings), data=about, tuning=[round(s, 2) for s in scores])
    shutil.rmtree(unfinished, ignore_errors=True)
    logger.info("Wrote %s, with %s phrase pairs.", output, f"{len(model.arrays.table.entries):,}")


def _estimate_and_tune(data: Data, estimator: "_Estimator") -> tuple[PhraseModel, list[float]]:
    settings = estimator.settings
    if not settings.rounds:
        return estimator.estimate(data), []
    split = data if data.dev else hold_out(data, _HELD_OUT_SENTENCES, _HELD_OUT_SETS)
    if not data.dev and (len(split.dev) < _FEWEST_TO_TUNE or not (split.pairs or split.sets)):
        logger.info("Too few sentences to hold some out for tuning: using the untuned weights.")
        return estimator.estimate(data), []
    model = estimator.estimate(split)
    weights, scores = tune(model, split.dev, settings.objective, settings.rounds, estimator.threads)
    if split is not data and len(data.pairs) + settings.draws_per_set * len(data.sets) <= _SMALL_CORPUS_PAIRS:
        model = estimator.estimate(data)
    return replace(model, weights=weights), scores


@dataclass(frozen=True)
class _Estimator:
    source: str
    target: str
    settings: Settings
    more_language_models: list[LanguageModel]
    unfinished: Path
    threads: int | None

    def estimate(self, data: Data) -> PhraseModel:
        """A model with untuned weights."""
        settings, threads = self.settings, self.threads
        pairs: list[Pair] = data.pairs + sample_by_weight(data.sets, settings.draws_per_set)
        tokenizers = Tokenizer(self.source), Tokenizer(self.target)
        cased_source_words, cased_target_words = Vocabulary(), Vocabulary()
        with progress.step("Tokenising"):
            cased_source = tokenizers[0].encode((pair.source for pair in pairs), cased_source_words)
            cased_target = tokenizers[1].encode((pair.target for pair in pairs), cased_target_words)
            truecaser = Truecaser.train(cased_target, cased_target_words)
            source, source_words = lower_case(cased_source, cased_source_words)
            target, target_words = lower_case(cased_target, cased_target_words)
        links = align_or_resume(source, target, source_words, target_words, self.unfinished, threads)
        bitext = make_bitext(source, target, *links)
        capitalised = np.array([word.istitle() for word in cased_source_words])[cased_source.ids]
        names = learn_names(bitext, capitalised, same_words(source_words, target_words))
        with progress.step("Estimating the language model"):
            lms = [estimate(target, target_words, settings.order, threads), *self.more_language_models]
        arrays = estimate_arrays(
            bitext,
            source_words,
            target_words,
            lms,
            settings.max_phrase_length,
            settings.operation_order,
            threads,
        )
        lexicon = Lexicon(*tokenizers, source_words, target_words, names, truecaser)
        return PhraseModel(self.source, self.target, lexicon, arrays, untuned_weights(len(lms)))
