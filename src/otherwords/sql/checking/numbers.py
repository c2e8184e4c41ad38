"""Numbers and dates that nothing bears out."""

import re
from collections.abc import Iterator
from itertools import pairwise

from otherwords.sql.checking.cells import ResultColumn
from otherwords.sql.checking.counts import counts
from otherwords.sql.checking.cues import Cue, cue_of, holds
from otherwords.sql.checking.derived import Workings
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.quantities import Quantity
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.meaning.statements import Query
from otherwords.sql.meaning.terms import Literal

_ANSWERS = re.compile(r"\bthere (are|is|were|was) (only |just |a total of |currently |about )*$")
_OF_ROWS = re.compile(r" (rows?|results?|records?|entr(y|ies)|values?)\b")
_PLACE = re.compile(r"(#|\b(no\.|number|rank|ranked|ranks|place|row) )$")
_NEAR = 0.25
"""How far from a bound a value may be, where the bound is a way of rounding: "over $1M"."""


def explain_numbers(summary: Summary, evidence: Evidence) -> None:
    """Records, for each number, whatever bears it out besides cells and literals."""
    for mention in summary.mentions:
        if quantity := mention.quantity:
            if _is_count(summary, mention, quantity, evidence):
                mention.support.add("count")
            if _is_wording(summary, mention, quantity, evidence):
                mention.support.add("wording")
            # A value that is also a cell needs no working out, unless it is said of another row.
            if (
                not mention.support
                and not _is_plainly_a_cell(summary, mention)
                and _is_derived(summary, mention, quantity, evidence)
            ):
                mention.support.add("derived")


def _is_plainly_a_cell(summary: Summary, mention: Mention) -> bool:
    labels = [
        other for other in summary.within(summary.clause(mention.start)) if other.cells and other.is_name
    ]
    return len(labels) == 1 and bool(labels[0].rows & mention.rows)


def _is_count(summary: Summary, mention: Mention, quantity: Quantity, evidence: Evidence) -> bool:
    if not quantity.is_plain or quantity.is_ordinal:
        return False
    could_be_answer = evidence.is_one_number and (evidence.is_one_count or not quantity.is_word)
    if could_be_answer and not _OF_ROWS.match(summary.after(mention.end)):
        return False
    # In "Oxford has 2", the 2 is Oxford's, however many rows there are.
    before = summary.within(range(summary.clause(mention.start).start, mention.start))
    is_owned = evidence.measures and any(other.is_cell and len(other.rows) == 1 for other in before)
    if is_owned and not re.search(r"\b(the|all|of|top|other|among) $", summary.before(mention.start)):
        return False
    return any(map(quantity.fits, counts(summary, mention, evidence)))


def _is_wording(summary: Summary, mention: Mention, quantity: Quantity, evidence: Evidence) -> bool:
    """Numbers that state no value: places in a list, "one of them", and the digits in a name."""
    lead, written = summary.before(mention.start), summary.quote(mention).lower()
    if written in ("one", "once"):
        is_answer = _ANSWERS.search(lead) or lead.endswith("only ")
        return not (is_answer and (evidence.n_rows != 1 or evidence.is_one_count))
    if written == "twice" and not cue_of(summary, mention):
        return not summary.after(mention.end).startswith(" as")
    if re.search(r"\b(step|part) $", lead) or (
        lead.endswith("column ") and quantity.value <= len(evidence.columns)
    ):
        return True
    is_scale = (
        re.search(r"¤(/| out of )$", lead)
        and quantity.value in (5, 10, 100)
        and "rating" in evidence.query_text
    )
    if is_scale or _is_odds(summary, mention, evidence) or _is_place(summary, mention, quantity, evidence):
        return True
    if mention.cells or mention.support:
        return False
    whole = re.compile(rf"(?<![\d.])0*{re.escape(written)}(?!\.?\d)")
    named = [c.blob for c in evidence.columns if not (c.is_dated or c.is_private)]
    return any(written in text and whole.search(text) for text in (evidence.query_text, *named))


