"""Sentences laid out as the rows of a tensor, one or several to a row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from otherwords.text.subwords import END, START
from otherwords.text.vocabulary import Sentences, offsets_of


class Rows(NamedTuple):
    """Each is (rows, length). A sentence ends with END; the rest of a row is padding."""

    ids: Tensor
    positions: Tensor  # within the sentence
    owners: Tensor  # the sentence's number, from 1; 0 for padding

    @property
    def previous_ids(self) -> Tensor:
        """What the decoder reads in order to predict `ids`."""
        return self.ids.roll(1, dims=1).masked_fill(self.positions == 0, START)


def as_sentences(sentences: Sequence[Sequence[int]]) -> Sentences:
    ids = np.fromiter((token for sentence in sentences for token in (*sentence, END)), np.int32)
    return Sentences(ids, offsets_of([len(sentence) + 1 for sentence in sentences]))


def lay_out(sentences: Sentences, device: torch.device, row_of: NDArray[np.int64] | None = None) -> Rows:
    """Put sentence `i` in row `row_of[i]`, which must not decrease; by default, in a row of its own."""
    lengths, starts = sentences.lengths, sentences.offsets[:-1]
    numbers = np.arange(len(lengths))
    row_of = numbers if row_of is None else row_of
    row_starts = starts[np.searchsorted(row_of, row_of)]
    index = np.arange(len(sentences.ids))
    rows, columns = np.repeat(row_of, lengths), index - np.repeat(row_starts, lengths)
    table = np.zeros((3, row_of[-1] + 1, columns.max() + 1), np.int64)
    table[:, rows, columns] = (
        sentences.ids,
        index - np.repeat(starts, lengths),
        np.repeat(numbers + 1, lengths),
    )
    return Rows(*torch.from_numpy(table).to(device))
