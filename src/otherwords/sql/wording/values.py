"""Values as a person would write them."""

import datetime
import json
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from otherwords.sql.glossary import ColumnEntry
from otherwords.sql.result import Hidden

MAX_TEXT = 200
_MAX_EXPONENT = 100_000
_CURRENCY_SIGNS = ("$", "€", "£", "¥", "₹", "₩", "R$")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_FLOAT_DIGITS = 15
_SPANS = {"day": 86_400, "hour": 3600, "minute": 60}
_PLAIN = re.compile(r"[\w(#$+-](?:(?!\b(?:and|or)\b)[^,;\"])*(?<![\s.:!?])")
_LOOKS_SPECIAL = {"null", "none", "nan", "true", "false", "no value", "missing"}


class Written(NamedTuple):
    """The value itself, and the words around it."""

    text: str
    before: str = ""
    after: str = ""
    is_number: bool = False


def write(
    value: Any, entry: ColumnEntry, *, exact: bool = False, is_label: bool = False, quote: bool = False
) -> Written:
    """
    >>> plain = ColumnEntry()
    >>> write(1234.5600000001, plain).text, write(1203400, ColumnEntry(unit="$")).text
    ('1,234.56', '$1,203,400')
    >>> write(86.71428, plain)
    Written(text='86.71', before='about ', after='', is_number=True)
    """
    if isinstance(value, Hidden):
        return Written(str(value))
    if label := entry.label(value):
        return Written(_one_line(label))
    if value is None:
        return Written("NULL", "no value (", ")")
    if isinstance(value, bool):
        return Written(str(value).lower())
    if isinstance(value, int | float | Decimal | Fraction):
        return _number(value, entry.unit, exact or is_label, is_label)
    if isinstance(value, bytes):
        return Written(f"{len(value):,} byte{'s' * (len(value) != 1)}", after=" of binary data")
    if isinstance(value, datetime.datetime):
        return Written(value.isoformat(" "))
    if isinstance(value, datetime.timedelta):
        amount, unit = in_largest_unit(value)
        return _number(amount, unit + "s" * (amount != 1), exact=False, is_label=False)
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False, default=_for_json, skipkeys=True)
        return _text(value, quote=False, exact=exact)
    text = str(value)
    return _text(text, quote=isinstance(value, str) and (quote or not is_plain(text)), exact=exact)


def _for_json(value: Any) -> float | str:
    return float(value) if isinstance(value, Decimal) and Decimal(repr(float(value))) == value else str(value)


def in_largest_unit(span: datetime.timedelta) -> tuple[float, str]:
    """In the largest unit of which it has at least two.

    >>> in_largest_unit(datetime.timedelta(days=1, hours=22))
    (46.0, 'hour')
    """
    seconds = span.total_seconds()
    unit, size = next((pair for pair in _SPANS.items() if abs(seconds) >= 2 * pair[1]), ("second", 1))
    return seconds / size, unit


def is_plain(text: str) -> bool:
    """Whether a text can stand in a sentence unquoted, with no doubt about where it ends."""
    return len(text) <= 60 and text.lower() not in _LOOKS_SPECIAL and bool(_PLAIN.fullmatch(text))


def _one_line(text: str) -> str:
    return (
        text if text.isprintable() else "".join(c if c.isprintable() or c == "\u200d" else " " for c in text)
    )


def _text(text: str, *, quote: bool, exact: bool) -> Written:
    mark = '"' * quote
    if len(text) > MAX_TEXT and not exact:
        return Written(_one_line(text[:MAX_TEXT]), mark, f"…{mark} (cut short)")
    return Written(_one_line(text), mark, mark)


def _number(
    value: int | float | Decimal | Fraction, unit: str | None, exact: bool, is_label: bool
) -> Written:
    if isinstance(value, Fraction):
        value = float(value)
    number = Decimal(repr(value)) if isinstance(value, float) else Decimal(value)
    if not number.is_finite():
        return (
            Written("NaN", "not a number (", ")")
            if number.is_nan()
            else Written(f"{'minus ' * (number < 0)}infinity")
        )
    if abs(number.adjusted()) > _MAX_EXPONENT:
        return _text(str(number), quote=False, exact=False)
    shown = number if exact else _rounded(number)
    # A float's last digits are noise, so dropping them is no rounding.
    noise = abs(number) * Decimal("1e-12") if isinstance(value, float) else 0
    is_rounded = abs(_EXACT.subtract(shown, number)) > noise
    is_money = unit in _CURRENCY_SIGNS
    if shown and not -9 < shown.adjusted() < (_FLOAT_DIGITS + 3 if isinstance(value, float) else 60):
        digits = f"{shown.copy_abs().normalize(_EXACT):e}"
    else:
        digits = f"{shown.copy_abs():{'' if is_label or _may_be_year(shown, unit) else ','}f}"
        digits = digits.rstrip("0").removesuffix(".") if "." in digits else digits
        digits += "0" * (is_money and digits[-2:-1] == ".")
    text = f"{'-' * (shown < 0)}{unit if is_money else ''}{digits}{'%' * (unit == '%')}"
    return Written(
        text,
        "about " * is_rounded,
        f" {_one_line(unit)}" if unit and unit != "%" and not is_money else "",
        True,
    )


def _may_be_year(number: Decimal, unit: str | None) -> bool:
    """Whole numbers of four digits read well without a comma, and a year needs that."""
    return not unit and abs(number) < 10_000 and number == number.to_integral_value()


def _rounded(number: Decimal) -> Decimal:
    """Two decimal places, or three significant digits if that is more. A short number is left whole."""
    exponent = int(number.normalize(_EXACT).as_tuple().exponent)
    places = max(2, 2 - number.adjusted())
    if -exponent <= max(places, 4) or number.adjusted() > 300:
        return number
    return number.quantize(Decimal(1).scaleb(-places), context=_EXACT)
