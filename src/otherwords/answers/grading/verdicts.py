"""What grading says of an answer."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from otherwords.answers.keys import answer_key

Verdict = Literal["right", "typo", "accent", "wrong"]


class Difference(NamedTuple):
    """A run of words. `op` is `same`, `changed`, `missing` (not typed) or `extra` (not expected)."""

    op: str
    typed: str
    expected: str


@dataclass(frozen=True, slots=True)
class Grade:
    """`closest` is the nearest accepted answer, if the set has any, and `diff` leads from `answer` to it.

    `matches` is `review` or `reject` when a wrong answer is one that the set lists with that status, give or
    take a slip. `note` explains the verdict in a sentence, where the diff does not.
    """

    verdict: Verdict
    answer: str
    closest: str | None
    diff: tuple[Difference, ...]
    matches: Literal["review", "reject"] | None = None
    note: str = ""

    @property
    def passed(self) -> bool:
        """Whether the answer is right, or wrong only by slips that are forgiven."""
        return self.verdict != "wrong"

    def __bool__(self) -> bool:
        return self.passed

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "answer": self.answer,
            "closest": self.closest,
            "diff": [difference._asdict() for difference in self.diff],
            "matches": self.matches,
            "note": self.note,
        }


def word_diff(typed: str, expected: str) -> tuple[Difference, ...]:
    """Words are compared by their keys, and shown as they were written.

    >>> [tuple(run) for run in word_diff("tenho um gata", "Eu tenho um gato.")]
    [('missing', '', 'Eu'), ('same', 'tenho um', 'tenho um'), ('changed', 'gata', 'gato.')]
    """
    (ours, our_keys), (theirs, their_keys) = _words(typed), _words(expected)
    names = {"equal": "same", "replace": "changed", "insert": "missing", "delete": "extra"}
    runs: list[Difference] = []
    for tag, start, end, their_start, their_end in Levenshtein.opcodes(our_keys, their_keys).as_list():
        run = Difference(names[tag], " ".join(ours[start:end]), " ".join(theirs[their_start:their_end]))
        if runs and "same" not in (run.op, runs[-1].op):
            _, before, their_before = runs.pop()
            run = Difference(
                "changed", f"{before} {run.typed}".strip(), f"{their_before} {run.expected}".strip()
            )
        runs.append(run)
    return tuple(runs)


def _words(text: str) -> tuple[list[str], list[str]]:
    words, keys = [], []
    for word in text.split():
        parts = answer_key(word).split()
        words += [word] if len(parts) == 1 else parts
        keys += parts
    return words, keys
