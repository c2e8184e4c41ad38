"""PostgreSQL, through psycopg or psycopg2.

Everything happens in a read-only transaction or savepoint that is rolled back. That alone would still let
`lo_export` write a file and `pg_advisory_lock` outlive the query, so VOLATILE functions are refused too.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from math import ceil
from typing import Any, TypeVar
from urllib.parse import unquote

from otherwords.errors import InputError
from otherwords.sql.catalog import assemble
from otherwords.sql.databases.database import (
    TIMEOUT_SECONDS,
    Database,
    EngineError,
    Limits,
    driver,
    refusal,
    remembered,
)
from otherwords.sql.parameters import BoundQuery
from otherwords.sql.result import Result
from otherwords.sql.schema import Schema

T = TypeVar("T")

_IDLE, _IN_TRANSACTION = 0, 2
_QUERY_CANCELED = "57014"
_CONNECT_SECONDS = 10

_HARMLESS = re.compile(
    r"random(_normal)?|clock_timestamp|timeofday|gen_random_uuid|uuid(v\d|_generate_v\d)|pg_sleep\w*|pg_\w+_size"
)
# A word that may be a call, `f(x)` or `x.f`. The text is not tokenised, so no quirk of quoting can hide one.
_MAYBE_CALLED = re.compile(
    r"""(?<![\w$])([\w$]+)"?\s*(?:\(|/\*|--)|(?:\.|\*/|--[^\n\r]*+)\s*"?(?=([\w$]+))"""
)
_VOLATILE = """
SELECT DISTINCT lower(proname) FROM pg_catalog.pg_proc WHERE provolatile = 'v' AND lower(proname) = ANY(%s)
AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype, 'tsm_handler'::regtype)
"""
_OWN = """c.relkind IN ('r', 'p', 'v', 'm', 'f')
AND c.relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)"""
_TABLES = f"""
SELECT c.oid, c.relname, n.nspname, obj_description(c.oid, 'pg_class'),
  CASE WHEN c.relkind IN ('v', 'm') THEN coalesce(pg_get_viewdef(c.oid), '') END
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE {_OWN}
ORDER BY NOT pg_table_is_visible(c.oid), c.oid
"""
_COLUMNS = f"""
SELECT c.oid, a.attname, format_type(coalesce(nullif(t.typbasetype, 0), t.oid), a.atttypmod),
  NOT (a.attnotnull OR t.typnotnull), col_description(c.oid, a.attnum)
FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid JOIN pg_type t ON t.oid = a.atttypid
WHERE {_OWN} AND a.attnum > 0 AND NOT a.attisdropped ORDER BY c.oid, a.attnum
"""
_NAMES_OF = """ARRAY(SELECT attname::text FROM unnest({1}) WITH ORDINALITY k (number, place)
JOIN pg_attribute ON attrelid = {0} AND attnum = number ORDER BY place)"""
_KEYS = f"""
SELECT indrelid, CASE WHEN indisprimary THEN 'p' ELSE 'u' END,
  {_NAMES_OF.format("indrelid", "(indkey::int2[])[0:indnkeyatts - 1]")}, '', NULL
FROM pg_index WHERE indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
UNION ALL
SELECT conrelid, 'f', {_NAMES_OF.format("conrelid", "conkey")},
  relname, {_NAMES_OF.format("confrelid", "confkey")}
