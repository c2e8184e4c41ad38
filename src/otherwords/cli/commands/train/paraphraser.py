from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Threads, repeatable
from otherwords.cli.training_options import (
    Changes,
    Device,
    Exclude,
    Licence,
    ModelOutput,
    Steps,
    neural_settings,
)

app = command()

_DATA = "STAPLE sets, lines of paraphrases with tabs between, a thesaurus, PPDB rules, or a folder of these."


@app.command()
def paraphraser(
    inputs: Annotated[list[str], typer.Option("--input", "-i", metavar="DATA", help=f"{_DATA} Repeatable.")],
    output: ModelOutput,
    language: Annotated[str, typer.Option("--to", metavar="LANG", help="The language to paraphrase.")] = "pt",
    source: Annotated[str, typer.Option("--from", metavar="LANG", help="That of any prompts.")] = "en",
    kind: Annotated[Literal["phrase", "neural"], typer.Option(help="The kind of model.")] = "phrase",
    dev: Annotated[
        str | None, typer.Option(metavar="FILE", help="Sets to tune on. [default: a held-out slice]")
    ] = None,
    exclude: Exclude = None,
    identity: Annotated[
        list[str] | None, repeatable("--identity", "FILE", "More sentences to copy: lines, or a corpus.")
    ] = None,
    max_variants: Annotated[
        int | None, typer.Option(metavar="N", help="Of each set, to pair. [default: 30; neural: 75]")
    ] = None,
    max_pairs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Of variants, in all; 0 for any. [default: 1000000; neural: 200000]"),
    ] = None,
    max_table_pairs: Annotated[
        int | None, typer.Option(metavar="N", help="From tables; 0 for any. [default: 200000; neural: 20000]")
    ] = None,
    base: Annotated[str | None, typer.Option(metavar="M", help="A neural model to fine-tune.")] = None,
    preset: Annotated[
        Literal["auto", "adapt", "lstm"], typer.Option(help="The network, as for train neural.")
    ] = "auto",
    steps: Steps = None,
    changes: Changes = None,
    licence: Licence = None,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Train a model that says a sentence in other words of its language. Run it again to resume."""
    from otherwords.training.paraphraser.train import Settings, train_paraphraser

    neural = neural_settings(changes, steps)
    train_paraphraser(
        inputs,
        output,
        language=language,
        source=source,
        identity=identity or (),
        dev=dev,
        exclude=exclude or (),
        settings=Settings(kind, max_variants, max_pairs, max_table_pairs, base, preset, neural),
        licence=licence,
        device=device,
        threads=threads,
    )
