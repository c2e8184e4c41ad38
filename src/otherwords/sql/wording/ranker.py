"""Chooses among true wordings.

The grammar offers options at named choice points, and every combination of options is true. A wording's
score is a sum of weights, one for each choice made and cue present, so the best option at each point gives
the best wording, and the others need never be built. `benchmarks/fit_wordings.py` fits the weights.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Weights = Mapping[str, Mapping[str, Mapping[str, float]]]
"""By point, then option, then cue."""


@cache
def fitted_weights() -> dict[str, Weights]:
    """The weights for each style."""
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))


class Choice(NamedTuple):
    chosen: str
    options: tuple[str, ...]
    cues: tuple[str, ...]


@dataclass
class Ranker:
    weights: Weights
    cues: tuple[str, ...] = ()
    """What holds of the whole case: the shape of the result, the kind of query."""
    forced: Mapping[str, str] = field(default_factory=dict)
    choices: dict[str, Choice] = field(default_factory=dict)

    def pick(self, point: str, options: tuple[str, ...], cues: Iterable[str] = ()) -> str:
        """A point is decided once, so that a text is consistent. A tie goes to the first option."""
        if point in self.choices and self.choices[point].chosen in options:
            return self.choices[point].chosen
        present = ("always", *self.cues, *filter(None, cues))

        def score(option: str) -> float:
            weights = self.weights.get(point, {}).get(option, {})
            return sum(weights.get(cue, 0.0) for cue in present)

        forced = self.forced.get(point)
        chosen = forced if forced in options else max(options, key=score)
        self.choices[point] = Choice(chosen, options, present)
        return chosen
