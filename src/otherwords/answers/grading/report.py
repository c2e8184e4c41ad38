"""Writing grades, and what a log shows."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from otherwords.answers.grading.logs import Graded, LogGrader
from otherwords.answers.grading.verdicts import Grade
from otherwords.answers.terminal import inert
from otherwords.files.delimited import write_csv
from otherwords.files.jsonl import write_record

_MARKS = {"same": "{0}", "missing": "{{+{1}+}}", "extra": "[-{0}-]", "changed": "[-{0}-]{{+{1}+}}"}
_COLUMNS = ("id", "learner", "answer", "verdict", "closest", "diff", "matches", "note", "error", "prompt")
_SUGGESTIONS_SHOWN = 20

log = logging.getLogger(__name__)


def diff_text(grade: Grade) -> str:
    """As `git diff --word-diff` writes it."""
    return " ".join(_MARKS[run.op].format(run.typed, run.expected) for run in grade.diff)


def write_grades(results: Iterable[Graded], stream: TextIO, format: str, *, to_file: bool = False) -> None:
    if format == "csv":
        write_csv(_rows(results), stream, byte_order_mark=to_file)
        return
    for result in results:
        if format == "text":
            stream.writelines(f"{inert(line)}\n" for line in _lines(result))
        else:
            write_record(result.to_dict(), stream)


def _rows(results: Iterable[Graded]) -> Iterator[Iterable[Any]]:
    yield _COLUMNS
    for result in results:
        diff = "" if result.grade is None else diff_text(result.grade)
        record = {**result.to_dict(), "diff": diff, "prompt": result.attempt.prompt}
        yield [record.get(name) for name in _COLUMNS]


def _lines(result: Graded) -> Iterator[str]:
    attempt, grade = result.attempt, result.grade
    if grade is None:
        yield f"error   line {attempt.line}: {result.error}"
    elif attempt.line is not None:
        waiting = "  (waiting for review)" if grade.matches == "review" else ""
        yield f"{grade.verdict:<7} {attempt.id}  {diff_text(grade) or attempt.answer}{waiting}"
    else:
        yield grade.verdict
        if grade.verdict != "right" and grade.closest:
            yield f"  closest  {grade.closest}"
            yield f"  diff     {diff_text(grade)}"
        if grade.note:
            yield f"  {grade.note}"


def log_summary(grader: LogGrader, least: int, *, learned: bool) -> None:
    counts = ", ".join(f"{n:,} {verdict}" for verdict, n in grader.verdicts.most_common())
    log.info(f"Graded: {counts or 'no answers'}")
    if suggestions := grader.suggestions(least):
        log.info(f"Marked wrong for {least} learners or more, so worth a review ({len(suggestions):,}):")
    for n_learners, id, answer in suggestions[:_SUGGESTIONS_SHOWN]:
        log.info(inert(f"{n_learners:>7,}  {answer}  ←  {grader.book[id].prompt}"))
    if learned:
        log.info(
            "The weights now follow this log"
            + (", and those answers are up for review." if suggestions else ".")
        )
    elif suggestions:
        log.info("--learn puts them all up for review, and updates the weights.")
