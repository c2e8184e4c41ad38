"""Filters that a summary leaves out."""

import re
from collections.abc import Iterator
from decimal import Decimal

from otherwords.sql.checking.cells import as_number, fold, keys_of
from otherwords.sql.checking.conditions import Condition, exclusions
from otherwords.sql.checking.cues import cue_of
from otherwords.sql.checking.evidence import Evidence, dates_meant
from otherwords.sql.checking.names import abbreviates, is_variant
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import FUNCTION_WORDS, MONTHS, NEGATION, pattern
from otherwords.sql.meaning.terms import Aggregate, Column, Window
from otherwords.sql.notes.proofs import defining_term, label

_FLAGS = frozenset(["0", "1", "t", "f", "y", "n", "true", "false", "yes", "no"])
_SAME_BOUND = {">": (">=", 1), ">=": (">", -1), "<": ("<=", -1), "<=": ("<", 1)}
_SEVERAL = pattern(r"multiple several repeat\w* duplicat\w+ shared? twice")
_ONE = pattern(r"single only unique\w* an? one")


def stating(summary: Summary, value: object) -> list[Mention]:
    """The mentions of one of the query's literals."""
    number, key = as_number(value), keys_of([str(value)])[0]
    dates = dates_meant(value) if isinstance(value, str) else []
    found = []
    for mention in summary.mentions:
        if quantity := mention.quantity:
            readings = [quantity, quantity.times(-2)] if quantity.is_percent else [quantity]
            readings += [quantity.unscaled()] if quantity.scale else []
            is_stated = number is not None and any(abs(r.value) == abs(Decimal(number)) for r in readings)
            is_stated |= any(day.startswith(f"{quantity.value}-") for day in dates)
        elif mention.date:
            is_stated = any(map(mention.date.match, dates)) or f"{number}-" == mention.date.pattern[:5]
        else:
            is_stated = keys_of([summary.quote(mention)])[0] == key
        if is_stated:
            found.append(mention)
    return found


def restating(summary: Summary, condition: Condition) -> list[Mention]:
    """`count(*) > 2` may be said as "at least 3"."""
    comparison, values = condition.comparison, condition.values
    is_count = isinstance(comparison.left, Aggregate) and comparison.left.function == "count"
    if not (is_count and comparison.operator in _SAME_BOUND and values and isinstance(values[0], int)):
        return []
    operator, step = _SAME_BOUND[comparison.operator]
    return [
        m
        for m in stating(summary, values[0] + step)
        if (cue := cue_of(summary, m)) and cue.operator == operator
    ]


def dropped_filters(summary: Summary, evidence: Evidence, conditions: list[Condition]) -> Iterator[Problem]:
    words = re.findall(r"[^\W_]+", fold(summary.text))
    for condition in conditions:
        values = condition.values if condition.is_filter else []
        missing = [value for value in values if not _is_said(summary, words, value, condition, evidence)]
        if missing and not _is_list_cut_short(summary, values, missing):
            shown = f'"{missing[0]}"' if isinstance(missing[0], str) else missing[0]
            subject = label(condition.comparison.left)
            yield Problem(
                "dropped_filter", f"The query filters {subject} by {shown}, and the summary does not say so."
            )
    negatives = [c for c in conditions if c.is_filter and c.is_negative and not _may_go_unsaid(c)]
    if (
        (negatives or exclusions(evidence))
        and not NEGATION.search(summary.prose)
        and not re.search(r"\b(only|every|all of)\b", summary.prose)
    ):
        yield Problem(
            "dropped_filter",
            "The query leaves out what matches a condition, and the summary does not say so.",
        )


def _may_go_unsaid(condition: Condition) -> bool:
    """`<> 0` and `<> ''` are said without a negative: "with a discount"."""
    return condition.is_inverted or (
        bool(condition.values) and all(str(v).lower() in {*_FLAGS, "", "null"} for v in condition.values)
    )


def _is_list_cut_short(summary: Summary, values: list[object], missing: list[object]) -> bool:
    return (
        len(values) > 5
        and len(missing) < len(values)
        and bool(re.search(r"¤ (more|other)|such as|including", summary.prose))
    )


