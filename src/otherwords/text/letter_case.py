"""Changing case as a language does. Python's rules pair `I` with `i`, which in Turkish are two letters."""

from collections.abc import Callable
from typing import NamedTuple

from otherwords.text.languages import base_language


class LetterCase(NamedTuple):
    lower: Callable[[str], str] = str.lower
    title: Callable[[str], str] = str.title  # of one letter


_DOTTED = LetterCase(
    lambda text: text.replace("I", "ı").replace("İ", "i").lower(),
    lambda letter: letter.replace("i", "İ").title(),
)


def letter_case(language: str) -> LetterCase:
    """
    >>> letter_case("tr").lower("IŞIK İYİ"), letter_case("tr").title("i"), letter_case("en").title("i")
    ('ışık iyi', 'İ', 'I')
    """
    return _DOTTED if base_language(language) in ("az", "tr") else LetterCase()


def capitalises_nouns(language: str) -> bool:
    return base_language(language) in ("de", "gsw", "lb")
