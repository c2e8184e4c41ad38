"""Lengths of time: the unit that a column is in, and the unit that a summary gives a value."""

import re
from collections.abc import Iterator
from datetime import timedelta

from otherwords.sql.checking.cells import ResultColumn
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import stem
from otherwords.sql.meaning.terms import Aggregate, Call, Column, Term
from otherwords.sql.wording.names import words
from otherwords.sql.wording.values import in_largest_unit

_UNITS = {"ms millisecond": 0.001, "s sec second": 1, "min minute": 60, "h hr hour": 3600, "day": 86_400}
_UNITS |= {"week": 7 * 86_400, "month": 30.4375 * 86_400, "year": 365.25 * 86_400}
SECONDS = {stem(word): seconds for names, seconds in _UNITS.items() for word in names.split()}

_SAID = re.compile(r"[ -]?([a-z]{2,})\b")
_NAMED = re.compile(r"\b(ms|(?:(?:milli)?second|sec|min|minute|hr|hour|day|week|month|year)s)\b")
_DURATION = re.compile(r"\b(duration|latency|elapsed|runtime|wait|delay)\b")
_KEEPS_UNIT = ("avg", "sum", "min", "max", "median", "round", "abs", "coalesce")


def _measured(term: Term | None) -> Term | None:
    """What a term is an average, a rounding or the like of."""
    if isinstance(term, Aggregate) and term.function in _KEEPS_UNIT:
        return _measured(term.argument)
    if isinstance(term, Call) and term.function in _KEEPS_UNIT and term.arguments:
        return _measured(term.arguments[0])
    return term


def _unit_of(term: Term | None) -> str | None:
    """A rate, such as `hours_per_week`, has none."""
    term = _measured(term)
    name = term.function if isinstance(term, Call) and term.function.endswith(" between") else ""
    name = words(term.name).lower() if isinstance(term, Column) else name
    units = _NAMED.findall(name)
    return units[0] if len(units) == 1 and not re.search(r"\b(per|rate)\b", name) else None


def is_duration(term: Term | None) -> bool:
    inner = _measured(term)
    return bool(_unit_of(term) or (isinstance(inner, Column) and _DURATION.search(words(inner.name).lower())))


def seconds_in_unit(column: ResultColumn, row: int) -> float | None:
    """The length of the unit that a cell's number is in, if that is certain."""
    value = column.values[row]
    unit = in_largest_unit(value)[1] if isinstance(value, timedelta) else column.unit or _unit_of(column.term)
    return SECONDS.get(stem(unit or ""))


def wrong_units(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    for mention in summary.mentions:
        said = _SAID.match(summary.after(mention.end)) if mention.quantity and mention.is_cell else None
        if not (said and mention.quantity and mention.quantity.value and stem(said[1]) in SECONDS):
            continue
        own = {seconds_in_unit(evidence.columns[i], min(rows)) for i, rows in mention.cells.items()}
        if not own & {None, SECONDS[stem(said[1])]}:
            text = f'{{}} is given in "{said[1]}", but the result has it in another unit.'
            yield Problem("unsupported_number", text, summary.quote(mention))
