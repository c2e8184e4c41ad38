"""Scores as the report's figures."""

from otherwords.metrics.score import Score, bootstrap_interval
from otherwords.recipes.blocks import Estimate


def layout_of(score: Score) -> str:
    return score.layout.removeprefix("{:").partition("}")[0]


def estimate(score: Score, samples: int = 1000) -> Estimate:
    """A score with its 95% bootstrap interval."""
    return Estimate(value=score.value, interval=bootstrap_interval(score, samples), layout=layout_of(score))
