"""Filters that a summary leaves out."""

import re
from collections.abc import Iterator
from decimal import Decimal
from math import isclose
from typing import Any

from otherwords.sql.checking.cells import as_number, keys_of
from otherwords.sql.checking.conditions import Condition, exclusions
from otherwords.sql.checking.cues import cue_of
from otherwords.sql.checking.dates import dates_meant
from otherwords.sql.checking.evidence import Evidence, stems
from otherwords.sql.checking.lexicon import opposites
from otherwords.sql.checking.spelling import is_said, is_variant
from otherwords.sql.checking.subjects import unknown_qualifiers
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import FUNCTION_WORDS, MONTHS, NEGATION, pattern
from otherwords.sql.checking.weekdays import states_weekdays
from otherwords.sql.meaning.dates import TODAY, is_now
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Aggregate, Column, Interval, Literal, Term, Window
from otherwords.sql.notes.proofs import defining_term, label

_SAME_BOUND = {">": (">=", 1), ">=": (">", -1), "<": ("<=", -1), "<=": ("<", 1)}
_SEVERAL = pattern(r"multiple several repeat\w* duplicat\w+ shared? twice")
_ONE = pattern(r"single only unique\w* an? one")
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}
_PERIOD = re.compile(
    rf"(?:\b(?:last|past|previous|next|an?)|¤)[ -](?:calendar |full )?({'|'.join(_DAYS)})s?\b"
)
_NO_RESULT = re.compile(r"\bthere (are|is|were|was) no\b|^no\b")
_YEAR = re.compile(r"(19|20)\d\d")
_RELATIVE = pattern(
    r"(?:this|last|past|previous)_(?:¤+_)?(?:day|week|month|quarter|year)s? yesterday today ytd"
)
_PART_OF_YEAR = pattern(r"(?:first|last|final)_¤+_(?:week|month)s_of")
_BELOW_ZERO = pattern(r"negative overdra\w+ loss\w* lost deficit red unprofitable")
_LONG_LIST = 5


def stating(summary: Summary, value: Any) -> list[Mention]:
    """The mentions of one of the query's literals."""
    number, dates = as_number(value), dates_meant(value) if isinstance(value, str) else []
    keys: set[str | Decimal] = {
        *keys_of([str(value)]),
        *(Decimal(day[:4]) for day in dates if day[4:5] == "-"),
    }
    keys |= set() if number is None else {abs(Decimal(number))}
    found = [mention for key in keys for mention in summary.by_value.get(key, ())]
    for mention in summary.by_value.get(None, ()):
        if mention.date and (
            any(map(mention.date.match, dates)) or mention.date.pattern.startswith(f"{number}-")
        ):
            found.append(mention)
    return sorted(found, key=lambda mention: mention.start)


def restating(summary: Summary, condition: Condition) -> list[Mention]:
    """`count(*) > 2` may be said as "at least 3"."""
    is_count = isinstance(condition.left, Aggregate) and condition.left.function == "count"
    values = condition.values
    if not (is_count and condition.operator in _SAME_BOUND and values and isinstance(values[0], int)):
        return []
    operator, step = _SAME_BOUND[condition.operator]
    mentions = stating(summary, values[0] + step)
    return [mention for mention in mentions if (cue := cue_of(summary, mention)) and cue.operator == operator]


def naming(summary: Summary, condition: Condition, evidence: Evidence) -> list[re.Match[str]]:
    """The words that name a condition's column, each with any prefix that negates it."""
    words = evidence.words_for(condition.left) - (FUNCTION_WORDS - {"first", "last"}) - {"flag"}
    names = {name for name in (words - evidence.table_stems or words) if len(name) > 2}
    return [
        match
        for match in re.finditer(r"\b(?P<prefix>non-?|un|in|dis)?(?P<rest>\w+)", summary.prose)
        if any(is_variant(match["rest"], name) or name in match[0] for name in names)
    ]


def is_said_by_opposite(summary: Summary, condition: Condition, evidence: Evidence) -> bool:
    """As in "open" for `<> 'closed'`, or "current" for `terminated_at IS NULL`."""
    if not (condition.is_negative or condition.flag is False) or condition.is_inverted:
        return False
    if condition.flag is not None or not condition.values:
        return bool(opposites(evidence.words_for(condition.left)) & summary.stems)
    return any(opposites(stems(str(value))) & summary.stems for value in condition.values)


