"""`check`: find what a summary states, then let each judge look for one kind of fault."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Unpack

from otherwords.errors import InputError
from otherwords.sql.checking import (
    aggregates,
    comparisons,
    extent,
    extremes,
    filters,
    names,
    near_periods,
    numbers,
    rankings,
    rows,
    subjects,
    units,
)
from otherwords.sql.checking.doubts import unjudged
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.reading import read_summary
from otherwords.sql.checking.strict import Standard
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.verdict import Problem, Verdict
from otherwords.sql.databases.database import refusal
from otherwords.sql.drafting import Wordings, refusing_depth
from otherwords.sql.inputs.prepare import Inputs, Options, prepare
from otherwords.sql.result import HIDDEN

MAX_CHARACTERS = 100_000

_MAX_OF_A_KIND = 20


def _private_values(summary: Summary, _: Evidence) -> Iterator[Problem]:
    if any(mention.support == {"private"} and not mention.cells for mention in summary.mentions):
        yield Problem("private_value", "The summary gives a value that the glossary marks as private.")


_JUDGES = (
    _private_values,
    numbers.unsupported_numbers,
    numbers.wrong_answers,
    units.wrong_units,
    names.unsupported_names,
    names.unsupported_labels,
    names.unsupported_identifiers,
    rows.wrong_rows,
    rows.wrong_generalities,
    rows.wrong_columns,
    filters.dropped_filters,
    filters.dropped_negations,
    comparisons.wrong_thresholds,
    comparisons.wrong_matches,
    comparisons.wrong_flags,
    comparisons.wrong_directions,
    comparisons.wrong_column_comparisons,
    comparisons.wrong_periods,
    near_periods.wrong_near_periods,
    comparisons.wrong_connectives,
    extremes.wrong_superlatives,
    extremes.skipped_leaders,
    extremes.wrong_orders,
    aggregates.wrong_aggregates,
    aggregates.misnamed_values,
    subjects.wrong_subjects,
    subjects.wrong_rates,
    rankings.wrong_leaders,
    rankings.wrong_row_comparisons,
    rankings.wrong_trends,
    extent.cut_counts,
    extent.cut_lists,
    extent.limited_totals,
    extent.wrong_emptiness,
)


def check(sql: str, text: str, *, strict: bool = False, **options: Unpack[Options]) -> Verdict:
    """Whether `text` is true to the query and its result. It takes the same inputs as `describe`.

    A `strict` check passes only a plain restatement: every clause and value, and nothing else.

    >>> print(check("SELECT count(*) FROM singer WHERE age > 30", "4 singers are under 30.", rows=[(4,)]))
    wrong_comparison: The summary says less than "30", but the query says more than.
    """
    return check_inputs(prepare(sql, **options), text, strict=strict)


def check_inputs(inputs: Inputs, text: object, *, strict: bool = False) -> Verdict:
    if not isinstance(text, str) or not text.strip():
        raise InputError("there is no text to check. Give the summary as text.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the summary has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    if inputs.is_withheld:  # With no result to judge them by, false numbers would pass.
        raise refusal("its result could give a private value away")
    with refusing_depth():
        evidence = Evidence(inputs)
        summary = read_summary(text, evidence)
        standard = Standard(Wordings(inputs), evidence) if strict else None
        problems = find_problems(summary, evidence, standard)
        worded = dict.fromkeys(_worded(problem, inputs.mask is not None) for problem in problems)
    return Verdict(list(worded), list(unjudged(summary, evidence)))


def find_problems(summary: Summary, evidence: Evidence, standard: Standard | None) -> Iterator[Problem]:
    yield from standard.problems(summary)[:_MAX_OF_A_KIND] if standard else ()
    for judge in _JUDGES:
        yield from islice(judge(summary, evidence), _MAX_OF_A_KIND)


def _worded(problem: Problem, is_masked: bool) -> Problem:
    """Puts the quote where a judge left `{}`. Under a mask nothing is quoted: a near miss is a leak too."""
    if problem.quote is None:
        return problem
    if is_masked:
        return Problem(problem.kind, re.sub(r'\{\}|".*"', HIDDEN, problem.text, flags=re.S))
    return replace(problem, text=problem.text.replace("{}", f'"{problem.quote}"', 1))
