"""The ranker's weights, and the model folder that stores them.

It works in three steps. One pair of forests scores single changes, one forest scores the sentences that other
systems propose, and a last pair turns each pooled candidate into a calibrated confidence and a weight.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from otherwords.answers.forest import Forest
from otherwords.answers.hit_rates import HitRates
from otherwords.errors import ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, ModelWriter, open_model
from otherwords.text.languages import base_language

KIND = "answers"
FORMAT_VERSION = 1
RULES_FILE = "learned.rules"
SHIPPED = Path(__file__).parent / "ranker_data"

NEVER = 2.0  # a confidence that nothing reaches


class Forests(NamedTuple):
    change_confidence: Forest = Forest()
    change_ratio: Forest = Forest()
    seed_confidence: Forest = Forest()
    confidence: Forest = Forest()
    weight: Forest = Forest()


@dataclass(frozen=True)
class Ranker:
    """Answers with a confidence of `accept_from` or more are accepted. `rules` holds the learned rules."""

    source: str
    target: str
    hit_rates: HitRates = field(default_factory=HitRates.empty)
    forests: Forests = field(default_factory=Forests)
    accept_from: float = NEVER
    rules: Path | None = None
    variety: str = ""  # of the sets that the hit rates were counted in

    def is_for(self, source: str, target: str) -> bool:
        return all(
            base_language(a) == base_language(b) for a, b in [(self.source, source), (self.target, target)]
        )

    def save(self, writer: ModelWriter) -> None:
        writer.manifest.update(
            {"from": self.source, "to": self.target, "accept_from": self.accept_from, "forests": {}}
        )
        writer.manifest["variety"] = self.variety
        writer.array("traits", self.hit_rates.traits)
        writer.array("counts", np.clip(self.hit_rates.counts, -6e4, 6e4).astype(np.float16))
        for name, forest in self.forests._asdict().items():
            writer.array(name, forest.trees)
            writer.manifest["forests"][name] = {
                "features": forest.names,
                "slopes": forest.slopes,
                "intercept": forest.intercept,
            }

    @classmethod
    def load(cls, path: StrPath) -> "Ranker":
        folder = open_model(path, KIND, FORMAT_VERSION)
        manifest = folder.manifest
        try:
            forests = {
                name: Forest(
                    tuple(parts["features"]), folder.array(name), parts["slopes"], parts["intercept"]
                )
                for name, parts in manifest["forests"].items()
            }
            return cls(
                manifest["from"],
                manifest["to"],
                HitRates(folder.array("traits"), folder.array("counts")),
                Forests(**forests),
                float(manifest["accept_from"]),
                folder.file(RULES_FILE) if RULES_FILE in manifest["files"] else None,
                manifest.get("variety", ""),
            )
        except (KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"has a damaged {MANIFEST} ({error}). Copy or train it again.", path) from None


@cache
def shipped_ranker(source: str, target: str) -> Ranker:
    """The package's ranker. For other languages than its own, it still orders answers, but accepts none."""
    ranker = Ranker.load(SHIPPED)
    if ranker.is_for(source, target):
        return ranker
    return replace(
        ranker, source=source, target=target, hit_rates=HitRates.empty(), accept_from=NEVER, variety=""
    )
