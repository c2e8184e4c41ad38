"""From a tokenised corpus to all of a model but its weights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otherwords import progress
from otherwords.align.aligner import align
from otherwords.lm.kneser_ney import estimate, estimate_tables
from otherwords.lm.model import LanguageModel
from otherwords.lm.tables import Tables, tables_of
from otherwords.phrase.bitext import Bitext, make_bitext
from otherwords.phrase.lexicon import Lexicon
from otherwords.phrase.model import Arrays
from otherwords.phrase.names import learn_names
from otherwords.phrase.operations import Tokens, annotate, operation_sequences
from otherwords.phrase.scorer import MAX_LANGUAGE_MODELS
from otherwords.phrase.table import build_table
from otherwords.phrase.verbatim import verbatim_marks
from otherwords.phrase.word_classes import word_classes
from otherwords.training.phrase.corpus import TokenisedCorpus
from otherwords.training.phrase.saved_steps import SavedSteps
from otherwords.training.phrase.settings import Settings

_FEWEST_WORDS_A_CLASS = 4


def estimate_model(
    corpus: TokenisedCorpus,
    settings: Settings,
    more_language_models: Sequence[LanguageModel],
    steps: SavedSteps,
    threads: int | None = None,
) -> tuple[Lexicon, Arrays]:
    source, target, source_words, target_words = corpus[:4]
    links = steps.result(
        "word alignment", lambda: align(source, target, source_words, target_words, threads=threads)
    )
    with progress.step("Estimating the language model"):
        [cells] = steps.result(
            f"{settings.order}-gram language model",
            lambda: [estimate(target, target_words, settings.order, threads).tables.cells],
        )
    lms = [LanguageModel(tables_of(cells), target_words.words, settings.order), *more_language_models]
    models = [(lm.tables, lm.ids_of(target_words)) for lm in lms]
    if settings.class_order and len(models) < MAX_LANGUAGE_MODELS:
        models += _class_model(corpus, settings.class_order, steps, threads)
    word_maps = np.array([np.append(ids, tables.unknown) for tables, ids in models], np.int32)

    bitext = make_bitext(source, target, *links)
    same_word = np.fromiter(map(target_words.get, source_words), np.int32, len(source_words))
    names = learn_names(bitext, corpus.capitalised, same_word)
    with progress.step("Estimating the operation-sequence model"):
        tokens, n_operations = annotate(bitext, same_word)
        operations = _operation_model(bitext, tokens, n_operations, settings.operation_order, steps, threads)
    marks = verbatim_marks(source_words.words), verbatim_marks(target_words.words)
    table = build_table(bitext, *marks, settings.max_phrase_length, threads)
    return (
        Lexicon(*corpus.tokenizers, source_words, target_words, names, corpus.truecaser),
        Arrays(
            table, tokens, [tables for tables, _ in models], word_maps, operations, settings.max_phrase_length
        ),
    )


def _class_model(
    corpus: TokenisedCorpus, order: int, steps: SavedSteps, threads: int | None
) -> list[tuple[Tables, NDArray[np.int32]]]:
    """The model and each word's class; or none, if the classes would be little fewer than the words."""
    classes = word_classes(corpus.target.ids, corpus.target_words.words)
    n_classes = int(classes.max()) + 1
    if n_classes * _FEWEST_WORDS_A_CLASS > len(classes):
        return []
    text = corpus.target._replace(ids=classes[corpus.target.ids])
    with progress.step("Estimating the word-class model"):
        [cells] = steps.result(
            f"{order}-gram word-class model", lambda: [estimate_tables(text, n_classes, order, threads).cells]
        )
    return [(tables_of(cells), classes)]


def _operation_model(
    bitext: Bitext, tokens: Tokens, n_operations: int, order: int, steps: SavedSteps, threads: int | None
) -> Tables | None:
    if not order:
        return None
    [cells] = steps.result(
        f"{order}-gram operation model",
        lambda: [estimate_tables(operation_sequences(bitext, tokens), n_operations, order, threads).cells],
    )
    return tables_of(cells)