FROM pg_constraint JOIN pg_class ON pg_class.oid = confrelid WHERE contype = 'f'
"""
_CATALOGUES = {
    "pg_namespace": "oid",
    "pg_class": "oid",
    "pg_type": "oid",
    "pg_attribute": "attrelid",
    "pg_index": "indrelid",
    "pg_constraint": "conrelid",
    "pg_rewrite": "ev_class",
    "pg_description": "objoid",
}
# Any change to a catalogue's row gives it a new xmin and ctid. Users' objects are numbered from 16384.
_VERSION = (
    "SELECT pg_postmaster_start_time()::text, current_database(), current_schemas(true)::text"
    + "".join(
        f", (SELECT sum(hashtext(xmin::text || ctid::text)) FROM pg_catalog.{name} WHERE {key} >= 16384)"
        for name, key in _CATALOGUES.items()
    )
)
# OPEN ... FOR EXECUTE takes one statement only, whichever protocol the driver speaks.
_OPEN = "DECLARE c refcursor := 'otherwords_rows'; BEGIN OPEN c NO SCROLL FOR EXECUTE %s; END"


@contextmanager
def open_url(url: str) -> Iterator["Postgres"]:
    module = driver(
        "psycopg2" if not find_spec("psycopg") and find_spec("psycopg2") else "psycopg", "postgres"
    )
    url = re.sub(r"^[^:]*", "postgresql", url)

    def connect() -> Any:
        try:
            return module.connect(
                url, **{} if "connect_timeout" in url else {"connect_timeout": _CONNECT_SECONDS}
            )
        except module.Error as error:
            raise InputError(f"cannot connect to PostgreSQL: {_without_password(error, url)}") from None

    with closing(_Reconnecting(connect)) as database:
        yield database


def _without_password(error: Exception, url: str) -> str:
    message = str(error).strip().partition("\n")[0]
    for password in re.findall(r"(?<=://)[^:/@]*:(.*)@", url) + re.findall(r"password=([^&]*)", url):
        # libpq ends a password at an unescaped mark, and may then quote the rest as a host.
        for piece in filter(None, [password, unquote(password), *re.split(r"[@/:?]", password)]):
            message = re.sub(rf"(?<!\w){re.escape(piece)}(?!\w)", "***", message)
    return message


class Postgres(Database):
    dialect = "postgres"

    def __init__(self, connection: Any):
        self._connection = connection
        self._is_psycopg2 = not hasattr(connection, "pgconn")
        self._driver = import_module("psycopg2" if self._is_psycopg2 else "psycopg")

    def _cursor(self) -> Any:
        """One that gives tuples and has `mogrify`, whatever factories the connection has."""
        if self._is_psycopg2:
            return self._connection.cursor(cursor_factory=self._driver.extensions.cursor)
        return self._driver.ClientCursor(self._connection, row_factory=self._driver.rows.tuple_row)

    @contextmanager
    def _reading(self, seconds: float) -> Iterator[Any]:
        connection = self._connection
        status = None if connection.closed else connection.info.transaction_status
        if status not in (_IDLE, _IN_TRANSACTION):
            raise InputError(
                "the connection is closed, busy or in a failed transaction. Pass one that is ready."
            )
        with closing(self._cursor()) as cursor:
            if status == _IN_TRANSACTION:
                cursor.execute("SAVEPOINT otherwords")
            elif connection.autocommit:
                cursor.execute("BEGIN")
            try:
                cursor.execute(
                    "SET LOCAL transaction_read_only = on; SET LOCAL cursor_tuple_fraction = 1; "
                    f"SET LOCAL statement_timeout = {ceil(1000 * seconds)}"
                )
                yield cursor
            finally:
                if status == _IN_TRANSACTION:
                    cursor.execute("ROLLBACK TO otherwords; RELEASE otherwords")
                elif connection.autocommit:
                    cursor.execute("ROLLBACK")
                else:
                    connection.rollback()

    def read_schema(self) -> Schema:
        try:
            with self._reading(TIMEOUT_SECONDS) as cursor:
                return remembered(
                    tuple(_fetch(cursor, _VERSION)),
                    lambda: assemble(*(_fetch(cursor, sql) for sql in (_TABLES, _COLUMNS, _KEYS))),
                )
        except self._driver.Error as error:
            raise InputError(f"cannot read the database's schema: {str(error).strip()}") from None

    def run(self, query: BoundQuery, limits: Limits) -> Result:
        try:
            with self._reading(limits.seconds) as cursor:
                _refuse_side_effects(cursor, query.join(lambda _: "0"))
                sql = query.join(lambda value: self._fill(cursor, "%s", value))
                cursor.execute(self._fill(cursor, "DO %s", self._fill(cursor, _OPEN, sql)))
                fetched = _fetch(cursor, f"FETCH {limits.max_rows + 1} FROM otherwords_rows")
                return limits.result(cursor.description, fetched)
        except self._driver.Error as error:
            if error.diag.sqlstate == _QUERY_CANCELED:
                raise limits.exceeded() from None
            raise EngineError(error.diag.message_primary or error) from None

    def _fill(self, cursor: Any, template: str, value: Any) -> str:
        filled = cursor.mogrify(template, [value])
        if isinstance(filled, str):
            return filled
        return filled.decode(self._driver.extensions.encodings[self._connection.encoding])


class _Reconnecting(Postgres):
    """A connection of our own, which a server or a long batch may keep past a restart of the database."""

    def __init__(self, connect: Callable[[], Any]):
        super().__init__(connect())
        self._connect = connect

    def read_schema(self) -> Schema:
        return self._retried(super().read_schema)

    def run(self, query: BoundQuery, limits: Limits) -> Result:
        return self._retried(partial(super().run, query, limits))

    def _retried(self, read: Callable[[], T]) -> T:
        try:
            return read()
        except InputError:
            if not self._connection.closed:
                raise
        self._connection = self._connect()
        return read()

    def close(self) -> None:
        self._connection.close()


def _fetch(cursor: Any, sql: str, *values: Any) -> list[Any]:
    cursor.execute(sql, values or None)
    return cursor.fetchall()


def _refuse_side_effects(cursor: Any, sql: str) -> None:
    if re.search(r'u&"', sql, re.I):
        raise refusal("a name written with Unicode escapes cannot be checked")
    words = {word.lower() for pair in _MAYBE_CALLED.findall(sql) for word in pair if word}
    for (name,) in _fetch(cursor, _VOLATILE, ["", *words]):
        if not _HARMLESS.fullmatch(name):
            raise refusal(f"the function {name} is VOLATILE, and so may change something")
