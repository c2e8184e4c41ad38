"""Numbers and dates that nothing bears out."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.cues import cue_of, holds
from otherwords.sql.checking.derived import combinations_of_rows, counts, named_rows, totals
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.quantities import Quantity
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.meaning.terms import Literal

_ANSWERS = re.compile(r"\bthere (are|is|were|was) (only |just |a total of |currently |about )*$")
_OF_ROWS = re.compile(r" (rows?|results?|records?|entr(y|ies)|values?)\b")
_PLACE = re.compile(r"(#|\b(no\.|number|rank|ranked|ranks|step|steps|place|row) )$")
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
            if not mention.support and _is_derived(summary, mention, quantity, evidence):
                mention.support.add("derived")


def _is_scalar(evidence: Evidence) -> bool:
    return (
        evidence.n_rows == 1
        and not evidence.is_cut
        and len(evidence.columns) == 1
        and bool(evidence.columns[0].numbers)
    )


def _is_count(summary: Summary, mention: Mention, quantity: Quantity, evidence: Evidence) -> bool:
    if not quantity.is_plain or quantity.is_ordinal:
        return False
    tail = summary.after(mention.end)
    if (
        _is_scalar(evidence)
        and not (quantity.is_word and not _counts_rows(evidence))
        and not _OF_ROWS.match(tail)
    ):
        return False
    # In "Oxford has 2", the 2 is Oxford's, however many rows there are.
    clause = summary.clause(mention.start)
    owners = [
        m for m in summary.within(range(clause.start, mention.start)) if len(m.rows) == 1 and not m.support
    ]
    if (
        owners
        and evidence.measures
        and not re.search(r"\b(the|all|of|top|other|among) $", summary.before(mention.start))
    ):
        return False
    return any(map(quantity.fits, counts(summary, mention, evidence)))


def _counts_rows(evidence: Evidence) -> bool:
    return getattr(evidence.columns[0].term, "function", "") == "count"


def _is_wording(summary: Summary, mention: Mention, quantity: Quantity, evidence: Evidence) -> bool:
    """Numbers that state no value: places in a list, "one of them", and the digits in a name."""
    lead, written = summary.before(mention.start), summary.quote(mention).lower()
    if quantity.is_word and quantity.value == 1 and not quantity.scale:
        is_answer = _ANSWERS.search(lead) or (lead.endswith("only ") and not cue_of(summary, mention))
        return not (is_answer and evidence.result and _is_about_number(evidence))
    if written == "twice" and not cue_of(summary, mention):
        return not summary.after(mention.end).startswith(" as")
    if lead.endswith("column ") and 0 < quantity.value <= len(evidence.columns):
        mention.cells.clear()
        return True
    is_cell = lead.strip() == "|" and summary.after(mention.end).startswith(" |")
    if quantity.is_ordinal or is_cell or _PLACE.search(lead):
        offsets = [n.offset.value for n in evidence.nodes if isinstance(getattr(n, "offset", None), Literal)]
        last = max(evidence.n_rows, 1) + sum(n for n in offsets if isinstance(n, int))
        if 0 < quantity.value <= last and (
            len(evidence.columns) > 1 or not _is_scalar(evidence) or quantity.is_ordinal
        ):
            return not (mention.cells and not is_cell)
        if lead.endswith(("step ", "steps ")):
            return True
    if mention.cells or mention.support:
        return False
    whole = re.compile(rf"(?<![\d.])0*{re.escape(written)}(?!\.?\d)")
    blobs = [
        column.blob
        for column in evidence.columns
        if not (column.is_dated or column.is_private or column.numbers)
    ]
    return any(map(whole.search, [evidence.query_text, *blobs]))


def _is_about_number(evidence: Evidence) -> bool:
    return evidence.n_rows != 1 or (_is_scalar(evidence) and _counts_rows(evidence))


def _is_derived(summary: Summary, mention: Mention, quantity: Quantity, evidence: Evidence) -> bool:
    values = [*combinations_of_rows(summary, mention, evidence)]
    values += [] if evidence.is_cut else totals(summary, mention, evidence)
    if any(quantity.fits(value) or quantity.fits(-value) for value in values):
        return True
    if not (cue := cue_of(summary, mention)):
        return False
    bound = float(quantity.value)
    rows = named_rows(summary, summary.sentence(mention.start), mention)
    for column in evidence.measures:
        own = [column.numbers[row] for row in rows if row in column.numbers] or list(column.numbers.values())
        if evidence.n_rows > 1 and all(holds(cue.operator, value, bound) for value in own):
            return not mention.cells
        values += map(float, own[:100])
    values += (
        [evidence.result.row_count or evidence.n_rows] if evidence.result and evidence.n_rows > 1 else []
    )
    counted = any("count" in other.support for other in summary.within(summary.clause(mention.start)))
    return counted or any(
        holds(cue.operator, v, bound) and abs(v - bound) <= _NEAR * abs(bound) for v in values
    )


def unsupported_numbers(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    where = "the rows given" if evidence.is_cut else "the result"
    for mention in summary.mentions:
        if mention.cells or mention.support:
            continue
        quote, quantity = summary.quote(mention), mention.quantity
        if quantity and evidence.is_cut and any(map(quantity.fits, totals(summary, mention, evidence))):
            yield Problem("cut_result", "{} covers only the rows given, and the result has more.", quote)
        elif quantity:
            yield Problem(
                "unsupported_number",
                f"{{}} is not in the query or {where}, and does not follow from them.",
                quote,
            )
        else:
            yield Problem("unsupported_date", f"{{}} is not in the query or {where}.", quote)


def wrong_answers(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """One of the query's own numbers, given as the answer that the summary never states."""
    if not _is_scalar(evidence) or evidence.columns[0].is_private:
        return
    numbers = [mention for mention in summary.mentions if mention.quantity]
    if any(mention.cells for mention in numbers):
        return
    for mention in numbers:
        lead = summary.before(mention.start)
        is_repeat = sum(other.quantity == mention.quantity for other in numbers) > 1
        is_last = re.search(r"\b(is|was) (about )?$", lead) and not re.search(
            r"\w", summary.after(mention.end)
        )
        if mention.support == {"literal"} and (
            _ANSWERS.search(lead) or (is_repeat and (is_last or not lead.strip()))
        ):
            yield Problem(
                "unsupported_number",
                "{} comes from the query. The result is another number.",
                summary.quote(mention),
            )
