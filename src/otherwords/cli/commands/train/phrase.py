from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import From, Threads, To
from otherwords.cli.training_options import Clean, Corpora, Exclude, Licence, ModelOutput

app = command()


@app.command()
def phrase(
    inputs: Corpora,
    output: ModelOutput,
    source: From = "en",
    target: To = "pt",
    dev: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Pairs or STAPLE sets to tune on. [default: a held-out slice]"),
    ] = None,
    exclude: Exclude = None,
    monolingual: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="Raw target-language text, for a further language model. Repeatable."
        ),
    ] = None,
    lm: Annotated[
        list[str] | None,
        typer.Option("--lm", metavar="LM", help="A further language model, in lower case. Repeatable."),
    ] = None,
    objective: Annotated[
        Literal["bleu", "f1"], typer.Option(help="Tune toward BLEU or weighted F1.")
    ] = "bleu",
    rounds: Annotated[int, typer.Option(metavar="N", help="Rounds of tuning; 0 for none.")] = 6,
    order: Annotated[int, typer.Option(metavar="N", help="Of the language model.")] = 5,
    operation_order: Annotated[
        int, typer.Option(metavar="N", help="Of the operation-sequence model; 0 for none.")
    ] = 5,
    class_order: Annotated[
        int, typer.Option(metavar="N", help="Of the language model of word classes; 0 for none.")
    ] = 6,
    max_phrase_length: Annotated[int, typer.Option(metavar="N", help="In tokens, on either side.")] = 7,
    draws_per_set: Annotated[
        int, typer.Option(metavar="N", help="Pairs drawn by weight from a STAPLE set.")
    ] = 16,
    clean: Clean = True,
    licence: Licence = None,
    threads: Threads = None,
) -> None:
    """Train and tune a phrase-based translation model."""
    from otherwords.training.phrase.settings import Settings
    from otherwords.training.phrase.train import train_phrase

    train_phrase(
        inputs,
        output,
        source=source,
        target=target,
        dev=dev,
        exclude=exclude or (),
        language_models=lm or (),
        monolingual=monolingual or (),
        licence=licence,
        settings=Settings(
            order, operation_order, max_phrase_length, draws_per_set, objective, rounds, clean, class_order
        ),
        threads=threads,
    )
