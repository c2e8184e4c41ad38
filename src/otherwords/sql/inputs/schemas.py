"""The `schema` argument: a `Schema`, a file, the text of one, or a mapping of tables to columns."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from otherwords.errors import InputError
from otherwords.files.lines import StrPath, read_text
from otherwords.sql.inputs.json_files import parse_json
from otherwords.sql.inputs.spider import SpiderSchemas
from otherwords.sql.schema import Column, Schema, Table

Chooser = Callable[[str | None], Schema]
"""Gives the schema for a `db_id`."""


def open_schemas(source: Any, dialect: str | None) -> Chooser:
    if isinstance(source, Schema):
        return lambda db_id: source
    if isinstance(source, str) and re.search(
        r"\bcreate\s[\w\s]*\btable\b[^(]*\(|^\s*[\[{]\s*[{\"]", source, re.I
    ):
        return _from_text(source, None, dialect)
    if not isinstance(source, str | PathLike):
        return _from_document(source, None)
    if not Path(source).is_file():
        return _from_text(read_text(source), str(source), dialect)
    status = Path(source).stat()
    return _from_file(str(source), dialect, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=8)
def _from_file(path: str, dialect: str | None, version: tuple[int, ...]) -> Chooser:
    return _from_text(read_text(path), path, dialect)


@lru_cache(maxsize=8)
def _from_text(text: str, path: str | None, dialect: str | None) -> Chooser:
    if text.lstrip().startswith(("[", "{")):
        return _from_document(parse_json(text, path), path)
    from otherwords.sql.inputs.ddl import read_ddl

    return open_schemas(read_ddl(text, path, dialect), dialect)


def _from_document(document: Any, path: StrPath | None) -> Chooser:
    if not isinstance(document, Mapping) or "table_names_original" in document:
        return SpiderSchemas(document, path).choose
    return open_schemas(Schema(tuple(_table(*entry, path) for entry in document.items())), None)


def _table(name: Any, columns: Any, path: StrPath | None) -> Table:
    if isinstance(columns, Iterable) and not isinstance(columns, str):
        pairs = (
            list(columns.items()) if isinstance(columns, Mapping) else [(column, "") for column in columns]
        )
        if all(isinstance(part, str) for pair in pairs for part in pair):
            return Table(str(name), tuple(Column(*pair) for pair in pairs))
    raise InputError(f'{name!r} needs its columns, as ["id", "name"] or {{"id": "int"}}.', path)
