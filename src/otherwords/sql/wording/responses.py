"""The sentences that say a query together with its result."""

import re
from dataclasses import replace
from decimal import Decimal

from otherwords.sql.meaning.statements import Query, Select
from otherwords.sql.meaning.terms import NULL, Comparison, Subquery
from otherwords.sql.notes.proofs import nullable_output
from otherwords.sql.result import Result
from otherwords.sql.wording import cues, limits, ordering, queries
from otherwords.sql.wording.english import capitalised, listed, singular, spaced
from otherwords.sql.wording.names import tally
from otherwords.sql.wording.results import MAX_ROWS, Cells
from otherwords.sql.wording.stage import Phrase
from otherwords.sql.wording.values import Written, is_plain
from otherwords.sql.wording.voice import Voice

_MAX_RESPECTIVELY = 3
_BEGINNINGS = ("founded", "established", "opened", "built", "born", "created", "released", "launched")


def respond(voice: Voice, query: Query, result: Result | None) -> str:
    single = None if result is None else result.row_count == 1
    if single and isinstance(query, Select) and not ordering.is_cut(query) and not query.group:
        query = replace(query, order=())  # One row has no order.
    voice.shows_null = result is not None and any(
        value is None for row in result.rows[:MAX_ROWS] for value in row
    )
    phrase = queries.phrase(voice, query, single=single)
    voice.sections += phrase.details
    if result is None:
        return _introduced(voice, phrase) if voice.is_terse else f"This query finds {phrase.full()}."
    if result.row_count == 0:
        return spaced(_empty(phrase, query), _doubt(query))
    cells = Cells(voice, result, query, phrase.labels)
    if single and len(result.rows) == 1:
        text = _one_row(voice, phrase, cells)
        is_nothing = phrase.counted and result.rows[0] == (0,)
        text = spaced(text, _doubt(query) if is_nothing else "")
    else:
        text = (_caption if voice.is_terse else _many_rows)(voice, phrase, cells)
    return spaced(text, limits.remark(query, phrase, cells))


def _be(is_plural: bool) -> str:
    return "are" if is_plural else "is"


def _introduced(voice: Voice, phrase: Phrase) -> str:
    text = phrase.full()
    forms = ["Here {be} {0}", "The table shows {0}", "Here is a table of {0}"]
    if phrase.is_plural:
        forms.append("These are {0}")
    if phrase.is_plural and phrase.is_list:
        forms += ["Here is a list of {0}", "Here is the list of {0}"]
    if text == phrase.text and "," not in text:
        forms += ["{0} {be} shown in the table", "{0} {be} shown in the result table"]
    form = voice.pick(
        "introduction",
        *forms,
        cues=[cues.length("phrase", text), "plural" if phrase.is_plural else "singular"],
    )
    return capitalised(form.format(text, be=_be(phrase.is_plural))) + "."


def _caption(voice: Voice, phrase: Phrase, cells: Cells) -> str:
    """For a cut table it says `some`, and leaves the numbers to a note."""
    result = cells.result
    if not result.truncated:
        is_short = result.rows.width == 1 and len(result.rows) <= _MAX_RESPECTIVELY and phrase.is_plural
        if is_short and voice.prefers("state a column", [f"{len(result.rows)} rows"]):
            return _stated(voice, phrase, f"are {cells.rows(len(result.rows))}")
        return _introduced(voice, phrase)
    partial = phrase.partial or f"some of {phrase.text}" * (
        phrase.is_plural and phrase.text.startswith("the ")
    )
    if partial and result.row_count and result.rows:
        is_plural = phrase.is_plural or partial.startswith("some ")
        return _introduced(voice, replace(phrase, text=partial, is_plural=is_plural, is_list=False))
    return f"Here {_be(phrase.is_plural)} {phrase.full()}{_extent(voice, result, len(result.rows))}."


def _stated(voice: Voice, phrase: Phrase, predicate: str) -> str:
    """A sentence with the phrase as its subject."""
    scope, text = phrase.scope, phrase.text
    has_aside = phrase.remarks or re.search(r", (except|along with|together with|rounded to) ", text)
    if scope.startswith("among those ") or (scope and not has_aside and voice.prefers("scope last")):
        scope, text = "", f"{text} {scope}"
    subject = ", ".join((text, *phrase.remarks)) + "," * bool(has_aside)
    return capitalised(spaced(f"{scope}," if scope else "", subject, predicate)) + "."


def _empty(phrase: Phrase, query: Query) -> str:
    if not phrase.none or phrase.remarks or phrase.details:
        return f"No rows were found for {phrase.full()}."
    # A join may drop rows that do exist.
    is_certain = isinstance(query, Select) and len(query.sources) == 1 and not _doubt(query)
    return f"There are no {phrase.none}." if is_certain else f"The query finds no {phrase.none}."


