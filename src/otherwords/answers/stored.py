"""Reading the answer sets that `--format jsonl` wrote."""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from pathlib import PurePath
from typing import Any
from unicodedata import normalize

from rapidfuzz import fuzz, process

from otherwords.answers.keys import answer_key
from otherwords.answers.sets import FORMAT_VERSION, SET_FIELDS, STATUSES, Answer, AnswerSet
from otherwords.errors import InputError
from otherwords.files.jsonl import Record, parse_record
from otherwords.files.lines import StrPath, read_lines

_REMEDY = "Pass a file written by `otherwords answers --format jsonl`."
_LEAST_LIKENESS = 60  # of 100


def read_sets(path: StrPath) -> Iterator[AnswerSet]:
    """The sets in a file, with the author's decisions applied."""
    from otherwords.answers.decisions.book import Book  # which reads the sets through this module

    return iter(Book(path).values())


class StoredSets(Mapping[str, AnswerSet]):
    """The sets of a file by id, as they were built. Each is parsed when it is first asked for.

    `outlines` has every set cut short after its first answer, which is enough to tell which set it is.
    """

    def __init__(self, path: StrPath):
        if PurePath(path).suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise InputError("is a spreadsheet. Build its sets first: `answers -i FILE -o sets.jsonl`.", path)
        self._path = path
        self.outlines: dict[str, AnswerSet] = {}
        self._numbers: dict[str, int] = {}
        self._sets: dict[str, AnswerSet | str] = {}
        for number, line in enumerate(read_lines(path), 1):
            if not line.strip():
                continue
            outline = _outline(line)
            found = self._parse(line, number) if outline is None else outline
            if (first := self._numbers.setdefault(found.id, number)) != number:
                raise InputError(f"the id {found.id!r} is also on line {first}. Keep one.", path, number)
            self.outlines[found.id], self._sets[found.id] = found, found if outline is None else line

    def __len__(self) -> int:
        return len(self._sets)

    def __iter__(self) -> Iterator[str]:
        return iter(self._sets)

    def __contains__(self, id: object) -> bool:
        return id in self._sets

    def __getitem__(self, id: str) -> AnswerSet:
        found = self._sets[id]
        if isinstance(found, str):
            found = self._sets[id] = self._parse(found, self._numbers[id])
        return found

    def ids_of_prompt(self, prompt: str) -> list[str]:
        ids = self._by_prompt.get(answer_key(prompt), [])
        return [id for id in ids if self.outlines[id].prompt == prompt] or ids

    def closest_name(self, name: str) -> str | None:
        """The id or prompt that `name` is most like, if it is like any."""
        found = process.extractOne(name, self._names, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        return found[0] if found else None

    @cached_property
    def _names(self) -> list[str]:
        return [*self.outlines, *(found.prompt for found in self.outlines.values())]

    @cached_property
    def _by_prompt(self) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for found in self.outlines.values():
            ids.setdefault(answer_key(found.prompt), []).append(found.id)
        return ids

    def _parse(self, line: str, number: int) -> AnswerSet:
        try:
            return set_from_dict(parse_record(line))
        except InputError as error:
            remedy = "" if line.lstrip().startswith("{") else f" {_REMEDY}"
            raise InputError(error.message + remedy, self._path, number) from None


def _outline(line: str) -> AnswerSet | None:
    """For lines as we write them, with `answers` last. Inside a string, a quote would have a backslash."""
    cut = line.find('}, {"text": ')
    if cut < 0 or not line.endswith("}]}"):
        return None
    try:
        return set_from_dict(parse_record(line[:cut] + "}]}"))
    except InputError:
        return None


def set_from_dict(record: Record) -> AnswerSet:
    """The reverse of `AnswerSet.to_dict`."""
    if "action" in record and not isinstance(record.get("answers"), list):
        raise InputError("holds decisions. Pass the sets that it lies beside.")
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
    number = _field(record, name, int | float | Decimal, "a number")
    if not 0 <= number <= min(most, 1e300):
        raise InputError(f"`{name}` is {number}, which is out of range. {_REMEDY}")
    return float(number)
