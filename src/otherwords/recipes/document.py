"""A recipe's TOML: its tables, the overlays on them, and where each setting was written."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from otherwords.errors import InputError
from otherwords.files.lines import read_text

Keys = tuple[str, ...]
Tables = dict[str, Any]

_PART = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_KEYS = rf"{_PART}(?:\s*\.\s*{_PART})*"
_LINE = re.compile(rf"\s*(?:\[\[?\s*(?P<table>{_KEYS})\s*\]\]?\s*(?:#.*)?$|(?P<key>{_KEYS})\s*=)")


class Place(NamedTuple):
    path: str
    line: int | None = None


@dataclass(frozen=True)
class Document:
    tables: Tables
    places: Mapping[Keys, Place]  # () has the file itself

    def error(self, keys: Keys, message: str) -> InputError:
        """An error at `keys`, or at the nearest table around them whose place is known."""
        known = next(keys[:n] for n in range(len(keys), -1, -1) if keys[:n] in self.places)
        name = ".".join(keys[1:] if keys[:1] == ("stages",) and len(keys) > 1 else keys)
        return InputError(f"{name}: {message}" if name else message, *self.places[known])

    def part(self, keys: Keys) -> "Document":
        tables = self.tables
        for key in keys:
            tables = tables[key]
        places = {at[len(keys) :]: place for at, place in self.places.items() if at[: len(keys)] == keys}
        return Document(tables, {(): self.places[()], **places})

    def overlaid(self, keys: Keys, other: "Document") -> "Document":
        """With `other` laid over the table at `keys`. Tables merge, and all else is replaced."""
        places = {
            (*keys, *at): place
            for at, place in other.places.items()
            if (*keys, *at) not in self.places or not isinstance(other.part(at).tables, dict)
        }
        return Document(merged(self.tables, _nested(keys, other.tables)), {**self.places, **places})


def merged(under: Tables, over: Tables) -> Tables:
    """
    >>> merged({"a": {"b": 1, "c": [1]}}, {"a": {"c": [2]}})
    {'a': {'b': 1, 'c': [2]}}
    """
    both = dict(under)
    for key, value in over.items():
        mergeable = isinstance(value, dict) and isinstance(under.get(key), dict)
        both[key] = merged(under[key], value) if mergeable else value
    return both


def _nested(keys: Keys, value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _all_keys(tables: Tables, above: Keys = ()) -> Iterator[Keys]:
    for key, value in tables.items():
        yield (*above, key)
        if isinstance(value, dict):
            yield from _all_keys(value, (*above, key))


def _split(keys: str) -> Keys:
    return tuple(part.strip("\"'") for part in re.findall(_PART, keys))


def read_document(path: str) -> Document:
    text = read_text(path)
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        reason, line = (found[1], int(found[2])) if found else (str(error), None)
        raise InputError(f"is not valid TOML: {reason}. Correct it.", path, line) from None
    lines = _first_lines(text)
    places: dict[Keys, Place] = {(): Place(path)}
    for keys in _all_keys(tables):
        places[keys] = Place(path, lines[keys]) if keys in lines else places[keys[:-1]]
    return Document(tables, places)


def _first_lines(text: str) -> dict[Keys, int]:
    """tomllib keeps no line numbers. These are for messages only, so a scan of the lines' starts will do."""
    lines: dict[Keys, int] = {}
    table: Keys = ()
    for number, line in enumerate(text.split("\n"), 1):
        if found := _LINE.match(line):
            table = _split(found["table"]) if found["table"] else table
            keys = (*table, *_split(found["key"] or ""))
            for n in range(1, len(keys) + 1):
                lines.setdefault(keys[:n], number)
    return lines


def read_assignment(text: str) -> Document:
    """What `--set` takes. A value that is not TOML is text.

    >>> read_assignment("nmt.settings.steps=10").tables, read_assignment("pb.dev=my file.tsv").tables
    ({'nmt': {'settings': {'steps': 10}}}, {'pb': {'dev': 'my file.tsv'}})
    """
    place = Place(f"--set {text}")
    found = re.fullmatch(rf"\s*({_KEYS})\s*=(.*)", text)
    if not found:
        raise InputError("is not an assignment. Write STAGE.SETTING=VALUE.", *place)
    try:
        value = tomllib.loads(f"value = {found[2]}")["value"]
    except tomllib.TOMLDecodeError:
        value = found[2].strip()
    tables = _nested(_split(found[1]), value)
    return Document(tables, dict.fromkeys([(), *_all_keys(tables)], place))
