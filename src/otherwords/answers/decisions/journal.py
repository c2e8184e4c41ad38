"""The decisions file: JSONL that is only ever appended to.

Each append is one write, so several processes need no lock. One that is killed may leave half a line, which
nobody was told had been saved. The next append ends that line with a mark, and readers pass over it.
"""

import io
import os
import re
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from otherwords.answers.sets import STATUSES
from otherwords.errors import InputError
from otherwords.files.jsonl import Record, parse_record, write_record
from otherwords.files.lines import StrPath, decode

VERSION = 1
SUFFIX = ".decisions.jsonl"

_START = b'{"version": '
_CANCELLED = b"\x18"
_TEXTS = {
    "decide": ("key", "id", "prompt", "from", "to"),
    "count": ("key", "id", "prompt", "from", "to", "log"),
    "undo": ("key", "undoes"),
}


def decisions_path(sets: StrPath) -> Path:
    """
    >>> decisions_path("course.jsonl.gz").name
    'course.decisions.jsonl'
    """
    return Path(sets).parent / (course_name(sets) + SUFFIX)


def course_name(sets: StrPath) -> str:
    return re.sub(r"(?i)(\.jsonl)?(\.gz)?$", "", Path(sets).name)


def refuse_decisions_file(output: StrPath) -> None:
    if str(output).lower().endswith(SUFFIX):
        raise InputError("is named as a file of decisions, which is never replaced. Choose another.", output)


class Journal:
    def __init__(self, path: Path):
        self.path = path
        self._n_bytes = self._n_lines = 0

    def read_new(self) -> list[Record]:
        """The records that have been added since the last call."""
        try:
            with self.path.open("rb") as stream:
                stream.seek(self._n_bytes)
                data = stream.read()
        except FileNotFoundError:
            return []
        *lines, rest = _lines(data)
        numbered = enumerate([*lines, b"" if _is_torn(rest) else rest], self._n_lines + 1)
        records = [self._parse(line, n) for n, line in numbered if line.strip() and _CANCELLED not in line]
        self._n_bytes += len(data) - len(rest) * _is_torn(rest)
        self._n_lines += len(lines)
        return records

    @property
    def shrunk(self) -> bool:
        """Whether someone has cut or removed what was read."""
        return (self.path.stat().st_size if self.path.exists() else 0) < self._n_bytes

    def append(self, records: Iterable[Record]) -> list[str]:
        """Returns the records' new keys, once they are on disk."""
        text, keys, now = io.StringIO(), [], datetime.now(UTC).isoformat(timespec="seconds")
        for record in records:
            keys.append(secrets.token_hex(8))
            write_record({"version": VERSION, "key": keys[-1], "time": now, **record}, text)
        try:
            self._write(text.getvalue().encode())
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}. That was not saved.", self.path) from None
        return keys

    def _write(self, data: bytes) -> None:
        with self.path.open("a+b", buffering=0) as stream:
            size = stream.seek(0, os.SEEK_END)
            stream.seek(max(size - 1, 0))
            if stream.read(1) not in (b"", b"\n"):
                stream.seek(0)
                data = _CANCELLED * _is_torn(_lines(stream.read())[-1]) + b"\n" + data
            while data:
                data = data[stream.write(data) :]
            os.fsync(stream.fileno())
        if not size and os.name == "posix":
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def _parse(self, line: bytes, number: int) -> Record:
        record = parse_record(decode(line, self.path, number), self.path, number)
        version = record.get("version")
        if isinstance(version, int) and version > VERSION:
            problem = f"has format version {version}; this release reads up to {VERSION}. Upgrade otherwords."
            raise InputError(problem, self.path, number)
        if version != VERSION or not _is_well_formed(record):
            raise InputError("is not a decision. Restore the line, or remove it.", self.path, number)
        return record


def _lines(data: bytes) -> list[bytes]:
    """If CR alone did not end a line, a file saved that way would be one long half-written record."""
    return re.split(rb"\r\n?|\n", data)


def _is_torn(unended: bytes) -> bool:
    """Whether a last line with no line end is the start of a record, and not the whole of one."""
    if not unended or not _START.startswith(unended[: len(_START)]):
        return False
    try:
        parse_record(unended.decode())
    except (InputError, UnicodeDecodeError):
        return True
    return False


def _is_well_formed(record: Record) -> bool:
    def values(name: str) -> Iterable[Any]:
        found = record.get(name, {})
        return found.values() if isinstance(found, dict) else ["not an object"]

    lists = [record.get(name, []) for name in ("references", "without")]
    texts = _TEXTS.get(str(record.get("action")))
    return (
        texts is not None
        and all(isinstance(record.get(name), str) for name in texts)
        and isinstance(record.get("reference", ""), str)
        and all(isinstance(found, list) and all(isinstance(text, str) for text in found) for found in lists)
        and all(status is None or status in STATUSES for status in [*values("answers"), *values("choices")])
        and all(type(count) is int and 0 < count < 1 << 53 for count in values("counts"))
    )
