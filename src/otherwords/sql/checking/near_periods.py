"""Calendar periods that are named from the present: "this month", "last year", "yesterday"."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.meaning.terms import Call
from otherwords.sql.wording.periods import near_part, near_period

_UNITS = ("day", "week", "month", "quarter", "year")
_OFFSETS = {"last": -1, "previous": -1, "prior": -1, "this": 0, "current": 0, "next": 1}
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_PERIOD = re.compile(
    rf"\b(?:({'|'.join(_OFFSETS)}) (?:calendar |full )?({'|'.join(_UNITS)})|{'|'.join(_DAYS)})\b"
)
_AS_A_BOUND = re.compile(r"\b(of|before|after|since|until|to|than|from|through|vs\.?) (the )?$")


def _meaning(match: re.Match[str]) -> tuple[str, int]:
    return (match[2], _OFFSETS[match[1]]) if match[1] else ("day", _DAYS[match[0]])


def _kept(evidence: Evidence) -> Iterator[str | None]:
    """The grammar's words for each period that the query's filters keep."""
    plain = [c for c in evidence.filters if c.comparison.right and not (c.is_negative or c.is_inverted)]
    for condition in plain:
        left, start = condition.left, condition.comparison.right[0]
        ends = [c.comparison.right[0] for c in plain if c.left == left and c.operator == "<"]
        if condition.operator == "=" and isinstance(left, Call):
            yield near_part(left.function, start)
        elif condition.operator == ">=" and ends:
            yield from (near_period(start, end) for end in ends)
        elif condition.operator == ">=":
            starts = filter(None, (near_part(f"start of {unit}", start) for unit in _UNITS))
            yield from (words for words in starts if "current" in words)


def wrong_near_periods(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    said = [m for m in _PERIOD.finditer(summary.prose) if not _AS_A_BOUND.search(summary.before(m.start()))]
    kept = [m for words in _kept(evidence) for m in _PERIOD.finditer(words or "")] if said else []
    if kept and not set(map(_meaning, kept)) & set(map(_meaning, _PERIOD.finditer(summary.prose))):
        text = (
            f"The summary says {{}}, but the query keeps rows from {'the ' * bool(kept[0][1])}{kept[0][0]}."
        )
        yield Problem("wrong_comparison", text, summary.quote(said[0]))
