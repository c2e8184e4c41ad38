"""Options that several commands share."""

from typing import Annotated, Any

import typer

Input = Annotated[str, typer.Option("--input", "-i", metavar="FILE", help="The input; - is standard input.")]
Output = Annotated[
    str, typer.Option("--output", "-o", metavar="FILE", help="The output; - is standard output.")
]
From = Annotated[str, typer.Option("--from", metavar="LANG", help="The source language.")]
To = Annotated[str, typer.Option("--to", metavar="LANG", help="The target language.")]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Threads to use. [default: every core]")
]


def repeatable(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help} Repeatable.", show_default=False)
