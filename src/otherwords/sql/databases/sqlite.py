"""SQLite.

A file is opened read-only, under an authorizer. A caller's connection gets no authorizer or progress handler,
since their own could not be read and put back. On both, SQLite must first compile the query as a subquery,
which only a SELECT can be.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, time
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from otherwords.errors import InputError
from otherwords.sql.catalog import TableDraft
from otherwords.sql.databases.database import Database, EngineError, Limits, refusal, remembered, time_limit
from otherwords.sql.parameters import BoundQuery
from otherwords.sql.result import Result
from otherwords.sql.schema import Column, Schema

_MAX_VALUE_BYTES = 256 << 20
_SIDE_EFFECTS = re.compile(
    r"\b(load_extension|writefile|readfile|fts3_tokenizer|pragma_optimize|pragma_database_list"
    r"|(edit|eval|optimize)(?=\W?\s*\())\b",
    re.I,
)
# A string of several words cannot be one of those names.
_PROSE = re.compile(r"""('[^']* [^']*')|'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|--[^\n]*|/\*.*?\*/""", re.S)
# Connecting to a virtual table compiles, and never runs, writes to its own tables. `mode=ro` stops real ones.
_DENIED = frozenset(
    [sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT]
)
_LINE_COMMENT = re.compile(r"""^\s*,?\s*["`\[]?(\w+)(?:[^'\n]|'[^'\n]*')*?(?:--|/\*)(.*?)(?:\*/.*)?$""", re.M)


def _connect(path: Path) -> sqlite3.Connection:
    try:
        return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, isolation_level=None)
    except sqlite3.Error as error:
        raise InputError(f"cannot be opened: {error}. Check its permissions.", path) from None


def is_database(path: Path) -> bool:
    with closing(_connect(path)) as connection:
        try:
            connection.execute("PRAGMA schema_version")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                return False
            raise InputError(f"cannot be read: {error}.", path) from None
    return True


@contextmanager
def open_file(path: Path) -> Iterator["SQLite"]:
    with closing(_connect(path)) as connection:
        connection.execute("PRAGMA query_only = ON")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
        connection.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_DENY if action in _DENIED else sqlite3.SQLITE_OK
        )
        yield SQLite(connection)


def read_create_table(statement: str) -> list[TableDraft]:
    """SQLite's own reading of a CREATE TABLE, which allows more than sqlglot's. Empty if it has none."""
    denied = {*_DENIED, sqlite3.SQLITE_SELECT}
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_DENY if action in denied else sqlite3.SQLITE_OK
        )
        try:
            connection.execute(statement)
        except (sqlite3.Error, ValueError):
            return []
        connection.set_authorizer(None)
        return list(_tables(connection.cursor(), "main"))


class SQLite(Database):
    dialect = "sqlite"

    def __init__(self, connection: sqlite3.Connection):
        self._connection = connection

    @contextmanager
    def _cursor(self) -> Iterator[sqlite3.Cursor]:
        with closing(self._connection.cursor()) as cursor:
            cursor.row_factory = None
            before, self._connection.text_factory = self._connection.text_factory, _decode
            try:
                yield cursor
            finally:
                self._connection.text_factory = before

    def read_schema(self) -> Schema:
        try:
            with self._cursor() as cursor:
                names = [name for _, name, _ in cursor.execute("PRAGMA database_list").fetchall()]
                names.sort(key=lambda name: name != "temp")
                listing = "SELECT sql FROM {}.sqlite_master"
                version = tuple((name, *cursor.execute(listing.format(_quoted(name)))) for name in names)
                return remembered(
                    version,
                    lambda: Schema(tuple(t.finish() for name in names for t in _tables(cursor, name))),
                )
        except sqlite3.Error as error:
            raise InputError(f"cannot read the database's schema: {str(error).rstrip('.')}.") from None

    def run(self, query: BoundQuery, limits: Limits) -> Result:
        sql, values = query.join(lambda _: "?"), list(map(_storable, query.values))
        if found := _SIDE_EFFECTS.search(_PROSE.sub(lambda match: "" if match[1] else match[0], sql)):
            raise refusal(f"{found[1]} can reach outside a read-only query")
        if not re.match(r"(\s|--.*|/\*(?s:.*?)\*/)*+(SELECT|WITH|VALUES)\b", sql, re.I):
            raise refusal("it is not a SELECT")
        with self._cursor() as cursor, time_limit(self._connection.interrupt, limits, sqlite3.Error):
            try:
                cursor.execute(f"EXPLAIN SELECT 1 FROM (\n{sql}\n)", values)
            except OverflowError as error:
                raise EngineError(error) from None
            cursor.execute(sql, values)
            return limits.result(cursor.description, cursor.fetchmany(limits.max_rows + 1))


def _decode(data: bytes) -> str:
    return data.decode(errors="replace")


def _storable(value: Any) -> Any:
    if isinstance(value, date | time):
        return str(value)
    return float(value) if isinstance(value, Decimal) else value


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _tables(cursor: sqlite3.Cursor, namespace: str) -> Iterator[TableDraft]:
    def pragma(name: str, argument: str) -> list[Any]:
        return cursor.execute(f"PRAGMA {_quoted(namespace)}.{name}({_quoted(argument)})").fetchall()

    listing = (
        f"SELECT name, type, sql FROM {_quoted(namespace)}.sqlite_master WHERE type IN ('table', 'view')"
    )
    for name, kind, sql in cursor.execute(listing).fetchall():
        commented = kind == "table" and ("--" in sql or "/*" in sql)
        comments = (
            {word.casefold(): text.strip() for word, text in _LINE_COMMENT.findall(sql)} if commented else {}
        )
        draft = TableDraft(name, namespace, comments.get("create"), sql if kind == "view" else None)
        try:
            columns = pragma("table_xinfo", name)
        except sqlite3.OperationalError:  # a broken view, or a virtual table whose module is not loaded
            continue
        for _, column, type_name, not_null, _, _, hidden in columns:
            if hidden != 1:
                draft.add_column(Column(column, type_name, not not_null, comments.get(column.casefold())))
        draft.add_key("p", [column[1] for column in sorted(columns, key=itemgetter(5)) if column[5]])
        for _, index, unique, origin, partial in pragma("index_list", name):
            if unique and origin != "pk" and not partial:
                parts = [part[2] for part in pragma("index_info", index)]
                if all(parts):
                    draft.add_key("u", parts)
        for _, group in groupby(pragma("foreign_key_list", name), itemgetter(0)):
            _, _, tables, own, others, *_ = zip(*group, strict=True)
            draft.add_key("f", own, tables[0], others if all(others) else ())
        yield draft
