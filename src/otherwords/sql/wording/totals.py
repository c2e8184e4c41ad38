"""A SELECT that returns one row of aggregates."""

from __future__ import annotations

from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Aggregate, Column, Comparison, Literal, aggregates_in
from otherwords.sql.wording import aggregates, conditions, ordering, outputs, rows
from otherwords.sql.wording.english import listed, singular, spaced
from otherwords.sql.wording.names import Noun
from otherwords.sql.wording.stage import Phrase, Stage


def totals(stage: Stage, *, is_step: bool) -> Phrase:
    select = stage.select
    terms = [output.term for output in select.outputs]
    plain = [term for term in terms if isinstance(term, Aggregate) and not term.only and not is_step]
    counts = [term for term in plain if term.function == "count"]
    count = counts[0] if len(counts) == len(terms) == 1 else None
    every = [found for term in terms for found in aggregates_in(term)]
    subject = measured(stage, every)
    counted = aggregates.counted(stage, count) if count else None
    if (
        count
        and not (counted or count.distinct)
        and isinstance(count.argument, Column)
        and not stage.joins.optional
    ):
        # `count(email)` counts the rows that have one, and not the different emails.
        stage.joins.conditions.append(Comparison("null", count.argument, (), True))
        counted = aggregates.counted(stage, count)
    found = rows.describe(stage, subject, noun=counted)
    items = outputs.items(stage, select.outputs, keep_aliases=is_step)
    phrase = Phrase(outputs.named(stage, items), len(items) > 1, remarks=found.remarks)
    phrase.remarks += aggregates.repeats(stage, every)
    phrase.labels = [item.label for item in items]
    if select.having:
        phrase.remarks.append(f"provided that {listed(conditions.clauses(stage, select.having))}")
    if select.order or select.offset or select.limit not in (None, Literal(1)):
        phrase.remarks += ordering.remarks(stage, select)
    if counted:
        _say_row_count(stage, phrase, found)
    elif count and isinstance(count.argument, Column):
        _say_value_count(stage, phrase, found, count)
    elif len(plain) == len(terms) and not counts and not stage.defined:
        _say_measures(stage, phrase, found)
    elif select.sources:
        phrase.scope = found.scope(phrase.text)
    return phrase


def _say_measures(stage: Stage, phrase: Phrase, found: rows.Rows) -> None:
    if not stage.outer and found.is_whole and not found.scope(phrase.text):
        return  # `the average salary`, not `of all salaries`.
    article = "all" if stage.outer and len(stage.nouns) == 1 else rows.article(stage, found)
    phrase.text = spaced(phrase.text, stage.voice.pick("measured link", "of", "for"), article, found.text())


def _say_row_count(stage: Stage, phrase: Phrase, found: rows.Rows) -> None:
    pick = stage.voice.pick
    is_overall = stage.outer and not found.is_filtered
    phrase.text = (
        f"the {'overall number' if is_overall else pick('count', 'number', 'total number')} of {found.text()}"
    )
    in_total = "" if found.is_filtered else pick("in total", "", "in total", "in the table")
    phrase.counted = Noun(found.text(False), spaced(found.text(), in_total))


def _say_value_count(stage: Stage, phrase: Phrase, found: rows.Rows, count: Aggregate) -> None:
    values = phrase.text.removeprefix("the number of ")
    among = spaced("among" if count.distinct else "of", "the" * (not found.is_filtered), found.text())
    assert isinstance(count.argument, Column)
    if not found.scope(values) or rows.goes_without_saying(stage, found, count.argument):
        among = ""
    phrase.text = spaced(phrase.text, among)
    phrase.counted = Noun(spaced(singular(values), among), spaced(values, among))


def measured(stage: Stage, found: list[Aggregate]) -> Source | None:
    """The source that aggregates are best said of."""
    counts_rows = any(term.function in ("count", "share") and not term.distinct for term in found)
    sources = stage.sources_of(*(term.argument for term in found if term.argument))
    if stage.grain and (counts_rows or len(sources) != 1):
        stage.grain = stage.joins.grain(sources[0] if sources else None)
        return stage.grain
    return next((source for source in sources if source not in stage.joins.optional), stage.subject)
