"""Say the same thing in other words: answer sets, SQL responses and translation."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that describing a query does not pay for numba.
_EXPORTS = {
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
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
