"""What cleaning needs to know of each sentence, from one pass over its bytes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block
from otherwords.corpus.characters import SPACE, SYMBOL, fold, folding_table, letters_worth, read_character
from otherwords.kernel import kernel
from otherwords.text.hashing import SEED

NO_WORDS = SEED
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # used as in FNV-1a, for half the work of `extend_hash`


class Measures(NamedTuple):
    """Each is (n_pairs, 2)."""

    n_words: NDArray[np.int64]  # between spaces
    length: NDArray[np.int64]  # in characters, with East Asian ones counting for more
    text_hash: NDArray[np.uint64]
    key: NDArray[np.uint64]  # a hash of the lower-cased letters and digits; NO_WORDS if there are none


def measure(block: Block) -> Measures:
    shape = block.n_pairs, 2
    measures = Measures(
        np.empty(shape, np.int64),
        np.empty(shape, np.int64),
        np.empty(shape, np.uint64),
        np.empty(shape, np.uint64),
    )
    _measure(block, folding_table(), measures)
    return measures


@kernel
def _measure(block: Block, table: NDArray[np.uint16], measures: Measures) -> None:
    for side in range(len(block.bounds) - 1):
        at, stop = block.bounds[side], block.bounds[side + 1] - 1
        n_words, length, text_hash, key, after_space = 0, stop - at, NO_WORDS, NO_WORDS, True
        while at < stop:
            code = np.int64(block.data[np.uint64(at)])
            if code < 0x80:
                folded, at = np.int64(table[np.uint64(code)]), at + 1
            else:
                code, after = read_character(block.data, at)
                folded, length, at = fold(table, code), length + letters_worth(code) - (after - at), after
            n_words += after_space & (folded != SPACE)
            after_space = folded == SPACE
            text_hash = (text_hash ^ np.uint64(code)) * _MULTIPLIER
            key = (key ^ np.uint64(folded)) * _MULTIPLIER if folded > SYMBOL else key
        place = side // 2, side % 2
        measures.n_words[place], measures.length[place] = n_words, length
        measures.text_hash[place], measures.key[place] = text_hash, key
