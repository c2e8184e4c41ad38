"""The slips of grammar and punctuation that a model learns from people."""

import re

from otherwords.sql.rewording.prompts import STAND_IN
from otherwords.sql.wording.english import capitalised, is_plural

_ARTICLE_OF_A_NAME = re.compile(rf"\bin the(?= {STAND_IN.pattern}(?:[.,]| (?:is|are|with|and)\b))")


def mended(text: str, grammar: str, *, is_first: bool = True, is_last: bool = True) -> str:
    """`is_first` and `is_last` say that no set phrase comes before or after it.

    >>> mended("there is no ships ,, really", "There are no ships.")
    'There are no ships, really.'
    >>> mended('The " sold to " value is " Oslo".', "")
    'The "sold to" value is " Oslo".'
    """
    text = re.sub(r"([,.;:])\1+", r"\1", re.sub(r" (?=[.,;:])", "", text))
    text = re.sub(r'"([^"]*)"', _tightly_quoted, text)
    text = _ARTICLE_OF_A_NAME.sub("in", text)
    text = _agreeing(capitalised(text) if is_first else text, grammar)
    return text + "." * ((is_last and text[-1:].isalnum()) or text.endswith(('"', ")")))


def _tightly_quoted(quoted: re.Match[str]) -> str:
    """A stand-in keeps the space before it, which is part of its subword."""
    return quoted[0] if STAND_IN.search(quoted[1]) else f'"{quoted[1].strip()}"'


def _agreeing(text: str, grammar: str) -> str:
    text = re.sub(r"(?<=ere is the )((?:result )?table) (?=shows)", r"\1 that ", text)
    if one := re.match(rf"Here is (the \w+\b|{STAND_IN.pattern})", grammar):
        text = re.sub(rf"(?<=ere )are (?={one[1]}\b(?! and|,))", "is ", text)
    subject = re.match(r"Here are the ((?:\w+ ){1,4}?)(?:of|for|about)\b", text)
    if subject and not any(word in ("and", "some") or is_plural(word.lower()) for word in subject[1].split()):
        text = text.replace("are", "is", 1)
    return re.sub(r"(?<=here )is (no (\w+))", lambda m: f"{'are' if is_plural(m[2]) else 'is'} {m[1]}", text)
