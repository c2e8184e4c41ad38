"""The options that `describe` and `check` share."""

import re
from typing import Annotated, Any

import typer
from typer.core import TyperCommand


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


Db = Annotated[
    str | None,
    _option("PATH_OR_URL", "SQLite, DuckDB or PostgreSQL: gives the schema, and runs the query read-only."),
]
Rows = Annotated[
    str | None, _option("FILE", "The result, as CSV, TSV, XLSX, JSON or JSONL. No query is run.")
]
RowCount = Annotated[
    int | None, _option("N", "How many rows there are in all, if --rows has only the first.")
]
Truncated = Annotated[
    bool, typer.Option("--truncated", help="--rows has only the first rows, of who knows how many.")
]
Schema = Annotated[str | None, _option("FILE", "CREATE TABLE statements, or Spider's tables.json.")]
DbId = Annotated[
    str | None, _option("NAME", "Which schema in tables.json, or which database in a --db folder.")
]
Dialect = Annotated[str | None, _option("D", "The SQL dialect. [default: the database's]")]
Glossary = Annotated[
    str | None, _option("FILE", "Names, units, coded values and private columns, in TOML or JSON.")
]
Params = Annotated[str | None, _option("JSON", 'Bound parameters: [30] or {"age": 30}.')]
MaxRows = Annotated[int | None, _option("N", "The most rows to fetch. [default: 100000]")]
Timeout = Annotated[float | None, _option("SECONDS", "When to stop the query. [default: 30]")]
Batch = Annotated[
    str | None,
    _option("BATCH", "JSONL, a query a line. [default: standard input, if no SQL is given]", "--input", "-i"),
]


class TextCommand(TyperCommand):
    """A query that opens with a comment, or a summary that opens with a bullet, is not an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {arg}" if re.match(r"-[^=]*\s", arg) else arg for arg in args])
