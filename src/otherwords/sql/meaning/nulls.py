"""Which conditions a NULL makes fail."""

from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Arithmetic, Call, Column, Comparison, Junction, Subquery, Term

_STRICT_FUNCTIONS = ("lower", "upper", "trim", "length", "abs", "round", "date", "substring", "integer")
_ACCEPT_NULL = (("null", False), ("same", False), ("same", True), ("true", True), ("false", True))


def strict_columns(term: Term) -> list[Column]:
    """The columns whose being NULL makes `term` NULL."""
    if isinstance(term, Arithmetic) or (
        isinstance(term, Call)
        and (term.function in _STRICT_FUNCTIONS or term.function.endswith((" of", " between")))
    ):
        return [column for part in term.parts() if isinstance(part, Term) for column in strict_columns(part)]
    return [term] if isinstance(term, Column) else []


def rejects_null(condition: Term, target: Column | Source) -> bool:
    """Whether `condition` fails when a column, or every column of a source, is NULL."""
    if isinstance(condition, Junction):
        combine = any if condition.operator == "and" else all
        return combine(rejects_null(part, target) for part in condition.conditions)
    if not isinstance(condition, Comparison) or (condition.operator, condition.negated) in _ACCEPT_NULL:
        return False
    if any(isinstance(side, Subquery) and side.quantifier == "all" for side in condition.right):
        return False  # It holds of anything if there is nothing to compare with.
    # One item of a list, or one bound of NOT BETWEEN, may settle it without the others.
    is_any = condition.operator == "in" or (condition.operator == "between" and condition.negated)
    sides = [condition.left, *([] if is_any else condition.right)]
    return any(target in (column, column.source) for side in sides for column in strict_columns(side))
