from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Threads
from otherwords.cli.training_options import Clean, Corpora, Exclude, Licence, ModelOutput

app = command()


def _named_values(assignments: list[str]) -> dict[str, str]:
    for assignment in assignments:
        if "=" not in assignment:
            raise typer.BadParameter(f"expected NAME=VALUE, not {assignment!r}.", param_hint="--set")
    return dict(assignment.split("=", 1) for assignment in assignments)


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
    steps: Annotated[
        int | None, typer.Option(metavar="N", help="Updates to make. [default: by the data]")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Any other setting, as in dropout=0.3. Repeatable."),
    ] = None,
    clean: Clean = True,
    licence: Licence = None,
    device: Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="Where to train.")] = "auto",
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
        settings=_named_values(changes or []) | ({} if steps is None else {"steps": str(steps)}),
        clean=clean,
        licence=licence,
        device=device,
        threads=threads,
    )
