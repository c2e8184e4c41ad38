"""Chooses among true wordings.

The grammar offers options at named choice points, and every combination of options is true. A wording's
score is a sum of weights, one set for each choice made, so the best option at each point gives the best
wording, and the others need never be built. `benchmarks/fit_wordings.py` fits the weights.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@cache
def fitted_weights() -> dict[str, float]:
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))


@dataclass
class Ranker:
    context: tuple[str, ...] = ()
    """Ever finer descriptions of the case: the style, the shape of the result, the kind of query."""
    weights: Mapping[str, float] = field(default_factory=fitted_weights)
    forced: Mapping[str, str] = field(default_factory=dict)
    offered: dict[str, tuple[str, ...]] = field(default_factory=dict)
    chosen: dict[str, str] = field(default_factory=dict)

    def features(self, point: str, option: str) -> list[str]:
        return [f"{point}={option}", *(f"{point}={option}|{context}" for context in self.context)]

    def pick(self, point: str, *options: str) -> str:
        """A point is decided once, so that a text is consistent. A tie goes to the first option."""
        if self.chosen.get(point) not in options:
            self.offered[point] = options
            forced = self.forced.get(point)
            self.chosen[point] = (
                forced
                if forced in options
                else max(
                    options,
                    key=lambda option: sum(self.weights.get(f, 0.0) for f in self.features(point, option)),
                )
            )
        return self.chosen[point]
