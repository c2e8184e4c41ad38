"""A `Result` from rows in any form that Python programs hold them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from numbers import Integral
from os import PathLike
from typing import Any

from otherwords.errors import InputError
from otherwords.sql.inputs.frames import view_frame
from otherwords.sql.result import Result, Rows
from otherwords.sql.schema import Schema

Named = tuple[Rows, Sequence[str]]


def read_result(
    rows: Any,
    columns: Iterable[str] | None = None,
    row_count: int | None = None,
    truncated: bool = False,
    schema: Schema | None = None,
    query: str = "",
) -> Result:
    """`schema` and `query` only help to tell a file's codes from its numbers, and its header from a row.

    >>> result = read_result([{"name": "Ana", "age": 30}], row_count=4)
    >>> result.columns, result.rows[0], result.truncated
    (('name', 'age'), ('Ana', 30), True)
    """
    if isinstance(rows, str | PathLike):
        from otherwords.sql.inputs.row_files import read_row_file

        rows = read_row_file(rows, schema or Schema(), query, row_count)
    fields = {loose_key(key): value for key, value in rows.items()} if isinstance(rows, Mapping) else {}
    if (held := _enveloped_rows(fields)) is not None:
        columns = fields.get("columns") if columns is None else columns
        row_count = fields.get("rowcount", fields.get("totalrows")) if row_count is None else row_count
        rows, truncated = held, truncated or True in (fields.get("truncated"), fields.get("hasmore"))
    names = _names(columns)
    view, own_names = view_frame(rows) or _view(rows, names)
    if names and len(names) != view.width:
        raise InputError(
            f"there are {len(names)} column names, but the rows have {view.width} values. "
            "Give one name for each."
        )
    return Result(view, tuple(names or own_names), *_size(len(view), row_count, truncated))


def loose_key(key: Any) -> str:
    """`Row Count` and `rowCount` are `row_count`: to ignore one would pass a cut result off as whole."""
    return "".join(filter(str.isalpha, str(key).lower()))


def _enveloped_rows(document: Mapping[str, Any]) -> Any:
    """The rows of `{"columns": ..., "rows": ...}` and its like."""
    for key in ("rows", "data", "results", "records"):
        held = document.get(key)
        if isinstance(held, list) and all(isinstance(row, list | tuple | Mapping) for row in held[:1]):
            return held
    return None


def _names(columns: Any) -> list[str]:
    if columns is None:
        return []
    if isinstance(columns, str | Mapping) or not isinstance(columns, Iterable):
        raise InputError('columns must be a list of names, such as ["name", "age"].')
    return [str(column.get("name", "") if isinstance(column, Mapping) else column) for column in columns]


def _size(n_rows: int, row_count: Any, truncated: Any) -> tuple[int | None, bool]:
    if truncated not in (True, False, None):
        raise InputError("truncated must be true or false.")
    if row_count is None:
        return (None, True) if truncated else (n_rows, False)
    whole = isinstance(row_count, Integral) or (isinstance(row_count, float) and row_count.is_integer())
    if not whole or isinstance(row_count, bool) or row_count < 0:
        raise InputError("row_count must be a whole number: how many rows the query returns in all.")
    if row_count < n_rows:
        raise InputError(f"the row count is {row_count}, but {n_rows} rows were given. Correct the count.")
    if truncated and row_count == n_rows:  # the count of a cut result, not of the query
        return None, True
    return int(row_count), row_count > n_rows


def _view(rows: Any, names: list[str]) -> Named:
    if hasattr(rows, "fetchall"):
        return _fetch(rows)
    if isinstance(rows, Mapping):
        return _view_columns(rows)
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable):
        raise InputError(
            f"cannot read rows from a value of type {type(rows).__name__}. "
            "Give a list of rows, a dataframe, a cursor or a file; a connection goes in db."
        )
    if fields := getattr(getattr(rows, "dtype", None), "names", None):
        return Rows(rows, fields), fields
    records: Any = rows if isinstance(rows, list | tuple) or hasattr(rows, "shape") else list(rows)
    if len(records) == 0:
        return Rows([], range(len(names))), ()
    kinds = set(map(type, records))
    if all(issubclass(kind, Mapping) for kind in kinds):
        return _view_mappings(records, names)
    is_row = [
        hasattr(kind, "__len__") and not issubclass(kind, str | bytes | set | Mapping) for kind in kinds
    ]
    if not any(is_row):
        return Rows(list(zip(records)), range(1)), ()
    if not all(is_row):
        raise InputError("some rows are lists and some are not. Give every row in the same form.")
    first = records[0]
    if len(set(map(len, records))) > 1:
        number = next(i for i, record in enumerate(records, 1) if len(record) != len(first))
        raise InputError(
            f"row {number} has {len(records[number - 1])} values, but row 1 has {len(first)}. "
            "Give every row a value, or null, for each column."
        )
    own_names = getattr(first, "_fields", None) or (list(first.keys()) if hasattr(first, "keys") else ())
    return Rows(records, range(len(first))), own_names


def _fetch(cursor: Any) -> Named:
    """From a DB-API cursor, a DuckDB relation or a SQLAlchemy result."""
    description = getattr(cursor, "description", ())
    if description is None or not getattr(cursor, "returns_rows", True):
        raise InputError("the cursor has no result. Execute a query on it first.")
    names = list(cursor.keys()) if hasattr(cursor, "keys") else [column[0] for column in description]
    view, own_names = _view(cursor.fetchall(), names)
    return view, names if len(names) == view.width else own_names


def _view_mappings(records: Sequence[Mapping[Any, Any]], names: list[str]) -> Named:
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    if set(map(len, records)) != {len(keys)}:  # many JSON writers leave NULLs out
        blank = dict.fromkeys(keys)
        records = [{**blank, **record} for record in records]
    if sorted(names) == sorted(map(str, keys)):
        keys.sort(key=lambda key: names.index(str(key)))
    return Rows(records, keys), list(map(str, keys))


def _view_columns(table: Mapping[Any, Any]) -> Named:
    """From a list for each column, or from one row alone."""
    columns = [list(column.values()) if isinstance(column, Mapping) else column for column in table.values()]
    if not columns or not all(hasattr(c, "__len__") and not isinstance(c, str | bytes) for c in columns):
        return _view([table] if table else [], [])
    if len(set(map(len, columns))) > 1:
        raise InputError("the columns have different lengths. Give each a value, or null, for every row.")
    return Rows(list(zip(*columns, strict=True)), range(len(columns))), list(map(str, table))
