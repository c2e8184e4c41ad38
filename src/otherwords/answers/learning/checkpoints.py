"""Keeping each finished step of fitting on disk, so that a killed run resumes after it."""

import logging
import shutil
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path

import numpy as np
import xxhash

from otherwords.answers.learning.boosting import N_FOLDS
from otherwords.answers.learning.fitting import Fitting
from otherwords.answers.learning.report import Outcome
from otherwords.answers.ranker import load_forests, save_forests
from otherwords.errors import ModelError
from otherwords.files.model_folder import ModelFolder, ModelWriter, open_model, write_model

Outcomes = dict[str, list[Outcome]]

_KIND, _VERSION = "ranker step", 1

log = logging.getLogger(__name__)


class Checkpoints:
    """`identity` has all that decides the result, so that a changed run starts afresh."""

    def __init__(self, folder: Path, identity: Iterable[bytes]):
        digest = xxhash.xxh3_128(version("otherwords").encode())
        for part in identity:
            digest.update(xxhash.xxh3_128_digest(part))
        self._folder = folder / digest.hexdigest()

    def run(self, name: str, fitting: Fitting, fit: Callable[[], Outcomes | None]) -> Outcomes:
        """Call `fit`, a step of `fitting`, or else restore what it did in an earlier run."""
        path = self._folder / name
        try:
            saved = open_model(path, _KIND, _VERSION)
        except ModelError:
            shutil.rmtree(path, ignore_errors=True)
            outcomes = fit() or {}
            with write_model(path, _KIND, _VERSION) as writer:
                _save(fitting, outcomes, writer)
            return outcomes
        log.info("Resuming with the %s of an unfinished run.", name)
        return _restore(fitting, saved)


def _save(fitting: Fitting, outcomes: Outcomes, writer: ModelWriter) -> None:
    every = [fitting.final, *fitting.held_out]
    writer.manifest["forests"] = [save_forests(each, writer, f"{at}.") for at, each in enumerate(every)]
    writer.manifest["sizes"] = {name: [len(o.confidence) for o in found] for name, found in outcomes.items()}
    for at, found in enumerate(outcomes.values()):
        writer.array(f"outcomes-{at}", np.hstack([np.array(outcome, float) for outcome in found]))


def _restore(fitting: Fitting, saved: ModelFolder) -> Outcomes:
    fitting.final, *fitting.held_out = (
        load_forests(saved.manifest["forests"][at], saved, f"{at}.") for at in range(N_FOLDS + 1)
    )
    return {
        name: [
            Outcome(confidence, weight, is_reference > 0)
            for confidence, weight, is_reference in np.hsplit(
                np.array(saved.array(f"outcomes-{at}")), np.cumsum(sizes)[:-1]
            )
        ]
        for at, (name, sizes) in enumerate(saved.manifest["sizes"].items())
    }
