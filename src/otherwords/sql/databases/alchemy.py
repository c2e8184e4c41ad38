"""SQLAlchemy's engines, connections and sessions. One that cannot be held read-only gives only its schema."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from otherwords.errors import InputError
from otherwords.sql.catalog import TableDraft
from otherwords.sql.databases.database import Database, Limits, driver, refusal
from otherwords.sql.parameters import BoundQuery
from otherwords.sql.parsing import dialect_name
from otherwords.sql.result import Result
from otherwords.sql.schema import Column, Schema


@contextmanager
def connected(source: Any) -> Iterator[Any]:
    """A connection for a URL, engine, session or connection. Only what is opened here is closed."""
    sqlalchemy = driver("sqlalchemy", "sqlalchemy")
    with ExitStack() as stack:
        try:
            if isinstance(source, str):
                source = sqlalchemy.create_engine(source)
                stack.callback(source.dispose)
            if hasattr(source, "registry"):  # a scoped session
                source = source()
            if hasattr(source, "get_bind"):
                source = source.connection() if source.in_transaction() else source.get_bind()
            if isinstance(source, sqlalchemy.Engine):
                source = stack.enter_context(source.connect())
        except (sqlalchemy.exc.SQLAlchemyError, ImportError, ValueError) as error:
            reason = error if isinstance(error, ImportError) else type(error).__name__
            raise InputError(
                f"cannot connect to the database ({reason}). Check its URL and driver."
            ) from None
        if not isinstance(source, sqlalchemy.Connection) or source.closed:
            raise InputError(
                "db must be a SQLAlchemy engine, session or open connection, and not an async one."
            )
        yield source


class SchemaOnly(Database):
    def __init__(self, connection: Any):
        self._connection, self.dialect = connection, None
        with suppress(InputError):
            self.dialect = dialect_name(connection.dialect.name)

    def read_schema(self) -> Schema:
        sqlalchemy = driver("sqlalchemy", "sqlalchemy")
        was_in_transaction = self._connection.in_transaction()
        try:
            metadata = sqlalchemy.MetaData()
            metadata.reflect(self._connection, views=True)
            inspector = sqlalchemy.inspect(self._connection)
            views = {name: inspector.get_view_definition(name) or "" for name in inspector.get_view_names()}
            return Schema(tuple(_draft(t, views.get(t.name)).finish() for t in metadata.tables.values()))
        except sqlalchemy.exc.SQLAlchemyError as error:
            raise InputError(
                f"cannot read the database's schema ({type(error).__name__}). Pass schema."
            ) from None
        finally:
            if not was_in_transaction:
                self._connection.rollback()

    def run(self, query: BoundQuery, limits: Limits) -> Result:
        dialect = self._connection.dialect
        raise refusal(f"otherwords cannot hold {dialect.name}+{dialect.driver} read-only")


def _draft(table: Any, definition: str | None) -> TableDraft:
    draft = TableDraft(table.name, table.schema, table.comment, definition)
    for column in table.columns:
        draft.add_column(Column(column.name, type(column.type).__name__, column.nullable, column.comment))
    draft.add_key("p", table.primary_key.columns.keys())
    for key in table.foreign_key_constraints:
        draft.add_key(
            "f", key.column_keys, key.referred_table.name, [part.column.name for part in key.elements]
        )
    for key in [*table.constraints, *table.indexes]:
        if type(key).__name__ == "UniqueConstraint" or getattr(key, "unique", False):
            draft.add_key("u", key.columns.keys())
    return draft
