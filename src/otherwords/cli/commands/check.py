from typing import Annotated, Literal

import typer

from otherwords.cli import sql_options as options
from otherwords.cli.groups import command
from otherwords.cli.options import Output

app = command()


@app.command(cls=options.TextCommand)
def check(
    context: typer.Context,
    sql: Annotated[str | None, typer.Argument(help="The query; - reads it from standard input.")] = None,
    text: Annotated[str | None, typer.Argument(help="The summary; - reads it from standard input.")] = None,
    db: options.Db = None,
    rows: options.Rows = None,
    row_count: options.RowCount = None,
    truncated: options.Truncated = False,
    schema: options.Schema = None,
    db_id: options.DbId = None,
    dialect: options.Dialect = None,
    glossary: options.Glossary = None,
    params: options.Params = None,
    max_rows: options.MaxRows = None,
    timeout: options.Timeout = None,
    input: options.Batch = None,
    output: Output = "-",
    strict: Annotated[
        bool, typer.Option("--strict", help="Pass only a summary that says every clause, and adds nothing.")
    ] = False,
    format: Annotated[
        Literal["text", "json", "jsonl"] | None, typer.Option(help="[default: text; jsonl for a batch]")
    ] = None,
) -> None:
    """Say whether a summary is true to a query and its result. Exits with 1 if it is not."""
    from otherwords.sql.jobs import check_job

    if not check_job(**context.params):
        raise typer.Exit(1)
