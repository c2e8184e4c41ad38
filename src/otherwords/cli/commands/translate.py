from typing import Annotated, Literal

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Input, Output, Threads

app = command()


@app.command()
def translate(
    model: Annotated[
        str,
        typer.Option(
            "--model",
            "-m",
            metavar="M",
            help="A model folder, a Hugging Face model's owner/name, or builtin. A+B is an ensemble.",
        ),
    ] = "builtin",
    input: Input = "-",
    output: Output = "-",
    nbest: Annotated[int, typer.Option(min=1, metavar="N", help="Distinct translations for each line.")] = 1,
    format: Annotated[
        Literal["text", "jsonl", "moses"] | None, typer.Option(help="[default: text; jsonl with --nbest]")
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANG", help="[default: the model's]")
    ] = None,
    target: Annotated[str | None, typer.Option("--to", metavar="LANG", help="[default: the model's]")] = None,
    beam: Annotated[
        int | None, typer.Option(metavar="N", help="Neural: the beam's width. [default: 5]")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Neural: search in float32, with torch.")] = False,
    pop_limit: Annotated[
        int | None, typer.Option(metavar="N", help="Phrase-based: hypotheses a stack. [default: 1000]")
    ] = None,
    distortion_limit: Annotated[
        int | None, typer.Option(metavar="N", help="Phrase-based: the longest jump. [default: 12]")
    ] = None,
    table_limit: Annotated[
        int | None, typer.Option(metavar="N", help="Phrase-based: translations a phrase. [default: 20]")
    ] = None,
    threads: Threads = None,
) -> None:
    """Translate text, with one output for each input line."""
    from otherwords.files.atomic import refuse_overwriting
    from otherwords.files.nbest import translate_file
    from otherwords.models import load

    refuse_overwriting(output, [input])
    search = {"pop_limit": pop_limit, "distortion_limit": distortion_limit, "table_limit": table_limit}
    search |= {"beam": beam, "exact": exact or None}
    translator = load(model, source=source, target=target, threads=threads, **search)
    translate_file(translator, input, output, nbest, format or ("text" if nbest == 1 else "jsonl"))
