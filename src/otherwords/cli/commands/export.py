"""`otherwords export`"""

import logging
import sys
from typing import Annotated

import typer

from otherwords.answers.exports.platforms import Platform
from otherwords.cli.groups import command
from otherwords.cli.options import Output

app = command()
log = logging.getLogger(__name__)


@app.command()
def export(
    sets: Annotated[str, typer.Argument(metavar="SETS", help="A JSONL file from `answers`.")],
    platform: Annotated[
        Platform | None, typer.Option("--as", help="[default: by the output's extension]")
    ] = None,
    output: Output = "-",
    name: Annotated[
        str | None,
        typer.Option(
            help="Names the category or deck. Anki tells courses apart by it. [default: that of SETS]"
        ),
    ] = None,
    reviewed_only: Annotated[
        bool, typer.Option("--reviewed-only", help="Leave out accepted answers that no person has reviewed.")
    ] = False,
    lessons: Annotated[
        list[str] | None,
        typer.Option("--lesson", metavar="NAME", help="Export only this lesson. Repeatable."),
    ] = None,
    lesson_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="[default: `lesson`, `unit` or the like]")
    ] = None,
) -> None:
    """Write the accepted answers as a learning platform imports them.

    \b
      otherwords export sets.jsonl --as moodle -o course.xml
      otherwords export sets.jsonl --as anki -o course.apkg --name "Portuguese 1"
    """
    from otherwords.answers.decisions.journal import course_name
    from otherwords.answers.exports.export import export_sets
    from otherwords.answers.stored import read_sets
    from otherwords.errors import InputError
    from otherwords.files.atomic import refuse_overwriting

    if platform in (Platform.anki, Platform.h5p) and output == "-" and sys.stdout.isatty():
        raise InputError(f"give a file to write, as in -o course{platform.suffix}.")
    refuse_overwriting(output, [sets])
    report = export_sets(
        read_sets(sets),
        output,
        platform,
        name=name or ("course" if sets == "-" else course_name(sets)),
        reviewed_only=reviewed_only,
        lessons=lessons or (),
        lesson_from=lesson_column,
    )
    for problem in report.first_problems:
        log.warning("%s", problem)
    log.info("%s", report.summary)
    if report.problems:
        raise typer.Exit(1)
