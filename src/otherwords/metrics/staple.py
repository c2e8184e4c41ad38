"""The STAPLE score (Mayhew et al. 2020): unweighted precision, weighted recall, and their F1 for each prompt.

One departure from the official script: a prompt with no prediction scores 0, not the previous prompt's score.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple
from unicodedata import category

import numpy as np

from otherwords.metrics.score import Score, Statistics, harmonic_mean, ratio

SIGNATURE = "staple|case:lc|punctuation:no|missing:zero|version:1"


class _WithoutPunctuation(dict[int, int | None]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> int | None:
        self[code] = None if category(chr(code)).startswith("P") else code
        return self[code]


_WITHOUT_PUNCTUATION = _WithoutPunctuation()


def staple_key(text: str) -> str:
    """The form in which STAPLE compares sentences. It is for scoring only: it merges `we're` and `were`.

    >>> staple_key("Bem, dê-me o café!")
    'bem dême o café'
    """
    return text.strip().lower().translate(_WITHOUT_PUNCTUATION)


def gold_weights(translations: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Weights by key. Of two sentences with one key, the later weight wins."""
    return {staple_key(text): weight for text, weight in translations}


class Counts(NamedTuple):
    """One prompt's counts, or their sum over prompts."""

    prompts: float
    hits: float
    predicted: float
    gold: float
    hit_weight: float
    gold_weight: float
    f1: float
    weighted_f1: float


def prompt_counts(gold: Mapping[str, float], predicted: Iterable[str]) -> Counts:
    keys = dict.fromkeys(map(staple_key, predicted))
    weights = [gold[key] for key in keys if key in gold]
    hits, hit_weight, gold_weight = len(weights), sum(weights), sum(gold.values())
    precision = ratio(hits, len(keys))
    f1 = harmonic_mean(precision, ratio(hits, len(gold)))
    weighted = harmonic_mean(precision, ratio(hit_weight, gold_weight))
    return Counts(1, hits, len(keys), len(gold), hit_weight, gold_weight, f1, weighted)


def weighted_f1(gold: Mapping[str, float], predicted: Iterable[str]) -> float:
    """One prompt's score, from 0 to 1. `gold` comes from `gold_weights`.

    >>> weighted_f1(gold_weights([("oi", 0.75), ("olá", 0.25)]), ["Oi!", "Tchau!"])
    0.6
    """
    return prompt_counts(gold, predicted).weighted_f1


def _precision(total: Counts) -> float:
    return ratio(total.hits, total.predicted)


def _recall(total: Counts) -> float:
    return ratio(total.hits, total.gold)


def _weighted_recall(total: Counts) -> float:
    return ratio(total.hit_weight, total.gold_weight)


_FORMULAS: dict[str, Callable[[Counts], float]] = {
    "Precision": _precision,
    "Recall": _recall,
    "Weighted Recall": _weighted_recall,
    "Micro F1": lambda total: harmonic_mean(_precision(total), _recall(total)),
    "Macro F1": lambda total: ratio(total.f1, total.prompts),
    "Weighted Micro F1": lambda total: harmonic_mean(_precision(total), _weighted_recall(total)),
    "Weighted Macro F1": lambda total: ratio(total.weighted_f1, total.prompts),
}


def staple_scores(
    gold: Sequence[Iterable[tuple[str, float]]], predicted: Sequence[Iterable[str]]
) -> dict[str, Score]:
    """The official script's seven figures, in percent, for prompts in the same order on both sides.

    >>> staple_scores([[("oi", 0.75), ("olá", 0.25)]], [["Oi!", "Tchau!"]])["weighted_macro_f1"].value
    60.0
    """
    counts = [prompt_counts(gold_weights(g), p) for g, p in zip(gold, predicted, strict=True)]
    statistics = np.array(counts, np.float64).reshape(-1, len(Counts._fields))
    scores = [_percentage(label, formula, statistics) for label, formula in _FORMULAS.items()]
    return {score.name: score for score in scores}


def _percentage(label: str, formula: Callable[[Counts], float], statistics: Statistics) -> Score:
    name = label.lower().replace(" ", "_")
    return Score(name, label, SIGNATURE, statistics, lambda sums: 100 * formula(Counts(*sums)), "{:.2f}%")
