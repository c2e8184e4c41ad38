"""The choices that an answer makes, which are what an author can settle for many answers at once."""

from otherwords.answers.grading.verdicts import word_diff
from otherwords.answers.keys import answer_key
from otherwords.answers.sets import AUTHOR, LEARNERS, REFERENCE, Answer, AnswerSet


def choices_of(answer: Answer, found: AnswerSet) -> tuple[str, ...]:
    """The changes to a reference that made it, or else how it differs from the set's first answer."""
    if REFERENCE in answer.sources or not set(answer.sources) - {AUTHOR, LEARNERS}:
        return answer.choices
    runs = word_diff(answer_key(answer.text), answer_key(found.answers[0].text))
    choices = []
    for before, run in zip([None, *runs], runs, strict=False):
        # The same word may be welcome in one place and not in another.
        place = f"after {before.typed.split()[-1]}" if before and before.typed else "at the start"
        if run.op == "changed":
            choices.append(f"wording: {run.expected} → {run.typed}")
        elif run.op != "same":
            choices.append(f"wording: {f'add {run.typed}' if run.typed else f'drop {run.expected}'} {place}")
    return tuple(choices)
