"""From the arguments of `describe` and `check` to parsed, fetched and masked inputs."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, Self, TypedDict, Unpack

from sqlglot import exp

from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.sql.databases.database import MAX_ROWS, TIMEOUT_SECONDS, Database, EngineError, Limits
from otherwords.sql.databases.gate import is_one_read, without_terminator
from otherwords.sql.databases.opening import choose_file, file_of, open_database
from otherwords.sql.databases.ties import is_cut_at_a_tie
from otherwords.sql.glossary import Glossary
from otherwords.sql.inputs.glossaries import read_glossary, refuse_misspelt_masks
from otherwords.sql.inputs.rows import read_result
from otherwords.sql.inputs.schemas import open_schemas
from otherwords.sql.masks.masking import Mask, mask_statements
from otherwords.sql.parameters import BoundQuery, Params, bind
from otherwords.sql.parsing import dialect_name, parse, unfenced
from otherwords.sql.result import Result
from otherwords.sql.schema import Schema


class QueryOptions(TypedDict, total=False):
    """What may differ from one query to the next."""

    rows: Any
    columns: Iterable[str] | None
    row_count: int | None
    truncated: bool
    db_id: str | None
    dialect: str | None
    params: Params | None


class Options(QueryOptions, total=False):
    db: Any
    schema: Any
    glossary: Glossary | Mapping[str, Any] | StrPath | None
    max_rows: int
    timeout: float
    trusted: bool


@dataclass(frozen=True)
class Inputs:
    statements: list[exp.Expr]
    schema: Schema
    result: Result | None
    """None if no rows were given and the query was not run."""
    glossary: Glossary
    dialect: str | None
    mask: Mask | None = None
    """What was hidden from `statements` and `result`, if they touch a private column."""
    is_withheld: bool = False
    """Whether the query was not run, since its result could give a private value away."""


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments of `Context`, and those of its `prepare`."""
    own = {name: options[name] for name in QueryOptions.__annotations__ if name in options}
    return {name: value for name, value in options.items() if name not in own or name == "dialect"}, own


def prepare(sql: str, **options: Unpack[Options]) -> Inputs:
    """docs/sql-inputs.md describes the options. The query is run only if there is a `db` and no `rows`."""
    shared, own = split_options(options)
    with Context(**shared) as context:
        return context.prepare(sql, **own)


class Context:
    """What many queries share. A database is opened once."""

    def __init__(
        self,
        *,
        db: Any = None,
        schema: Any = None,
        glossary: Glossary | Mapping[str, Any] | StrPath | None = None,
        dialect: str | None = None,
        max_rows: int = MAX_ROWS,
        timeout: float = TIMEOUT_SECONDS,
        trusted: bool = True,
    ):
        self._trusted = trusted
        self._dialect, self._limits = dialect_name(dialect), Limits(max_rows, timeout)
        self._glossary = Glossary() if glossary is None else read_glossary(glossary)
        self._schemas = None if schema is None else open_schemas(schema, self._dialect)
        self._folder = path if (path := file_of(db)) and path.is_dir() else None
        self._stack, self._db_id = ExitStack(), None
        self._checked: Schema | None = None
        self._opened = None if db is None or self._folder else self._open(db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _open(self, db: Any) -> tuple[Database, Schema]:
        self._stack.close()
        with ExitStack() as stack:
            database = stack.enter_context(open_database(db))
            schema = database.read_schema()
            self._stack = stack.pop_all()
        return database, schema

    def _source(self, db_id: Any, will_run: bool) -> tuple[Database | None, Schema]:
        if self._folder and (self._opened is None or db_id != self._db_id):
            self._opened = None
            self._opened, self._db_id = self._open(choose_file(self._folder, db_id)), db_id
        database, live = self._opened or (None, Schema())
        # Masks must follow a view made since the start. A DuckDB file cannot change while it is open.
        if will_run and self._glossary.private and database and database.dialect in ("sqlite", "postgres"):
            live = database.read_schema()
        if self._schemas is None:
            return database, live
        given = self._schemas(db_id)
        return database, Schema(
            (*given.tables, *(t for t in live.tables if not given.table(t.name)))
        ) if live else given

    def prepare(
        self,
        sql: str,
        *,
        rows: Any = None,
        columns: Iterable[str] | None = None,
        row_count: int | None = None,
        truncated: bool = False,
        db_id: str | None = None,
        dialect: str | None = None,
        params: Params | None = None,
    ) -> Inputs:
        for name, value in (("the query", sql), ("db_id", db_id or ""), ("dialect", dialect or "")):
            if not isinstance(value, str):
                raise InputError(f"{name} must be text, not {type(value).__name__}.")
        database, schema = self._source(db_id, will_run=rows is None)
        dialect = dialect_name(dialect) or self._dialect or (database.dialect if database else None)
        if database and database.dialect and rows is None:
            # Masks and the read-only gate must read the query as the engine that runs it will.
            dialect = database.dialect
        query = bind(unfenced(sql), params)
        statements = parse(query.with_literals(dialect), dialect)
        mask, unmasked, result = None, statements[-1], None
        if self._glossary.private:
            if schema is not self._checked:
                refuse_misspelt_masks(self._glossary, schema)
            self._checked, unmasked = schema, unmasked.copy() if database and rows is None else unmasked
            mask = mask_statements(statements, schema, self._glossary, dialect)
        is_guarded = rows is None and not self._trusted
        if rows is not None:
            result = read_result(rows, columns, row_count, truncated, schema, sql)
            result = _in_query_order(result, statements[-1])
        elif database and is_one_read(statements):
            if is_guarded and mask and mask.is_probed:
                return Inputs(statements, schema, None, self._glossary, dialect, mask, is_withheld=True)
            try:
                result = self._run(database, query, unmasked)
            except EngineError as error:
                raise (error.without_values() if mask else error) from None
        result = mask.hide_cells(result, for_good=is_guarded) if mask and result else result
        return Inputs(statements, schema, result, self._glossary, dialect, mask)

    def _run(self, database: Database, query: BoundQuery, tree: exp.Expr) -> Result:
        start = monotonic()
        result = database.run(without_terminator(query), self._limits)
        left = self._limits.seconds - (monotonic() - start)
        if result.truncated or left <= 0:
            return result
        return replace(result, is_tied=is_cut_at_a_tie(tree, len(result.rows), database, Limits(2, left)))


def _in_query_order(result: Result, statement: exp.Expr) -> Result:
    """Columns that carry the query's own names are put in its order: JSON writers often sort keys."""
    if not isinstance(statement, exp.Query) or len(statement.selects) != len(result.columns):
        return result
    given = [name.casefold() for name in result.columns]
    wanted = [part.output_name.casefold() for part in statement.selects]
    named = [name for name in wanted if name in given]
    if statement.is_star or len(set(given)) < len(given) or len(set(named)) < len(named):
        return result
    rest = iter(i for i, name in enumerate(given) if name not in named)
    order = [given.index(name) if name in named else next(rest) for name in wanted]
    return replace(result, rows=result.rows.reordered(order), columns=tuple(result.columns[i] for i in order))
