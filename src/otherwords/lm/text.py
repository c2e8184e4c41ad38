"""Text for language models: a sentence a line, already tokenised, with words between ASCII white space."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from otherwords.files.lines import StrPath
from otherwords.files.utf8 import read_utf8_blocks
from otherwords.parallel import thread_map
from otherwords.text.hashing import HashedLines, HashIndex, first_sights, hash_words, words_at
from otherwords.text.vocabulary import Sentences, offsets_of


def read_sentence_ids(paths: Iterable[StrPath], threads: int | None = None) -> tuple[Sentences, list[str]]:
    """The lines of the files as ids, and the word for each id."""
    index = HashIndex()
    words: list[str] = []
    ids, lengths = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    for block, lines in hashed_blocks(chain.from_iterable(map(read_utf8_blocks, paths)), threads):
        ids.append(index.add(lines.hashes))
        lengths.append(np.diff(lines.offsets))
        words += words_at(block, lines.starts[first_sights(ids[-1], len(words))])
    return Sentences(np.concatenate(ids), offsets_of(np.concatenate(lengths))), words


def hashed_blocks(blocks: Iterable[bytes], threads: int | None) -> Iterator[tuple[bytes, HashedLines]]:
    return thread_map(lambda block: (block, hash_words(block)), blocks, threads)
