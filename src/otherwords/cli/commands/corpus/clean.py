import logging
from typing import Annotated

import typer

from otherwords.cli.corpus_options import (
    Corpora,
    PairOutputs,
    ReportFormat,
    Source,
    Target,
    paths_of,
    print_report,
)
from otherwords.cli.groups import command
from otherwords.cli.options import Threads

app = command()


@app.command()
def clean(
    inputs: Corpora = None,
    outputs: PairOutputs = None,
    source: Source = None,
    target: Target = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(
            "--exclude",
            "--dev",
            metavar="FILE",
            help="Drop pairs with a side in this corpus or list of sentences. Repeatable.",
        ),
    ] = None,
    max_words: Annotated[int, typer.Option(min=1, metavar="N", help="The most words in a side.")] = 100,
    max_ratio: Annotated[
        float, typer.Option(min=1, metavar="R", help="The most that one side may be longer, in characters.")
    ] = 3.0,
    keep_duplicates: Annotated[bool, typer.Option("--keep-duplicates", help="Keep repeated pairs.")] = False,
    keep_copies: Annotated[bool, typer.Option("--keep-copies", help="Keep untranslated copies.")] = False,
    any_language: Annotated[bool, typer.Option("--any-language", help="Do not check languages.")] = False,
    max_drop: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="SHARE", help="Stop, writing nothing, rather than drop more."),
    ] = 0.3,
    format: ReportFormat = "text",
    threads: Threads = None,
) -> None:
    """Drop pairs that are empty, too long, unbalanced, untranslated, repeated, in a wrong language or in a
    test set, and say how many went for each reason."""
    from otherwords.corpus.clean import Cleaner, Rules
    from otherwords.corpus.output import check_outputs
    from otherwords.files.corpus import find_corpora, read_sentences

    corpora, outputs = find_corpora(inputs or ["-"], source, target), outputs or ["-"]
    check_outputs(outputs, paths_of(corpora + find_corpora(exclude or [], source, target)))
    if not (any_language or source or target or format == "json"):
        logging.getLogger(__name__).info("Pass --from and --to to check languages too.")
    cleaner = Cleaner(
        Rules(max_words, max_ratio, duplicates=not keep_duplicates, copies=not keep_copies),
        excluded=(sentence for name in exclude or [] for sentence in read_sentences(name, source, target)),
        languages=None if any_language or not (source or target) else (source, target),
    )
    cleaner.clean_files(corpora, outputs, max_drop, threads)
    print_report(cleaner.report.summary(examples=True), cleaner.report.as_dict(), format, outputs)
