"""Whether two spellings are the same name: "Italy" and "Italian", "HR" and "Human Resources"."""

import re

from otherwords.sql.checking.cells import fold
from otherwords.sql.checking.lexicon import other_names
from otherwords.sql.checking.vocabulary import FUNCTION_WORDS, stem

MAX_ABBREVIATION = 5

_MIN_SHARED_LETTERS = 4
_MAX_WORDS_COMPARED = 8
_ENDING = re.compile(r"(ians?|ans?|ese|ish|ing|able?|ed|ers?|ors?|ia|al|land|[aeioys])$")


def is_variant(word: str, other: str) -> bool:
    """
    >>> [is_variant(*pair) for pair in (("italian", "italy"), ("french", "france"), ("austria", "australia"))]
    [True, True, False]
    """
    one, two = stem(word), stem(other)
    if one == two or two in other_names(word) or f"{one}ed" == other or f"{two}ed" == word:
        return True
    return len(root := _ENDING.sub("", word)) >= _MIN_SHARED_LETTERS and root == _ENDING.sub("", other)


def initials(words: list[str]) -> str:
    return "".join(word[0] for word in words if word not in FUNCTION_WORDS)


def abbreviates(short: str, words: list[str]) -> bool:
    """Whether `short` is the initials of a run of `words`, or the start of one of them."""
    is_start = any(word.startswith(short) and word not in FUNCTION_WORDS for word in words)
    return 1 < len(short) <= MAX_ABBREVIATION and short.isalpha() and (is_start or short in initials(words))


def is_said(value: str, words: list[str]) -> bool:
    """Whether folded `words` have `value` among them, in some form."""
    parts = re.findall(r"[^\W_]+", fold(value))
    key = "".join(parts)
    if not key or (len(key) >= _MIN_SHARED_LETTERS and key in "".join(words)):
        return True
    runs = {"".join(words[i : i + n]) for n in (1, 2, 4) for i in range(len(words))}
    if any(is_variant(key, run) for run in runs) or (len(initials(parts)) > 1 and initials(parts) in words):
        return True
    is_short_form = (value.isupper() and not other_names(key)) or len(key) >= _MIN_SHARED_LETTERS
    if is_short_form and abbreviates(key, words):
        return True
    needed = [part for part in parts if part not in FUNCTION_WORDS] or parts
    return all(any(is_variant(part, word) for word in words) for part in needed[:_MAX_WORDS_COMPARED])
