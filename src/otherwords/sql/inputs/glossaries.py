"""Reading a glossary. Anything unknown in one is refused, since a misspelt `private` would be a leak."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from os import PathLike
from typing import Any

from otherwords.errors import InputError
from otherwords.files.jsonl import parse_record
from otherwords.files.lines import StrPath, read_text
from otherwords.sql.glossary import ColumnEntry, Glossary, TableEntry
from otherwords.sql.schema import Schema

VERSION = 1

_TOP = {"version": int, "private": list, "tables": Mapping, "columns": Mapping}
_TABLE = {"name": str, "plural": str}
_COLUMN = {"name": str, "unit": str, "values": Mapping, "private": bool}
_TYPE_NAMES = {int: "a number", list: "a list", Mapping: "a table", str: "text", bool: "true or false"}


def read_glossary(source: Glossary | Mapping[str, Any] | StrPath) -> Glossary:
    """From a TOML or JSON file, or a mapping of the same shape.

    >>> read_glossary({"private": ["users.email"]}).column("Users", "EMAIL").private
    True
    """
    if isinstance(source, Glossary):
        return source
    if not isinstance(source, str | PathLike):
        return _glossary(source)
    text = read_text(source)
    try:
        return _glossary(parse_record(text) if text.lstrip().startswith("{") else tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"is not TOML or JSON: {error}. Correct it there.", source) from None
    except InputError as error:
        raise InputError(error.message, source) from None


def refuse_misspelt_masks(glossary: Glossary, schema: Schema) -> None:
    """A private column that a known table lacks is most likely one that it has, under another spelling."""
    for table_name, name in sorted(glossary.private, key=str):
        tables = [table for table in schema.tables if table_name in (None, table.name.casefold())]
        columns = [column.name.casefold() for table in tables for column in table.columns]
        if table_name and not tables:
            others = [table.name.casefold() for table in schema.tables if table.column(name)]
            close = [f"{other}.{name}" for other in get_close_matches(table_name, others, 1, 0.8)]
        else:
            close = [] if name in columns else get_close_matches(name, columns, 1, 0.8)
        if close:
            written = f"{table_name}.{name}" if table_name else name
            raise InputError(f"the private column {written} is not in the schema. Did you mean {close[0]}?")


def _fields(entry: Any, known: Mapping[str, type], place: str) -> dict[str, Any]:
    if not isinstance(entry, Mapping):
        raise InputError(f"{place} must be a table with any of: {', '.join(known)}.")
    for key, value in entry.items():
        if key not in known:
            raise InputError(f"{place} has the unknown key {key!r}. Use one of: {', '.join(known)}.")
        if not isinstance(value, known[key]):
            raise InputError(f"{key!r} in {place} must be {_TYPE_NAMES[known[key]]}.")
    return dict(entry)


def _named(entry: Any) -> Any:
    return {"name": entry} if isinstance(entry, str) else entry


def _key(name: Any) -> tuple[str | None, str]:
    if not isinstance(name, str) or not name.strip() or any(mark in name for mark in "*,"):
        raise InputError(f'{name!r} is not the name of one column. Write "email" or "customers.email".')
    *owners, column = (part.strip(' "`[]').casefold() for part in name.split("."))
    return owners[-1] if owners else None, column


def _glossary(document: Any) -> Glossary:
    top = _fields(document, _TOP, "the glossary")
    if top.get("version", VERSION) > VERSION:
        raise InputError(f"the glossary has version {top['version']}. Upgrade otherwords to read it.")
    tables = {
        str(name).rpartition(".")[2].casefold(): TableEntry(
            **_fields(_named(entry), _TABLE, f"the table {name}")
        )
        for name, entry in top.get("tables", {}).items()
    }
    columns: dict[tuple[str | None, str], ColumnEntry] = {}
    private = [(name, {"private": True}) for name in top.get("private", [])]
    for name, entry in [*_column_entries(top.get("columns", {})), *private]:
        fields = _fields(_named(entry), _COLUMN, f"the column {name}")
        if "values" in fields:
            fields["values"] = {str(code): str(label) for code, label in fields["values"].items()}
        before = columns.get(_key(name), ColumnEntry())
        fields["private"] = before.private or fields.get("private", False)
        columns[_key(name)] = replace(before, **fields)
    return Glossary(tables, columns)


def _column_entries(columns: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    """TOML reads `[columns.orders.total]`, without quotes, as one table inside another."""
    entries: list[tuple[Any, Any]] = []
    for name, entry in columns.items():
        nested = (
            isinstance(entry, Mapping)
            and entry
            and all(isinstance(value, Mapping) and key != "values" for key, value in entry.items())
        )
        entries += [(f"{name}.{key}", value) for key, value in entry.items()] if nested else [(name, entry)]
    return entries
