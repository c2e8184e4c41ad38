"""Names that are also words. The model works in lower case, where `Bill` would become an invoice."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otherwords.phrase.bitext import Bitext

_LEAST_SHARE_CAPITALISED = 0.001  # below this, the corpus is taken to say nothing about capitals


def learn_names(
    bitext: Bitext, capitalised: NDArray[np.bool_], same_word: NDArray[np.int32]
) -> NDArray[np.bool_]:
    """For each source word: whether it is usually translated, but not when it has a capital inside a line."""
    source, target = bitext
    copied = np.zeros(len(source.ids), bool)
    copied[source.linked[same_word[source.ids[source.linked]] == target.ids[target.linked]]] = True
    inner_capital = capitalised.copy()
    inner_capital[source.offsets[:-1]] = False
    if inner_capital.mean() < _LEAST_SHARE_CAPITALISED:
        return np.zeros(len(same_word), bool)

    def mostly_translated(where: NDArray[np.bool_] | slice) -> NDArray[np.bool_]:
        return np.bincount(source.ids[where], np.where(copied[where], -1, 1), len(same_word)) > 0

    return mostly_translated(slice(None)) & ~mostly_translated(inner_capital)


def capitalised_by_choice(tokens: Sequence[str]) -> list[int]:
    """The places of words that have a capital in the middle of a sentence. A headline has none.

    >>> capitalised_by_choice("I saw Bill . He left".split()), capitalised_by_choice("The Big Day".split())
    ([2], [])
    """
    places = [
        place
        for place, token in enumerate(tokens)
        if place
        and len(token) > 1
        and token.istitle()
        and (tokens[place - 1] == "," or tokens[place - 1][-1].isalnum())
    ]
    return places if len(places) <= sum(token.islower() for token in tokens) else []
