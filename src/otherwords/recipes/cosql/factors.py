"""Linguistic factors: each word as `word|lemma|tag`, with Penn Treebank tags from TextBlob's lexicon.

The paper gave them up because they were hard to remove. Here a bar inside a word is escaped, so the text up
to the first bar is always the word.
"""

import string
from collections.abc import Sequence
from urllib.parse import unquote

from otherwords.neural.extras import require_train_extra


def add_factors(words: Sequence[str]) -> list[str]:
    """
    >>> add_factors(["Singers", "sang", "||"])
    ['Singers|singer|NNS', 'sang|sing|VBD', '%7C%7C|%7C%7C|NN']
    """
    require_train_extra("tagging parts of speech", "textblob")
    from simplemma import lemmatize
    from textblob.en import parser

    bare = [word.strip(string.punctuation) or word for word in words]
    return [
        "|".join(map(_escaped, (word, lemmatize(core.lower(), lang="en"), tag)))
        for word, (core, tag) in zip(words, parser.find_tags(bare), strict=True)
    ]


def remove_factors(words: Sequence[str]) -> list[str]:
    """A model may write too few factors, or too many.

    >>> remove_factors(["a%7Cb|a|NN", "sang", "|be|VBZ", "50%25|50|CD|CD"])
    ['a|b', 'sang', '50%']
    """
    return [word for factored in words if (word := unquote(factored.partition("|")[0]))]


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("|", "%7C")
