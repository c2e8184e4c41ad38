"""Words for comparing domains: lower-cased runs of letters and digits, and single symbols, as hashes.

This is cruder than the tokeniser, but the same for every language, and makes no Python strings.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block
from otherwords.corpus.characters import SPACE, SYMBOL, fold, folding_table, is_unspaced, read_character
from otherwords.kernel import kernel
from otherwords.text.hashing import SEED, extend_hash


class Words(NamedTuple):
    """Sentence `i` is `hashes[offsets[i]:offsets[i + 1]]`."""

    hashes: NDArray[np.uint64]
    offsets: NDArray[np.int64]


def words_of(block: Block, side: int) -> Words:
    """Side 0 is the source and 1 the target."""
    words = Words(np.empty(len(block.data) + 1, np.uint64), np.zeros(block.n_pairs + 1, np.int64))
    _split(block, side, folding_table(), words)
    return Words(words.hashes[: words.offsets[-1]], words.offsets)


@kernel
def _split(block: Block, side: int, table: NDArray[np.uint16], words: Words) -> None:
    n_words = 0
    for pair in range(len(words.offsets) - 1):
        at, stop = block.bounds[2 * pair + side], block.bounds[2 * pair + side + 1] - 1
        so_far, in_word = SEED, False
        while at < stop:
            code, at = read_character(block.data, at)
            folded = fold(table, code)
            is_letter = (folded > SYMBOL) & (not is_unspaced(code))
            continues = in_word & is_letter
            so_far = extend_hash(so_far if continues else SEED, folded if is_letter else code)
            n_words += (folded != SPACE) & (not continues)
            # A space writes past the last word, which spares a branch.
            words.hashes[np.uint64(n_words - (folded != SPACE))] = so_far
            in_word = is_letter
        words.offsets[pair + 1] = n_words
