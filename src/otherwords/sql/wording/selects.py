"""A SELECT with no GROUP BY: a list of rows, or totals over them."""

from __future__ import annotations

from otherwords.sql.meaning.joins import is_row_key
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import (
    Aggregate,
    Column,
    Comparison,
    Literal,
    Parameter,
    aggregates_in,
    columns_in,
)
from otherwords.sql.wording import aggregates, conditions, ordering, outputs, quantities, rows
from otherwords.sql.wording.english import bare, listed, spaced
from otherwords.sql.wording.names import Noun
from otherwords.sql.wording.stage import Phrase, Stage


def listing(stage: Stage, *, single: bool | None, is_step: bool) -> Phrase:
    """`single` says whether there is one row, if that is known."""
    select, pick = stage.select, stage.voice.pick
    found = rows.describe(stage, _subject(stage))
    items = outputs.items(stage, select.outputs, keep_aliases=is_step)
    labels = [item.label for item in items]
    if not select.sources:
        return Phrase(
            spaced(listed([item.text for item in items]), found.modifier), len(items) > 1, labels=labels
        )
    top = (
        None if select.distinct or select.distinct_on or select.qualify else ordering.top(stage, is_row=True)
    )
    is_cut = bool(select.limit or select.offset) and not top
    many = (
        top.is_plural
        if top
        else select.distinct or is_cut or not (_is_one_row(stage) if single is None else single)
    )
    remarks = [*found.remarks, *thinning(stage), *(top.remarks if top else ordering.remarks(stage, select))]
    scope = ""
    if top:
        owners = spaced(top.before, found.noun.form(many), top.after or found.modifier)
        scope = (
            f"among {'those' if stage.outer else found.noun.many} {found.modifier}"
            if top.after and found.modifier
            else ""
        )
    else:
        owners = found.text(many)
    phrase = Phrase("", outputs.are_plural(items, many), scope, remarks, labels=labels, is_list=many)
    phrase.none = "" if select.offset or select.limit == Literal(0) or select.qualify else found.text()
    if not all(item.is_name for item in items) and not top:
        phrase.text = f"{outputs.named(stage, items)} for {'each' if many else 'the'} {found.text(False)}"
        phrase.remarks[:0] = ["without repeats"] * select.distinct
        phrase.is_plural = outputs.are_plural(items)
        return phrase
    asked = bare(outputs.named(stage, items, many))
    if select.distinct:
        is_row = len(items) > 1
        asked = f"{aggregates.different_word(stage)} {f'combinations of {bare(outputs.named(stage, items))}' if is_row else asked}"
    is_whole = (
        many
        and not top
        and not found.is_filtered
        and not is_cut
        and not found.remarks
        and not select.qualify
        and not select.distinct_on
    )
    article = (
        pick("all", "the", "all", "all the")
        if is_whole
        else "the"
        if top or not many
        else pick("some", "the", "", "all")
    )
    article = "the" if article == "all" and is_cut else article
    if len(items) == 1 and bare(items[0].text) == found.noun.one and not select.distinct:
        phrase.text = f"the {owners}"
    else:
        phrase.text = spaced("the" if items[0].text.startswith("the ") else "", asked, "of", article, owners)
    if not (top or is_cut):
        phrase.asked, phrase.owners = asked, owners
    return phrase


def thinning(stage: Stage) -> list[str]:
    select, remarks = stage.select, []
    if select.qualify:
        remarks.append(f"keeping only rows where {listed(conditions.clauses(stage, select.qualify))}")
    if select.distinct_on:
        keys = listed([bare(quantities.operand(stage, key)) for key in select.distinct_on])
        remarks.append(f"keeping {'the first' if select.order else 'one'} row for each {keys}")
    return remarks


def _is_one_row(stage: Stage) -> bool:
    return len(stage.nouns) == 1 and any(
        isinstance(test, Comparison)
        and test.operator == "="
        and isinstance(test.left, Column)
        and isinstance(test.right[0], Literal | Parameter)
        and is_row_key(test.left)
        for test in stage.joins.conditions
    )


