"""In-domain text, and the language models that ranking and selection make of it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block, block_of
from otherwords.corpus.words import Words
from otherwords.errors import InputError
from otherwords.files.corpus import Corpus, NoTabError, Pair, read_corpus
from otherwords.lm.kneser_ney import estimate_tables
from otherwords.lm.tables import Tables
from otherwords.text.hashing import HashIndex
from otherwords.text.vocabulary import Sentences

SIDES = {"both": (0, 1), "source": (0,), "target": (1,)}


def read_domain(corpora: Sequence[Corpus], sides: Sequence[int]) -> Block:
    """The pairs that have text on the sides in use. For one side, a file may be plain lines.

    A STAPLE set gives only its heaviest translation, so that one prompt's variants do not define the domain.
    """
    pairs = chain.from_iterable(_domain_pairs(corpus, sides) for corpus in corpora)
    block = block_of(pair for pair in pairs if all(pair[side] for side in sides))
    if not block.n_pairs:
        raise InputError("has no pairs. Pass a sample of the text that you care about.", corpora[0].name)
    return block


def _domain_pairs(corpus: Corpus, sides: Sequence[int]) -> Iterator[Pair]:
    try:
        for entry in read_corpus(corpus, plain_lines=len(sides) == 1):
            if isinstance(entry, Pair):
                yield entry
            else:
                yield from (Pair(entry.prompt, text) for text, _ in entry.heaviest(1) or [("", 0.0)])
    except NoTabError as error:
        fix = "has no tab. Give pairs, or pass --side source or --side target for text in one language."
        raise InputError(fix, error.path, error.line) from None


class Lexicon:
    """Numbers the words seen at least `min_count` times from 1. All others share the id 0."""

    def __init__(self, texts: Iterable[Words], min_count: int):
        hashes, counts = np.unique(np.concatenate([text.hashes for text in texts]), return_counts=True)
        self._index = HashIndex()
        self._index.add(hashes[counts >= min_count])

    def encode(self, words: Words) -> Sentences:
        ids: NDArray[np.int32] = self._index.find(words.hashes)
        ids += 1
        return Sentences(ids, words.offsets)

    def estimate(self, words: Words, order: int) -> Tables:
        return estimate_tables(self.encode(words), len(self._index) + 1, order, threads=1)
