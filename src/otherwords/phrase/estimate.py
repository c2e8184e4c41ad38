"""From an aligned corpus to the decoder's arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otherwords import progress
from otherwords.lm.kneser_ney import estimate_tables
from otherwords.lm.model import LanguageModel
from otherwords.phrase.bitext import Bitext
from otherwords.phrase.model import Arrays
from otherwords.phrase.operations import annotate, operation_sequences
from otherwords.phrase.table import build_table
from otherwords.phrase.verbatim import verbatim_marks
from otherwords.text.vocabulary import Vocabulary


def same_words(source_words: Vocabulary, target_words: Vocabulary) -> NDArray[np.int32]:
    """The target id of each source word, or -1."""
    return np.fromiter(map(target_words.get, source_words), np.int32, len(source_words))


def estimate_arrays(
    bitext: Bitext,
    source_words: Vocabulary,
    target_words: Vocabulary,
    language_models: Sequence[LanguageModel],
    max_length: int,
    operation_order: int,
    threads: int | None = None,
) -> Arrays:
    """An `operation_order` of 0 leaves the operation-sequence model out."""
    with progress.step("Estimating the operation-sequence model"):
        tokens, n_operations = annotate(bitext, same_words(source_words, target_words))
        operations = None
        if operation_order:
            operations = estimate_tables(
                operation_sequences(bitext, tokens), n_operations, operation_order, threads
            )
    marks = verbatim_marks(source_words.words), verbatim_marks(target_words.words)
    table = build_table(bitext, *marks, max_length, threads)
    word_maps = np.array(
        [np.append(lm.ids_of(target_words), lm.tables.unknown) for lm in language_models], np.int32
    )
    return Arrays(table, tokens, [lm.tables for lm in language_models], word_maps, operations, max_length)
