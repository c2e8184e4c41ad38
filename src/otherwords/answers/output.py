"""Writing answer sets, one at a time, in each format."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, TextIO

from otherwords import progress
from otherwords.answers.decisions.book import Book
from otherwords.answers.decisions.journal import decisions_path, refuse_decisions_file
from otherwords.answers.folding import fold
from otherwords.answers.formats import Format, default_format
from otherwords.answers.rows import CourseRow
from otherwords.answers.sets import AnswerSet
from otherwords.answers.terminal import column_text, write_tables
from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.files.delimited import write_csv
from otherwords.files.jsonl import write_record
from otherwords.files.lines import StrPath
from otherwords.files.staple import WeightedSet, write_staple
from otherwords.plurals import counted

_ANSWER_FIELDS = ("text", "weight", "confidence", "status", "sources", "choices")

log = logging.getLogger(__name__)


def write_course(
    rows: Sequence[CourseRow],
    sets: Iterable[AnswerSet],
    path: StrPath,
    format: Format,
    *,
    accepted_only: bool = False,
    n_shown: int | None = None,
) -> None:
    """Write the sets of `rows` as they are built, with a progress bar and a closing count."""
    counts: Counter[str] = Counter()
    # A bar would be drawn over sets that go to the same screen.
    on_screen = str(path) == "-" and sys.stdout.isatty()

    def tallied(advance: Callable[[float], None]) -> Iterator[AnswerSet]:
        for found in sets:
            answers = tuple(a for a in found.answers if a.status == "accept" or not accepted_only)
            counts.update(answer.status for answer in answers)
            advance(1)
            yield replace(found, answers=answers)

    with (
        nullcontext(lambda amount: None)
        if on_screen
        else progress.step("Building answer sets", len(rows)) as advance
    ):
        write_sets(tallied(advance), path, format, columns=_column_names(rows), n_shown=n_shown)
    if len(rows) > 1 or str(path) != "-":
        prompts = counted(len(rows), "prompt")
        where = "" if str(path) == "-" else f", in {path}"
        log.info(f"{prompts}: {counts['accept']:,} accepted and {counts['review']:,} to review{where}")
    if format is Format.jsonl and str(path) != "-" and decisions_path(path).exists():
        log.info(f"Your decisions in {decisions_path(path)} apply on top of these.")
        Book(path)  # warns of those that this version of the course has left without a prompt


def _column_names(rows: Iterable[CourseRow | AnswerSet]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.columns))


def write_sets(
    sets: Iterable[AnswerSet],
    path: StrPath = "-",
    format: str | None = None,
    *,
    columns: Sequence[str] | None = None,
    n_shown: int | None = None,
) -> None:
    """Write `sets` to a file that appears only when it is whole; `-` is standard output.

    `columns` are the course's columns: without them, CSV has to wait for the last set. A table has at most
    `n_shown` answers for each prompt.
    """
    refuse_decisions_file(path)
    chosen = default_format(path) if format is None else Format(format)
    with write_text(path) as stream:
        if chosen is Format.table:
            write_tables(sets, stream, n_shown)
        elif chosen is Format.csv:
            write_csv(_csv_rows(sets, columns), stream, byte_order_mark=str(path) != "-")
        elif chosen is Format.jsonl:
            for found in sets:
                write_record(found.to_dict(), stream)
        else:
            _write_blocks(sets, stream, folded=chosen is Format.brackets)


def _write_blocks(sets: Iterable[AnswerSet], stream: TextIO, *, folded: bool) -> None:
    for found in sets:
        if "|" in found.id:
            raise InputError(f"the id {found.id!r} has a |, which ends an id in this format. Change the id.")
        lines = found.texts()
        if folded:
            lines = fold(found.accepted) + [f"? {line}" for line in fold(found.texts("review"))]
        write_staple([WeightedSet(found.id, found.prompt, [(line, 1.0) for line in lines])], stream)


def _csv_rows(sets: Iterable[AnswerSet], columns: Sequence[str] | None) -> Iterator[list[Any]]:
    if columns is None:
        sets = list(sets)
        columns = _column_names(sets)
    yield [
        "id",
        "prompt",
        *_ANSWER_FIELDS,
        *(f"course {name}" if name in _ANSWER_FIELDS else name for name in columns),
    ]
    for found in sets:
        carried = [column_text(found.columns.get(name)) for name in columns]
        for record in [answer.to_dict() for answer in found.answers] or [{}]:
            cells = [record.get(name) for name in _ANSWER_FIELDS]
            yield [
                found.id,
                found.prompt,
                *(c if isinstance(c, float) else column_text(c) for c in cells),
                *carried,
            ]
