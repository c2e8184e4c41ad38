from typing import Annotated

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Output
from otherwords.cli.scoring import Baseline, Format, Gold, Predicted, ReportFormat, Samples, show, systems

app = command()


@app.command()
def staple(
    gold: Gold,
    predicted: Predicted,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Score only the first N of each set.")
    ] = None,
    baseline: Baseline = None,
    samples: Samples = 1000,
    format: Format = ReportFormat.text,
    output: Output = "-",
) -> None:
    """Score answer sets by STAPLE's weighted F1.

    Both files have blocks of `id|prompt` and its translations; the gold's end in `|weight`.
    """
    from otherwords.metrics.staple_files import score_staple

    show(score_staple(gold, systems(predicted, baseline, output, gold), top), samples, format, output)
