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
from otherwords.sql.wording.english import bare, listed, n_words, singular, spaced
from otherwords.sql.wording.names import Noun
from otherwords.sql.wording.stage import Phrase, Stage
from otherwords.sql.wording.voice import MARK


def listing(stage: Stage, *, single: bool | None, is_step: bool) -> Phrase:
    """`single` says whether there is one row, if that is known."""
    select = stage.select
    found = rows.describe(stage, _subject(stage))
    items = outputs.items(stage, select.outputs, keep_aliases=is_step)
    phrase = Phrase("", outputs.are_plural(items), labels=[item.label for item in items])
    if not select.sources:
        phrase.text = spaced(listed([item.text for item in items]), found.modifiers.one)
        return phrase
    is_thinned = bool(select.distinct_on or select.qualify)
    top = None if select.distinct or is_thinned else ordering.top(stage, is_row=True)
    is_cut = bool(select.limit or select.offset) and not top
    many = (
        top.is_plural
        if top
        else select.distinct or is_cut or is_thinned or not (is_one_row(stage) if single is None else single)
    )
    phrase.remarks = [
        *found.remarks,
        *thinning(stage),
        *(top.remarks if top else ordering.remarks(stage, select)),
    ]
    phrase.none = "" if select.offset or select.limit == Literal(0) or select.qualify else found.text()
    phrase.is_list = many
    first = select.order[0] if select.order else None
    if (
        top
        and first
        and [item.term for item in items] == [first.term]
        and items[0].is_name
        and not top.remarks
    ):
        which = spaced(
            quantities.say(stage, select.limit) if many and select.limit else "",
            ordering.extreme_word(stage, first.term, first.descending),
        )
        phrase.text = f"the {which} {bare(outputs.named(stage, items, many))} of the {found.text()}"
        phrase.is_plural = outputs.are_plural(items, many)
        return phrase
    if top:
        owners = spaced("the", top.before, found.noun.form(many), top.after or found.modifiers.form(many))
        phrase.scope = f"among {found.text()}" if top.after and found.modifiers.many else ""
    elif not all(item.is_name for item in items):
        owners = f"{'each' if many else 'the'} {found.text(False)}"
    else:
        is_whole = not (found.is_filtered or found.remarks or is_cut or is_thinned)
        owners = spaced(article(stage, is_whole) if many and not is_cut else "the", found.text(many))
    if all(item.is_name for item in items):
        _say_columns(stage, phrase, items, owners, many, single=bool(single) and not is_cut)
        phrase.owners = "" if top or is_cut else found.text()
        if top and not many and top.after.startswith(("with ", "that has ")) and phrase.text == owners:
            phrase.verb_phrase = f"has the {top.after.partition(' the ')[2]}"
    else:
        phrase.text = f"{outputs.named(stage, items)} for {owners}"
        phrase.remarks[:0] = ["without repeats"] * select.distinct
    return phrase


def article(stage: Stage, is_whole: bool) -> str:
    return (
        stage.voice.pick("every row", "the", "all", "all the")
        if is_whole
        else stage.voice.pick("some rows", "the", "", "all")
    )


