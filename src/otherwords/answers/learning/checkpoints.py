"""Keeping each finished step of fitting on disk, so that a killed run resumes after it."""

from collections.abc import Callable

import numpy as np

from otherwords.answers.learning.boosting import N_FOLDS
from otherwords.answers.learning.fitting import Fitting
from otherwords.answers.learning.report import Outcome
from otherwords.answers.ranker import load_forests, save_forests
from otherwords.files.model_folder import ModelFolder, ModelWriter
from otherwords.files.steps import StepFolder

Outcomes = dict[str, list[Outcome]]


class Checkpoints(StepFolder):
    def run(self, name: str, fitting: Fitting, fit: Callable[[], Outcomes | None]) -> Outcomes:
        """Call `fit`, a step of `fitting`, or else restore what it did in an earlier run."""
        if (saved := self.resume(name)) is not None:
            return _restore(fitting, saved)
        outcomes = fit() or {}
        with self.write(name) as writer:
            _save(fitting, outcomes, writer)
        return outcomes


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
