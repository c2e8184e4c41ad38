"""The way between text and a model's ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from otherwords.phrase.names import capitalised_by_choice
from otherwords.text.tokens import Tokenizer
from otherwords.text.truecase import Truecaser
from otherwords.text.vocabulary import Vocabulary

PASS_THROUGH = -1


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    source_tokenizer: Tokenizer
    target_tokenizer: Tokenizer
    source_words: Vocabulary  # both in lower case
    target_words: Vocabulary
    names: NDArray[np.bool_]  # see `names`
    truecaser: Truecaser

    def source_ids(self, tokens: Sequence[str]) -> NDArray[np.int32]:
        lowered = map(self.source_tokenizer.lower, tokens)
        ids = np.array([self.source_words.get(word, PASS_THROUGH) for word in lowered], np.int32)
        for place in capitalised_by_choice(tokens):
            if ids[place] != PASS_THROUGH and self.names[ids[place]]:
                ids[place] = PASS_THROUGH
        return ids
