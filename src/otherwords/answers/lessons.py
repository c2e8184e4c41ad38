"""Which of a course's own columns holds its lessons."""

from collections.abc import Iterable

from otherwords.answers.sets import AnswerSet
from otherwords.answers.terminal import column_text
from otherwords.errors import InputError

# Best first. `sheet` is there when a workbook has several.
_USUAL_NAMES = (
    "lesson lição licao aula lección leccion leçon lektion lezione unit unidade unidad chapter capítulo "
    "module módulo topic tema skill category categoria deck week semana sheet"
)


def lesson_column(sets: Iterable[AnswerSet], named: str | None = None) -> str | None:
    columns = {name.casefold(): name for found in sets for name in found.columns}
    if named is None:
        return next((columns[name] for name in _USUAL_NAMES.split() if name in columns), None)
    if named.casefold() not in columns:
        known = ", ".join(map(repr, columns.values())) or "none of the course's own"
        raise InputError(f"the sets have no column {named!r}. They have {known}.")
    return columns[named.casefold()]


def lesson_of(found: AnswerSet, column: str | None) -> str:
    return " ".join(column_text(found.columns.get(column or "")).split())