def _is_odds(summary: Summary, mention: Mention, evidence: Evidence) -> bool:
    """Either number of "1 in 11", for a rate of 0.09."""
    for one, other in pairwise(summary.within(range(mention.start - 15, mention.end + 10))):
        is_odds = mention in (one, other) and summary.prose[one.end : other.start] in (" in ", " out of ")
        if is_odds and one.quantity and other.quantity and 0 < one.quantity.value < other.quantity.value:
            rate = one.quantity.value / other.quantity.value
            share = Quantity(rate, rate / 10)
            return any(c.rows_near(share.times(2 * _is_percentage(c))) for c in evidence.measures)
    return False


def _is_percentage(column: ResultColumn) -> bool:
    is_scaled = column.term is not None and Literal(100) in column.term.walk(subqueries=False)
    return is_scaled or column.unit == "%" or bool(column.words & {"pct", "percent", "percentag"})


def _is_place(summary: Summary, mention: Mention, quantity: Quantity, evidence: Evidence) -> bool:
    """As in "2nd", "#2", or the first column of a table."""
    lead = summary.before(mention.start)
    opens_table_row = lead.strip() == "|" and len(evidence.columns) > 1
    is_marked = quantity.is_ordinal or (_PLACE.search(lead) and not evidence.is_one_number)
    offsets = [query.offset.value for query in evidence.of_type(Query) if isinstance(query.offset, Literal)]
    last = max(evidence.n_rows, 1) + sum(offset for offset in offsets if isinstance(offset, int))
    return 0 < quantity.value <= last and (opens_table_row or bool(is_marked and not mention.cells))


def _is_derived(summary: Summary, mention: Mention, quantity: Quantity, evidence: Evidence) -> bool:
    workings = Workings(summary, mention, quantity, evidence)
    values = [*workings.of_some_rows(), *([] if evidence.is_cut else workings.of_all_rows())]
    if any(quantity.fits(value) or quantity.fits(-value) for value in values):
        return True
    cue = cue_of(summary, mention)
    if cue is None or mention.cells:
        return False
    if any("count" in other.support for other in summary.within(summary.clause(mention.start))):
        return True
    return _is_true_bound(cue, float(quantity.value), workings.rows, values, evidence)


def _is_true_bound(cue: Cue, bound: float, rows: list[int], values: list[float], evidence: Evidence) -> bool:
    """As in "all are over 60", of the rows named or else of all; or "over $1M", of one value near it."""
    for column in evidence.measures:
        own = column.at(rows or column.ends)
        if evidence.n_rows > 1 and own and all(holds(cue.operator, value, bound) for value in own):
            return True
        values = values + own
    if evidence.result and evidence.n_rows > 1:
        values = [*values, evidence.result.row_count or evidence.n_rows]
    return any(
        holds(cue.operator, value, bound) and abs(value - bound) <= _NEAR * abs(bound) for value in values
    )


def unsupported_numbers(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    missing = f"{{}} is not in the query or {evidence.scope}"
    for mention in summary.mentions if evidence.result else ():
        if mention.cells or mention.support:
            continue
        quote, quantity = summary.quote(mention), mention.quantity
        if quantity is None:
            yield Problem("unsupported_date", f"{missing}.", quote)
        elif any(map(quantity.fits, Workings(summary, mention, quantity, evidence).of_all_rows())):
            yield Problem("cut_result", "{} covers only the rows given, and there are more.", quote)
        else:
            yield Problem("unsupported_number", f"{missing}, and does not follow from them.", quote)


def wrong_answers(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """Where the result is one number: the query's own number given in its place, or it given as a bound."""
    if not evidence.is_one_number or evidence.columns[0].is_private:
        return
    numbers = [(mention, mention.quantity) for mention in summary.mentions if mention.quantity]
    is_answered = any(mention.cells for mention, _ in numbers)
    for mention, quantity in numbers:
        lead, quote = summary.before(mention.start), summary.quote(mention)
        is_exact = mention.is_cell and quantity.value == evidence.columns[0].numbers[0]
        if is_exact and re.search(r"(?<!no )\b(more|less|fewer) than $", lead):
            yield Problem("wrong_comparison", "The result is exactly {}.", quote)
        is_last = re.search(r"\b(is|was) (about )?$", lead) and not re.search(
            r"\w", summary.after(mention.end)
        )
        is_repeat = sum(other == quantity for _, other in numbers) > 1 and (is_last or not lead.strip())
        if mention.support == {"literal"} and not is_answered and (_ANSWERS.search(lead) or is_repeat):
            yield Problem(
                "unsupported_number", "{} comes from the query. The result is another number.", quote
            )
