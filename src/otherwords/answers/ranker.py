"""The ranker's weights, and the model folder that stores them.

It works in three steps. One pair of forests scores single changes, one forest scores the sentences that other
systems propose, and a last pair turns each pooled candidate into a calibrated confidence and a weight. When
models are consulted, corrections that read their evidence are added to each forest.
"""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from otherwords.answers.forest import Forest
from otherwords.answers.hit_rates import HitRates
from otherwords.errors import ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, ModelFolder, ModelWriter, open_model
from otherwords.text.languages import base_language, language_tag

KIND = "answers"
FORMAT_VERSION = 2  # version 1 had no corrections
RULES_FILE = "learned.rules"
SHIPPED = Path(__file__).parent / "ranker_data"

NEVER = 2.0  # a confidence that nothing reaches

_CORRECTION, _BORROWED = "correction.", "borrowed."  # how their files' names start


class Forests(NamedTuple):
    change_confidence: Forest = Forest()
    change_ratio: Forest = Forest()
    seed_confidence: Forest = Forest()
    confidence: Forest = Forest()
    weight: Forest = Forest()
    borrowed_confidence: Forest = Forest()
    borrowed_ratio: Forest = Forest()
    seed_ratio: Forest = Forest()

    def plus(self, other: "Forests") -> "Forests":
        return Forests(*(own + more for own, more in zip(self, other, strict=True)))

    def correctable(self) -> "Forests":
        """What corrections are added to. They make the last step afresh, since its inputs differ too much."""
        return self._replace(confidence=Forest(), weight=Forest())


class Margins(NamedTuple):
    """What is added to `accept_from` when the corrections apply."""

    with_reference: float = 0.0
    without_reference: float = 0.0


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
    corrections: Forests | None = None  # without them, models only propose sentences
    borrowed_rates: HitRates = field(default_factory=HitRates.empty)
    margins: Margins = field(default_factory=Margins)

    @cached_property
    def informed(self) -> Forests:
        return self.forests.correctable().plus(self.corrections or Forests())

    def is_for(self, source: str, target: str) -> bool:
        return all(
            base_language(a) == base_language(b) for a, b in [(self.source, source), (self.target, target)]
        )

    def save(self, writer: ModelWriter) -> None:
        writer.manifest.update({"from": self.source, "to": self.target, "accept_from": self.accept_from})
        writer.manifest["variety"] = self.variety
        _save_rates(self.hit_rates, writer, "")
        writer.manifest["forests"] = save_forests(self.forests, writer, "")
        if self.corrections:
            writer.manifest["margins"] = self.margins._asdict()
            _save_rates(self.borrowed_rates, writer, _BORROWED)
            writer.manifest["corrections"] = save_forests(self.corrections, writer, _CORRECTION)

    @classmethod
    def load(cls, path: StrPath) -> "Ranker":
        folder = open_model(path, KIND, FORMAT_VERSION)
        folder.require(
            **{"from": language_tag, "to": language_tag}, accept_from=lambda least: float(least) >= 0
        )
        manifest = folder.manifest
        try:
            corrected = "corrections" in manifest
            return cls(
                manifest["from"],
                manifest["to"],
                _load_rates(folder, ""),
                load_forests(manifest["forests"], folder, ""),
                float(manifest["accept_from"]),
                folder.file(RULES_FILE) if RULES_FILE in manifest["files"] else None,
                manifest.get("variety", ""),
                load_forests(manifest["corrections"], folder, _CORRECTION) if corrected else None,
                _load_rates(folder, _BORROWED) if corrected else HitRates.empty(),
                Margins(**manifest.get("margins", {})),
            )
        except (KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"has a damaged {MANIFEST} ({error}). Copy or train it again.", path) from None


def _save_rates(rates: HitRates, writer: ModelWriter, prefix: str) -> None:
    writer.array(f"{prefix}traits", rates.traits)
    writer.array(f"{prefix}counts", np.clip(rates.counts, -6e4, 6e4).astype(np.float16))


def _load_rates(folder: ModelFolder, prefix: str) -> HitRates:
    return HitRates(folder.array(f"{prefix}traits"), folder.array(f"{prefix}counts"))


def save_forests(forests: Forests, writer: ModelWriter, prefix: str) -> dict[str, Any]:
    """Write the trees, and return the rest for the manifest."""
    fitted = {name: forest for name, forest in forests._asdict().items() if forest.names or forest.slopes}
    for name, forest in fitted.items():
        writer.array(prefix + name, forest.trees)
    return {
        name: {"features": forest.names, "slopes": forest.slopes, "intercept": forest.intercept}
        for name, forest in fitted.items()
    }


def load_forests(described: dict[str, Any], folder: ModelFolder, prefix: str) -> Forests:
    return Forests(
        **{
            name: Forest(tuple(its["features"]), folder.array(prefix + name), its["slopes"], its["intercept"])
            for name, its in described.items()
        }
    )


@cache
def shipped_ranker(source: str, target: str) -> Ranker:
    """The package's ranker. For other languages than its own, it still orders answers, but accepts none."""
    ranker = Ranker.load(SHIPPED)
    if ranker.is_for(source, target):
        return ranker
    rates: dict[str, Any] = {"hit_rates": HitRates.empty(), "borrowed_rates": HitRates.empty()}
    return replace(ranker, source=source, target=target, accept_from=NEVER, variety="", **rates)