def _say_columns(
    stage: Stage, phrase: Phrase, items: list[outputs.Item], owners: str, many: bool, *, single: bool
) -> None:
    pick, noun = stage.voice.pick, stage.noun(stage.subject)
    own = [
        item for item in items if isinstance(item.term, Column) and item.term.source in (stage.subject, None)
    ]
    others = [item for item in items if item not in own]
    asked, phrase.is_plural = bare(outputs.named(stage, items, many)), outputs.are_plural(items, many)
    is_whole = owners.removeprefix("all ").removeprefix("the ") == noun.many and not (
        stage.subject and stage.subject.step
    )
    only = items[0].label.removeprefix(f"{noun.one} ") if len(own) == len(items) == 1 else None
    phrase.asked = asked if len(own) == len(items) and not stage.select.distinct else ""
    if stage.select.distinct and single and len(items) == 1:
        phrase.text = f"the only {items[0].label} of {owners}"
        phrase.is_plural, phrase.is_list = outputs.are_plural(items), False
    elif stage.select.distinct:
        asked = (
            f"combinations of {bare(outputs.named(stage, items))}"
            if len(items) > 1 and pick("combinations", "yes", "no") == "yes"
            else asked
        )
        is_compound = (
            is_whole
            and only
            and " " not in noun.one
            and only != noun.one
            and pick("compound distinct", "no", "yes") == "yes"
        )
        phrase.text = spaced(
            "the",
            aggregates.different_word(stage),
            f"{noun.one} {asked}" if is_compound else f"{asked} of {owners}",
        )
    elif own and others and not (stage.subject and stage.subject.step):
        link = pick("other columns", ", along with their", " and their") if many else ", along with the"
        phrase.text = (
            f"{outputs.named(stage, own, many)} of {owners}{link} {bare(outputs.named(stage, others, many))}"
        )
        phrase.is_plural, phrase.is_in_order = outputs.are_plural(own, many), False
    elif (only == noun.one and not stage.select.order) or (
        only == "name"
        and not stage.outer
        and "named" not in owners
        and pick("name stands for its row", "no", "yes") == "yes"
    ):
        phrase.text = owners if owners.startswith(("the ", "all ")) else f"the {owners}"
    elif only == "details" and getattr(items[0].term, "key", "") == "*":
        form = pick("every column", "the details of", "the information about", "all the information for")
        phrase.text, phrase.is_plural = f"{form} {owners}", form.endswith("of")
    else:
        phrase.text = f"the {asked} {pick('owner link', 'of', 'for')} {owners}"
        is_short = len(own) == len(items) and (
            asked.startswith(f"{noun.one} ") or n_words(asked, noun.one) <= 2
        )
        if (
            is_whole
            and is_short
            and pick(f"compound {'named' if asked.startswith(noun.one) else 'made'}", "no", "yes") == "yes"
        ):
            phrase.text = f"the {asked if asked.startswith(f'{noun.one} ') else f'{noun.one} {asked}'}"
        elif (
            not many
            and (name := owners.removeprefix(f"the {noun.one} named ")) != owners
            and MARK.fullmatch(name)
        ):
            phrase.text = f"the {asked} of {name}" if pick("bare name", "no", "yes") == "yes" else phrase.text


def thinning(stage: Stage) -> list[str]:
    select, remarks = stage.select, []
    if select.qualify:
        remarks.append(f"keeping only rows where {listed(conditions.clauses(stage, select.qualify))}")
    if select.distinct_on:
        keys = listed([bare(quantities.operand(stage, key)) for key in select.distinct_on])
        remarks.append(f"keeping {'the first' if select.order else 'one'} row for each {keys}")
    return remarks


def is_one_row(stage: Stage) -> bool:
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
    select, pick = stage.select, stage.voice.pick
    terms = [output.term for output in select.outputs]
    subject = measured(stage, [found for term in terms for found in aggregates_in(term)])
    plain = [term for term in terms if isinstance(term, Aggregate) and not term.only]
    count = (
        plain[0] if len(plain) == len(terms) == 1 and plain[0].function == "count" and not is_step else None
    )
    counted = aggregates.counted(stage, count) if count else None
    found = rows.describe(stage, subject, noun=counted)
    items = outputs.items(stage, select.outputs, keep_aliases=is_step)
    phrase = Phrase(
        outputs.named(stage, items),
        len(items) > 1,
        remarks=found.remarks,
        labels=[item.label for item in items],
    )
    if select.having:
        phrase.remarks.append(f"provided that {listed(conditions.clauses(stage, select.having))}")
    if select.order or select.offset or select.limit not in (None, Literal(1)):
        phrase.remarks += ordering.remarks(stage, select)
    if counted:
        is_overall = stage.outer and not found.is_filtered
        number = "overall number" if is_overall else pick("count", "number", "total number")
        in_total = pick("in total", "", "in total") if not found.is_filtered else ""
        phrase.text, phrase.counted = (
            f"the {number} of {found.text()}",
            Noun(found.text(False), spaced(found.text(), in_total)),
        )
    elif count and not stage.defined:
        values, among = (
            phrase.text.removeprefix("the number of "),
            spaced("among" if count.distinct else "of", "the" * (not found.is_filtered), found.text()),
        )
        among = "" if not found.is_filtered and names(found, values) else among
        phrase.text = spaced(phrase.text, among)
        phrase.counted = (
            Noun(spaced(singular(values), among), spaced(values, among))
            if isinstance(count.argument, Column)
            else None
        )
    elif (
        len(plain) == len(terms)
        and all(term.function != "count" for term in plain)
        and not (is_step or stage.defined)
    ):
        which = "all" if stage.outer else article(stage, not found.is_filtered)
        phrase.text = spaced(phrase.text, pick("measured link", "of", "for"), which, found.text())
    else:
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
        return f"among {'the ' * (not found.modifiers.many)}{found.text()}"
    return "" if names(found, said) else f"among all {found.noun.many}"


def names(found: rows.Rows, said: str) -> bool:
    return found.noun.many in said or found.noun.one in said
