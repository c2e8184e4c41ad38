"""Every dialect's date functions, as four: a part of a date, its truncation, a shift and a difference."""

import re
from collections.abc import Callable

from sqlglot import exp

from otherwords.sql.meaning.terms import Arithmetic, Call, Interval, Literal, Term

Read = Callable[[exp.Expr], Term]

NOW = Call("now", (), "the current time")
TODAY = Call("currentdate", (), "today")

_UNITS = {
    word: unit
    for unit, words in {
        "year": "year years yy yyyy y yr %Y",
        "quarter": "quarter quarters qq q",
        "month": "month months mm m mon mons %m %-m",
        "week": "week weeks wk ww w weekofyear %W",
        "ISO week": "isoweek iso_week weekiso",
        "day": "day days dd d dayofmonth %d %-d",
        "hour": "hour hours hh h %H",
        "minute": "minute minutes mi n min %M",
        "second": "second seconds ss s sec %S",
        "millisecond": "millisecond milliseconds ms",
        "weekday number": "dow dw dayofweek weekday %w",
        "ISO weekday number": "isodow dayofweekiso dayofweek_iso",
        "day of the year": "doy dy dayofyear %j",
        "weekday": "%A",
        "month name": "%B",
        "year and month": "%Y-%m %Y%m year_month",
        "number of seconds": "epoch %s",
        "decade": "decade",
    }.items()
    for word in words.split()
}
_PARTS = {"year", "quarter", "month", "week", "weekofyear", "day", "hour", "minute", "second"}
_PARTS |= {"dayofmonth", "dayofweek", "dayofweekiso", "dayofyear"}
_FAMILY = re.compile(r"(?:date|datetime|time|timestamp|tsords)(add|sub|diff|trunc)")


def unit_name(word: str) -> str | None:
    return _UNITS.get(word if word.startswith("%") else word.lower())


def exact_span(unit: str, start: Term, end: Term) -> Term:
    """Unlike DATEDIFF's, it has a fraction."""
    return Call(f"exact {unit}s between", (start, end), f"the number of {unit}s from {{0}} to {{1}}")


def date_of(term: Term) -> Term:
    if is_now(term):
        return TODAY
    is_start = isinstance(term, Call) and term.function.startswith("start")
    is_day = is_start and not re.search("hour|minute|second", getattr(term, "gloss", ""))
    return term if isinstance(term, Literal) or is_day else Call("date", (term,), "the date part of {0}")


def is_now(term: Term) -> bool:
    return isinstance(term, Call) and term.gloss == NOW.gloss


def part(unit: str, term: Term) -> Term:
    if is_now(term) or term == TODAY:
        return Call(f"current {unit}", (), f"the current {unit}")
    match unit, term:
        case "number of seconds", Call("time between", (start, end)):
            return exact_span("second", start, end)
        case "year", Call("age", (end, start)):
            return Call("years between", (start, end), "the number of whole years from {0} to {1}")
        case "year", Call("age", (start,)):
            return Call("years between", (start, TODAY), "the number of whole years from {0} to {1}")
    if isinstance(term, Call) and term.function == "date" and unit in ("year", "quarter", "month", "day"):
        term = term.arguments[0]
    return Call(f"{unit} of", (term,), f"the {unit} {'in' if unit == 'number of seconds' else 'of'} {{0}}")


def start_of(unit: str, term: Term) -> Term:
    if is_now(term) or term == TODAY:
        return Call("start", (), "the start of today" if unit == "day" else f"the start of this {unit}")
    if isinstance(term, Call) and term.function == "date" and unit not in ("hour", "minute", "second"):
        term = term.arguments[0]
    return Call(f"start of {unit}", (term,), f"the start of the {unit} of {{0}}")


def shifted(term: Term, amount: Term, unit: str, sign: str = "+") -> Term:
    if isinstance(amount, Literal) and re.fullmatch(r"[+-]?\d{1,18}", str(amount.value)):
        number = int(str(amount.value)) * (1 if sign == "+" else -1)
        amount, sign = Literal(abs(number)), "-" if number < 0 else "+"
    if isinstance(amount, Call) and amount.function == "neg":
        amount, sign = amount.arguments[0], "-" if sign == "+" else "+"
    if term != Literal(0):
        return Arithmetic(sign, (term, Interval(amount, unit)))
    # T-SQL truncates a date by adding whole units to day zero.
    match amount, sign:
        case Call(function, (Literal(0 | "1900-01-01"), end)), "+" if function == f"{unit}s between":
            return start_of(unit, end)
        case Arithmetic("+" | "-" as operator, (Call(function) as whole, more)), "+" if (
            function == f"{unit}s between"
        ):
            return shifted(shifted(term, whole, unit), more, unit, operator)
    return Arithmetic(sign, (Literal("1900-01-01"), Interval(amount, unit)))


