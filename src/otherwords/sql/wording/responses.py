"""The sentences that say a query together with its result."""

import re
from dataclasses import replace
from decimal import Decimal

from otherwords.sql.meaning.statements import Query, Select
from otherwords.sql.meaning.terms import Literal, aggregates_in
from otherwords.sql.result import Result
from otherwords.sql.wording import queries
from otherwords.sql.wording.english import capitalised, listed, spaced
from otherwords.sql.wording.results import Cells
from otherwords.sql.wording.stage import Phrase
from otherwords.sql.wording.voice import Voice

_MAX_RESPECTIVELY = 3


def shape(result: Result | None) -> str:
    """The kind of result, which the choice of wording depends on."""
    if result is None or result.row_count == 0:
        return "unknown" if result is None else "empty"
    if result.row_count == 1:
        return "value" if result.rows.width == 1 else "row"
    return "cut" if result.truncated else "column" if result.rows.width == 1 else "table"


def respond(voice: Voice, query: Query, result: Result | None, style: str) -> str:
    single = None if result is None else result.row_count == 1
    phrase = queries.phrase(voice, query, single=single)
    voice.sections += phrase.details
    if result is None:
        return (
            _introduced(voice, phrase) + "." if style == "caption" else f"This query finds {phrase.full()}."
        )
    if result.row_count == 0:
        return _empty(phrase)
    cells = Cells(voice, result, query, phrase.labels)
    if single and len(result.rows) == 1:
        text = _one_row(voice, phrase, cells, style)
    elif style == "caption":
        text = _caption(voice, phrase, cells)
    else:
        text = _many_rows(voice, phrase, cells)
    return spaced(text, _limit(voice, query, result) if style == "answer" or not query.order else "")


def _be(is_plural: bool) -> str:
    return "are" if is_plural else "is"


def _introduced(voice: Voice, phrase: Phrase) -> str:
    form = voice.pick(
        "introduction",
        "Here {be} {0}",
        "Here is a table of {0}",
        "The table shows {0}",
        "Here is a list of {0}",
    )
    return form.format(phrase.full(), be=_be(phrase.is_plural))


def _caption(voice: Voice, phrase: Phrase, cells: Cells) -> str:
    """For a cut table it says `some`, and leaves the numbers to a note."""
    result = cells.result
    if not result.truncated:
        is_short = result.rows.width == 1 and len(result.rows) <= _MAX_RESPECTIVELY and phrase.is_plural
        if is_short and voice.pick("state a column", "no", "yes") == "yes":
            return _stated(phrase, f"are {cells.rows(len(result.rows))}")
        return f"{_introduced(voice, phrase)}."
    if phrase.partial and result.row_count and result.rows:
        return f"{_introduced(voice, replace(phrase, text=phrase.partial))}."
    return f"{_introduced(voice, phrase)}{_extent(voice, result, len(result.rows))}."


def _stated(phrase: Phrase, predicate: str) -> str:
    """A sentence with the phrase as its subject."""
    has_aside = phrase.remarks or re.search(r", (except|along with|together with) ", phrase.text)
    subject = ", ".join((phrase.text, *phrase.remarks)) + "," * bool(has_aside)
    return capitalised(spaced(f"{phrase.scope}," if phrase.scope else "", subject, predicate)) + "."


def _empty(phrase: Phrase) -> str:
    if phrase.none and not phrase.remarks and not phrase.details:
        return f"There are no {phrase.none}."
    return f"No rows were found for {phrase.full()}."


def _one_row(voice: Voice, phrase: Phrase, cells: Cells, style: str) -> str:
    values = cells.result.rows[0]
    if len(values) == 1:
        return _one_value(voice, phrase, cells)
    is_short = (
        cells.is_aligned and len(values) <= _MAX_RESPECTIVELY and not any(value is None for value in values)
    )
    if style == "caption" and (not is_short or voice.pick("state a row", "no", "yes") == "no"):
        return f"{_introduced(voice, phrase)}."
    if phrase.ranked:
        return _stated(replace(phrase, text=phrase.ranked), f"{_be(phrase.is_list)} {cells.row(0)}")
    if is_short and phrase.is_plural and phrase.is_in_order:
        return _stated(
            phrase, f"are {listed(cells.cells(0))}{voice.pick('respectively', ', respectively', '')}"
        )
    is_group = (
        cells.is_aligned and len(values) == 2 and cells.headings[0].is_measure != cells.headings[1].is_measure
    )
    return f"Here {_be(phrase.is_plural)} {phrase.full()}: {cells.row(0) if is_group else cells.labelled(0)}."


