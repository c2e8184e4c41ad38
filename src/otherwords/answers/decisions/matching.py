"""Which set each record is about, now that the course may have changed.

An id alone is never enough: ids that are row numbers pass to other prompts when a row is added.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from rapidfuzz import fuzz

from otherwords.answers.keys import answer_key
from otherwords.answers.sets import AnswerSet
from otherwords.files.jsonl import Record

_LEAST_LIKENESS = 85


class Subject(NamedTuple):
    """A prompt as it stood when a decision was made. `reference` is its first."""

    id: str
    prompt: str
    source: str
    target: str
    reference: str

    @classmethod
    def of_set(cls, found: AnswerSet) -> "Subject":
        reference = next((answer.text for answer in found[:1] if answer.is_reference), "")
        return cls(found.id, found.prompt, found.source, found.target, reference)

    @classmethod
    def of_record(cls, record: Record) -> "Subject":
        return cls(record["id"], record["prompt"], record["from"], record["to"], record.get("reference", ""))

    def to_dict(self) -> Record:
        return dict(zip(("id", "prompt", "from", "to", "reference"), self, strict=True))

    def is_comparable(self, other: "Subject") -> bool:
        """`pt` goes with `pt-BR`, but what is right in `pt-BR` may be wrong in `pt-PT`."""
        ours, theirs = sorted([f"{self.target}-", f"{other.target}-"], key=len)
        return theirs.startswith(ours)


def _wording(subject: Subject) -> Hashable:
    return answer_key(subject.prompt), "?" in subject.prompt


class Matcher:
    def __init__(self, sets: Iterable[AnswerSet]):
        self._now = {found.id: Subject.of_set(found) for found in sets}
        self._indexes: dict[Callable[[Subject], Hashable], dict[Hashable, list[Subject]]] = {}

    def id_of(self, then: Subject) -> str | None:
        """The set with the same prompt or, if the prompt has been reworded, with the same reference."""
        if self._now.get(then.id) == then:
            return then.id
        alike = self._with_same(_wording, then)
        if not alike and then.reference:
            alike = [
                now
                for now in self._with_same(_reference, then)
                if now.id == then.id or fuzz.ratio(now.prompt, then.prompt) >= _LEAST_LIKENESS
            ]
        elif len(alike) > 1:
            alike = [now for now in alike if _reference(now) == _reference(then)] or alike
        elif alike and alike[0].id != then.id and then.reference and _reference(alike[0]) != _reference(then):
            # Another exercise on the same prompt, such as the formal one, is all that is left.
            return None
        alike = [now for now in alike if now.id == then.id] or alike
        return alike[0].id if len(alike) == 1 else None

    def _with_same(self, key: Callable[[Subject], Hashable], then: Subject) -> list[Subject]:
        if key not in self._indexes:
            self._indexes[key] = defaultdict(list)
            for now in self._now.values():
                self._indexes[key][key(now)].append(now)
        return [now for now in self._indexes[key].get(key(then), []) if now.is_comparable(then)]


def _reference(subject: Subject) -> Hashable:
    return answer_key(subject.reference)
