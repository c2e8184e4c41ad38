import logging
from typing import Annotated

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Input, Output, Threads

app = command()


@app.command()
def backtranslate(
    model: Annotated[
        str,
        typer.Option("--model", "-m", metavar="M", help="A model that translates from the text's language."),
    ],
    input: Input = "-",
    output: Output = "-",
    cyclic: Annotated[
        str | None,
        typer.Option(metavar="M", help="A model for the other direction, to remake the target too."),
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Draw each translation, rather than search.")
    ] = False,
    temperature: Annotated[
        float | None, typer.Option(metavar="T", help="Sample at this. [default: 1]")
    ] = None,
    rounds: Annotated[int, typer.Option(metavar="N", help="Pairs to make from each line, at most.")] = 1,
    tag: Annotated[
        str, typer.Option(metavar="TEXT", help="Put this, such as <BT>, before each source.")
    ] = "",
    seed: Annotated[int, typer.Option(metavar="N", help="For sampling.")] = 0,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANG", help="The text's language. [default: the model's]")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="LANG", help="The language to make. [default: the model's]")
    ] = None,
    threads: Threads = None,
) -> None:
    """Make training pairs from one language's text: its translation, a tab, then the text."""
    from otherwords.files.atomic import refuse_overwriting, write_text
    from otherwords.files.corpus import warn_if_parallel
    from otherwords.files.lines import read_lines
    from otherwords.models import load
    from otherwords.training.backtranslate import BackTranslator

    refuse_overwriting(output, [input])
    warn_if_parallel(input)
    reverse = load(model, source=source, target=target, threads=threads)
    forward = load(cyclic, source=reverse.target, target=reverse.source, threads=threads) if cyclic else None
    temperature = 1.0 if sample and temperature is None else temperature
    maker = BackTranslator(reverse, forward, temperature, rounds, tag, seed)
    with write_text(output) as stream:
        stream.writelines(f"{pair.source}\t{pair.target}\n" for pair in maker.pairs(read_lines(input)))
    logging.getLogger(__name__).info(maker.summary())
