from typing import Annotated

import typer

from otherwords.cli import corpus_options as shared
from otherwords.cli.groups import command
from otherwords.cli.options import Threads

app = command()


def _picture(path: str | None) -> str | None:
    if path is not None and not path.lower().endswith((".png", ".svg", ".pdf")):
        raise typer.BadParameter("name a .png, .svg or .pdf file.")
    return path


@app.command()
def select(
    in_domain: shared.InDomain,
    inputs: shared.Corpora = None,
    outputs: shared.PairOutputs = None,
    count: Annotated[int | None, typer.Option(min=0, metavar="N", help="Keep this many pairs.")] = None,
    share: Annotated[float | None, typer.Option(min=0, max=1, metavar="S", help="Keep this share.")] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="BITS", help="Keep the pairs that score this or less.")
    ] = None,
    sweep: Annotated[
        bool,
        typer.Option("--sweep", help="Suggest a size from held-out perplexity. Done if no size is given."),
    ] = False,
    dev: Annotated[
        str | None,
        typer.Option(metavar="DATA", help="The sweep's held-out text. [default: part of --in-domain]"),
    ] = None,
    plot: Annotated[
        str | None,
        typer.Option(metavar="FILE", callback=_picture, help="Draw the sweep: .png, .svg or .pdf."),
    ] = None,
    scores: Annotated[str | None, typer.Option(metavar="FILE", help="Write each input pair's score.")] = None,
    source: shared.Source = None,
    target: shared.Target = None,
    side: shared.Side = "both",
    order: shared.Order = 2,
    format: shared.ReportFormat = "text",
    threads: Threads = None,
) -> None:
    """Keep the pairs most like in-domain text, by bilingual cross-entropy difference."""
    from otherwords.corpus.output import check_outputs
    from otherwords.corpus.select import Size, select_pairs
    from otherwords.corpus.sweep import plot_sweep
    from otherwords.files.corpus import find_corpora

    corpora, domain, held_out = (
        find_corpora(names, source, target) for names in (inputs or ["-"], in_domain, [dev] if dev else [])
    )
    outputs = outputs or ["-"]
    check_outputs(outputs, shared.paths_of(corpora + domain + held_out), others=[plot, scores])
    selection = select_pairs(
        corpora,
        domain,
        outputs,
        Size(count, share, threshold),
        with_sweep=sweep or plot is not None,
        dev=held_out,
        side=side,
        order=order,
        threads=threads,
    )
    if scores:
        selection.write_scores(scores)
    if plot:
        plot_sweep(selection.sweep, plot)
    shared.print_report(selection.summary(), selection.as_dict(), format, [*outputs, scores])
