"""Reading the answer sets that `--format jsonl` wrote."""

import math
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from otherwords.answers.sets import FORMAT_VERSION, SET_FIELDS, STATUSES, Answer, AnswerSet
from otherwords.errors import InputError
from otherwords.files.jsonl import Record, read_jsonl
from otherwords.files.lines import StrPath

_REMEDY = "Pass a file written by `otherwords answers --format jsonl`."


def read_sets(path: StrPath) -> Iterator[AnswerSet]:
    """The sets in a file, with the statuses that it has."""
    first_lines: dict[str, int] = {}
    for line, record in read_jsonl(path):
        try:
            found = set_from_dict(record)
        except InputError as error:
            raise InputError(error.message, path, line) from None
        if first_lines.setdefault(found.id, line) != line:
            raise InputError(
                f"the id {found.id!r} is also on line {first_lines[found.id]}. Keep one.", path, line
            )
        yield found


def set_from_dict(record: Record) -> AnswerSet:
    """The reverse of `AnswerSet.to_dict`."""
    version = _field(record, "version", int, "a whole number")
    if version > FORMAT_VERSION:
        raise InputError(
            f"has format version {version}; this release reads up to {FORMAT_VERSION}. Upgrade otherwords."
        )
    return AnswerSet(
        id=str(_field(record, "id", str | int, "text")),
        prompt=_text(record, "prompt"),
        source=_text(record, "from"),
        target=_text(record, "to"),
        answers=tuple(map(_answer, _field(record, "answers", list, "a list"))),
        columns={name: value for name, value in record.items() if name not in SET_FIELDS},
    )


def _answer(record: Any) -> Answer:
    if not isinstance(record, dict):
        raise InputError(f"each of `answers` must be an object. {_REMEDY}")
    if record.get("status") not in STATUSES:
        raise InputError(f"an answer has the status {record.get('status')!r}. Use {', '.join(STATUSES)}.")
    return Answer(
        text=_text(record, "text"),
        weight=_number(record, "weight", math.inf),
        confidence=_number(record, "confidence", 1),
        status=record["status"],
        sources=_texts(record, "sources"),
        choices=_texts(record, "choices"),
    )


def _field(record: Record, name: str, kind: Any, described: str) -> Any:
    if not isinstance(record.get(name), kind) or isinstance(record[name], bool):
        raise InputError(f"`{name}` {f'must be {described}' if name in record else 'is missing'}. {_REMEDY}")
    return record[name]


def _text(record: Record, name: str) -> str:
    text = " ".join(normalize("NFC", _field(record, name, str, "text")).split())
    if not text:
        raise InputError(f"`{name}` is empty. {_REMEDY}")
    return text


def _texts(record: Record, name: str) -> tuple[str, ...]:
    texts = record.get(name, [])
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"`{name}` must be a list of texts. {_REMEDY}")
    return tuple(texts)


def _number(record: Record, name: str, most: float) -> float:
    number = _field(record, name, int | float, "a number")
    if not 0 <= number <= min(most, 1e300):
        raise InputError(f"`{name}` is {number}, which is out of range. {_REMEDY}")
    return float(number)
