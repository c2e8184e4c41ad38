"""A score as statistics that add up over items, so that one bootstrap serves every metric."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Statistics = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Score:
    """`formula` turns the sum of any rows of `statistics` into the metric's value on those items."""

    name: str
    label: str
    signature: str
    statistics: Statistics  # (n_items, n_counts)
    formula: Callable[[Statistics], float]
    layout: str = "{:.2f}"

    @cached_property
    def value(self) -> float:
        return float(self.formula(self.statistics.sum(axis=0)))


class Comparison(NamedTuple):
    baseline: float
    difference: float
    interval: tuple[float, float]  # 95%, of the difference
    p_value: float  # two-sided


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def harmonic_mean(precision: float, recall: float) -> float:
    return ratio(2 * precision * recall, precision + recall)


def _resampled(score: Score, samples: int, seed: int) -> NDArray[np.float64]:
    rng, n_items = np.random.default_rng(seed), len(score.statistics)
    draws = (np.bincount(rng.integers(n_items, size=n_items), minlength=n_items) for _ in range(samples))
    return np.array([score.formula(each.astype(np.float64) @ score.statistics) for each in draws], np.float64)


def bootstrap_interval(score: Score, samples: int = 1000, seed: int = 1) -> tuple[float, float]:
    """The middle 95% of the score's values on resampled items."""
    low, high = np.percentile(_resampled(score, samples, seed), [2.5, 97.5]).tolist()
    return low, high


def paired_bootstrap(system: Score, baseline: Score, samples: int = 1000, seed: int = 1) -> Comparison:
    """Resample the items, the same ones for both systems (Koehn 2004).

    The p-value is the share of resamples in which the difference, shifted to a mean of zero as the null
    hypothesis has it, is at least as large as the real one.
    """
    if system.name != baseline.name or system.statistics.shape != baseline.statistics.shape:
        raise ValueError("a paired bootstrap needs the same metric on the same items")
    differences = _resampled(system, samples, seed) - _resampled(baseline, samples, seed)
    difference = system.value - baseline.value
    as_large = np.count_nonzero(np.abs(differences - differences.mean()) >= abs(difference))
    low, high = np.percentile(differences, [2.5, 97.5]).tolist()
    return Comparison(baseline.value, difference, (low, high), (int(as_large) + 1) / (samples + 1))
