"""Answer sets: every translation that a learner could rightly type."""

from typing import TYPE_CHECKING

from otherwords.lazy import lazy_exports

if TYPE_CHECKING:
    from otherwords.answers.builder import AnswerBuilder, answer_set
    from otherwords.answers.course import read_course
    from otherwords.answers.exports.export import export_sets
    from otherwords.answers.grading.lexicon import Lexicon
    from otherwords.answers.grading.verdicts import Grade
    from otherwords.answers.learning.train import train_answers
    from otherwords.answers.output import write_sets
    from otherwords.answers.sets import Answer, AnswerSet
    from otherwords.answers.stored import read_sets

__all__ = [
    "Answer",
    "AnswerBuilder",
    "AnswerSet",
    "Grade",
    "Lexicon",
    "answer_set",
    "export_sets",
    "read_course",
    "read_sets",
    "train_answers",
    "write_sets",
]
__getattr__ = lazy_exports(
    __name__,
    {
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
    },
)
