"""Options that the commands which train a translator share."""

from typing import Annotated, Literal

import typer

from otherwords.files.corpus import CORPUS_HELP

Corpora = Annotated[
    list[str], typer.Option("--input", "-i", metavar="DATA", help=f"{CORPUS_HELP} Repeatable.")
]
ModelOutput = Annotated[
    str, typer.Option("--output", "-o", metavar="MODEL", help="The model folder to write.")
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="FILE", help="Drop pairs that share a side with this. Repeatable.")
]
Clean = Annotated[bool, typer.Option(help="Drop duplicates, copies and pairs of very unequal length.")]
Licence = Annotated[str | None, typer.Option(metavar="TEXT", help="The data's licence, for model.json.")]
Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="Where to train.")]
Steps = Annotated[int | None, typer.Option(metavar="N", help="Updates to make. [default: by the data]")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Any other setting, as in dropout=0.3. Repeatable."),
]


def neural_settings(assignments: list[str] | None, steps: int | None) -> dict[str, str]:
    """What `--set` and `--steps` say."""
    for assignment in assignments or []:
        if "=" not in assignment:
            raise typer.BadParameter(f"expected NAME=VALUE, not {assignment!r}.", param_hint="--set")
    named = dict(assignment.split("=", 1) for assignment in assignments or [])
    return named | ({} if steps is None else {"steps": str(steps)})
