"""The features of the log-linear model, and their order. Probabilities are natural logs."""

import numpy as np
from numpy.typing import NDArray

from otherwords.phrase.reordering import ORIENTATIONS

# Names and untuned weights. Counts and distances are positive, so a penalty is a negative weight.
_FIXED = {
    "phrase_inverse": 0.3,
    "lexical_inverse": 0.4,
    "phrase_direct": 0.2,
    "lexical_direct": 0.15,
    "words": 0.9,
    "phrases": 0.0,
    "unknown": -1.0,
    "distortion": -0.25,
    **{f"before_{name}": 0.15 for name in ORIENTATIONS},
    **{f"after_{name}": 0.15 for name in ORIENTATIONS},
    "operations": 0.3,
    "gaps": -0.02,
    "open_gaps": -0.02,
    "gap_width": -0.02,
    "deletions": 0.0,
}
_LANGUAGE_MODEL_WEIGHT = 0.5

TABLE_SCORES, WORDS, PHRASES, UNKNOWN, DISTORTION, BEFORE, AFTER = 0, 4, 5, 6, 7, 8, 12
OPERATIONS, GAPS, OPEN_GAPS, GAP_WIDTH, DELETIONS, LANGUAGE_MODELS = range(16, 22)


def feature_names(n_language_models: int) -> list[str]:
    return [*_FIXED, "lm", *(f"lm{i}" for i in range(2, n_language_models + 1))]


def untuned_weights(n_language_models: int) -> NDArray[np.float64]:
    return np.array([*_FIXED.values(), *[_LANGUAGE_MODEL_WEIGHT / n_language_models] * n_language_models])
