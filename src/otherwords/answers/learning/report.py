"""How the ranker fares on prompts that it has not seen, and the confidence from which it may accept."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.answers.forest import Floats
from otherwords.answers.keys import answer_key
from otherwords.answers.learning.examples import Example
from otherwords.answers.ranker import NEVER
from otherwords.answers.seeds import REFERENCE
from otherwords.answers.sets import AnswerSet
from otherwords.metrics.score import harmonic_mean, ratio

ACCEPT_PRECISION = 0.9
_THRESHOLDS = [percent / 100 for percent in range(80, 100)]
_FEWEST_PROMPTS = 20
_STANDARD_ERRORS = 1


class Outcome(NamedTuple):
    """The answers chosen for one prompt."""

    confidence: Floats
    true_weight: Floats  # 0 for a wrong answer
    is_reference: NDArray[np.bool_]

    @classmethod
    def of(cls, found: AnswerSet, example: Example) -> "Outcome":
        answers = [answer for answer in found if answer_key(answer.text) not in example.undecided]
        return cls(
            np.array([answer.confidence for answer in answers]),
            np.array([example.weights.get(answer_key(answer.text), 0.0) for answer in answers]),
            np.array([REFERENCE in answer.sources and not answer.choices for answer in answers], bool),
        )

    def weighted_f1(self, kept: NDArray[np.bool_] | slice = slice(None)) -> float:
        weight = self.true_weight[kept]
        return harmonic_mean(ratio(int((weight > 0).sum()), len(weight)), float(weight.sum()))


def _accepted(outcomes: Sequence[Outcome], accept_from: float) -> tuple[Floats, Floats]:
    """For each prompt, how many answers besides its references are accepted, and how many are right."""
    weights = [o.true_weight[(o.confidence >= accept_from) & ~o.is_reference] for o in outcomes]
    return np.array([len(w) for w in weights], float), np.array([(w > 0).sum() for w in weights], float)


def accept_threshold(outcomes: Sequence[Outcome], inherited: float) -> float:
    """The lowest confidence at which accepted answers are surely right often enough.

    One prompt's answers rise and fall together, so the error of the estimate is taken over prompts. From the
    threshold `inherited` from a calibrated ranker upwards, the estimate itself is enough.
    """
    for threshold in _THRESHOLDS:
        accepted, right = _accepted(outcomes, threshold)
        if np.count_nonzero(accepted) < _FEWEST_PROMPTS:
            return max(threshold, inherited)
        precision = right.sum() / accepted.sum()
        error = np.sqrt(((right - precision * accepted) ** 2).sum()) / accepted.sum()
        if precision - (_STANDARD_ERRORS * error if threshold < inherited else 0) >= ACCEPT_PRECISION:
            return threshold
    return NEVER


class Figures(NamedTuple):
    prompts: int
    references_f1: float
    weighted_f1: float
    answers: float  # for each prompt
    accepted: float  # for each prompt, besides references
    accept_precision: float
    with_accepted: float  # share of prompts

    @classmethod
    def of(cls, outcomes: Sequence[Outcome], accept_from: float) -> "Figures":
        accepted, right = _accepted(outcomes, accept_from)
        figures = (
            np.mean([outcome.weighted_f1(outcome.is_reference) for outcome in outcomes]),
            np.mean([outcome.weighted_f1() for outcome in outcomes]),
            np.mean([len(outcome.confidence) for outcome in outcomes]),
            accepted.mean(),
            ratio(right.sum(), accepted.sum()),
            np.mean(accepted > 0),
        )
        return cls(len(outcomes), *(round(float(figure), 3) for figure in figures))


def format_figures(figures: Mapping[str, Figures]) -> str:
    """A table with a row for each kind of input."""
    width = max(map(len, ["Given", *figures]))
    lines = [f"{'Given':{width}}  Prompts  F1 alone  F1 of set  Answers  Accepted  Of which right"]
    for name, each in figures.items():
        alone = f"{each.references_f1:.3f}" if each.references_f1 else "-"
        right = f"{each.accept_precision:.1%}" if each.accepted else "-"
        lines.append(
            f"{name:{width}}  {each.prompts:7}  {alone:>8}  {each.weighted_f1:9.3f}  {each.answers:7.1f}"
            f"  {each.accepted:8.1f}  {right:>14}"
        )
    return "\n".join(lines)
