"""Days of the week, which a query has as numbers and a summary as words."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.cells import as_number
from otherwords.sql.checking.conditions import ORDERINGS, Condition
from otherwords.sql.checking.cues import holds
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.meaning.terms import Call, Term

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEK = frozenset(range(7))
_DAY = "|".join(_DAYS)
_PHRASE = re.compile(
    rf"\b(?:(?P<first>{_DAY})s?(?: ?(?:to|through|[–-]) ?(?P<last>{_DAY})s?)?"
    r"|(?P<weekend>weekends?)|weekdays|(?<=on a )weekday|weekday(?= (?!number|of)\w+s\b))\b(?! is \d\))"
)
_LEGEND = re.compile(rf"\((?:{_DAY}) is (0)\)")
_EXCLUDING = re.compile(
    r"(\b(not|excluding|except|outside|other than|non)|n't)( \w+ed| on| of| at| the| an?)*[ -]$"
)


def _numbering(term: Term | None) -> dict[int, int]:
    """The day, from Monday, that each number stands for. Empty where the dialect leaves that open."""
    gloss = term.gloss if isinstance(term, Call) else ""
    if gloss.startswith("the ISO weekday number"):
        return {day + 1: day for day in _WEEK}
    found = re.match(r"the weekday number \((\w+) is 0\)", gloss)
    return {n: (n + _DAYS.index(found[1].lower())) % 7 for n in _WEEK} if found else {}


def _days_in(match: re.Match[str]) -> set[int]:
    if not match["first"]:
        return {5, 6} if match["weekend"] else set(range(5))
    first, last = (_DAYS.index(name) for name in (match["first"], match["last"] or match["first"]))
    return {(first + i) % 7 for i in range((last - first) % 7 + 1)}


def _days_kept(condition: Condition) -> set[int]:
    days, operator = _numbering(condition.left), condition.operator
    bounds = [number for number in map(as_number, condition.values) if number is not None]
    if not (days and bounds):
        return set()
    if operator in ORDERINGS:
        kept = {day for n, day in days.items() if holds(operator, n, bounds[0])}
    elif operator == "between":
        kept = {day for n, day in days.items() if bounds[0] <= n <= bounds[-1]}
    else:
        kept = {day for n, day in days.items() if n in bounds}
    return set(_WEEK - kept) if condition.is_negative else kept


def states_weekdays(summary: Summary, condition: Condition, evidence: Evidence) -> bool:
    """Whether the days that a summary names are just those that the query keeps."""
    if not _days_kept(condition):
        return False
    text = summary.text.lower()
    matches = list(_PHRASE.finditer(text))
    said = set().union(*map(_days_in, matches))
    if matches and _EXCLUDING.search(text[: matches[0].start()][-40:]):
        said = set(_WEEK - said)
    kept = [_days_kept(other) for other in evidence.filters if other.left == condition.left]
    return bool(said) and said in (set.union(*kept), set.intersection(*kept))


def find_weekdays(summary: Summary, evidence: Evidence) -> Iterator[Mention]:
    """Days that a column of the result may have. One that no cell or filter bears out has no support."""
    numbered = {i: days for i, column in enumerate(evidence.columns) if (days := _numbering(column.term))}
    is_filtered = any(map(_days_kept, evidence.filters))
    for match in _LEGEND.finditer(summary.remaining()) if numbered else ():
        yield Mention(*match.span(1), support={"wording"})
    for match in _PHRASE.finditer(summary.remaining()) if numbered else ():
        if match["first"] and not match["last"]:
            said = _days_in(match)
            cells = {
                i: rows
                for i, days in numbered.items()
                if (
                    rows := {
                        row for row, n in evidence.columns[i].numbers.items() if days.get(int(n)) in said
                    }
                )
            }
            yield Mention(*match.span(), cells, {"literal"} if is_filtered and not cells else set())
