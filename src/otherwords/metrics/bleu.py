"""BLEU and chrF, computed by sacreBLEU so that they compare with other people's."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from otherwords.errors import InputError
from otherwords.metrics.score import Score, Statistics

References = Sequence[str | Sequence[str]]  # for each sentence, one or several


def bleu(
    references: References, predicted: Sequence[str], lowercase: bool = False, tokenize: str = "13a"
) -> Score:
    """Corpus BLEU, from 0 to 100.

    >>> round(bleu([["O gato dorme no sofá."]], ["O gato dorme no chão."]).value, 1)
    53.7
    """
    return _score("BLEU", BLEU(lowercase=lowercase, tokenize=tokenize, force=True), references, predicted)


def chrf(references: References, predicted: Sequence[str], lowercase: bool = False) -> Score:
    """Corpus chrF, from 0 to 100."""
    return _score("chrF", CHRF(lowercase=lowercase), references, predicted)


def _score(label: str, metric: Metric, references: References, predicted: Sequence[str]) -> Score:
    references = [[own] if isinstance(own, str) else own for own in references]
    if (
        isinstance(predicted, str)
        or not predicted
        or len(references) != len(predicted)
        or not all(references)
    ):
        raise InputError("need a list of predictions, and for each its reference or a list of references.")

    # sacreBLEU has no public way to sentence statistics; its own significance tests use these two methods.
    def formula(sums: Statistics) -> float:
        return metric._compute_score_from_stats(sums.tolist()).score

    rows = metric._extract_corpus_statistics(predicted, list(zip_longest(*references)))
    return Score(label.lower(), label, str(metric.get_signature()), np.array(rows, np.float64), formula)
