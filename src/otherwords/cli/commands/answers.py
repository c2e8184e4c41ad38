"""`otherwords answers`"""

import os
import sys
from typing import Annotated, Any

import typer

from otherwords.answers.formats import Format
from otherwords.cli.groups import command
from otherwords.cli.options import From, Output, Threads, To

# On a terminal, for each prompt of a course.
_ANSWERS_SHOWN = 12

app = command()


def _names_a_course(prompt: str) -> bool:
    """A sentence may end in a file's name too."""
    has_suffix = prompt.lower().endswith((".csv", ".tsv", ".xlsx", ".jsonl", ".txt"))
    return has_suffix and (" " not in prompt or os.path.isfile(prompt))  # noqa: PTH113 (any length will do)


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


@app.command()
def answers(
    prompt: Annotated[str | None, typer.Argument(metavar="PROMPT", help="One sentence to translate.")] = None,
    references: Annotated[
        list[str] | None,
        typer.Option(
            "--reference",
            "-r",
            metavar="TEXT",
            help="A right translation of PROMPT; [a/b] gives choices. Repeatable.",
        ),
    ] = None,
    course: Annotated[
        str | None,
        typer.Option(
            "--input",
            "-i",
            metavar="COURSE",
            help="A CSV, TSV, XLSX, JSONL or STAPLE file, or one prompt a line. [default: standard input]",
        ),
    ] = None,
    output: Output = "-",
    format: Annotated[
        Format | None,
        typer.Option(help="[default: table on a terminal, else by the output's extension, else jsonl]"),
    ] = None,
    source: From = "en",
    target: To = "pt",
    translations: Annotated[
        list[str] | None, _option("--translations", "FILE", "Translations made elsewhere. Repeatable.")
    ] = None,
    models: Annotated[
        list[str] | None,
        _option("--model", "M", "A translator, or a folder from `train answers`. Repeatable."),
    ] = None,
    rules: Annotated[
        list[str] | None, _option("--rules", "FILE", "Variation rules of your own. Repeatable.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        _option("--keep", "WORDS", "Words that every answer to PROMPT must have. Repeatable."),
    ] = None,
    wrong: Annotated[
        list[str] | None, _option("--wrong", "TEXT", "An answer to PROMPT never to accept. Repeatable.")
    ] = None,
    without: Annotated[
        list[str] | None, _option("--without", "KIND", "A kind of variation to turn off. Repeatable.")
    ] = None,
    list_kinds: Annotated[
        bool, typer.Option("--list-kinds", help="List the kinds of variation, and stop.")
    ] = False,
    prompt_column: Annotated[
        str | None, _option("--prompt-column", "COLUMN", "Its name, number or letter.")
    ] = None,
    reference_columns: Annotated[
        list[str] | None, _option("--reference-column", "COLUMN", "Its name, number or letter. Repeatable.")
    ] = None,
    id_column: Annotated[str | None, _option("--id-column", "COLUMN", "Its name, number or letter.")] = None,
    no_header: Annotated[
        bool, typer.Option("--no-header", help="The table's first row is not a header.")
    ] = False,
    sheets: Annotated[
        list[str] | None,
        _option("--sheet", "SHEET", "A sheet's name or number. Repeatable. [default: all with prompts]"),
    ] = None,
    staple_references: Annotated[
        int,
        typer.Option(
            min=0, metavar="N", help="Take a STAPLE course's N heaviest translations as references."
        ),
    ] = 0,
    language_check: Annotated[
        bool, typer.Option(help="Refuse references that are not in the --to language.")
    ] = True,
    accepted_only: Annotated[
        bool, typer.Option("--accepted-only", help="Leave out the answers that need review.")
    ] = False,
    show_all: Annotated[
        bool, typer.Option("--all", help="On a terminal, show every answer of a course.")
    ] = False,
    threads: Threads = None,
) -> None:
    """List every translation that a learner could rightly type.

    \b
      otherwords answers "I have a cat." --reference "Eu tenho um gato."
      otherwords answers -i course.csv -o sets.jsonl
    """
    from otherwords.answers.builder import AnswerBuilder
    from otherwords.answers.checks import check_kinds, check_languages, note_varieties
    from otherwords.answers.course import read_course
    from otherwords.answers.formats import default_format
    from otherwords.answers.headers import Layout
    from otherwords.answers.output import write_course
    from otherwords.answers.rows import kind_names, make_row
    from otherwords.answers.translations import with_translations
    from otherwords.errors import InputError
    from otherwords.files.atomic import refuse_overwriting

    translations, models, rules, without = translations or [], models or [], rules or [], without or []
    layout = Layout(
        prompt_column, tuple(reference_columns or ()), id_column, tuple(sheets or ()), not no_header
    )
    if prompt is not None and (course is not None or layout != Layout() or staple_references):
        raise InputError("give either a PROMPT, or a course with -i and its column and sheet options.")
    if prompt is not None and _names_a_course(prompt) and not references:
        raise InputError(f"{prompt!r} would be translated as a sentence. Pass a course with -i.")
    if prompt is None and (references or keep or wrong):
        raise InputError("--reference, --keep and --wrong go with a PROMPT. In a course, they are columns.")
    if prompt is None and course is None and not list_kinds and sys.stdin.isatty():
        raise InputError('give a prompt, as in `answers "Hi!" --reference "Oi!"`, or a course with -i FILE.')
    if [*translations, (course or "-") if prompt is None else None].count("-") > 1:
        raise InputError(
            "standard input can be read only once. Give the course or the translations as a file."
        )
    refuse_overwriting(output, [course, *translations, *models, *rules])
    format = format or default_format(output)

    builder = AnswerBuilder(source, target, models=models, rules=rules, threads=threads)
    if list_kinds:
        for kind, description in builder.kinds.items():
            print(f"{kind:<15} {description}")
        return
    check_kinds(kind_names(without), builder.kinds)
    if prompt is None:
        rows = read_course(
            course or "-",
            source=source,
            target=target,
            layout=layout,
            without=without,
            translations=translations,
            n_staple_references=staple_references,
        )
    else:
        row = make_row(prompt, references or (), keep=keep or (), wrong=wrong or (), without=without)
        rows = with_translations([row], translations, source, target)
    for row in rows:
        check_kinds(row.without, builder.kinds, row)
    if language_check:
        check_languages(rows, source, target)
    abridged = output == "-" and sys.stdout.isatty() and len(rows) > 1 and not show_all
    n_shown = _ANSWERS_SHOWN if abridged else None
    write_course(rows, builder.build(rows), output, format, accepted_only=accepted_only, n_shown=n_shown)
    if prompt is None and output != "-":
        note_varieties(target)
