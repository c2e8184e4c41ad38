"""What every export is made of, and the spellings that a platform which compares whole strings needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from otherwords.answers.keys import answer_key
from otherwords.answers.sets import Answer, AnswerSet

_MARKS = re.compile(r"[^\w\s]+")
_CLOSING = re.compile(r"[\s.!?…。！？]*$")
# With more marks than this inside an answer, they are typed either all or not at all.
_MOST_OPTIONAL_MARKS = 3


@dataclass(frozen=True)
class Exercise:
    """`texts` has what the platform is to accept, the model answer first."""

    found: AnswerSet
    lesson: str
    answers: list[Answer]
    texts: list[str]


def spellings(text: str) -> list[str]:
    """The usual ways to type `text`. Each has its key, so `grade` calls each of them right.

    >>> spellings("Oi, tudo bem?")
    ['Oi, tudo bem?', 'Oi, tudo bem', 'Oi, tudo bem.', 'Oi tudo bem?', 'Oi tudo bem', 'Oi tudo bem.']
    """
    key, body = answer_key(text), _CLOSING.sub("", text)
    endings = dict.fromkeys([text[len(body) :], text[len(body) :].strip(), "", "."])
    forms = [start + ending for start in _with_optional_marks(body, key) for ending in endings]
    if re.search("['’“”]", text):
        straight = [form.translate(str.maketrans("’“”", '\'""')) for form in forms]
        forms += [*straight, *(form.replace("'", "’") for form in straight)]
    return [form for form in dict.fromkeys([text, *forms]) if answer_key(form) == key]


def _with_optional_marks(body: str, key: str) -> Iterator[str]:
    marks = [m for m in _MARKS.finditer(body) if answer_key(f"{body[: m.start()]} {body[m.end() :]}") == key]
    few = len(marks) <= _MOST_OPTIONAL_MARKS
    for dropped in (
        product((False, True), repeat=len(marks)) if few else [(d,) * len(marks) for d in (False, True)]
    ):
        form = body
        for mark, drop in reversed(list(zip(marks, dropped, strict=True))):
            form = f"{form[: mark.start()]} {form[mark.end() :]}" if drop else form
        yield re.sub(r" (?=[,;:])", "", " ".join(form.split())) if any(dropped) else form
