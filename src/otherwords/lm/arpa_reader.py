"""Reading ARPA files, pruned ones too. As in KenLM, an n-gram's context must be listed, not its suffix."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from otherwords.errors import ModelError
from otherwords.files.lines import StrPath, decode, read_byte_blocks
from otherwords.lm.decimals import parse_decimals
from otherwords.lm.ngrams import MARKERS, MAX_ORDER, NGrams, unescape_marker
from otherwords.text.hashing import HashIndex, first_sights, hash_words, join_hashes, words_at

_HEADING = re.compile(rb"\\(data\\|end\\|\d+-grams:)[ \t\r]*\n")
_COUNT = re.compile(rb"ngram\s+(\d+)\s*=\s*(\d{1,18})")
_LOG10_OF_ZERO = -100.0  # what KenLM gives <unk> in a model that lacks it
_FEWEST_BYTES = 8  # of an n-gram, even gzipped: a header is believed only so far
_REMEDY = "Copy or build the model again."


class _Piece(NamedTuple):
    heading: bytes
    lines: bytes
    first_line: int


class _Entries(NamedTuple):
    hashes: NDArray[np.uint64]  # (n, length): of the words
    word_starts: NDArray[np.int32]  # of the first word, in the piece
    log10p: NDArray[np.float32]
    log10_backoff: NDArray[np.float32]
    line_numbers: NDArray[np.int64]


def read_arpa(path: StrPath) -> tuple[NGrams, list[str]]:
    """The n-grams, and the word for each id."""
    sections = groupby(_pieces(path), lambda piece: piece.heading)

    def section(heading: str) -> Iterator[_Piece]:
        found, pieces = next(sections, (b"", iter(())))
        if found != heading.encode():
            raise ModelError(f"is not a whole ARPA file: \\{heading} is missing. {_REMEDY}", path)
        return pieces

    counts = [int(count) for piece in section("data\\") for _, count in _COUNT.findall(piece.lines)]
    if not 1 <= len(counts) <= MAX_ORDER:
        raise ModelError(f"lists {len(counts)} orders. Pass an ARPA file with 1 to {MAX_ORDER}.", path)
    builder = _Builder(
        path, min(sum(counts), Path(path).stat().st_size // _FEWEST_BYTES if Path(path).is_file() else 0)
    )
    for length, count in enumerate(counts, 1):
        pieces = section(f"{length}-grams:")
        n_read = builder.add_unigrams(pieces) if length == 1 else builder.add_ngrams(pieces, length)
        if n_read != count:
            raise ModelError(f"has {n_read:,} {length}-grams, but its header says {count:,}. {_REMEDY}", path)
    section("end\\")
    return builder.ngrams(), builder.words


def _pieces(path: StrPath) -> Iterator[_Piece]:
    """The lines from `\\data\\` on, many at a time, each run with the heading that it is under."""
    heading, line = b"", 1
    for block in read_byte_blocks(path):
        if line == 1 or heading == b"1-grams:" or b"\\1-grams:" in block:
            decode(block, path, line)  # for its errors
        parts = _HEADING.split(block)
        for index, lines in enumerate(parts[::2]):
            if index:
                heading, line = parts[2 * index - 1], line + 1
            if heading:
                yield _Piece(heading, lines, line)
            line += lines.count(b"\n")


class _Builder:
    def __init__(self, path: StrPath, n_ngrams: int):
        self.words: list[str] = []
        self._path = path
        self._nodes = HashIndex()  # numbers n-grams as NGrams does
        self._nodes.reserve(n_ngrams + 2)
        self._starts = [0, 1]
        self._columns: list[tuple[NDArray[np.generic], ...]] = []  # as in NGrams

    def add_unigrams(self, pieces: Iterator[_Piece]) -> int:
        listed: dict[str, tuple[float, float]] = {}
        for piece in pieces:
            entries = self._entries(piece, 1)
            weights = zip(entries.log10p.tolist(), entries.log10_backoff.tolist(), strict=True)
            listed.update(zip(words_at(piece.lines, entries.word_starts), weights, strict=True))
        n_read = len(listed)
        unknown = "<UNK>" if "<UNK>" in listed and "<unk>" not in listed else "<unk>"
        listed.setdefault(unknown, (_LOG10_OF_ZERO, 0.0))
        markers = (unknown, *MARKERS[1:])
        if missing := [marker for marker in markers if marker not in listed]:
            raise ModelError(f"has no {missing[0]}. Pass a model of whole sentences.", self._path)
        spellings = [spelling for spelling in listed if spelling not in markers]
        # Text is read as NFC, so a word listed only in another form must answer to that one.
        composed = (normalize("NFC", spelling) for spelling in spellings)
        self.words = [
            unescape_marker(s if c in listed else c) for s, c in zip(spellings, composed, strict=True)
        ]
        spellings += markers
        self._nodes.add(np.append(np.uint64(0), hash_words(" ".join([*spellings, "\n"]).encode()).hashes))
        log10p, backoff = np.array([(0, 0), *map(listed.__getitem__, spellings)], np.float32).T
        roots = np.zeros(len(log10p), np.int32)
        self._columns.append((roots, np.arange(-1, len(spellings), dtype=np.int32), roots, log10p, backoff))
        self._starts.append(len(self._nodes))
        return n_read

    def add_ngrams(self, pieces: Iterator[_Piece], length: int) -> int:
        for piece in pieces:
            entries = self._entries(piece, length)
            hashes, lines = entries.hashes, entries.line_numbers
            word, context = self._find(hashes[:, -1:]) - 1, self._find(hashes[:, :-1])
            self._require(word >= 0, "has a word that is not among the 1-grams", lines)
            self._require(
                context >= 0, f"has a {length}-gram whose context is not a {length - 1}-gram", lines
            )
            suffix = self._find(hashes[:, 1:])
            for start in range(2, length):
                pruned = np.flatnonzero(suffix < 0)
                suffix[pruned] = self._find(hashes[pruned, start:])
            n_before = len(self._nodes)
            self._require(
                first_sights(self._nodes.add(_combine(hashes)), n_before), "repeats an n-gram", lines
            )
            self._columns.append((context, word, suffix, entries.log10p, entries.log10_backoff))
        self._starts.append(len(self._nodes))
        return self._starts[-1] - self._starts[-2]

    def ngrams(self) -> NGrams:
        context, word, suffix, log10p, backoff = map(np.concatenate, zip(*self._columns, strict=True))
        return NGrams(np.array(self._starts), context, word, suffix, log10p, backoff[: self._starts[-2]])

    def _find(self, hashes: NDArray[np.uint64]) -> NDArray[np.int32]:
        return self._nodes.find(_combine(hashes))

    def _entries(self, piece: _Piece, length: int) -> _Entries:
        fields = hash_words(piece.lines)
        filled = np.flatnonzero(np.diff(fields.offsets))
        firsts, n_fields, lines = (
            fields.offsets[filled],
            np.diff(fields.offsets)[filled],
            filled + piece.first_line,
        )
        has_backoff = n_fields == length + 2
        problem = f"expected a log-probability, a {length}-gram and perhaps a back-off weight"
        self._require(has_backoff | (n_fields == length + 1), problem, lines)
        log10p, backoff = (
            parse_decimals(piece.lines, fields.starts[firsts]),
            np.zeros(len(firsts), np.float32),
        )
        backoff[has_backoff] = parse_decimals(piece.lines, fields.starts[firsts[has_backoff] + length + 1])
        self._require((log10p <= 1e-4) & (backoff < np.inf), problem, lines)
        for values in (log10p, backoff):
            values.clip(_LOG10_OF_ZERO, -_LOG10_OF_ZERO, out=values)
        hashes = fields.hashes[firsts + np.arange(1, length + 1)[:, None]].T
        return _Entries(hashes, fields.starts[firsts + 1], log10p, backoff, lines)

    def _require(self, holds: NDArray[np.bool_], problem: str, line_numbers: NDArray[np.int64]) -> None:
        if not holds.all():
            raise ModelError(f"{problem}. {_REMEDY}", self._path, int(line_numbers[holds.argmin()]))


def _combine(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each row. That of one word is the word's own."""
    return reduce(join_hashes, hashes.T)
