"""Words and punctuation, with the spacing that puts them back together."""

import re
from dataclasses import dataclass
from unicodedata import category

# `\w` leaves out combining marks, which are letters to Indic scripts and Thai.
_MARKS = "".join(chr(code) for code in range(0x300, 0x1100) if category(chr(code)).startswith("M"))
_LETTERS = rf"[\w{_MARKS}]+"
TOKEN = re.compile(rf"{_LETTERS}(?:(?:[-'’]|(?<=\d)[.,:/](?=\d)){_LETTERS})*|[.!?…]+|\S")

START, END, PUNCT, ANY = "START", "END", "PUNCT", "ANY"


def is_word(text: str) -> bool:
    return text[:1].isalnum()


def split_words(text: str) -> list[str]:
    """The lower-case words that substitutions and pins are matched against.

    >>> split_words("Ligue-me às 10:30, está bem?")
    ['ligue-me', 'às', '10:30', 'está', 'bem']
    """
    return [token for token in TOKEN.findall(text.lower()) if is_word(token)]


@dataclass(eq=False, slots=True)
class Token:
    """A piece of output. `tags` has its lower-case text, lemma and grammar, for joins and bans to test."""

    text: str
    tags: frozenset[str]
    tight_left: bool = False
    tight_right: bool = False
