"""What the `score` commands share: their arguments, and how a report is printed."""

import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting, write_text

if TYPE_CHECKING:
    from otherwords.metrics.report import Report


class ReportFormat(StrEnum):
    text = "text"
    json = "json"
    jsonl = "jsonl"


Gold = Annotated[str, typer.Argument(metavar="GOLD", help="The right answers.")]
Predicted = Annotated[
    str, typer.Argument(metavar="PREDICTED", help="A system's output; - is standard input.")
]
Baseline = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Another system's output, to compare by a paired bootstrap."),
]
Samples = Annotated[int, typer.Option(min=100, max=1_000_000, metavar="N", help="The bootstrap's resamples.")]
Format = Annotated[ReportFormat, typer.Option(help="How to write the scores.")]


def systems(predicted: str, baseline: str | None, output: str, *gold: str) -> list[str]:
    """The files to score, once it is clear that they can all be read and none will be overwritten."""
    paths = [predicted] if baseline is None else [predicted, baseline]
    if [*paths, *gold].count("-") > 1:
        raise InputError("standard input can be read only once. Name a file for the others.")
    refuse_overwriting(output, [*paths, *gold])
    return paths


def show(reports: "list[Report]", samples: int, format: ReportFormat, output: str) -> None:
    """Print the first report, compared with the second if there is one."""
    report = reports[0].against(reports[1], samples) if reports[1:] else reports[0]
    with write_text(output) as stream:
        print(report.as_text() if format is ReportFormat.text else json.dumps(report.as_dict()), file=stream)
