"""Bracketed and quoted stretches of a sentence, which the search moves only as wholes."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otherwords.text.tokens import GLUE

_CLOSERS = dict(zip('([{"“„«（「『《', ')]}"”“»）」』》', strict=True))
_OPENING_TAG = re.compile(r"<([A-Za-z][\w:\-]*)>")


def find_zones(tokens: Sequence[str]) -> NDArray[np.int64]:
    """The places of each opening mark and its closing one. Zones may nest, but never cross.

    >>> find_zones('a ( b "￭ c ￭" ) <i>￭ d ￭</i> [ e'.split()).tolist()
    [[3, 5], [1, 6], [7, 9]]
    """
    zones: list[tuple[int, int]] = []
    places: list[int] = []
    awaited: list[str] = []
    for place, token in enumerate(tokens):
        mark = token.strip(GLUE)
        if mark in awaited:
            while awaited.pop() != mark:  # marks that were opened since are never closed
                places.pop()
            zones.append((places.pop(), place))
        elif closer := f"</{tag[1]}>" if (tag := _OPENING_TAG.fullmatch(mark)) else _CLOSERS.get(mark):
            places.append(place)
            awaited.append(closer)
    return np.array(zones, np.int64).reshape(-1, 2)
