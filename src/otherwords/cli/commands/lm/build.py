import logging
from typing import Annotated

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Threads
from otherwords.plurals import counted

app = command()


@app.command()
def build(
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            "--input",
            "-i",
            metavar="TEXT",
            help="Tokenised text, a sentence a line (repeatable), or one .arpa file to convert. "
            "[default: standard input]",
        ),
    ] = None,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="LM",
            help="A model folder; ARPA if it is - or ends in .arpa or .arpa.gz.",
        ),
    ] = "-",
    order: Annotated[int, typer.Option(min=1, max=12, metavar="N", help="The longest n-gram.")] = 5,
    threads: Threads = None,
) -> None:
    """Estimate an n-gram model with interpolated modified Kneser-Ney smoothing."""
    from otherwords.files.atomic import refuse_overwriting
    from otherwords.lm.storage import build_lm

    refuse_overwriting(output, inputs or [])
    counts = build_lm(inputs or ["-"], output, order, threads)
    listed = ", ".join(counted(count, f"{length}-gram") for length, count in enumerate(counts, 1))
    logging.getLogger(__name__).info("The model has %s.", listed)
