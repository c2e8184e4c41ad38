"""Conditions of the query that a summary turns round."""

import re
from collections.abc import Iterator
from itertools import combinations

from otherwords.sql.checking.cells import as_number
from otherwords.sql.checking.conditions import Condition, exclusions, is_dated
from otherwords.sql.checking.cues import cue_before, cue_of
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.filters import stating
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LESS, MORE, NEGATION, any_of
from otherwords.sql.meaning.statements import Combination, Select
from otherwords.sql.meaning.terms import (
    MIRRORED,
    OPPOSITE,
    Comparison,
    Junction,
    Literal,
    Subquery,
)

_ORDERING = ("<", "<=", ">", ">=")
_SAID = {
    "<": "less than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
    "=": "exactly",
    "!=": "anything but",
}
_DENIES = re.compile(
    rf"(?:{any_of('not except excluding other_than outside besides never without')}|n't)(?: (?!and\b|but\b|only\b)[\w']+){{0,4}} '?$"
)
_COMPARES = re.compile(
    rf"{any_of(f'{MORE} {LESS}')}(?: [\w'-]+){{0,4}}? than|{any_of('above below after before exceeds? exceeding')}"
)


def wrong_thresholds(summary: Summary, evidence: Evidence, conditions: list[Condition]) -> Iterator[Problem]:
    for condition in conditions:
        if (
            not condition.is_filter
            or len(condition.values) != 1
            or condition.comparison.operator not in _SAID
        ):
            continue
        mentions = stating(summary, condition.values[0])
        said = [(mention, _operator_said(summary, mention, condition)) for mention in mentions]
        if not said or any(_agrees(summary, m, operator, condition, conditions) for m, operator in said):
            continue
        mention, operator = max(said, key=lambda pair: pair[1] != "=")
        # The same value may be there for another reason: as a cell, a count or another of the query's literals.
        is_repeated = evidence.literals.count(condition.values[0]) > 1
        is_plain = "=" in (operator, condition.comparison.operator)
        if (operator == "=" and (mention.cells or mention.support - {"literal"})) or (
            is_plain and is_repeated
        ):
            continue
        meant = _SAID[condition.comparison.operator]
        yield Problem(
            "wrong_comparison",
            f"The summary says {_SAID[operator]} {{}}, but the query says {meant}.",
            summary.quote(mention),
        )
    yield from _denied_ranges(summary, conditions)


def _operator_said(summary: Summary, mention: Mention, condition: Condition) -> str:
    is_ordered = mention.quantity or mention.date or condition.comparison.operator in _ORDERING
    if is_ordered and (cue := cue_of(summary, mention)):
        return cue.on(is_dated(condition.comparison.left, condition.values))
    lead = re.sub(r"there (is|are|was|were)(n't| not)", "", summary.before(mention.start))
    return "!=" if _DENIES.search(lead) else "="


def _agrees(
    summary: Summary, mention: Mention, said: str, condition: Condition, conditions: list[Condition]
) -> bool:
    comparison = condition.comparison
    meant, lead = comparison.operator, summary.before(mention.start, 200)
    if said == meant:
        return True
    if meant == "!=":  # the negative may stand further off, and its absence is a dropped filter
        return said == "=" or condition.values == [0]
    if meant == "=":
        is_loose = (
            said in _ORDERING
            and not re.search(r"(than|least|most|above|below|over|after|before) \W?$", lead)
            and not re.match(r" or ", summary.after(mention.end))
        )
        return is_loose or (
            said == "!="
            and (condition.is_inverted or any(c.is_negative or c.is_inverted for c in conditions))
        )
    if condition.is_inverted and said == OPPOSITE[meant] and not NEGATION.search(lead):
        return True
    if said in ("=", "!="):
        is_range = any(
            c is not condition
            and c.comparison.left == comparison.left
            and c.comparison.operator[0] == MIRRORED[meant][0]
            for c in conditions
        )
        is_place = re.search(r"\b(top|first|last|from|by|bottom|past) $", lead)
        return (
            is_range
            or bool(is_place)
            or condition.values == [0]
            or (condition.values == [1] and meant == ">=")
        )
    if re.search(r"rank|position|place", str(getattr(comparison.left, "key", ""))) and re.search(
        r"higher|lower|above|below", lead
    ):
        return True
    # "After 2022" and "from 1 January 2023" are the same bound.
    is_period = (
        isinstance(condition.values[0], str)
        and as_number(condition.values[0]) is None
        and not re.search(r"\d-\d+-\d", summary.quote(mention))
    )
    return is_period and said[0] == meant[0]


