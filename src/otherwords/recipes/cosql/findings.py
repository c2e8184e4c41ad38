"""What the paper reports, and whether a run bears it out.

The figures and the findings are those in its text.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from otherwords.metrics.score import Comparison, Score, paired_bootstrap

MODELS = (
    "Baseline",
    "With generalisation",
    "With true-casing too",
    "Back-translation",
    "Cyclic translation",
    "Shuffled back-translation",
    "Back-translation, longer",
    "Cyclic translation, longer",
    "Shuffled back-translation, longer",
)
PAPER_BLEU = {1: 7.60, 2: 9.72, 9: 12.12}

_SIGNIFICANT = 0.05


class Finding(NamedTuple):
    claim: str
    model: int
    against: int
    gains: bool = True  # or the paper found that it does not

    @property
    def paper_difference(self) -> float | None:
        if self.model in PAPER_BLEU and self.against in PAPER_BLEU:
            return PAPER_BLEU[self.model] - PAPER_BLEU[self.against]
        return None

    def verdict(self, comparison: Comparison) -> str:
        is_clear, is_higher = comparison.p_value < _SIGNIFICANT, comparison.difference > 0
        if not self.gains:
            return "contradicted" if is_clear and is_higher else "held"
        if not is_clear:
            return "not shown"
        return "held" if is_higher else "contradicted"


def compare_findings(bleu: Sequence[Score], samples: int) -> Iterator[tuple[Finding, Comparison]]:
    """`bleu` has the nine models' scores, in order."""
    best_other = max(range(1, 9), key=lambda number: bleu[number - 1].value)
    for finding in (
        Finding("Generalisation helps", 2, 1),
        Finding("True-casing helps", 3, 2),
        Finding("Back-translation helps", 4, 3),
        Finding("Cyclic translation is no better than back-translation", 5, 4, gains=False),
        Finding("Shuffling alone is no better", 6, 4, gains=False),
        Finding("More dropout and more steps help", 9, 6),
        Finding("Model 9 beats the baseline", 9, 1),
        Finding("Model 9 beats the best of the others", 9, best_other),
    ):
        yield finding, paired_bootstrap(bleu[finding.model - 1], bleu[finding.against - 1], samples)
