"""Aligning corpus files, and writing the links with or without the tokens that they count."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal

import numpy as np

from otherwords.align.aligner import align
from otherwords.align.links import Links, format_links
from otherwords.files.atomic import write_bytes, write_text
from otherwords.files.corpus import Corpus, Pair, open_corpus, pairs_of, parse_corpus, read_pairs
from otherwords.files.jsonl import write_record
from otherwords.files.lines import StrPath
from otherwords.parallel import batched
from otherwords.text.tokens import GLUE, Tokenizer
from otherwords.text.vocabulary import Sentences, Vocabulary, offsets_of

LinkFormat = Literal["links", "tsv", "jsonl"]

_BATCH_PAIRS = 20_000
_LINK_COLUMN = re.compile(rb"^([^\t\n]*\t[^\t\n]*)\t(?: *\d+[-pP?]\d+)+[ \t]*\r?$", re.MULTILINE)
_FIRST_BARS = re.compile(rb"^(.*?)(?: |^)\|\|\|(?: |\r?$)", re.MULTILINE)


class _Text:
    """One side of the corpora, encoded as it is read."""

    def __init__(self, tokenizer: Tokenizer | None):
        self.vocabulary, self._tokenizer = Vocabulary(), tokenizer
        self._parts: list[Sentences] = []

    def add(self, lines: Sequence[str]) -> None:
        if self._tokenizer is None:
            self._parts.append(self.vocabulary.encode(map(str.split, lines)))
        else:
            self._parts.append(self._tokenizer.encode(lines, self.vocabulary))

    def finish(self) -> Sentences:
        parts, self._parts = [self.vocabulary.encode([]), *self._parts], []
        lengths = np.concatenate([part.lengths for part in parts])
        return Sentences(np.concatenate([part.ids for part in parts]), offsets_of(lengths))

    def speller(self, sentences: Sentences) -> Callable[[int], list[str]]:
        words = [word.strip(GLUE) or word if self._tokenizer else word for word in self.vocabulary]
        return lambda index: [words[word] for word in sentences.sentence(index).tolist()]


def align_files(
    corpora: Sequence[Corpus],
    output: StrPath,
    learn_from: Sequence[Corpus] = (),
    languages: tuple[str, str] | None = None,
    form: LinkFormat = "links",
    threads: int | None = None,
) -> None:
    """Write a line for each pair of `corpora`. Text is tokenised for `languages`, or else split at spaces."""
    source, target = (_Text(Tokenizer(languages[side]) if languages else None) for side in (0, 1))
    n_pairs = _read(corpora, source, target)
    _read(learn_from, source, target)
    sides = source.finish(), target.finish()
    links = align(*sides, source.vocabulary, target.vocabulary, threads)
    links = links._replace(offsets=links.offsets[: n_pairs + 1])
    if form == "links":
        with write_bytes(output) as stream:
            stream.writelines(format_links(links))
    else:
        _write_with_tokens(links, source.speller(sides[0]), target.speller(sides[1]), form, output)


def _read(corpora: Iterable[Corpus], source: _Text, target: _Text) -> int:
    n_pairs = 0
    for pairs in batched(chain.from_iterable(map(_pairs, corpora)), _BATCH_PAIRS):
        source.add([pair.source for pair in pairs])
        target.add([pair.target for pair in pairs])
        n_pairs += len(pairs)
    return n_pairs


def _pairs(corpus: Corpus) -> Iterator[Pair]:
    """Any corpus, and the two forms that aligners' users have: `source ||| target`, and a column of links."""
    if len(corpus.paths) == 2:
        return read_pairs(corpus)
    form, blocks = open_corpus(corpus.name)
    if form == "lines":
        first = next(blocks, b"")
        blocks = chain([first], blocks)
        if b"\t" not in first:
            blocks = (_FIRST_BARS.sub(rb"\1\t", block) for block in blocks)
        elif _LINK_COLUMN.search(first):
            blocks = (_LINK_COLUMN.sub(rb"\1", block) for block in blocks)
    return pairs_of(parse_corpus(corpus, form, blocks))


def _write_with_tokens(
    links: Links,
    source: Callable[[int], list[str]],
    target: Callable[[int], list[str]],
    form: LinkFormat,
    output: StrPath,
) -> None:
    with write_text(output) as stream:
        if form == "jsonl":
            for index in range(links.n_pairs):
                write_record(
                    {"source": source(index), "target": target(index), "links": links.pair(index)}, stream
                )
        else:
            lines = chain.from_iterable(block.decode().splitlines() for block in format_links(links))
            for index, line in enumerate(lines):
                stream.write(f"{' '.join(source(index))}\t{' '.join(target(index))}\t{line}\n")
