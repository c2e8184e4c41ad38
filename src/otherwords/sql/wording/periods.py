"""Recognises conditions that name a calendar period."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta

from otherwords.sql.meaning.terms import Arithmetic, Interval, Literal, Term

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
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
