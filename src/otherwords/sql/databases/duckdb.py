"""DuckDB.

A file is opened read-only with external access off. That setting cannot be undone, so a caller's connection
is held by a read-only transaction, and by checking DuckDB's own parse of the query for anything but tables.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from otherwords.errors import InputError
from otherwords.sql.catalog import assemble
from otherwords.sql.databases.database import Database, Limits, driver, refusal, time_limit
from otherwords.sql.parameters import BoundQuery
from otherwords.sql.result import Result
from otherwords.sql.schema import Schema

log = logging.getLogger(__name__)

_SEALED = {
    "temp_directory": "",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_TABLE_FUNCTIONS = frozenset(["range", "generate_series", "unnest", "json_each", "json_tree", "repeat"])
_SIDE_EFFECTS = frozenset(["setseed", "write_log", "nextval", "setval"])

_TABLES = """
SELECT oid, name, schema_name, comment, sql FROM (
  SELECT table_oid AS oid, table_name AS name, schema_name, comment, NULL AS sql, database_name
  FROM duckdb_tables()
  UNION ALL
  SELECT view_oid, view_name, schema_name, comment, coalesce(sql, ''), database_name
  FROM duckdb_views() WHERE NOT internal)
ORDER BY database_name <> 'temp', database_name <> current_database(), schema_name <> current_schema(), oid
"""
_COLUMNS = """
SELECT table_oid, column_name, data_type, is_nullable, comment FROM duckdb_columns()
WHERE NOT internal OR database_name = 'temp' ORDER BY table_oid, column_index
"""
_KEYS = """
SELECT table_oid, lower(constraint_type[1]), constraint_column_names,
  referenced_table, referenced_column_names
FROM duckdb_constraints() WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')
"""
_NAMES = "SELECT lower(table_catalog), lower(table_schema), lower(table_name) FROM information_schema.tables"


@contextmanager
def open_file(path: Path) -> Iterator["DuckDB"]:
    duckdb = driver("duckdb", "duckdb")
    try:
        connection = duckdb.connect(str(path.resolve()), read_only=True, config=_SEALED)
    except duckdb.Error as error:
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"cannot be opened: {reason}. If you have it open, pass that connection.", path
        ) from None
    with closing(connection):
        # Not in `config`, where it may take effect first and forbid the others.
        connection.execute("SET enable_external_access = false")
        yield DuckDB(connection)


class DuckDB(Database):
    dialect = "duckdb"

    def __init__(self, connection: Any):
        self._connection, self._error = connection, driver("duckdb", "duckdb").Error

    @contextmanager
    def _reading(self) -> Iterator[Any]:
        """DuckDB has no savepoints, so an open transaction is left alone, and a second connection is used."""
        ids = {self._connection.execute("SELECT txid_current()").fetchall()[0] for _ in range(2)}
        if len(ids) == 1:
            [place] = self._connection.execute("SELECT current_database(), current_schema()").fetchall()
            with closing(self._connection.cursor()) as second:
                second.execute("USE " + ".".join('"' + name.replace('"', '""') + '"' for name in place))
                second.execute("BEGIN TRANSACTION READ ONLY")
                yield second
            return
        self._connection.execute("BEGIN TRANSACTION READ ONLY")
        try:
            yield self._connection
        finally:
            self._connection.execute("ROLLBACK")

    def read_schema(self) -> Schema:
        try:
            with self._reading() as connection:
                return assemble(*(connection.execute(sql).fetchall() for sql in (_TABLES, _COLUMNS, _KEYS)))
        except self._error as error:
            raise InputError(f"cannot read the database's schema: {error}") from None

    def run(self, query: BoundQuery, limits: Limits) -> Result:
        sql = query.join(lambda _: "?")
        with self._reading() as connection, time_limit(connection.interrupt, limits, self._error):
            if connection is not self._connection:
                log.warning("the connection has a transaction open, so only committed rows were read")
            _refuse_reaching_out(connection, sql)
            connection.execute(sql, list(query.values))
            return limits.result(connection.description, connection.fetchmany(limits.max_rows + 1))


def _refuse_reaching_out(connection: Any, sql: str) -> None:
    [(serialized,)] = connection.execute("SELECT json_serialize_sql(?::VARCHAR)", [sql]).fetchall()
    nodes: list[dict[str, Any]] = []
    parsed = json.loads(serialized, object_hook=lambda node: nodes.append(node) or node)  # type: ignore[func-returns-value]
    if parsed.get("error_type") == "parser":
        connection.extract_statements(sql)
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise refusal("DuckDB does not read it as a single SELECT")
    # DuckDB takes a name that is not a table for a file or a Python variable.
    known = {
        ("", node["key"].lower())
        for node in nodes
        if isinstance(node.get("key"), str) and "." not in node["key"]
    }
    for catalog, schema, table in connection.execute(_NAMES).fetchall():
        known |= {(owner, table) for owner in ("", catalog, schema, catalog + schema)}
    for node in nodes:
        if node.get("function_name", "").lower() in _SIDE_EFFECTS:
            raise refusal(f"{node['function_name']} changes the session or the database")
        if node.get("type") == "TABLE_FUNCTION":
            if (name := node["function"].get("function_name", "")).lower() not in _TABLE_FUNCTIONS:
                raise refusal(f"the table function {name} may reach files or settings")
        elif node.get("type") == "BASE_TABLE":
            owner, name = (node["catalog_name"] + node["schema_name"]).lower(), node["table_name"]
            if (owner, name.lower()) not in known and owner != "information_schema":
                raise InputError(
                    f"the database has no table {name!r}, and files are not read. Check the name."
                )
