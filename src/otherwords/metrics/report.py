"""Scores as text for people and as JSON for programs. Both show the same figures on the same scale."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from otherwords.metrics.score import Comparison, Score, paired_bootstrap


@dataclass(frozen=True)
class Report:
    """A system's scores, of which `main` names the one to quote, and the counts of what was scored."""

    scores: Mapping[str, Score]
    main: str
    counts: Mapping[str, int]
    comparisons: Mapping[str, Comparison] = field(default_factory=dict)

    def against(self, baseline: "Report", samples: int) -> "Report":
        comparisons = {
            name: paired_bootstrap(score, baseline.scores[name], samples)
            for name, score in self.scores.items()
        }
        return Report(self.scores, self.main, {**self.counts, "resamples": samples}, comparisons)

    def as_dict(self) -> dict[str, Any]:
        main = self.scores[self.main]
        fields: dict[str, Any] = {"metric": self.main, "score": main.value, "signature": main.signature}
        fields |= {name: score.value for name, score in self.scores.items()}
        fields |= {f"{name}_signature": signature for name, signature in self._other_signatures().items()}
        fields |= self.counts
        if self.comparisons:
            fields["bootstrap"] = {name: compared._asdict() for name, compared in self.comparisons.items()}
        return fields

    def as_text(self) -> str:
        rows = {score.label: self._figures(score) for score in self.scores.values()}
        rows |= {name.capitalize(): str(count) for name, count in self.counts.items()}
        rows["Signature"] = self.scores[self.main].signature
        rows |= {f"{self.scores[name].label} signature": s for name, s in self._other_signatures().items()}
        width = max(map(len, rows)) + 2
        return "\n".join(f"{label + ':':{width}}{text}" for label, text in rows.items())

    def _other_signatures(self) -> dict[str, str]:
        main = self.scores[self.main].signature
        return {name: score.signature for name, score in self.scores.items() if score.signature != main}

    def _figures(self, score: Score) -> str:
        show = score.layout.format
        if score.name not in self.comparisons:
            return show(score.value)
        baseline, difference, (low, high), p_value = self.comparisons[score.name]
        return (
            f"{show(score.value)} against {show(baseline)}; difference {show(difference)} "
            f"(95%: {show(low)} to {show(high)}), p = {p_value:.3f}"
        )
