from typing import Annotated, Literal

import typer

from otherwords.cli import sql_options as options
from otherwords.cli.groups import command
from otherwords.cli.options import Output

app = command()


@app.command(cls=options.TextCommand)
def describe(
    context: typer.Context,
    sql: Annotated[str | None, typer.Argument(help="The query; - reads it from standard input.")] = None,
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
    style: Annotated[
        Literal["answer", "caption"] | None,
        typer.Option(help="State the values, or introduce a table beside. [default: the model's, or answer]"),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="M", help="From `train responses`. Its wording is used if it passes a strict check."
        ),
    ] = None,
    format: Annotated[
        Literal["text", "markdown", "html", "json", "jsonl"] | None,
        typer.Option(help="[default: text; jsonl for a batch]"),
    ] = None,
) -> None:
    """Say a query and its result in English."""
    from otherwords.sql.jobs import describe_job

    if not describe_job(**context.params):
        raise typer.Exit(1)
