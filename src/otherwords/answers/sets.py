"""An answer set: a prompt, and the translations that a learner could rightly type."""

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args

from otherwords.answers.keys import answer_key

if TYPE_CHECKING:
    from otherwords.answers.grading.grader import Grader
    from otherwords.answers.grading.lexicon import Lexicon
    from otherwords.answers.grading.verdicts import Grade

FORMAT_VERSION = 1

Status = Literal["accept", "review", "reject"]
STATUSES: tuple[Status, ...] = get_args(Status)
# A course's own columns sit beside these in a stored set.
SET_FIELDS = ("version", "id", "prompt", "from", "to", "answers")

# Among an answer's `sources`: it is a reference or grew from one; the author decided on it; learners type it.
REFERENCE, AUTHOR, LEARNERS = "reference", "author", "learners"

_SHOWN_IN_NOTEBOOK = 50


@dataclass(frozen=True, slots=True)
class Answer:
    """One translation.

    `weight` is the share of learners expected to type it, and `confidence` the probability that it is right.
    `sources` says what proposed it. Each of `choices` is a variation that was applied, as `kind: detail`.
    """

    text: str
    weight: float = 1.0
    confidence: float = 1.0
    status: Status = "accept"
    sources: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text

    @property
    def why(self) -> str:
        """Why this answer is in its set, for people to read."""
        return "; ".join(self.choices) or ", ".join(self.sources)

    @property
    def is_reference(self) -> bool:
        return REFERENCE in self.sources and not self.choices

    @property
    def reviewed(self) -> bool:
        """Whether a person wrote it, or has decided on it."""
        return self.is_reference or AUTHOR in self.sources

    def to_dict(self) -> dict[str, Any]:
        record = {
            "text": self.text,
            "weight": float(f"{self.weight:.6g}"),
            "confidence": round(float(self.confidence), 4),
            "status": self.status,
            "sources": list(self.sources),
        }
        return {**record, "choices": list(self.choices)} if self.choices else record


@dataclass(frozen=True, repr=False)
class AnswerSet:
    """A prompt and its answers, in the order they are shown. `columns` holds the course's other columns.

    >>> cat = AnswerSet("cat", "A cat.", "en", "pt", (Answer("Um gato."), Answer("Gato.", status="review")))
    >>> cat.accepted, len(cat), "um gato" in cat, "Gato." in cat
    (['Um gato.'], 2, True, False)
    """

    id: str
    prompt: str
    source: str
    target: str
    answers: tuple[Answer, ...] = ()
    columns: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __len__(self) -> int:
        return len(self.answers)

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers)

    def __getitem__(self, index: int | slice) -> Any:
        return self.answers[index]

    def __contains__(self, text: object) -> bool:
        """Whether `text` is an accepted answer, whatever its case and punctuation."""
        found = self.find(str(text))
        return found is not None and found.status == "accept"

    def find(self, text: str) -> Answer | None:
        """The answer, of any status, that has the same key as `text`."""
        return self._by_key.get(answer_key(text))

    @cached_property
    def _by_key(self) -> dict[str, Answer]:
        return {answer_key(answer.text): answer for answer in reversed(self.answers)}

    def grade(self, answer: str, lexicon: "Lexicon | None" = None) -> "Grade":
        """Whether a learner's `answer` is `right`, has a `typo` or a wrong `accent`, or is `wrong`.

        >>> cat = AnswerSet("cat", "A cat.", "en", "pt", (Answer("Um gato."),))
        >>> [cat.grade(answer).verdict for answer in ("um gato", "Um gtao.", "Um gáto.", "Um gata.")]
        ['right', 'typo', 'accent', 'wrong']
        """
        return self._grader.grade(answer, lexicon)

    @cached_property
    def _grader(self) -> "Grader":
        from otherwords.answers.grading.grader import Grader

        return Grader(self)

    def listed(self, column: str) -> list[str]:
        """The texts in a column such as `keep` or `wrong`."""
        value = self.columns.get(column)
        return [text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str)]

    def texts(self, *statuses: Status) -> list[str]:
        """The answers with one of `statuses`; by default, all but the rejected ones."""
        return [answer.text for answer in self.answers if answer.status in (statuses or ("accept", "review"))]

    @property
    def accepted(self) -> list[str]:
        return self.texts("accept")

    def to_dict(self) -> dict[str, Any]:
        """The stored form. `pandas.DataFrame(found.to_dict()["answers"])` gives a row for each answer."""
        return {
            "version": FORMAT_VERSION,
            "id": self.id,
            "prompt": self.prompt,
            "from": self.source,
            "to": self.target,
            **{name: value for name, value in self.columns.items() if name not in SET_FIELDS},
            "answers": [answer.to_dict() for answer in self.answers],
        }

    @property
    def summary(self) -> str:
        counts = {status: len(self.texts(status)) for status in STATUSES}
        parts = [f"{counts['accept']} accepted", f"{counts['review']} to review"]
        return ", ".join([*parts, f"{counts['reject']} rejected"] if counts["reject"] else parts)

    def __repr__(self) -> str:
        return f"<AnswerSet {self.prompt!r} ({self.source} to {self.target}): {self.summary}>"

    def _repr_html_(self) -> str:
        rows = [_html_row("th", "answer", "status", "weight", "confidence", "why")]
        for answer in self.answers[:_SHOWN_IN_NOTEBOOK]:
            figures = f"{answer.weight:.1%}", f"{answer.confidence:.0%}"
            rows.append(_html_row("td", answer.text, answer.status, *figures, answer.why))
        hidden = len(self) - _SHOWN_IN_NOTEBOOK
        return (
            f"<div class='tex2jax_ignore mathjax_ignore'>"
            f"<p><b>{html.escape(self.prompt)}</b> {self.summary}</p>"
            f"<table>{''.join(rows)}</table>{f'<p>and {hidden} more</p>' if hidden > 0 else ''}</div>"
        )


def _html_row(tag: str, *cells: str) -> str:
    return (
        f"<tr>{''.join(f'<{tag} style=text-align:left>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"
    )