def _is_said(
    summary: Summary, words: list[str], value: object, condition: Condition, evidence: Evidence
) -> bool:
    comparison = condition.comparison
    mentions = stating(summary, value)
    if isinstance(value, str) and (dates := dates_meant(value)) and as_number(value) is None:
        return _is_date_said(summary, dates, mentions, comparison.operator)
    if any(not _is_the_answer(summary, mention, evidence) for mention in mentions):
        return True
    if (name := evidence.entry(comparison.left).label(value)) and _is_text_said(name, words):
        return True
    if (
        str(value).lower() in _FLAGS
        and comparison.operator in ("=", "!=")
        and isinstance(comparison.left, Column)
    ):
        named = evidence.words_for(comparison.left) - {"is", "has", "yn", "flag"}
        is_id = named & {"id", "number", "no", "num"} and str(value).isdigit()
        if not is_id and any(
            is_variant(word, name) or name in word for word in words for name in named if len(name) > 2
        ):
            return True
    if (number := as_number(value)) is not None:
        return _is_number_implied(summary, Decimal(number), condition)
    return not isinstance(value, str) or _is_text_said(value, words)


def _is_the_answer(summary: Summary, mention: Mention, evidence: Evidence) -> bool:
    """In "There are 3 singers", the 3 is the result, even if the query also has a 3."""
    return bool(
        mention.quantity
        and (mention.cells or "count" in mention.support)
        and re.search(r"\bthere (are|is) $", summary.before(mention.start))
    )


def _is_date_said(summary: Summary, dates: list[str], mentions: list[Mention], operator: str) -> bool:
    """A year alone does for its first or last day, or for a bound with other mentions of the day."""
    if any(not mention.quantity for mention in mentions):
        return True
    if not mentions:
        return False
    is_year_end = dates[0][4:10] in ("-01-01", "-12-31") and operator not in ("=", "!=")
    return is_year_end or bool(re.search(r"\bhalf\b|\bh[12]\b", summary.prose))


def _is_number_implied(summary: Summary, number: Decimal, condition: Condition) -> bool:
    operator, left = condition.comparison.operator, condition.comparison.left
    while isinstance(left, Column) and (defined := defining_term(left)):
        left = defined[0]
    if isinstance(left, Window) and number == 1:
        return True
    if number == 0:
        return operator != "=" or bool(
            NEGATION.search(summary.prose) or re.search(r"\bfree\b|\bout of\b", summary.prose)
        )
    if isinstance(left, Aggregate) and left.function == "count":
        if (operator, number) in ((">", 1), (">=", 2)) and _SEVERAL.search(summary.prose):
            return True
        if number == 1 and (operator == ">=" or (operator == "=" and _ONE.search(summary.prose))):
            return True
        return bool(restating(summary, condition))
    is_month = "month" in f"{getattr(left, 'function', '')} {getattr(left, 'key', '')}"
    return is_month and 1 <= number <= 12 and MONTHS[int(number) - 1][:3] in summary.text.lower()


def _is_text_said(value: str, words: list[str]) -> bool:
    parts = re.findall(r"[^\W_]+", fold(value))
    key = "".join(parts)
    if not key or (len(key) > 3 and key in "".join(words)):
        return True
    runs = {"".join(words[i : i + n]) for n in (1, 2, 4) for i in range(len(words))}
    if any(is_variant(key, run) for run in runs):
        return True
    content = [word for word in words if word not in FUNCTION_WORDS]
    if (
        len(parts) == 1
        and key.isalpha()
        and len(key) <= 5
        and (value.isupper() or len(key) > 3)
        and abbreviates(key, content)
    ):
        return True
    if len(parts) > 1 and "".join(part[0] for part in parts if part not in FUNCTION_WORDS) in set(
        content
    ) - set("abcdefghijklmnopqrstuvwxyz"):
        return True
    needed = [part for part in parts if part not in FUNCTION_WORDS] or parts
    return all(any(is_variant(part, word) for word in words) for part in needed[:8])
