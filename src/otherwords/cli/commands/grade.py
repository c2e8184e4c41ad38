"""`otherwords grade`"""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from otherwords.cli.groups import command
from otherwords.cli.options import Output

Words = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Real words and forms, one a line, for a language with no list."),
]

app = command()


class Format(StrEnum):
    text = "text"
    json = "json"
    jsonl = "jsonl"
    csv = "csv"


@app.command()
def grade(
    sets: Annotated[str, typer.Argument(metavar="SETS", help="A JSONL file from `answers`.")],
    answer: Annotated[str | None, typer.Argument(metavar="ANSWER", help="What a learner typed.")] = None,
    id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="The id, or the prompt, that ANSWER is for.")
    ] = None,
    log: Annotated[
        str | None,
        typer.Option(
            "--input",
            "-i",
            metavar="ANSWERS",
            help="A CSV, TSV, XLSX or JSONL log with `id` and `answer`, or Moodle's report of responses. "
            "[default: standard input]",
        ),
    ] = None,
    output: Output = "-",
    format: Annotated[
        Format | None,
        typer.Option(help="[default: text for one answer or a terminal, csv for a .csv output, else jsonl]"),
    ] = None,
    learn: Annotated[
        bool,
        typer.Option(
            "--learn", help="Update the weights from the log, and put frequent wrong answers up for review."
        ),
    ] = False,
    min_count: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many learners make a wrong answer frequent.")
    ] = 3,
    words: Words = None,
) -> None:
    """Say whether learners' answers are right, have a typo or a wrong accent, or are wrong.

    \b
      otherwords grade sets.jsonl --id "I have a cat." "tenho um gtao"
      otherwords grade sets.jsonl -i log.csv -o graded.csv --learn
    """
    from otherwords.answers.decisions.book import Book
    from otherwords.answers.decisions.journal import refuse_decisions_file
    from otherwords.answers.grading.attempts import Attempt, read_attempts
    from otherwords.answers.grading.lexicon import Lexicon
    from otherwords.answers.grading.logs import Graded, LogGrader
    from otherwords.answers.grading.report import log_summary, write_grades
    from otherwords.errors import InputError
    from otherwords.files.atomic import refuse_overwriting, write_text

    one = id is not None or answer is not None
    muddled = None in (id, answer) or log or learn
    if muddled if one else log is None and sys.stdin.isatty():
        raise InputError("give either --id ID and an ANSWER, or a log with -i FILE.")
    log = log or "-"
    if not one and sets == log == "-":
        raise InputError("standard input can be read only once. Give the sets or the log as a file.")
    refuse_overwriting(output, [sets, log, words])
    refuse_decisions_file(output)
    for_people = output.lower().endswith(".txt") or (output == "-" and (one or sys.stdout.isatty()))
    format = format or Format("text" if for_people else "csv" if output.lower().endswith(".csv") else "jsonl")

    book = Book(sets)
    if not book:
        raise InputError("has no answer sets. Build them with `otherwords answers`.", sets)
    lexicon = Lexicon(book[next(iter(book))].target, words) if words else None
    grader = LogGrader(book, lexicon)
    with write_text(output) as stream:
        if id is not None and answer is not None:
            found = book.find(id)
            result = Graded(Attempt(found.id, answer), found.grade(answer, lexicon))
            write_grades([result], stream, format)
            return
        write_grades(grader.grade(read_attempts(log)), stream, format, to_file=output != "-")
    if learn:
        grader.learn(log, min_count)
    log_summary(grader, min_count, learned=learn)
    if grader.verdicts["error"]:
        raise typer.Exit(1)