def _in_own_words(summary: Summary, evidence: Evidence) -> list[Condition]:
    """The filters whose values a summary has to give, as it has no other word for them."""
    doubtful = maybe_reworded(summary, evidence)
    return [
        condition
        for condition in evidence.filters
        if condition not in doubtful and not is_said_by_opposite(summary, condition, evidence)
        if not states_weekdays(summary, condition, evidence)
    ]


def maybe_reworded(summary: Summary, evidence: Evidence) -> list[Condition]:
    """Filters that may be said in words which cannot be checked: "last quarter" for a pair of dates."""
    has_dates = any(m.date or (m.quantity and _YEAR.fullmatch(summary.quote(m))) for m in summary.mentions)
    is_relative = _PART_OF_YEAR.search(summary.prose) or (_RELATIVE.search(summary.prose) and not has_dates)
    is_qualified = not NEGATION.search(summary.prose) and unknown_qualifiers(summary, evidence)
    return [
        condition
        for condition in evidence.filters
        if (is_relative and _is_calendar_bound(summary, condition, evidence))
        or (is_qualified and _is_state(condition) and not _is_named(summary, condition, evidence))
    ]


def _is_state(condition: Condition) -> bool:
    """English often has a word for these: "overdue", "direct"."""
    return condition.is_negative or condition.flag is not None or condition.operator == "null"


def _is_calendar_bound(summary: Summary, condition: Condition, evidence: Evidence) -> bool:
    dates = [v for v in condition.values if condition.is_dated and _YEAR.match(str(v))]
    return not all(_is_said(summary, value, condition, evidence) for value in dates)


def _is_named(summary: Summary, condition: Condition, evidence: Evidence) -> bool:
    if is_said_by_opposite(summary, condition, evidence):
        return True
    if condition.flag is not None or not condition.values:
        return bool(naming(summary, condition, evidence))
    return any(is_said(str(value), summary.tokens) for value in condition.values)


