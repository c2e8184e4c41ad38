"""Text for language models: a sentence a line, already tokenised, with words between ASCII white space."""

from collections.abc import Iterable

import numpy as np

from otherwords.files.lines import StrPath
from otherwords.files.utf8 import read_utf8_blocks
from otherwords.parallel import thread_map
from otherwords.text.hashing import HashIndex, first_sights, hash_words, words_at
from otherwords.text.vocabulary import Sentences, offsets_of


def read_sentence_ids(paths: Iterable[StrPath], threads: int | None = None) -> tuple[Sentences, list[str]]:
    """The lines of the files as ids, and the word for each id."""
    index = HashIndex()
    words: list[str] = []
    ids, lengths = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    blocks = (block for path in paths for block, _ in read_utf8_blocks(path))
    for block, lines in thread_map(lambda block: (block, hash_words(block)), blocks, threads):
        ids.append(index.add(lines.hashes))
        lengths.append(np.diff(lines.offsets))
        words += words_at(block, lines.starts[first_sights(ids[-1], len(words))])
    return Sentences(np.concatenate(ids), offsets_of(np.concatenate(lengths))), words
