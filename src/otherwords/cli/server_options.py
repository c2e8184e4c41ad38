"""The options that `serve` and `mcp` share."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any

import typer

from otherwords.cli.options import repeatable
from otherwords.server.service.settings import Settings

Sets = Annotated[list[str] | None, repeatable("--sets", "FILE", "Answer sets to grade against, by id.")]
Words = Annotated[
    str | None, typer.Option(metavar="FILE", help="For grading: the real words of --to, one a line.")
]
Models = Annotated[
    list[str] | None,
    repeatable("--model", "M", "A translator, or a folder from `train answers` or `train responses`."),
]
Rules = Annotated[list[str] | None, repeatable("--rules", "FILE", "Variation rules of your own, for --to.")]
TrustCallers = Annotated[
    bool, typer.Option("--trust-callers", help="Run queries on --db that filter or sort by private columns.")
]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="For translation. [default: all cores but one]")
]


def settings_from(options: Mapping[str, Any]) -> Settings:
    names = [field.name for field in fields(Settings)]
    return Settings(**{name: options[name] for name in names if options.get(name) is not None})
