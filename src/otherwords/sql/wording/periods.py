"""Recognises conditions that name a calendar period."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta

from otherwords.sql.meaning import dates
from otherwords.sql.meaning.terms import Arithmetic, Call, Interval, Literal, Term

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_UNITS = ("year", "quarter", "month", "week", "day")
# How many of one unit make another.
_SIZES = {(unit, unit): 1 for unit in _UNITS} | {
    ("month", "quarter"): 3,
    ("month", "year"): 12,
    ("day", "week"): 7,
}
_NEAR = {-1: "in the previous calendar {}", 0: "in the current {}", 1: "in the next calendar {}"}
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T]00:00(?::00(?:\.0+)?)?)?")


def _day(term: Term) -> date | None:
    match term:
        case Literal(str(text)) if found := _MIDNIGHT.fullmatch(text):
            with suppress(ValueError):
                return date.fromisoformat(found[1])
        case Arithmetic("+", (start, Interval(Literal(int(amount)), "month" | "year" as unit))):
            first = _day(start)
            if first and first.day == 1 and amount <= 12 and first.year < 9000:
                years, month = divmod(first.month - 1 + amount * (12 if unit == "year" else 1), 12)
                return date(first.year + years, month + 1, 1)
    return None


def period(start: Term, end: Term, *, includes_end: bool) -> str | None:
    """The year, quarter, month or day that runs exactly from `start` to `end`.

    >>> period(Literal("2023-01-01"), Literal("2024-01-01"), includes_end=False)
    '2023'
    >>> period(Literal("2024-02-01"), Literal("2024-02-29"), includes_end=True)
    'February 2024'
    >>> period(Literal("2024-02-01"), Literal("2024-02-28"), includes_end=True)
    """
    first, last = _day(start), _day(end)
    if first is None or last is None or last <= first:
        return None
    last -= timedelta(days=not includes_end)
    if first == last:
        return first.isoformat()
    if first.day != 1 or first.year != last.year or last.day != calendar.monthrange(last.year, last.month)[1]:
        return None
    if (first.month, last.month) == (1, 12):
        return str(first.year)
    if first.month % 3 == 1 and last.month == first.month + 2:
        return f"the {('first', 'second', 'third', 'fourth')[first.month // 3]} quarter of {first.year}"
    return f"{MONTHS[first.month - 1]} {first.year}" if first.month == last.month else None


def named_part(function: str, term: Term) -> str | None:
    """The period that `year(x) = 2023` or `month(x) = 3` names."""
    text = str(term.value) if isinstance(term, Literal) else ""
    if function == "year of" and re.fullmatch(r"\d{4}", text):
        return text
    if function == "month of" and re.fullmatch(r"0?[1-9]|1[0-2]", text):
        return MONTHS[int(text) - 1]
    if function == "year and month of" and (found := re.fullmatch(r"(\d{4})-?(0[1-9]|1[0-2])", text)):
        return f"{MONTHS[int(found[2]) - 1]} {found[1]}"
    return None


def _offset(term: Term) -> tuple[str, int] | None:
    """The unit of the period that `term` starts, and how many of them it is from the present one."""
    if term == dates.TODAY:
        return "day", 0
    match term:
        case Arithmetic("+" | "-" as sign, (base, Interval(Literal(int(amount)), unit))):
            if (found := _offset(base)) and (size := _SIZES.get((unit, found[0]))) and amount % size == 0:
                return found[0], found[1] + (amount if sign == "+" else -amount) // size
        case Call(function, (Arithmetic("+" | "-" as sign, (now, Interval(_, unit) as shift)),)):
            if function == f"start of {unit}" and (dates.is_now(now) or now == dates.TODAY):
                return _offset(Arithmetic(sign, (dates.start_of(unit, now), shift)))
    return next(((unit, 0) for unit in _UNITS if term == dates.start_of(unit, dates.TODAY)), None)


def _near(unit: str, offset: int) -> str | None:
    return (_NEAR_DAYS if unit == "day" else _NEAR).get(offset, "").format(unit) or None


def near_period(start: Term, end: Term) -> str | None:
    """`in the previous calendar month`, if that runs from `start` to just before `end`."""
    first = _offset(start)
    return _near(*first) if first and _offset(end) == (first[0], first[1] + 1) else None


def near_part(function: str, term: Term) -> str | None:
    """The same, for `date_trunc('month', x) = ...`, `date(x) = ...` and `year(x) = ...`."""
    if function == "year of":
        now = dates.part("year", dates.TODAY)
        earlier = [
            dates.part("year", dates.shifted(t, Literal(1), "year", "-")) for t in (dates.NOW, dates.TODAY)
        ]
        is_last = term in (Arithmetic("-", (now, Literal(1))), *earlier)
        return _near("year", -1) if is_last else _near("year", 0) if term == now else None
    if function == "year and month of":
        return _near("month", 0) if term == dates.part("year and month", dates.TODAY) else None
    found = _offset(term)
    is_same_unit = found and f"start of {found[0]}" == function.replace("date", "start of day")
    return _near(*found) if found and is_same_unit else None
