"""Options that the commands which train a translator share."""

from typing import Annotated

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
