"""`otherwords train answers`"""

from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import From, Threads, To, repeatable

app = command()


@app.command()
def answers(
    inputs: Annotated[
        list[str],
        typer.Option(
            "--input", "-i", metavar="DATA", help="STAPLE sets, or reviewed answer sets in JSONL. Repeatable."
        ),
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="MODEL", help="The model folder to write.")
    ],
    source: From = "en",
    target: To = "pt",
    dev: Annotated[
        str | None, typer.Option(metavar="FILE", help="Sets to leave out of training, and score.")
    ] = None,
    models: Annotated[
        list[str] | None,
        repeatable("--model", "M", "A translator, paraphraser or language model to calibrate on."),
    ] = None,
    unseen: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="More sets, for calibrating a --model that was trained on DATA.",
        ),
    ] = None,
    pivots: Annotated[
        list[str] | None,
        repeatable("--pivot", "M", "A phrase model to draw paraphrases from, not trained on the sets."),
    ] = None,
    thesauri: Annotated[
        list[str] | None,
        repeatable("--thesaurus", "FILE", "A word and its synonyms on each line, with tabs between."),
    ] = None,
    mining: Annotated[
        bool, typer.Option(help="Learn rules from the sets. Without that, only the ranker is fitted.")
    ] = True,
    licence: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The data's licence, for model.json.")
    ] = None,
    format: Annotated[Literal["table", "json"], typer.Option(help="Of the held-out figures.")] = "table",
    threads: Threads = None,
) -> None:
    """Learn variation rules and a ranker from weighted answer sets. Run it again to resume.

    \b
      otherwords train answers -i reviewed.jsonl --to hu -o my-model
      otherwords answers -i course.csv --to hu --model my-model
    """
    import json

    from otherwords.answers.learning.report import format_figures
    from otherwords.answers.learning.train import train_answers

    figures = train_answers(
        inputs,
        output,
        source=source,
        target=target,
        dev=dev,
        models=models or (),
        unseen=unseen,
        pivots=pivots or (),
        thesauri=thesauri or (),
        mining=mining,
        licence=licence,
        threads=threads,
    )
    as_json = json.dumps({name: each._asdict() for name, each in figures.items()})
    print(as_json if format == "json" else format_figures(figures))