def _doubt(query: Query) -> str:
    """Finding nothing proves nothing if a NULL may have made NOT IN fail for every row."""
    lists = (
        item
        for test in query.walk()
        if isinstance(test, Comparison) and test.operator == "in" and test.negated
        for item in test.right
    )
    is_open = any(
        item == NULL or (isinstance(item, Subquery) and nullable_output(item.query)) for item in lists
    )
    return "A NULL in the list for NOT IN would hide them all." * is_open


def _one_row(voice: Voice, phrase: Phrase, cells: Cells) -> str:
    values = cells.result.rows[0]
    if len(values) == 1:
        return _one_value(voice, phrase, cells)
    is_short = cells.is_aligned and len(values) <= _MAX_RESPECTIVELY and not voice.shows_null
    if voice.is_terse and not (is_short and voice.prefers("state a row")):
        return _introduced(voice, phrase)
    if phrase.ranked:
        return _stated(voice, replace(phrase, text=phrase.ranked), f"{_be(phrase.is_list)} {cells.row(0)}")
    if phrase.is_plural and phrase.is_in_order:
        if is_short:
            ending = voice.pick("respectively", ", respectively", "")
            return _stated(voice, phrase, f"are {listed(cells.cells(0))}{ending}")
        if cells.is_aligned and all(value is None for value in values):
            return _stated(voice, phrase, f"have {cells.cells(0)[0]}")
    is_group = (
        cells.is_aligned and len(values) == 2 and cells.headings[0].is_measure != cells.headings[1].is_measure
    )
    return f"Here {_be(phrase.is_plural)} {phrase.full()}: {cells.row(0) if is_group else cells.labelled(0)}."


def _one_value(voice: Voice, phrase: Phrase, cells: Cells) -> str:
    value = cells.result.rows[0][0]
    if phrase.is_plural and phrase.is_list:
        return f"There is one result for {phrase.full()}: {cells.cells(0)[0]}."
    if value is None:
        return _stated(voice, phrase, f"{'have' if phrase.is_plural else 'has'} {cells.cells(0)[0]}")
    if phrase.text.startswith("whether ") and value in (0, 1):
        truth = voice.mark(Written("true" if value else "false"), "cell", 0, 0)
        return f"It is {truth} that {phrase.full().removeprefix('whether ')}."
    is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if (
        phrase.counted
        and is_number
        and not voice.prefers("the number is", [cues.length("phrase", phrase.text)])
    ):
        count = f"There {_be(value != 1)} {cells.cells(0)[0]} {phrase.counted.form(value != 1)}"
        return ", ".join((count, *phrase.remarks)) + "."
    if not (phrase.scope or phrase.remarks) and (text := _with_a_verb(voice, phrase, cells, is_number)):
        return text
    return _stated(voice, phrase, f"{_be(phrase.is_plural)} {cells.sole()}")


def _with_a_verb(voice: Voice, phrase: Phrase, cells: Cells, is_number: bool) -> str:
    """A sentence about the value or its owner, and not about the column: `The tower has 57 floors.`"""
    value, heading = cells.result.rows[0][0], cells.headings[0]
    if isinstance(value, str) and value[:1].isupper() and is_plain(value) and not phrase.is_plural:
        if phrase.verb_phrase:
            return f"{cells.cells(0)[0]} {phrase.verb_phrase}."
        if voice.prefers("value first", [cues.length("phrase", phrase.text), *cues.of_name(heading.label)]):
            return f"{cells.cells(0)[0]} is {phrase.text}."
    if not phrase.owner or heading.entry.unit or heading.entry.values:
        return ""
    owner, things = capitalised(phrase.owner), tally(heading.label)
    if is_number and things and (things == heading.label or voice.prefers("has so many")):
        return f"{owner} has {cells.cells(0)[0]} {singular(things) if value == 1 else things}."
    if heading.label in _BEGINNINGS and re.search(r"\b[12]\d{3}\b", str(value)):
        return f"{owner} was {heading.label} {'in' if len(str(value)) <= 6 else 'on'} {cells.sole()}."
    return ""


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
            return _stated(voice, replace(phrase, text=phrase.ranked), f"are {cells.rows(n_stated)}")
        if (
            result.rows.width == 1
            and phrase.is_plural
            and voice.pick("list sentence", "they are", "here are") == "they are"
        ):
            return _stated(voice, phrase, f"are {cells.rows(n_stated)}")
        return f"{here}: {cells.rows(n_stated)}."
    if n_stated == len(result.rows):
        return f"{here}{_extent(voice, result, n_stated)}{f': {cells.rows(n_stated)}' if n_stated else ''}."
    if result.truncated:
        size = f"{here}{_extent(voice, result, len(result.rows))}."
    else:
        size = f"{here}. There are {voice.count(result.row_count, 'row_count')} rows."
    first = f"The first {voice.count(n_stated, 'shown')} are" if n_stated > 1 else "The first is"
    return spaced(size, f"{first} {cells.rows(n_stated)}." if n_stated else "", *cells.ranges())
