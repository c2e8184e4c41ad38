"""Cutting a line into sentences."""

import re
from collections.abc import Collection

from otherwords.text.tokens import Tokenizer

_SENTENCE_END = re.compile(r"""(?<![.!?…])[.!?…]++["'”’»)]*+\s+|[。！？]+\s*""")
_LAST_WORD = re.compile(r"[\w.]*$")


def split_sentences(line: str, abbreviations: Collection[str] = ()) -> list[str]:
    """The sentences, each with the spaces after it. Case plays no part; `abbreviations` are in lower case.

    >>> split_sentences("Hi!  i saw Mr. Li, i.e. J. Li. He left.", {"mr"})
    ['Hi!  ', 'i saw Mr. Li, i.e. J. Li. ', 'He left.']
    """
    cuts = [0]
    for end in _SENTENCE_END.finditer(line):
        word = _LAST_WORD.findall(line, max(0, end.start() - 20), end.start())[0].lower()
        shortened = word in abbreviations or "." in word or (len(word) == 1 and word.isalpha())
        if end.end() < len(line) and not (end[0].startswith("..") or (end[0][0] == "." and shortened)):
            cuts.append(end.end())
    return [line[start:stop] for start, stop in zip(cuts, [*cuts[1:], len(line)], strict=True)]


def abbreviations(language: str) -> list[str]:
    """The words, in lower case, after which a full stop does not end a sentence."""
    return sorted({word.lower() for word in Tokenizer(language).abbreviations if " " not in word})
