"""A cast is said only where it may change a value. Most only widen a type or make a division exact."""

from decimal import Decimal

from sqlglot import exp

from otherwords.sql.meaning import dates
from otherwords.sql.meaning.terms import (
    Aggregate,
    Call,
    Column,
    Comparison,
    Junction,
    Literal,
    Parameter,
    Term,
)

_SHORT_TEXT = 10


def converted(term: Term, kind: exp.DataType) -> Term:
    sizes = [int(size.name) for size in kind.expressions if size.name.isdecimal()]
    if kind.is_type("date"):
        return dates.date_of(term)
    if kind.is_type(*exp.DataType.INTEGER_TYPES) and not _is_whole(term):
        return Call("integer", (term,), "{0} as a whole number")
    # Inside an aggregate, such a cast is there to keep the fraction.
    if (
        kind.is_type("decimal")
        and len(sizes) == 2
        and not _is_whole(term)
        and not kind.find_ancestor(exp.AggFunc)
    ):
        return Call("round", (term, Literal(sizes[1])), "{0} rounded to {1} decimal places")
    if kind.is_type(*exp.DataType.TEXT_TYPES) and sizes and sizes[0] < _SHORT_TEXT and not _is_whole(term):
        return Call("left", (term, Literal(sizes[0])), "the first {1} characters of {0}")
    if kind.is_type("time"):
        return Call("time", (term,), "the time of day of {0}")
    if kind.is_type("boolean"):
        return Call("boolean", (term,), "{0} as true or false")
    return term


def _is_whole(term: Term) -> bool:
    match term:
        case Literal(value):
            return not isinstance(value, Decimal)
        case Column(declared=declared):
            return declared is not None and declared.kind == "integer"
        case Call(function):
            return function.endswith((" of", " between")) and not function.startswith("exact ")
    return isinstance(term, Parameter | Comparison | Junction) or (
        isinstance(term, Aggregate) and term.function == "count"
    )