def dropped_filters(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    counted = {left for left, _ in _counting_lists(summary, evidence)}
    for condition in _in_own_words(summary, evidence):
        values = [] if condition.left in counted else condition.values
        missing = next((value for value in values if not _is_said(summary, value, condition, evidence)), None)
        if missing is not None:
            yield _dropped(f"filters {label(condition.left)} by {_shown(missing)}")
        elif _needs_naming(condition, evidence) and not naming(summary, condition, evidence):
            yield _dropped(f"filters by {label(condition.left)}")
        for amount, unit in periods(condition):
            if not list(_stating_period(summary, amount, unit)):
                yield _dropped(f"filters {label(condition.left)} by a {amount}-{unit} period")


def _needs_naming(condition: Condition, evidence: Evidence) -> bool:
    """A bare flag; or IS NOT NULL, unless it only tidies a column that the query uses."""
    if condition.operator == "null" and condition.comparison.negated and isinstance(condition.left, Column):
        return evidence.nodes.count(condition.left) == 1 and len(evidence.of_type(Source)) == 1
    return condition.flag is not None and not condition.values


def _counting_lists(summary: Summary, evidence: Evidence) -> Iterator[tuple[Term, Mention]]:
    """A long list of values may be given by its length: "one of 40 listed values"."""
    lists: dict[Term, list[Any]] = {}
    for condition in evidence.filters:
        lists.setdefault(condition.left, []).extend(condition.values)
    lengths = [(left, len(values)) for left, values in lists.items()]
    lengths += [(condition.left, len(condition.values)) for condition in evidence.filters]
    for left, length in lengths:
        yield from ((left, mention) for mention in (stating(summary, length) if length > _LONG_LIST else ()))


def dropped_negations(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """`<> 0` and `<> ''` need no negative: "with a discount". Nor does a double one: "every"."""
    negatives = [
        condition
        for condition in _in_own_words(summary, evidence)
        if condition.is_negative and not condition.is_inverted and condition.flag is None
        if not condition.values or {str(value).lower() for value in condition.values} - {"0", "", "null"}
    ]
    prose = _NO_RESULT.sub("", summary.prose) if evidence.found_nothing else summary.prose
    is_admitted = NEGATION.search(prose) or re.search(r"\b(only|every|all of)\b", prose)
    if (negatives or exclusions(evidence.nodes)) and not is_admitted:
        yield _dropped("leaves out what matches a condition")


def _dropped(what: str) -> Problem:
    return Problem("dropped_filter", f"The query {what}, and the summary does not say so.")


def _shown(value: Any) -> str:
    return f'"{value}"' if isinstance(value, str) else str(value)


def periods(condition: Condition) -> list[tuple[int, str]]:
    """The intervals by which a condition counts from the present."""
    parts = list(condition.comparison.walk(subqueries=False))
    if not any(isinstance(part, Term) and (is_now(part) or part == TODAY) for part in parts):
        return []
    amounts = [
        (p.amount.value, p.unit) for p in parts if isinstance(p, Interval) and isinstance(p.amount, Literal)
    ]
    return [(amount, unit) for amount, unit in amounts if isinstance(amount, int) and unit in _DAYS]


def _stating_period(summary: Summary, amount: int, unit: str) -> Iterator[Mention | None]:
    """The phrases that span the same time, as "the past month" does 30 days: each one's number, if any."""
    yield from stating(summary, amount)
    if amount == 1 and re.search(rf"{unit}|yesterday|tomorrow", summary.prose):
        yield None
    numbers = {mention.end: mention for mention in summary.mentions}
    for match in _PERIOD.finditer(summary.prose):
        mention = numbers.get(match.start() + 1)
        count = float(mention.quantity.value) if mention and mention.quantity else 1
        if isclose(count * _DAYS[match[1]], amount * _DAYS[unit], rel_tol=0.04):
            yield mention


def explain_restated_filters(summary: Summary, evidence: Evidence) -> None:
    """Numbers that state a filter in other terms are not unsupported."""
    for _, mention in _counting_lists(summary, evidence):
        mention.support.add("wording")
    for condition in evidence.filters:
        spans = [m for period in periods(condition) for m in _stating_period(summary, *period) if m]
        for mention in (*restating(summary, condition), *spans):
            mention.support.add("wording")


def _is_said(summary: Summary, value: Any, condition: Condition, evidence: Evidence) -> bool:
    mentions, number = stating(summary, value), as_number(value)
    if number is None and isinstance(value, str) and (dates := dates_meant(value)):
        return any(_states_date(summary, mention, dates[0], condition) for mention in mentions)
    if not all(_is_the_answer(summary, mention) for mention in mentions):
        return True
    if (name := evidence.entry(condition.left).label(value)) and is_said(name, summary.tokens):
        return True
    if condition.flag is not None and naming(summary, condition, evidence):
        return True
    if number is not None:
        return _is_number_implied(summary, Decimal(number), condition)
    return is_said(str(value), summary.tokens)


def _is_the_answer(summary: Summary, mention: Mention) -> bool:
    """In "There are 3 singers", the 3 is the result, even if the query also has a 3."""
    is_result = mention.quantity and (mention.cells or "count" in mention.support)
    return bool(is_result and re.search(r"\bthere (are|is) $", summary.before(mention.start)))


def _states_date(summary: Summary, mention: Mention, day: str, condition: Condition) -> bool:
    """A bound may be named by the day before it, and a year's first or last day by the year."""
    is_bound = condition.operator not in ("=", "!=", "in")
    if mention.quantity:
        return is_bound and (day[4:10] in ("-01-01", "-12-31") or "half" in summary.tokens)
    return is_bound or mention.date is None or bool(mention.date.match(day))


def _is_number_implied(summary: Summary, number: Decimal, condition: Condition) -> bool:
    operator, left = condition.operator, condition.left
    while isinstance(left, Column) and (defined := defining_term(left)):
        left = defined[0]
    if number in (50, Decimal("0.5")) and "half" in summary.tokens:
        return True
    if number == 0 and operator == "<":
        return bool(_BELOW_ZERO.search(summary.prose))
    if number == 0:
        return operator != "=" or bool(
            NEGATION.search(summary.prose) or re.search(r"free|out of", summary.prose)
        )
    if isinstance(left, Window):
        return number == 1
    if isinstance(left, Aggregate) and left.function == "count":
        words = {(">", 1): _SEVERAL, (">=", 2): _SEVERAL, ("=", 1): _ONE}.get((operator, int(number)))
        is_trivial = operator == ">=" and number == 1
        return is_trivial or bool(restating(summary, condition) or (words and words.search(summary.prose)))
    is_month = "month" in f"{getattr(left, 'function', '')} {getattr(left, 'key', '')}"
    return is_month and 1 <= number <= len(MONTHS) and MONTHS[int(number) - 1][:3] in summary.text.lower()
