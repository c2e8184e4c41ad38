"""An average called a total, a sum called a count, and the like."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.extremes import has_quantifier, superlatives
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LEAST, MOST, any_of, pattern, stem
from otherwords.sql.meaning.statements import Select
from otherwords.sql.meaning.terms import Aggregate, Arithmetic, Sort

_AVERAGE = pattern(r"averag\w+ mean(?!_that) avg")
_SUM = re.compile(
    r"(?<!\bin )(?<!\ba )\b(total|sum|combined|adds? up to)\b(?! (number|count|of ¤|amount of))"
)
_NAMED = {
    "avg": _AVERAGE,
    "sum": pattern(r"total\w* sum combined"),
    "min": pattern(LEAST),
    "max": pattern(MOST),
}
# The oldest has the greatest age, but the least date of birth.
_EITHER_END = pattern("oldest youngest newest best worst top bottom longest shortest at_least at_most")
_CALLED = {"avg": "an average", "min": "the minimum", "max": "the maximum"}
_JUST_BEFORE = re.compile(rf"({any_of('total sum average mean')})(?: \w+){{0,2}} (?:of|is|was) (?:about )?$")


def wrong_aggregates(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """Words for an aggregate that the query does not have at all."""
    functions = {node.function for node in evidence.of_type(Aggregate)}
    if not functions or not functions <= {"count", "median", *_NAMED}:
        return
    for match in _foreign_words(summary, evidence, functions):
        nearby = summary.within(summary.sentence(match.start()))
        is_worked_out = evidence.n_rows > 1 and any(m.support & {"derived", "count"} for m in nearby)
        if not is_worked_out and stem(match[0]) not in evidence.written_stems:
            computed = " and ".join(sorted(map(str.upper, functions)))
            text = f"The summary says {{}}, but the query computes {computed}."
            yield Problem("wrong_aggregate", text, summary.quote(match))


def _foreign_words(summary: Summary, evidence: Evidence, functions: set[str]) -> Iterator[re.Match[str]]:
    operators = {node.operator for node in evidence.of_type(Arithmetic)}
    adds = "sum" in functions or "+" in operators or any(s.groupings for s in evidence.of_type(Select))
    if "avg" not in functions and "/" not in operators:
        yield from _AVERAGE.finditer(summary.prose)
    if "avg" in functions and "median" not in functions:
        yield from re.finditer(r"\bmedian\b", summary.prose)
    if not adds:
        yield from (re.compile(r"\bsum\b") if "count" in functions else _SUM).finditer(summary.prose)
    ranks = functions & {"min", "max"} or evidence.of_type(Sort) or has_quantifier(evidence)
    if not ranks and evidence.n_rows < 2:
        yield from (word.match for word in superlatives(summary, evidence))


def misnamed_values(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """A value of one aggregate, given as another's."""
    for mention in summary.mentions:
        terms = [evidence.columns[i].term for i in mention.cells]
        if not mention.is_name and mention.is_cell and len(terms) == 1 and isinstance(terms[0], Aggregate):
            function = terms[0].function
            if function in ("count", *_NAMED) and (said := _called(summary, mention, terms[0], evidence)):
                text = f"{{}} is given as {said}, but the query computes it with {function.upper()}."
                yield Problem("wrong_aggregate", text, summary.quote(mention))


def _called(summary: Summary, mention: Mention, term: Aggregate, evidence: Evidence) -> str | None:
    """What the summary takes a value for, if that is not what it is."""
    [column] = (evidence.columns[i] for i in mention.cells)
    if term.function == "count":
        is_money = mention.quantity and mention.quantity.is_money and not evidence.entry(term.argument).unit
        return "an amount of money" if is_money else None
    clause = summary.words(summary.clause(mention.start))
    if _NAMED[term.function].search(clause) or summary.is_listed(mention):
        return None
    lead = summary.before(mention.start)
    is_plain = evidence.n_rows == 1 and not evidence.of_type(Sort) and not _EITHER_END.search(clause)
    others = {getattr(other.term, "function", "") for other in evidence.columns} if is_plain else set()
    if said := [name for other, name in _CALLED.items() if other in others and _NAMED[other].search(clause)]:
        return said[0]
    if (word := _JUST_BEFORE.search(lead)) and stem(word[1]) not in column.words:
        return "a total" if word[1] in ("total", "sum") else "an average"
    # "5,400 payments", where 5,400 is the sum of their amounts.
    counted = re.search(r"^the number of (\w+)", lead) or re.match(
        r"(?: \w+ed| un\w+| ¤)? (\w+s)\b", summary.after(mention.end)
    )
    is_tally = column.words & {"number", "num", "no", "count", "quantit", "qt"}
    return (
        "a count"
        if counted and stem(counted[1]) in evidence.table_stems - column.words and not is_tally
        else None
    )
