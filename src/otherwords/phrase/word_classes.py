"""Classes of target words, for a language model that has seen most patterns of agreement and word order.

A common word is a class of its own. Any other is known by its last letter, which in many languages tells
gender, number or person.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otherwords.text.vocabulary import Vocabulary

_COMMON_WORDS = 200


def word_classes(ids: NDArray[np.int32], words: Sequence[str]) -> NDArray[np.int32]:
    """Each word's class, numbered from 0. `ids` is the corpus."""
    common = set(np.argsort(-np.bincount(ids, minlength=len(words)), kind="stable")[:_COMMON_WORDS].tolist())
    names = [word if number in common else f" {word[-1]}" for number, word in enumerate(words)]
    return Vocabulary().encode([names]).ids
