"""Answer sets: every translation that a learner could rightly type."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that reading a stored set does not pay for NumPy or a language pack.
_EXPORTS = {
    "Answer": "sets",
    "AnswerBuilder": "builder",
    "AnswerSet": "sets",
    "Grade": "grading.verdicts",
    "Lexicon": "grading.lexicon",
    "answer_set": "builder",
    "export_sets": "exports.export",
    "read_course": "course",
    "read_sets": "stored",
    "train_answers": "learning.train",
    "write_sets": "output",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
