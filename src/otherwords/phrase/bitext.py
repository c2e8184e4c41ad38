"""A word-aligned corpus. Positions count tokens from the start of the corpus, not of the sentence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.text.vocabulary import Sentences

UNLINKED = -1


class Side(NamedTuple):
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]
    linked: NDArray[np.int32]  # (n_links,) this side's end of each link
    lowest: NDArray[np.int32]  # (n_tokens,) the first position on the other side that a token is linked to
    highest: NDArray[np.int32]  # the last, or UNLINKED


class Bitext(NamedTuple):
    source: Side
    target: Side


def make_bitext(
    source: Sentences,
    target: Sentences,
    link_sources: NDArray[np.integer],
    link_targets: NDArray[np.integer],
    link_offsets: NDArray[np.int64],
) -> Bitext:
    """Join two sides by links whose positions count from the start of their sentences."""
    ends = []
    for side, positions in (source, link_sources), (target, link_targets):
        if len(side.ids) >= 2**31 or len(side.offsets) != len(link_offsets):
            raise ValueError("need under 2**31 tokens, and as many sentences as lists of links")
        n_links = np.diff(link_offsets)
        if ((positions < 0) | (positions >= np.repeat(side.lengths.astype(np.int32), n_links))).any():
            raise ValueError("a link points outside its sentence")
        ends.append(np.repeat(side.offsets[:-1].astype(np.int32), n_links) + positions.astype(np.int32))
    return Bitext(_side(source, ends[0], ends[1]), _side(target, ends[1], ends[0]))


def _side(sentences: Sentences, here: NDArray[np.int32], there: NDArray[np.int32]) -> Side:
    lowest = np.full(len(sentences.ids), np.iinfo(np.int32).max, np.int32)
    highest = np.full(len(sentences.ids), UNLINKED, np.int32)
    np.minimum.at(lowest, here, there)
    np.maximum.at(highest, here, there)
    return Side(sentences.ids, sentences.offsets, here, lowest, highest)