def _denied_ranges(summary: Summary, conditions: list[Condition]) -> Iterator[Problem]:
    if any(condition.is_negative or condition.is_inverted for condition in conditions):
        return
    for condition in conditions:
        if (
            condition.is_filter
            and condition.values
            and condition.comparison.operator in ("between", "in", "like", "ilike")
        ):
            mentions = stating(summary, condition.values[0]) or [
                m
                for m in summary.mentions
                if "literal" in m.support
                and summary.quote(m).lower() == str(condition.values[0]).strip("%").lower()
            ]
            if mentions and all(_DENIES.search(summary.before(mention.start)) for mention in mentions):
                yield Problem(
                    "wrong_comparison",
                    "The summary leaves out {}, which the query keeps.",
                    summary.quote(mentions[0]),
                )


def wrong_directions(summary: Summary, evidence: Evidence, conditions: list[Condition]) -> Iterator[Problem]:
    """Comparisons with something other than a literal: "older than the average"."""
    open_ended = [
        c
        for c in conditions
        if c.comparison.operator in _ORDERING and isinstance(c.comparison.right[0], Subquery)
    ]
    if not open_ended or any(c.is_inverted for c in open_ended):
        return
    said = []
    for match in _COMPARES.finditer(summary.prose):
        cue = cue_before(summary.before(match.end()) + " ")
        if (
            cue
            and not re.match(r" (or equal to )?¤", summary.after(match.end()))
            and re.match(r" \w", summary.after(match.end()))
        ):
            said.append((match, cue))
    for condition in open_ended:
        meant, dated = condition.comparison.operator, is_dated(condition.comparison.left)
        if said and all(cue.on(dated)[0] != meant[0] for _, cue in said):
            yield Problem(
                "wrong_comparison",
                f"The summary says {{}}, but the query says {_SAID[meant]}.",
                summary.quote(said[0][0]),
            )


def wrong_connectives(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """ "Or" for AND, or "and" for OR, between conditions on different columns."""
    groups = [("and", node.where) for node in evidence.nodes if isinstance(node, Select)]
    groups += [(node.operator, node.conditions) for node in evidence.nodes if isinstance(node, Junction)]
    if exclusions(evidence) or any(isinstance(node, Combination) for node in evidence.nodes):
        return
    for operator, parts in groups:
        tests = [
            p
            for p in parts
            if isinstance(p, Comparison) and len(p.right) == 1 and isinstance(p.right[0], Literal)
        ]
        for one, other in combinations(tests[:6], 2):
            ends = [stating(summary, getattr(test.right[0], "value", None)) for test in (one, other)]
            if (
                one.left == other.left
                or any(len(found) != 1 for found in ends)
                or "!=" in (one.operator, other.operator)
            ):
                continue
            first, second = sorted((found[0] for found in ends), key=lambda mention: mention.start)
            gap = re.sub(
                rf"\bor {any_of(f'{MORE} {LESS} equals? above below after before over under')}",
                "",
                summary.prose[first.end : second.start],
            )
            said = set(re.findall(r"\b(?:and|or)\b", gap))
            if (
                "¤" not in gap
                and summary.sentence(first.start) == summary.sentence(second.start)
                and said
                and operator not in said
                and (operator == "and" or "or" not in summary.prose.split())
            ):
                text = f'The summary joins {{}} with "{said.pop()}", but the query has {operator.upper()}.'
                yield Problem("wrong_comparison", text, summary.text[first.start : second.end])
