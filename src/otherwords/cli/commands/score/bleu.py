from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import From, Output, To
from otherwords.cli.scoring import Baseline, Format, Gold, Predicted, ReportFormat, Samples, show, systems
from otherwords.files.corpus import find_corpora

app = command()


@app.command()
def bleu(
    gold: Gold,
    predicted: Predicted,
    reference: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Another reference for each line. Repeatable.")
    ] = None,
    heaviest: Annotated[
        int, typer.Option(min=1, metavar="N", help="References to take from each STAPLE set.")
    ] = 1,
    lowercase: Annotated[
        bool | None,
        typer.Option("--lowercase/--cased", help="[default: cased, unless GOLD is STAPLE in lower case]"),
    ] = None,
    tokenize: Annotated[
        Literal["13a", "intl", "zh", "char", "none"] | None,
        typer.Option(help="sacreBLEU's tokeniser. [default: 13a; zh or char for scripts without spaces]"),
    ] = None,
    source: From = "en",
    target: To = "pt",
    baseline: Baseline = None,
    samples: Samples = 1000,
    format: Format = ReportFormat.text,
    output: Output = "-",
) -> None:
    """Score translations by sacreBLEU's BLEU and chrF.

    GOLD is plain lines, a corpus or a STAPLE file. PREDICTED is any output of `translate`, or STAPLE.
    """
    from otherwords.metrics.translation_files import Settings, score_translations

    names = [gold, *(reference or [])]
    paths = systems(predicted, baseline, output, *(path for one in find_corpora(names) for path in one.paths))
    settings = Settings(lowercase, tokenize, heaviest, (source, target))
    show(score_translations(names, paths, settings), samples, format, output)
