"""Arithmetic on dates, which each dialect writes in its own way, as spans, shifts and months."""

import re

from otherwords.sql.meaning import dates
from otherwords.sql.meaning.terms import Arithmetic, Call, Column, Comparison, Interval, Literal, Term

# Elsewhere, `-` and `+` treat a date as the number that its digits spell, or are an error.
_SUBTRACT_DATES = ("postgres", "redshift", "duckdb", "oracle", "snowflake")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400}


def as_span(term: Arithmetic, dialect: str | None) -> Term | None:
    """None if `term` is ordinary arithmetic."""
    match term.operator, term.operands:
        case "-", (Call("julianday", (end,)), Call("julianday", (start,))):
            return dates.exact_span("day", start, end)
        case "*" | "/", (Call(function, (start, end)), Literal(factor)) if factor:
            unit = function.removeprefix("exact ").removesuffix("s between")
            if function.startswith("exact ") and unit in _SECONDS and not isinstance(factor, str):
                size = _SECONDS[unit] * factor if term.operator == "/" else _SECONDS[unit] / factor
                other = next((name for name, seconds in _SECONDS.items() if seconds == size), None)
                return dates.exact_span(other, start, end) if other else None
        case "+" | "-", (day, Literal(int()) as amount) if (
            dialect in _SUBTRACT_DATES and _kind(day) == "date"
        ):
            return dates.shifted(day, amount, "day", term.operator)
        case "-", (end, start) if dialect in _SUBTRACT_DATES and _kind(end) and _kind(start):
            if _kind(end) == _kind(start) == "date":
                return Call("days between", (start, end), "the number of days from {0} to {1}")
            return Call("time between", (start, end), "the time from {0} to {1}")
    return None


def _kind(term: Term) -> str | None:
    """`date` or `timestamp`, if the term is surely one."""
    if term == dates.TODAY or (isinstance(term, Call) and term.function == "date"):
        return "date"
    if dates.is_now(term) or (isinstance(term, Arithmetic) and isinstance(term.operands[1], Interval)):
        return "timestamp"
    kind = term.declared.kind if isinstance(term, Column) and term.declared else None
    return kind if kind in ("date", "timestamp") else None


def with_whole_months(conditions: tuple[Term, ...]) -> tuple[Term, ...]:
    """`year(x) = 2023 AND month(x) = 3` as one condition, and the same for the current year and month."""
    parts = {
        (test.left.function, test.left.arguments[0]): test
        for test in conditions
        if isinstance(test, Comparison) and test.operator == "=" and isinstance(test.left, Call)
        if test.left.function in ("year of", "month of")
    }
    merged = list(conditions)
    for (function, moment), year in parts.items():
        month = parts.get(("month of", moment)) if function == "year of" else None
        if month and (both := _year_and_month(moment, year.right[0], month.right[0])):
            merged = [both if test is year else test for test in merged if test is not month]
    return tuple(merged)


def _year_and_month(moment: Term, year: Term, month: Term) -> Comparison | None:
    if (year, month) == (dates.part("year", dates.TODAY), dates.part("month", dates.TODAY)):
        return Comparison("=", dates.start_of("month", moment), (dates.start_of("month", dates.TODAY),))
    text = f"{getattr(year, 'value', '')}-{getattr(month, 'value', '')!s:0>2}"
    is_month = re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", text)
    return Comparison("=", dates.part("year and month", moment), (Literal(text),)) if is_month else None
