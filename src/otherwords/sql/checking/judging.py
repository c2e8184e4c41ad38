"""`check`: find what a summary states, then let each judge look for one kind of fault."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Unpack

from otherwords.errors import InputError
from otherwords.sql.checking import comparisons, extent, extremes, filters, names, numbers, rankings, rows
from otherwords.sql.checking.conditions import Condition, conditions_of
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.mentions import find_mentions
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.verdict import Problem, Verdict
from otherwords.sql.checking.vocabulary import pattern
from otherwords.sql.inputs.prepare import Inputs, Options, prepare
from otherwords.sql.meaning.terms import Column, Literal, Unknown
from otherwords.sql.notes.proofs import label
from otherwords.sql.result import HIDDEN

MAX_CHARACTERS = 100_000

_NEEDS_ROWS = ("unsupported_number", "unsupported_date", "unsupported_name")
_OPINION = pattern(
    r"because due_to thanks_to driven_by caused? suggest\w* indicat\w+ likely probably expect\w* should recommend\w* "
    r"forecast\w* significant\w* strong\w* weak\w* impressive healthy steady steadily consistently majority half double\w*"
)


def check(sql: str, text: str, **options: Unpack[Options]) -> Verdict:
    """Whether `text` is true to the query and its result. It takes the same options as `describe`.

    >>> verdict = check("SELECT count(*) FROM singer WHERE age > 30", "4 singers are under 30.", rows=[(4,)])
    >>> verdict.ok, verdict.problems[0].text
    (False, 'The summary says less than "30", but the query says more than.')
    """
    return check_inputs(prepare(sql, **options), text)


def check_inputs(inputs: Inputs, text: object) -> Verdict:
    if not isinstance(text, str) or not text.strip():
        raise InputError("there is no text to check. Give the summary as text.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the summary has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    try:
        evidence, summary = Evidence(inputs), Summary(text)
        conditions = conditions_of(evidence)
    except RecursionError:
        raise InputError("the query is nested too deeply. Move its inner parts into a WITH.") from None
    find_mentions(summary, evidence)
    for mention in (mention for condition in conditions for mention in filters.restating(summary, condition)):
        mention.support.add("wording")
    numbers.explain_numbers(summary, evidence)
    problems = list(dict.fromkeys(_problems(summary, evidence, conditions)))
    unjudged = list(_unjudged(summary, evidence, conditions))
    if inputs.result is None:
        problems = [problem for problem in problems if problem.kind not in _NEEDS_ROWS]
    return Verdict(list(dict.fromkeys(_worded(p, inputs.mask is not None) for p in problems)), unjudged)


def _problems(summary: Summary, evidence: Evidence, conditions: list[Condition]) -> Iterator[Problem]:
    if any(mention.support == {"private"} and not mention.cells for mention in summary.mentions):
        yield Problem("private_value", "The summary gives a value that the glossary marks as private.")
    yield from numbers.unsupported_numbers(summary, evidence)
    yield from numbers.wrong_answers(summary, evidence)
    yield from names.unsupported_names(summary, evidence)
    yield from rows.wrong_rows(summary, evidence)
    yield from rows.wrong_columns(summary, evidence)
    yield from filters.dropped_filters(summary, evidence, conditions)
    yield from comparisons.wrong_thresholds(summary, evidence, conditions)
    yield from comparisons.wrong_directions(summary, evidence, conditions)
    yield from comparisons.wrong_connectives(summary, evidence)
    yield from extremes.wrong_superlatives(summary, evidence)
    yield from extremes.wrong_orders(summary, evidence)
    yield from extremes.wrong_aggregates(summary, evidence)
    yield from rankings.wrong_leaders(summary, evidence)
    yield from rankings.wrong_row_comparisons(summary, evidence)
    yield from rankings.wrong_trends(summary, evidence)
    yield from extent.cut_results(summary, evidence)
    yield from extent.wrong_emptiness(summary, evidence)


def _worded(problem: Problem, is_masked: bool) -> Problem:
    """Puts the quote where a judge left `{}`. Under a mask nothing is quoted: a near miss is a leak too."""
    if problem.quote is None:
        return problem
    if is_masked:
        return Problem(problem.kind, re.sub(r'\{\}|".*"', HIDDEN, problem.text, flags=re.S))
    return replace(problem, text=problem.text.replace("{}", f'"{problem.quote}"', 1))


def _unjudged(summary: Summary, evidence: Evidence, conditions: list[Condition]) -> Iterator[str]:
    if evidence.result is None:
        yield "the numbers, dates and names, since no result was given."
    elif evidence.n_rows and not any(m.cells or m.support & {"count", "derived"} for m in summary.mentions):
        yield "the result, since the summary states none of its values."
    for unknown in dict.fromkeys(node.sql for node in evidence.nodes if isinstance(node, Unknown)):
        yield f"this part of the query: {unknown}"
    subjects = [
        label(c.comparison.left)
        for c in conditions
        if c.is_filter
        and not c.values
        and not all(isinstance(term, Literal | Column) for term in c.comparison.right)
    ]
    if subjects:
        yield f"whether the summary is true to the computed condition on {', '.join(dict.fromkeys(subjects))}."
    if words := dict.fromkeys(match[0] for match in _OPINION.finditer(summary.prose)):
        yield "causes, forecasts and loose amounts" + (
            "." if evidence.inputs.mask else f": {', '.join(words)}."
        )
