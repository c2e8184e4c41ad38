"""JSON Lines: one object a line."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from otherwords.errors import InputError
from otherwords.files.lines import StrPath, read_lines

Record = dict[str, Any]


def read_jsonl(path: StrPath) -> Iterator[tuple[int, Record]]:
    """Each object with its line number. Blank lines are skipped."""
    return parse_jsonl(read_lines(path), path)


def parse_jsonl(lines: Iterable[str], path: StrPath) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield number, parse_record(line, path, number)


def parse_record(line: str, path: StrPath | None = None, number: int | None = None, **options: Any) -> Record:
    """The object on one line. `options` go to `json.loads`.

    >>> parse_record('{"id": 1, "id": 2}', "a.jsonl", 7)
    Traceback (most recent call last):
    otherwords.errors.InputError: a.jsonl:7: the key 'id' is there twice. Keep one, or give it a list.
    """
    try:
        record = json.loads(line, object_pairs_hook=_without_repeats, **options)
        if "\\ud" in line or "\\uD" in line:
            json.dumps(record, ensure_ascii=False, default=str).encode()
    except InputError as error:
        problem = error.message
    except UnicodeEncodeError:
        problem = "has half of a \\u surrogate pair. Complete or remove it."
    except json.JSONDecodeError as error:
        problem = f"is not JSON ({error.msg}: column {error.pos + 1}). Put one whole object on each line."
    except (ValueError, RecursionError):
        problem = "has a number too long, or nesting too deep, to read. Write that value as text."
    else:
        if isinstance(record, dict):
            return record
        problem = "is not a JSON object. Put one {...} on each line, with no [ ] around them."
    raise InputError(problem, path, number)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key!r} is there twice. Keep one, or give it a list.")
    return record


def write_record(record: Mapping[str, Any], stream: TextIO) -> None:
    line = json.dumps(record, ensure_ascii=False)
    # Many readers end a line at these three.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    stream.write(line + "\n")
