"""Say the same thing in other words: answer sets, SQL responses and translation."""

from typing import TYPE_CHECKING

from otherwords.lazy import lazy_exports

if TYPE_CHECKING:
    from otherwords.answers import AnswerSet, answer_set
    from otherwords.errors import InputError, OtherwordsError
    from otherwords.models import load
    from otherwords.sql import Description, check, describe
    from otherwords.translator import Candidate, Translator

__all__ = [
    "AnswerSet",
    "Candidate",
    "Description",
    "InputError",
    "OtherwordsError",
    "Translator",
    "answer_set",
    "check",
    "describe",
    "load",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "AnswerSet": "answers",
        "Candidate": "translator",
        "Description": "sql",
        "InputError": "errors",
        "OtherwordsError": "errors",
        "Translator": "translator",
        "answer_set": "answers",
        "check": "sql",
        "describe": "sql",
        "load": "models",
    },
)