def _one_value(voice: Voice, phrase: Phrase, cells: Cells) -> str:
    value = cells.result.rows[0][0]
    if value is None:
        return _stated(phrase, f"{'have' if phrase.is_plural else 'has'} {cells.cells(0)[0]}")
    is_count = phrase.counted and isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if (
        phrase.counted
        and is_count
        and voice.pick("count sentence", "there are", "the number is") == "there are"
    ):
        number = cells.cells(0)[0]
        return (
            ", ".join(
                (f"There {_be(value != 1)} {number} {phrase.counted.form(value != 1)}", *phrase.remarks)
            )
            + "."
        )
    if phrase.is_plural:
        return (
            f"There is one result for {phrase.full()}: {cells.cells(0)[0]}."
            if phrase.is_list
            else _stated(phrase, f"are {cells.cells(0)[0]}")
        )
    if (
        isinstance(value, str)
        and value[:1].isupper()
        and phrase.verb_phrase
        and not (phrase.scope or phrase.remarks)
    ):
        return f"{cells.cells(0)[0]} {phrase.verb_phrase}."
    return _stated(phrase, f"{_be(phrase.is_plural)} {cells.sole()}")


def _extent(voice: Voice, result: Result, n_shown: int) -> str:
    """Says so if fewer rows are shown than the query returns."""
    if n_shown == result.row_count:
        return ""
    shown = f"first {voice.count(n_shown, 'shown')}" if n_shown > 1 else "first"
    if result.row_count is None:
        return (
            f" (cut off after the {shown} row{'s' * (n_shown > 1)}; there are more)"
            if n_shown
            else " (cut off; no rows are shown)"
        )
    total = voice.count(result.row_count, "row_count")
    return (
        f" (the {shown} of {total} rows)"
        if n_shown
        else f" ({total} row{'s' * (result.row_count != 1)}, not shown)"
    )


def _many_rows(voice: Voice, phrase: Phrase, cells: Cells) -> str:
    result, n_stated = cells.result, cells.n_to_state()
    here = f"Here {_be(phrase.is_plural)} {phrase.full()}"
    if n_stated == result.row_count:
        if phrase.ranked:
            return _stated(replace(phrase, text=phrase.ranked), f"are {cells.rows(n_stated)}")
        if (
            result.rows.width == 1
            and phrase.is_plural
            and voice.pick("list sentence", "they are", "here are") == "they are"
        ):
            return _stated(phrase, f"are {cells.rows(n_stated)}")
        return f"{here}: {cells.rows(n_stated)}."
    if n_stated == len(result.rows):
        return f"{here}{_extent(voice, result, n_stated)}{f': {cells.rows(n_stated)}' if n_stated else ''}."
    if result.truncated:
        size = f"{here}{_extent(voice, result, len(result.rows))}."
    else:
        size = f"{here}. There are {voice.count(result.row_count, 'row_count')} rows."
    first = f"The first {voice.count(n_stated, 'shown')} are" if n_stated > 1 else "The first is"
    return spaced(size, f"{first} {cells.rows(n_stated)}." if n_stated else "", *cells.ranges())


def _limit(voice: Voice, query: Query, result: Result) -> str:
    """A limit that was reached may hide rows; a ranking that fell short of its limit has no more."""
    limit = query.limit.value if isinstance(query.limit, Literal) and not query.percent else None
    if not isinstance(limit, int) or result.row_count is None:
        return ""
    if result.row_count < limit:
        number = voice.count(result.row_count, "row_count")
        return f"Only {number} {'was' if result.row_count == 1 else 'were'} found." if query.order else ""
    is_total = isinstance(query, Select) and not query.group and any(map(aggregates_in, query.outputs))
    return "" if is_total or (query.order and limit == 1) else "The limit was reached, so there may be more."
