"""Choosing the answers whose expected weighted F1 is highest, and those of them that may be accepted.

Precision is unweighted and recall is weighted (Mayhew et al. 2020). One more answer adds its probability p to
the count of right answers and p * weight to recall. So the best set takes answers in order of
p * (weight + c), for some c that trades one against the other. We try a range of c, and every cut of each
order. The expected F1 is taken to be the F1 of the expected precision and recall.
"""

import numpy as np
from numpy.typing import NDArray

from otherwords.answers.forest import Features, Floats

_TRADE_OFFS = np.array([0.001, 0.003, 0.01, 0.02, 0.04, 0.08, 0.2, 1.0])[:, None]
_SURE_WITHOUT_A_REFERENCE = 0.9


def select(confidence: Floats, weight: Floats, required: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The indices of the best set that has every `required` answer.

    `weight` is each answer's share of all right answers' weight, if it is right.

    >>> select(np.array([1, 0.1, 0.9]), np.array([0.4, 0.05, 0.3]), np.array([True, False, False])).tolist()
    [0, 2]
    """
    if not len(confidence):
        return np.zeros(0, np.intp)
    gain = np.where(required, np.inf, confidence * (weight + _TRADE_OFFS))
    orders = np.argsort(-gain, axis=1, kind="stable")
    precision = confidence[orders].cumsum(axis=1) / np.arange(1, len(confidence) + 1)
    recall = np.minimum((confidence * weight)[orders].cumsum(axis=1), 1)
    f1 = precision * recall / np.maximum(precision + recall, 1e-12)
    f1[:, : max(int(required.sum()) - 1, 0)] = -1
    order, last = np.unravel_index(f1.argmax(), f1.shape)
    return np.sort(orders[order, : last + 1])


def standing(confidence: Floats, features: Features) -> Floats:
    """The confidence that counts towards accepting each candidate: 0 for one that must be reviewed anyway.

    One system that states no probability may be of any quality, so its word alone is not enough. And when a
    system errs, all its variants err with it, so after the likeliest they must be surer. A borrowed word has
    only its lender's word for it, unless a system wrote the whole sentence.
    """
    proposed = (features["from_reference"] == 0) | (features["borrowed"] > 0)
    lesser = confidence < min(_SURE_WITHOUT_A_REFERENCE, confidence.max())
    unsafe = proposed & (lesser | (features["vouched"] == 0))
    unsafe |= (features["borrowed"] > 0) & (features["proposed"] == 0)
    unsafe |= proposed & (features.get("copies_a_doubtful_name", np.zeros(1)) > 0)
    return np.where(unsafe | (features["needs_review"] > 0), 0, confidence)
