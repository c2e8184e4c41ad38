from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import From, Output, Threads, To
from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting
from otherwords.files.corpus import CORPUS_HELP, find_corpora

app = command()


@app.command()
def align(
    inputs: Annotated[
        list[str] | None, typer.Option("--input", "-i", metavar="CORPUS", help=f"{CORPUS_HELP} Repeatable.")
    ] = None,
    output: Output = "-",
    learn_from: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CORPUS", help="More pairs to learn from, whose links are not written. Repeatable."
        ),
    ] = None,
    tokenize: Annotated[
        bool, typer.Option("--tokenize", help="Tokenise the text, and write the tokens beside the links.")
    ] = False,
    source: From = "en",
    target: To = "pt",
    format: Annotated[
        Literal["links", "tsv", "jsonl"] | None,
        typer.Option(help="Links alone, or with their tokens. [default: links; with --tokenize, tsv]"),
    ] = None,
    threads: Threads = None,
) -> None:
    """Link the words of sentence pairs: a line of i-j links for each pair.

    Positions count the input's space-separated tokens from 0, source first.
    """
    from otherwords.align.corpus_files import align_files

    if tokenize and format == "links":
        raise InputError("--tokenize makes tokens that --format links would not show. Use tsv or jsonl.")
    corpora, more = (find_corpora(names, source, target) for names in (inputs or ["-"], learn_from or []))
    refuse_overwriting(output, [path for corpus in corpora + more for path in corpus.paths])
    languages = (source, target) if tokenize else None
    align_files(corpora, output, more, languages, format or ("tsv" if tokenize else "links"), threads)
