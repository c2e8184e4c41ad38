from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Threads
from otherwords.cli.training_options import (
    Changes,
    Clean,
    Corpora,
    Device,
    Exclude,
    Licence,
    ModelOutput,
    Steps,
    neural_settings,
)

app = command()


@app.command()
def neural(
    inputs: Corpora,
    output: ModelOutput,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANG", help="[default: the base's, or en]")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="LANG", help="[default: the base's, or pt]")
    ] = None,
    dev: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Pairs or STAPLE sets to validate on. [default: a held-out slice]"),
    ] = None,
    exclude: Exclude = None,
    base: Annotated[
        str | None, typer.Option(metavar="M", help="Fine-tune this: a model folder, a hub model, or builtin.")
    ] = None,
    preset: Annotated[
        Literal["auto", "adapt", "lstm"],
        typer.Option(help="A Transformer sized to the data, the ADAPT paper's, or an attentional LSTM."),
    ] = "auto",
    steps: Steps = None,
    changes: Changes = None,
    clean: Clean = True,
    licence: Licence = None,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Train or fine-tune a neural translation model. Run it again to resume."""
    from otherwords.training.neural.train import train_neural

    train_neural(
        inputs,
        output,
        source=source,
        target=target,
        dev=dev,
        exclude=exclude or (),
        base=base,
        preset=preset,
        settings=neural_settings(changes, steps),
        clean=clean,
        licence=licence,
        device=device,
        threads=threads,
    )
