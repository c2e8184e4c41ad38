"""Alignment error rate (Och and Ney 2003), with precision on possible links and recall on sure ones."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from otherwords.metrics.score import Score, Statistics, ratio

Link = tuple[int, int]

SIGNATURE = "aer|links:sure+possible|version:1"


class GoldLinks(NamedTuple):
    sure: Set[Link]
    possible: Set[Link] = frozenset()  # besides the sure ones


def _aer(sums: Statistics) -> float:
    predicted, sure, sure_hits, possible_hits = sums
    return ratio(predicted + sure - sure_hits - possible_hits, predicted + sure)


def _precision(sums: Statistics) -> float:
    predicted, _, _, possible_hits = sums
    return ratio(possible_hits, predicted)


def _recall(sums: Statistics) -> float:
    _, sure, sure_hits, _ = sums
    return ratio(sure_hits, sure)


def alignment_scores(gold: Sequence[GoldLinks], predicted: Sequence[Set[Link]]) -> dict[str, Score]:
    """`aer`, `precision` and `recall`, from 0 to 1.

    >>> gold = GoldLinks(sure={(0, 0), (1, 1)}, possible={(1, 2)})
    >>> alignment_scores([gold], [{(0, 0), (1, 2)}])["aer"].value
    0.25
    """
    rows = [
        (len(links), len(sure), len(links & sure), len(links & (sure | possible)))
        for (sure, possible), links in zip(gold, predicted, strict=True)
    ]
    statistics = np.array(rows, np.float64).reshape(-1, 4)
    return {
        label.lower(): Score(label.lower(), label, SIGNATURE, statistics, formula, "{:.4f}")
        for label, formula in {"AER": _aer, "Precision": _precision, "Recall": _recall}.items()
    }
