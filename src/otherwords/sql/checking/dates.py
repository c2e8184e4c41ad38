"""Dates and times as people write them, each as a pattern for the ISO text that it could mean."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from otherwords.sql.checking.vocabulary import MONTHS

ISO_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])(-\d\d|$)")

_MONTH = "(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + r"|sept)\b"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b(?![.,:]\d)"
_YEAR = r"(?P<year>[12]\d{3})\b(?![.,]\d)"
_FORMS = [
    re.compile(rf"(?<![\w$.]){form}")
    for form in (
        r"(?P<year>\d{4})[-/](?P<number>[01]?\d)[-/](?P<day>[0-3]?\d)(?!\d)",
        r"(?P<year>[12]\d{3})-(?P<number>0[1-9]|1[0-2])\b",
        r"(?P<one>[0-3]?\d)(?P<mark>[/.-])(?P<other>[0-3]?\d)(?P=mark)(?P<year>\d{4})\b",
        rf"{_DAY}(?: of)? {_MONTH}(?:,? {_YEAR})?",
        rf"{_MONTH}\.? {_DAY}(?:,? {_YEAR})?",
        rf"{_MONTH}\.?(?:,| of)? {_YEAR}",
        rf"(?:q(?P<quarter>[1-4])\b|(?P<nth>first|second|third|fourth|last) quarter)(?:(?: of)? {_YEAR})?",
        _MONTH,
    )
]
_TIME = re.compile(
    r"(?:\bt|(?<![\w:.]))(?P<hour>[0-2]?\d):(?P<minute>[0-5]\d)(?P<second>:[0-5]\d)?"
    r"(?:\.\d+)?(?: ?(?P<half>[ap])\.?m\b)?(?:z\b|[+-]\d\d:\d\d)?"
)
_QUARTERS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 4}


def find_dates(prose: str, text: str) -> Iterator[tuple[int, int, re.Pattern[str]]]:
    """Fuller forms come first, and later spans may overlap them. `text` is `prose` with its capitals.

    >>> text = "on 5 March 2023"
    >>> bool(next(find_dates(text.lower(), text))[2].match("2023-03-05 10:00"))
    True
    """
    for form in _FORMS:
        for match in form.finditer(prose):
            parts = match.groupdict()
            is_verb = parts.get("month") in ("may", "march", "mar") and text[match.start("month")].islower()
            is_first_name = (
                form is _FORMS[-1] and match[0] not in MONTHS and re.match(r" [A-Z]", text[match.end() :])
            )
            if parts.get("year") or not (is_verb or is_first_name):
                yield *match.span(), re.compile(_date_pattern(parts))
    for match in _TIME.finditer(prose):
        hour = int(match["hour"])
        hour = hour % 12 + 12 * (match["half"] == "p") if match["half"] else hour
        yield *match.span(), re.compile(rf"(.*[ T])?0?{hour}:{match['minute']}{match['second'] or ''}")


def _date_pattern(parts: dict[str, str | None]) -> str:
    year = parts.get("year") or r"\d{4}"
    if (one := parts.get("one")) and (other := parts.get("other")):
        return f"{year}-({one:0>2}-{other:0>2}|{other:0>2}-{one:0>2})"
    if quarter := int(parts.get("quarter") or _QUARTERS.get(parts.get("nth") or "", 0)):
        return f"{year}-({'|'.join(f'{3 * quarter - i:02}' for i in range(3))}|Q{quarter})"
    month = parts.get("number") or [name[:3] for name in MONTHS].index(str(parts["month"])[:3]) + 1
    return f"{year}-{month:0>2}" + (f"-{day:0>2}" if (day := parts.get("day")) else "")


def dates_meant(text: str) -> list[str]:
    """A date literal as ISO text, then the day before it, which ends the period that `<` describes."""
    found = re.match(r"%?(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?|(\d\d)(\d\d)?(?!\d))(.*)", text)
    if not found:
        for start, end, written in find_dates(text.lower(), text) if len(text) < 30 else ():
            if end - start == len(text) and ISO_DATE.match(written.pattern):
                return [written.pattern]
        return [text] if re.match(r"\d\d?:\d\d", text) else []
    year, month, day = found[1], found[2] or found[4], found[3] or found[5]
    with suppress(ValueError, OverflowError):
        moment = date(int(year), int(month), int(day or 1))
        return [f"{moment}{found[6]}", str(moment - timedelta(1))] if day else [str(moment)[:7]]
    return []