def read_date(name: str, node: exp.Expr, read: Read) -> Term | None:
    """None if the node is no date function, or has a unit or modifier that is not known."""
    if name == "datetime" and not node.this:
        return NOW
    if isinstance(node, exp.Anonymous):
        return _sqlite(name, node.expressions, read) if node.expressions else None
    if isinstance(node, exp.Interval):
        return _interval(node, read)
    if name in _PARTS and not node.args.get("mode"):
        return part(_UNITS[name], read(node.this))
    if isinstance(node, exp.Extract):
        unit = unit_name(node.name)
        return part(unit, read(node.expression)) if unit else None
    if isinstance(node, exp.TimeToStr):
        return _formatted(node.text("format"), _moment(node.this, read))
    if isinstance(node, exp.Date) and not node.args.get("zone") and not node.expressions and node.this:
        return date_of(_moment(node.this, read))
    if isinstance(node, exp.Date) and node.args.get("zone"):
        return _sqlite("date", [node.this, node.args["zone"], *node.expressions], read)
    family = _FAMILY.fullmatch(name)
    return _with_unit(family[1], node, read) if family else None


def _with_unit(action: str, node: exp.Expr, read: Read) -> Term | None:
    written = node.args.get("unit")
    if action == "trunc" and isinstance(written, exp.WeekStart):
        return start_of(f"week (from {written.name.title()})", read(node.this))
    unit = unit_name(written.name) if written else "day"
    if unit is None or node.args.get("zone"):
        return None
    if action == "trunc":
        return start_of(unit, read(node.this))
    date, other = read(node.this), read(node.expression)
    if action == "diff":
        return Call(f"{unit}s between", (other, date), f"the number of {unit}s from {{0}} to {{1}}")
    if isinstance(other, Interval):
        return shifted(date, other.amount, other.unit, "+" if action == "add" else "-")
    return shifted(date, other, unit, "+" if action == "add" else "-")


def _interval(node: exp.Interval, read: Read) -> Term | None:
    if not node.args.get("unit"):
        return Call("interval", (read(node.this),), "an interval of {0}")
    unit, amount = unit_name(node.text("unit")), read(node.this)
    if isinstance(amount, Literal) and re.fullmatch(r"-?\d{1,18}", str(amount.value)):
        amount = Literal(int(str(amount.value)))
    return Interval(amount, unit) if unit else None


def _formatted(pattern: str, term: Term) -> Term | None:
    if pattern == "%Y-%m-%d":
        return date_of(term)
    if pattern == "%Y-%m-01":
        return start_of("month", term)
    return part(_UNITS[pattern], term) if pattern.startswith("%") and pattern in _UNITS else None


def _moment(node: exp.Expr, read: Read) -> Term:
    if (
        isinstance(node, exp.AtTimeZone)
        and node.this.key == "currenttimestamp"
        and node.text("zone") == "UTC"
    ):
        return NOW  # This is how sqlglot reads SQLite's 'now'.
    term = read(node)
    return NOW if isinstance(term, Literal) and str(term.value).lower() == "now" else term


def _sqlite(name: str, arguments: list[exp.Expr], read: Read) -> Term | None:
    """`date(moment, modifier, ...)` and its kin."""
    if name not in ("date", "datetime", "julianday", "strftime") or len(arguments) <= (name == "strftime"):
        return None
    moment, *modifiers = arguments[name == "strftime" :]
    term = _moment(moment, read)
    if name == "date" and is_now(term):
        term = TODAY
    for modifier in modifiers:
        text = modifier.name.lower().strip() if modifier.is_string else ""
        if found := re.fullmatch(r"([+-]?\d+) +(year|month|day|hour|minute|second)s?", text):
            term = shifted(term, Literal(found[1]), found[2])
        elif found := re.fullmatch(r"start of (year|month|day)", text):
            term = start_of(found[1], term)
        elif found := re.fullmatch(r"weekday ([0-6])", text):
            day = ("Sun", "Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur")[int(found[1])]
            term = Call(text, (term,), f"the first {day}day on or after {{0}}")
        elif text in ("unixepoch", "localtime"):
            term = Call(
                text, (term,), "{0} read as Unix time" if text == "unixepoch" else "{0} in local time"
            )
        else:
            term = Call("modified", (term, read(modifier)), "{0} shifted by {1}")
    if name == "strftime":
        return _formatted(arguments[0].name, term) or Call(
            name, (term, read(arguments[0])), "{0} in the format {1}"
        )
    return Call(name, (term,), "the day number of {0}") if name == "julianday" else term
