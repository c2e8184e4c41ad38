"""Options and reporting that the corpus commands share."""

import json
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

import typer

from otherwords.files.corpus import CORPUS_HELP, Corpus
from otherwords.text.languages import language_tag


def _language(text: str | None) -> str | None:
    return None if text is None else language_tag(text)


Corpora = Annotated[
    list[str] | None,
    typer.Option(
        "--input", "-i", metavar="DATA", help=f"{CORPUS_HELP} Repeatable. [default: standard input]"
    ),
]
InDomain = Annotated[
    list[str],
    typer.Option("--in-domain", metavar="DATA", help="A sample of the text that you care about. Repeatable."),
]
PairOutputs = Annotated[
    list[str] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A TSV file; given twice, a source and a target file. [default: standard output]",
    ),
]
Source = Annotated[
    str | None, typer.Option("--from", metavar="LANG", callback=_language, help="The source language.")
]
Target = Annotated[
    str | None, typer.Option("--to", metavar="LANG", callback=_language, help="The target language.")
]
Side = Annotated[
    Literal["both", "source", "target"],
    typer.Option(help="The side to compare. For one side, in-domain text may be plain lines."),
]
Order = Annotated[int, typer.Option(min=1, max=12, metavar="N", help="The order of the language models.")]
ReportFormat = Annotated[
    Literal["text", "json"],
    typer.Option(help="The report's form. JSON goes to standard output, unless the pairs do."),
]


def paths_of(corpora: Iterable[Corpus]) -> list[str]:
    return [path for corpus in corpora for path in corpus.paths]


def print_report(summary: str, record: dict[str, Any], format: str, outputs: Sequence[str | None]) -> None:
    if format == "json":
        print(json.dumps(record), file=sys.stderr if "-" in outputs else sys.stdout)
    else:
        logging.getLogger(__name__).info(summary)
