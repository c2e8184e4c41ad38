"""Choosing what goes out, and accounting for what does not."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from io import StringIO
from os import PathLike
from typing import BinaryIO, NamedTuple

from otherwords.answers.decisions.journal import refuse_decisions_file
from otherwords.answers.exports import h5p, moodle
from otherwords.answers.exports.exercises import Exercise, spellings
from otherwords.answers.exports.platforms import Platform, platform_of
from otherwords.answers.keys import answer_key
from otherwords.answers.lessons import lesson_column, lesson_of
from otherwords.answers.sets import Answer, AnswerSet
from otherwords.errors import InputError
from otherwords.files.atomic import write_bytes
from otherwords.files.delimited import write_csv
from otherwords.files.lines import StrPath
from otherwords.plurals import counted

_CONTROL = "[\0-\x08\x0b-\x1f\ufffe\uffff]"
_PROBLEMS_SHOWN = 20


@dataclass
class Report:
    """`problems` says what was left out because it cannot be exported, and why."""

    n_exercises: int = 0
    n_answers: int = 0
    n_unreviewed: int = 0
    n_open: int = 0
    reviewed_only: bool = False
    problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        sentences = [
            f"Exported {counted(self.n_exercises, 'exercise')} with {counted(self.n_answers, 'answer')}."
        ]
        if self.reviewed_only:
            sentences.append(
                f"Left out {counted(self.n_unreviewed, 'accepted answer')} that no person has reviewed."
            )
        else:
            sentences.append(f"No person has reviewed {self.n_unreviewed:,} of them.")
        if self.n_open:
            sentences.append(f"Left out {counted(self.n_open, 'answer')} still to review.")
        return " ".join(sentences)

    @property
    def first_problems(self) -> list[str]:
        hidden = len(self.problems) - _PROBLEMS_SHOWN
        return self.problems[:_PROBLEMS_SHOWN] + [f"and {hidden:,} more"] * (hidden > 0)


def _write_anki(exercises: Sequence[Exercise], name: str, stream: BinaryIO) -> None:
    from otherwords.answers.exports.anki import write_anki

    write_anki(exercises, name, stream)


def _write_csv(exercises: Sequence[Exercise], name: str, stream: BinaryIO) -> None:
    def rows() -> Iterator[Sequence[object]]:
        yield "id", "lesson", "prompt", "answer", "weight", "reviewed"
        for exercise in exercises:
            for answer in exercise.answers:
                figures = answer.to_dict()["weight"], "yes" if answer.reviewed else "no"
                yield exercise.found.id, exercise.lesson, exercise.found.prompt, answer.text, *figures

    write_csv(rows(), text := StringIO(), byte_order_mark=True)
    stream.write(text.getvalue().encode())


class _Target(NamedTuple):
    """The patterns find what the platform cannot hold."""

    write: Callable[[Sequence[Exercise], str, BinaryIO], None]
    matches_whole_strings: bool
    not_in_answer: str = _CONTROL
    not_in_lesson: str = _CONTROL


_TARGETS = {
    Platform.moodle: _Target(moodle.write_xml, True, _CONTROL, f"{_CONTROL}|{moodle.NOT_IN_CATEGORY}"),
    Platform.gift: _Target(
        moodle.write_gift, True, f"{_CONTROL}|{moodle.NOT_IN_GIFT}", f"{_CONTROL}|{moodle.NOT_IN_CATEGORY}"
    ),
    Platform.h5p: _Target(h5p.write_h5p, True, f"{_CONTROL}|{h5p.NOT_IN_BLANKS}"),
    Platform.anki: _Target(_write_anki, False),
    Platform.csv: _Target(_write_csv, False),
}


def export_sets(
    sets: Iterable[AnswerSet],
    output: StrPath | BinaryIO,
    platform: str | None = None,
    *,
    name: str,
    reviewed_only: bool = False,
    lessons: Sequence[str] = (),
    lesson_from: str | None = None,
) -> Report:
    """Write the accepted answers of `sets`, or of those in `lessons`, as the course `name`.

    `lesson_from` names the column of lessons. Without `platform`, the output's extension decides.
    """
    chosen = platform_of(str(output)) if platform is None else Platform(platform)
    target, report, name = _TARGETS[chosen], Report(reviewed_only=reviewed_only), " ".join(name.split())
    if not name:
        raise InputError("the course needs a name. Give one with --name.")
    exercises: list[Exercise] = []
    for lesson, some in _by_lesson(list(sets), lesson_from, lessons).items():
        for title in name, lesson:
            if unfit := re.search(target.not_in_lesson, title):
                raise InputError(f"{chosen} cannot hold the {unfit[0]!r} in the name {title!r}. Rename it.")
        exercises += filter(None, (_exercise(found, lesson, chosen, report) for found in some))
    if not exercises:
        why = f": {report.problems[0]}" if report.problems else "."
        raise InputError(f"there is nothing to export{why} Accept some answers with `otherwords review`.")
    if not isinstance(output, str | PathLike):
        target.write(exercises, name, output)
        return report
    refuse_decisions_file(output)
    with write_bytes(output) as stream:
        target.write(exercises, name, stream)
    return report


def _by_lesson(
    sets: list[AnswerSet], column: str | None, wanted: Sequence[str]
) -> dict[str, list[AnswerSet]]:
    column, lessons = lesson_column(sets, column), dict[str, list[AnswerSet]]()
    for found in sets:
        lessons.setdefault(lesson_of(found, column), []).append(found)
    for lesson in wanted:
        if lesson not in lessons:
            known = ", ".join(map(repr, list(filter(None, lessons))[:20]))
            fix = f"Choose from {known}." if known else "Name their column with --lesson-column."
            raise InputError(f"there is no lesson {lesson!r}. {fix}")
    return {lesson: some for lesson, some in lessons.items() if lesson in wanted or not wanted}


def _exercise(found: AnswerSet, lesson: str, platform: Platform, report: Report) -> Exercise | None:
    if unfit := re.search(_CONTROL, found.prompt + found.id):
        report.problems.append(f"{found.prompt!r} is left out: it has the control character {unfit[0]!r}.")
        return None
    wrong = set(map(answer_key, found.listed("wrong")))
    accepted = [a for a in found if a.status == "accept" and not (wrong and answer_key(a.text) in wrong)]
    report.n_open += len(found.texts("review"))
    answers, texts = [], []
    for answer in accepted:
        if report.reviewed_only and not answer.reviewed:
            report.n_unreviewed += 1
        elif forms := _forms(answer, found, platform, report):
            report.n_unreviewed += not answer.reviewed
            answers.append(answer)
            texts += forms
    if not answers:
        report.problems.append(f"{found.prompt!r} is left out: it has no answer to export.")
        return None
    report.n_exercises += 1
    report.n_answers += len(answers)
    return Exercise(found, lesson, answers, list(dict.fromkeys(texts)))


def _forms(answer: Answer, found: AnswerSet, platform: Platform, report: Report) -> list[str]:
    target = _TARGETS[platform]
    forms = spellings(answer.text) if target.matches_whole_strings else [answer.text]
    held = [form for form in forms if not re.search(target.not_in_answer, form)]
    if unfit := re.search(target.not_in_answer, answer.text):
        outcome = "is accepted only without it" if held else "is left out"
        report.problems.append(
            f"{platform} cannot hold {unfit[0]!r}, so {answer.text!r} ({found.id}) {outcome}."
        )
    return held
