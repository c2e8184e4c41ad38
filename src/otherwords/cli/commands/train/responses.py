from typing import Annotated, Literal

import typer

from otherwords.cli import sql_options
from otherwords.cli.groups import command
from otherwords.cli.options import Threads
from otherwords.cli.training_options import Changes, Device, Licence, ModelOutput, Steps, neural_settings

app = command()


@app.command()
def responses(
    inputs: Annotated[
        list[str],
        typer.Option(
            "--input",
            "-i",
            metavar="DATA",
            help='JSONL as for `describe`, each with a "response". Repeatable.',
        ),
    ],
    output: ModelOutput,
    dev: Annotated[
        str | None, typer.Option(metavar="FILE", help="Examples to report on. [default: a held-out slice]")
    ] = None,
    unpaired: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Queries with no responses, for back-translation. Repeatable."),
    ] = None,
    schema: sql_options.Schema = None,
    db: sql_options.Db = None,
    glossary: sql_options.Glossary = None,
    dialect: sql_options.Dialect = None,
    base: Annotated[
        str, typer.Option(metavar="M", help="A T5 model's name or folder, or a response model.")
    ] = "google/flan-t5-small",
    style: Annotated[
        Literal["answer", "caption"] | None,
        typer.Option(help="Whether the responses state the rows or introduce them. [default: by the data]"),
    ] = None,
    steps: Steps = None,
    changes: Changes = None,
    licence: Licence = None,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Fine-tune a small model to word `describe`'s responses as your examples do. Run it again to resume."""
    from otherwords.sql.rewording.train import train_responses

    train_responses(
        inputs,
        output,
        dev=dev,
        unpaired=unpaired or (),
        base=base,
        style=style,
        settings=neural_settings(changes, steps),
        licence=licence,
        device=device,
        threads=threads,
        schema=schema,
        db=db,
        glossary=glossary,
        dialect=dialect,
    )
