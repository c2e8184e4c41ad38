import json
import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Input, Output, Threads
from otherwords.plurals import counted

app = command()


@app.command()
def score(
    lm: Annotated[str, typer.Argument(metavar="LM", help="A folder from `lm build`, or an ARPA file.")],
    input: Input = "-",
    output: Output = "-",
    format: Annotated[
        Literal["text", "jsonl", "json"],
        typer.Option(help="text: a number for each line; jsonl: a record for each line; json: the totals."),
    ] = "text",
    threads: Threads = None,
) -> None:
    """Give the log10 probability of each line of tokenised text, and the perplexity of all."""
    from otherwords.files.atomic import refuse_overwriting, write_bytes
    from otherwords.lm.scoring import Totals, score_file, write_records, write_scores
    from otherwords.lm.storage import open_lm

    refuse_overwriting(output, [input, lm, *Path(lm).glob("*")])
    model, totals = open_lm(lm), Totals()
    with write_bytes(output) as stream:
        for scores in score_file(model, input, threads):
            totals.add(scores)
            if format != "json":
                (write_scores if format == "text" else write_records)(scores, stream)
        if format == "json":
            stream.write(json.dumps(totals.as_dict()).encode() + b"\n")
    if format != "json" and totals.perplexity is not None:
        logging.getLogger(__name__).info(
            f"Perplexity {totals.perplexity:.2f} over {counted(totals.sentences, 'sentence')} and "
            f"{counted(totals.words, 'word')}, {totals.unknown:,} of them unknown."
        )
