"""A SELECT with GROUP BY."""

from __future__ import annotations

from otherwords.sql.meaning.joins import is_row_key
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Aggregate, Column, Literal, Term, aggregates_in, columns_in
from otherwords.sql.wording import aggregates, conditions, ordering, outputs, quantities, rows, selects
from otherwords.sql.wording.english import bare, is_countable, listed, n_words, plural, spaced
from otherwords.sql.wording.names import Noun
from otherwords.sql.wording.stage import Phrase, Stage
from otherwords.sql.wording.voice import Section

_LONG_HAVING = 25
_MANY_KEYS = 4


def grouped(stage: Stage, *, single: bool | None, is_step: bool) -> Phrase:
    select = stage.select
    used = [
        found for node in (*select.outputs, *select.having, *select.order) for found in aggregates_in(node)
    ]
    entity = _entity(stage)
    subject = selects.measured(stage, used) if used else entity or _key_source(stage)
    found = rows.describe(stage, subject)
    items = outputs.items(stage, select.outputs, keep_aliases=is_step)
    keys = [] if entity else [item for item in items if _is_key(stage, item.term)]
    others = [item for item in items if item not in keys]
    if entity:
        others = [_of_entity(stage, item, entity) for item in others]
    group = stage.noun(entity) if entity else _key_noun(stage, keys, is_step)
    having = _having(stage)
    top = None if select.groupings or select.distinct or select.qualify else ordering.top(stage, is_row=False)
    many = top.is_plural if top else not (single and having and not select.limit)
    remarks = [
        *found.remarks,
        *_subtotals(stage),
        *selects.thinning(stage),
        *["without repeats"] * select.distinct,
    ]
    phrase = Phrase("", many, remarks=remarks + (top.remarks if top else ordering.remarks(stage, select)))
    phrase.labels = [item.label for item in items]
    phrase.is_in_order = not keys or (bool(top) and len(keys) == 1 and items[0] is keys[0])
    phrase.is_list = many
    if top:
        which = spaced(top.before, group.form(many), top.after)
        phrase.remarks[:0] = [f"out of those {having}"] if having else []
        if not having and not others and (common := _most_common(stage, top, group, found)):
            phrase.text = common
            return phrase
    else:
        which = spaced(group.form(many), having)
    if not others:
        phrase.text = f"the {which}" if top or having else f"the {aggregates.different_word(stage)} {which}"
    elif all(item.is_name for item in others) and (entity or top) and not keys:
        phrase.text = f"{outputs.named(stage, others, many)} of the {which}"
        phrase.is_plural = outputs.are_plural(others, many)
    elif top and keys:
        phrase.text = f"the {which} and {'their' if many else 'its'} {bare(outputs.named(stage, others))}"
        phrase.is_plural = True
    else:
        each = (
            f"for the {which}"
            if top or not many
            else spaced(
                stage.voice.pick("each", "for each", "per") if not having else "for each", group.one, having
            )
        )
        asked, phrase.is_plural = outputs.named(stage, others), outputs.are_plural(others)
        if not (top or having) and asked.endswith(f"the number of {found.noun.many}") and len(used) == 1:
            asked, found = spaced(asked, found.modifier), rows.Rows(found.noun)
        elif (
            not top
            and not found.is_filtered
            and not selects.names(found, asked + each)
            and asked.endswith(others[-1].label)
            and isinstance(others[-1].term, Aggregate)
        ):
            asked = f"{asked} of the {found.noun.many}"
        phrase.text = f"{asked} {each}"
    phrase.scope = selects.scope(found, phrase.text)
    if not (select.offset or select.limit == Literal(0) or select.qualify):
        phrase.none = spaced(group.many, having, phrase.scope if found.is_filtered else "") if having else ""
    return phrase


def _is_key(stage: Stage, term: Term) -> bool:
    return any(stage.joins.same(term, key) for key in stage.select.group)


def _key_source(stage: Stage) -> Source | None:
    return next(
        (c.source for key in stage.select.group for c in columns_in(key) if c.source in stage.nouns),
        stage.subject,
    )


def _entity(stage: Stage) -> Source | None:
    """The source that has one row for each group, if there is one."""
    keys = stage.select.group
    if stage.select.groupings or not all(isinstance(key, Column) for key in keys):
        return None
    columns = [key for key in keys if isinstance(key, Column)]
    joined = [
        link.parent_column
        for link in stage.joins.links
        if link.child_column in columns and link.child not in stage.joins.optional
    ]
    for key in filter(is_row_key, (*joined, *columns)):
        source = key.source
        if (
            source in stage.nouns
            and source
            and not source.step
            and all(
                stage.joins.same(column, key)
                or (column.source and stage.joins.is_single(source, column.source))
                for column in columns
            )
        ):
            return source
    return None


def _of_entity(stage: Stage, item: outputs.Item, entity: Source) -> outputs.Item:
    """Beside `for each department`, its columns need no qualifier."""
    if not (item.is_name and isinstance(item.term, Column) and item.term.key != "*"):
        return item
    name = stage.own_name(item.term) if item.term.source is entity else stage.name(item.term, entity)
    return outputs.Item(item.term, f"the {name}", name, True)


def _key_noun(stage: Stage, shown: list[outputs.Item], is_step: bool) -> Noun:
    names = []
    for key in stage.select.group:
        item = next((item for item in shown if stage.joins.same(item.term, key)), None)
        is_plain = isinstance(key, Column) and (item is None or item.is_name)
        text = quantities.say(stage, item.term if item else key) if is_plain or item is None else item.text
        names.append(bare(text) if text.startswith("the ") else f"value of {text}")
    if len(names) > _MANY_KEYS:
        stage.details.append(Section("groups", f"one for each combination of {listed(names)}"))
        return Noun("group", "groups")
    if len(names) > 1:
        return Noun(listed(names), f"combinations of {listed(names)}")
    return Noun(names[0], plural(names[0]) if is_countable(names[0]) else f"{names[0]} values")


def _having(stage: Stage) -> str:
    text = conditions.modifier(stage, stage.select.having, None)
    if n_words(text) <= _LONG_HAVING:
        return text
    stage.details.append(Section("group filter", "; ".join(conditions.clauses(stage, stage.select.having))))
    return "passing the group filter"


def _most_common(stage: Stage, top: ordering.Top, group: Noun, found: rows.Rows) -> str | None:
    first, key = stage.select.order[0], stage.select.group[0]
    is_own = len(stage.select.group) == 1 and isinstance(key, Column) and key.source is stage.grain
    if (
        not is_own
        or first.term != Aggregate("count", None)
        or stage.voice.pick("most common", "yes", "no") == "no"
    ):
        return None
    return spaced(
        "the",
        top.before,
        "most" if first.descending else "least",
        "common",
        group.form(top.is_plural),
        "of the",
        found.text(),
    )


def _subtotals(stage: Stage) -> list[str]:
    select = stage.select
    if not select.groupings:
        return []
    levels = [
        listed([bare(quantities.operand(stage, key)) for key in keys])
        for keys in select.groupings
        if keys and keys != select.group
    ]
    parts = [f"subtotals by {'; by '.join(levels)}"] if levels else []
    parts += ["a grand total"] * (() in select.groupings)
    return [f"{'with' if select.group in select.groupings else 'but giving only'} {listed(parts)}"]
