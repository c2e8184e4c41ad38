"""Tokens that a translation must keep: numbers, addresses and symbols.

Each gets a mark, and a phrase pair is kept only if the marks on its two sides add up to the same. So a noisy
corpus cannot teach the model to change a number or drop a bracket.
"""

from collections.abc import Sequence
from unicodedata import digit

import numpy as np
import regex
import xxhash
from numpy.typing import NDArray

from otherwords.text.tokens import GLUE

_SYMBOL = regex.compile(r"[\d\p{S}\p{Pc}()\[\]{}&@#%*/\\]")
_DIGITS = regex.compile(r"\d+")
_THOUSANDS_MARK = regex.compile(r"(?<=\d)[.,](?=\d{3}(?!\d))")
_NUMBER = regex.compile(r"[\w.,:/\-°]+")


def verbatim_form(token: str) -> str:
    """What of `token` must survive translation. A number may change its separators, script and suffix.

    >>> [verbatim_form(token) for token in ["cat", ",", "3.5", "3,5", "1,000th", "१२", "a@b.org"]]
    ['', '', '3.5', '3.5', '1000', '12', 'a@b.org']
    """
    if token.isalpha() or not _SYMBOL.search(token.strip(GLUE)):
        return ""
    if token[0].isdigit() and _NUMBER.fullmatch(token):
        groups = _DIGITS.findall(_THOUSANDS_MARK.sub("", token))
        return ".".join("".join(str(digit(one, one)) for one in group) for group in groups)
    return token


def verbatim_marks(words: Sequence[str]) -> NDArray[np.int64]:
    forms = map(verbatim_form, words)
    return np.fromiter((xxhash.xxh32_intdigest(form.encode()) if form else 0 for form in forms), np.int64)