def _subject(stage: Stage) -> Source | None:
    """The source that the outputs belong to; or the join's grain, where only that makes the rows countable."""
    select, joins = stage.select, stage.joins
    shown = [
        c.source
        for output in select.outputs
        for c in columns_in(output, subqueries=False)
        if c.source in stage.nouns
    ]
    shown = [
        source
        for source in shown
        if source and not (source in joins.optional and source.join == "left") and source not in joins.absent
    ]
    first = shown[0] if shown else stage.grain or stage.subject
    grain = joins.grain(first)
    if grain is None or first is None or grain is first:
        return first
    ranked = {column.source for sort in select.order for column in columns_in(sort)}
    filtered = {column.source for test in joins.conditions for column in columns_in(test)}
    is_many = any(
        source and source in stage.nouns and not joins.is_single(first, source)
        for source in ranked & filtered
    )
    is_ranked = (
        select.limit and select.order and not select.distinct and (select.limit != Literal(1) or is_many)
    )
    return grain if is_ranked or grain in shown else first


def totals(stage: Stage, *, is_step: bool) -> Phrase:
    """The one row of aggregates."""
    select = stage.select
    terms = [output.term for output in select.outputs]
    subject = measured(stage, [found for term in terms for found in aggregates_in(term)])
    only = terms[0] if len(terms) == 1 and isinstance(terms[0], Aggregate) and not terms[0].only else None
    counted = aggregates.counted(stage, only) if only else None
    found = rows.describe(stage, subject, noun=counted)
    items = outputs.items(stage, select.outputs, keep_aliases=is_step)
    phrase = Phrase("", len(items) > 1, remarks=found.remarks, labels=[item.label for item in items])
    if select.having:
        phrase.remarks.append(f"provided that {listed(conditions.clauses(stage, select.having))}")
    if select.order or select.offset or select.limit not in (None, Literal(1)):
        phrase.remarks += ordering.remarks(stage, select)
    if counted and not (is_step and select.outputs[0].alias):
        phrase.text = f"the {stage.voice.pick('count', 'number', 'total number')} of {found.text()}"
        phrase.counted = Noun(found.text(False), found.text())
    elif (
        all(isinstance(term, Aggregate) and not term.only and term.function != "count" for term in terms)
        and not is_step
        and not stage.defined
    ):
        article = (
            stage.voice.pick("all measured", "the", "all", "all the")
            if not found.is_filtered
            else stage.voice.pick("some measured", "the", "", "all")
        )
        phrase.text = spaced(
            outputs.named(stage, items), stage.voice.pick("measured link", "of", "for"), article, found.text()
        )
    elif only and only.function == "count" and not is_step:
        values = items[0].text.removeprefix("the number of ")
        phrase.text = f"{items[0].text} among {'the ' * (not found.is_filtered)}{found.text()}"
        if only.distinct and values != items[0].text and isinstance(only.argument, Column):
            one = f"{aggregates.different_word(stage)} {stage.name(only.argument)}"
            phrase.counted = Noun(
                phrase.text.removeprefix("the number of ").replace(values, one, 1),
                phrase.text.removeprefix("the number of "),
            )
    else:
        phrase.text = outputs.named(stage, items)
        phrase.scope = scope(found, phrase.text)
    return phrase


def measured(stage: Stage, found: list[Aggregate]) -> Source | None:
    """The source that aggregates are best said of."""
    counts_rows = any(term.function in ("count", "share") and not term.distinct for term in found)
    sources = [
        c.source
        for term in found
        if term.argument
        for c in columns_in(term.argument, subqueries=False)
        if c.source in stage.nouns
    ]
    if stage.grain and (counts_rows or len(set(sources)) != 1):
        stage.grain = stage.joins.grain(sources[0] if sources else None)
        return stage.grain
    return sources[0] if sources else stage.subject


def scope(found: rows.Rows, said: str) -> str:
    """Names the rows, unless they are all the rows of a table that `said` already names."""
    if found.is_filtered:
        return f"among {found.text()}"
    return "" if names(found, said) else f"among all {found.noun.many}"


def names(found: rows.Rows, said: str) -> bool:
    return found.noun.many in said or found.noun.one in said
