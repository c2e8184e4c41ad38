"""Scoring a text file, as a stream, on every core."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.files.lines import StrPath
from otherwords.files.utf8 import read_utf8_blocks
from otherwords.kernel import kernel
from otherwords.lm.decimals import MOST_BYTES, put_decimal
from otherwords.lm.model import LanguageModel
from otherwords.parallel import thread_map
from otherwords.text.hashing import HashIndex, hash_words
from otherwords.text.vocabulary import Sentences

_PLACES = 6
_NEWLINE = ord("\n")


class LineScores(NamedTuple):
    log10p: NDArray[np.float64]  # with the end of the sentence
    n_words: NDArray[np.int64]
    n_unknown: NDArray[np.int64]


@dataclass
class Totals:
    sentences: int = 0
    words: int = 0
    unknown: int = 0
    log10p: float = 0.0

    def add(self, scores: LineScores) -> None:
        self.sentences += len(scores.log10p)
        self.words += int(scores.n_words.sum())
        self.unknown += int(scores.n_unknown.sum())
        self.log10p += float(scores.log10p.sum())

    @property
    def perplexity(self) -> float | None:
        """Over every word, unknown ones too, and each end of sentence."""
        return 10 ** min(-self.log10p / (self.words + self.sentences), 308) if self.sentences else None

    def as_dict(self) -> dict[str, Any]:
        return {**vars(self), "perplexity": self.perplexity}


def score_file(model: LanguageModel, path: StrPath, threads: int | None = None) -> Iterator[LineScores]:
    """The scores of a file's lines, many at a time."""
    index = HashIndex()
    slots = index.add(hash_words(" ".join([*model.words, "\n"]).encode()).hashes)
    # The last entry serves the -1 of a word that is not found.
    id_of = np.full(len(index) + 1, model.tables.unknown, np.int32)
    id_of[slots] = np.arange(len(model.words))

    def score(block: bytes) -> LineScores:
        lines = hash_words(block)
        sentences = Sentences(id_of[index.find(lines.hashes)], lines.offsets)
        unknown_before = np.flatnonzero(sentences.ids == model.tables.unknown).searchsorted(lines.offsets)
        return LineScores(model.score(sentences), sentences.lengths, np.diff(unknown_before))

    return thread_map(score, (block for block, _ in read_utf8_blocks(path)), threads)


def write_scores(scores: LineScores, stream: BinaryIO) -> None:
    buffer = np.empty(MOST_BYTES * len(scores.log10p), np.uint8)
    stream.write(buffer[: _put_lines(scores.log10p, buffer)].data)


def write_records(scores: LineScores, stream: BinaryIO) -> None:
    rows = zip(*(column.tolist() for column in scores), strict=True)
    stream.write(b"".join([b'{"log10p": %.6f, "words": %d, "unknown": %d}\n' % row for row in rows]))


@kernel
def _put_lines(values: NDArray[np.float64], buffer: NDArray[np.uint8]) -> int:
    at = 0
    for value in values:
        at = put_decimal(buffer, at, value, _PLACES) + 1
        buffer[at - 1] = _NEWLINE
    return at
