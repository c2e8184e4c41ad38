"""Training pairs as lower-case ids, with what is learned from their case before it is dropped."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords import progress
from otherwords.files.corpus import Pair
from otherwords.text.segmenting import learn_words
from otherwords.text.tokens import Tokenizer
from otherwords.text.truecase import Truecaser, lower_case
from otherwords.text.vocabulary import Sentences, Vocabulary


class TokenisedCorpus(NamedTuple):
    source: Sentences
    target: Sentences
    source_words: Vocabulary
    target_words: Vocabulary
    tokenizers: tuple[Tokenizer, Tokenizer]
    capitalised: NDArray[np.bool_]  # for each source token
    truecaser: Truecaser  # of the target


def tokenizers_for(pairs: Sequence[Pair], source: str, target: str) -> tuple[Tokenizer, Tokenizer]:
    return (
        Tokenizer(source, unspaced_words=learn_words([pair.source for pair in pairs])),
        Tokenizer(target, unspaced_words=learn_words([pair.target for pair in pairs])),
    )


def tokenise(pairs: Sequence[Pair], tokenizers: tuple[Tokenizer, Tokenizer]) -> TokenisedCorpus:
    source_language, target_language = (tokenizer.language for tokenizer in tokenizers)
    with progress.step("Tokenising"):
        words = Vocabulary()
        source = tokenizers[0].encode((pair.source for pair in pairs), words)
        capitalised = np.array([word.istitle() for word in words])[source.ids]
        source, source_words = lower_case(source, words, source_language)
        words = Vocabulary()
        target = tokenizers[1].encode((pair.target for pair in pairs), words)
        truecaser = Truecaser.train(target, words, target_language)
        target, target_words = lower_case(target, words, target_language)
    return TokenisedCorpus(source, target, source_words, target_words, tokenizers, capitalised, truecaser)
