"""A SELECT with GROUP BY."""

from __future__ import annotations

from dataclasses import dataclass

from otherwords.sql.meaning.joins import is_row_key
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Aggregate, Column, Literal, Term, aggregates_in, columns_in
from otherwords.sql.wording import aggregates, conditions, ordering, outputs, quantities, rows, selects
from otherwords.sql.wording.english import bare, enumerated, is_countable, listed, n_words, plural, spaced
from otherwords.sql.wording.names import Noun
from otherwords.sql.wording.stage import Phrase, Stage
from otherwords.sql.wording.voice import Section

_LONG_HAVING = 25
_MANY_KEYS = 4
_SHORT_FILTER = 7


def grouped(stage: Stage, *, single: bool | None, is_step: bool) -> Phrase:
    select = stage.select
    used = [
        found for node in (*select.outputs, *select.having, *select.order) for found in aggregates_in(node)
    ]
    entity = _entity(stage)
    found = rows.describe(stage, selects.measured(stage, used) if used else entity or _key_source(stage))
    items = outputs.items(stage, select.outputs, keep_aliases=is_step)
    items = [_of_entity(stage, item, entity) for item in items] if entity and not is_step else items
    keys = [] if entity else [item for item in items if _is_key(stage, item.term)]
    group = stage.head(entity) if entity else _key_noun(stage, keys)
    having = _having(stage)
    top = None if select.groupings or select.distinct or select.qualify else ordering.top(stage, is_row=False)
    many = top.is_plural if top else not (single and having.many and not select.limit)
    groups = _Groups(
        group, having, top, many, keys, [item for item in items if item not in keys], bool(entity)
    )
    phrase = Phrase("", many, labels=[item.label for item in items], is_list=many, is_in_order=not keys)
    phrase.remarks = [f"out of those {having.many}"] if top and having.many else []
    phrase.remarks += [
        *found.remarks,
        *_subtotals(stage),
        *selects.thinning(stage),
        *["without repeats"] * select.distinct,
    ]
    phrase.remarks += top.remarks if top else ordering.remarks(stage, select)
    if not (select.offset or select.limit == Literal(0) or select.qualify or select.groupings):
        among = f"among {found.text()}" * found.is_filtered
        phrase.none = spaced(group.many, having.many, among) if having.many else found.text()
    is_said = _say(stage, phrase, groups, found) if groups.others else _say_keys(stage, phrase, groups, found)
    if (
        not (is_said or top)
        and len(used) == 1
        and found.modifiers.many
        and having.many
        and phrase.text.endswith(found.noun)
    ):
        phrase.text, is_said = (
            f"{phrase.text} {found.modifiers.form(not phrase.text.endswith(found.noun.one))}",
            True,
        )
        phrase.owners = ""
    phrase.scope = "" if is_said else selects.scope(found, phrase.text)
    return phrase


@dataclass
class _Groups:
    noun: Noun
    having: Noun
    top: ordering.Top | None
    many: bool
    keys: list[outputs.Item]
    others: list[outputs.Item]
    is_entity: bool

    def text(self) -> str:
        if self.top:
            return spaced("the", self.top.before, self.noun.form(self.many), self.top.after)
        return spaced("the", self.noun.form(self.many), self.having.form(self.many))


def _say_keys(stage: Stage, phrase: Phrase, groups: _Groups, found: rows.Rows) -> bool:
    """Words a query that returns only its keys. True if the text also says which rows are grouped."""
    select, top, phrase.text = stage.select, groups.top, groups.text()
    if not (top or groups.having.many):
        is_named = not found.is_filtered and selects.names(found, groups.noun.one)
        phrase.text = spaced(
            "the",
            aggregates.different_word(stage),
            groups.noun.many,
            f"of the {found.text()}" * (not is_named),
        )
        return True
    key = select.group[0]
    if top and not top.is_plural and top.after.startswith(("with ", "that has ")) and len(groups.keys) == 1:
        phrase.verb_phrase = f"has the {top.after.partition(' the ')[2]}" * groups.keys[0].label.endswith(
            "name"
        )
    is_own = len(select.group) == 1 and isinstance(key, Column) and key.source is stage.grain
    is_by_count = (
        groups.keys
        and not groups.keys[0].label.endswith(("name", "ID"))
        and top
        and not groups.having.many
        and select.order[0].term == Aggregate("count", None)
    )
    if top and is_own and is_by_count and stage.voice.pick("most common", "yes", "no") == "yes":
        common = "most common" if select.order[0].descending else "least common"
        is_named = not found.is_filtered and selects.names(found, groups.noun.one)
        phrase.text = spaced(
            "the",
            top.before,
            common,
            groups.noun.form(groups.many),
            f"of the {found.text()}" * (not is_named),
        )
        return True
    return False


def _say(stage: Stage, phrase: Phrase, groups: _Groups, found: rows.Rows) -> bool:
    """Words a query that returns more than its keys, and answers as `_say_keys` does."""
    others, top, many = groups.others, groups.top, groups.many
    if all(item.is_name for item in others) and (groups.is_entity or top) and not groups.keys:
        phrase.text = f"{outputs.named(stage, others, many)} of {groups.text()}"
        phrase.is_plural = outputs.are_plural(others, many)
        if not (top or stage.select.limit or stage.select.offset):
            phrase.asked, phrase.owners = (
                bare(outputs.named(stage, others, True)),
                spaced(groups.noun.many, groups.having.many),
            )
        return False
    asked = outputs.named(stage, others)
    if top and groups.keys:
        phrase.text, phrase.is_plural = f"{groups.text()}, along with {asked}{' for each' * many}", many
        return False
    phrase.is_plural, is_said = outputs.are_plural(others), False
    if top or not many:
        phrase.text = f"{asked} for {groups.text()}"
        return False
    is_measure = isinstance(others[-1].term, Aggregate) and not groups.having.many
    each = stage.voice.pick("each", "for each", "per") if is_measure and len(others) == 1 else "for each"
    only = others[-1].term if sum(bool(aggregates_in(item.term)) for item in others) == 1 else None
    is_short = n_words(found.modifiers.many) <= _SHORT_FILTER and not stage.select.order
    if is_measure and only and is_short and asked.endswith(f"the number of {found.noun.many}"):
        asked, is_said = spaced(asked, found.modifiers.many), True
    elif (
        is_measure
        and not found.is_filtered
        and asked.endswith(others[-1].label)
        and not selects.names(found, asked + groups.noun.one)
    ):
        asked = f"{asked} of the {found.noun.many}"
    phrase.text = spaced(asked, each, groups.noun.one, groups.having.one)
    return is_said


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
        if link.to_one and link.child_column in columns and link.child not in stage.joins.optional
    ]
    for key in (*joined, *filter(is_row_key, columns)):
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
    twins = [link.parent_column for link in stage.joins.links if link.child_column == item.term]
    column = next((twin for twin in twins if twin.source is entity), item.term)
    name = stage.own_name(column) if column.source is entity else stage.name(column, entity)
    return outputs.Item(item.term, f"the {name}", name, True)


def _key_noun(stage: Stage, shown: list[outputs.Item]) -> Noun:
    names = []
    for key in stage.select.group:
        item = next((item for item in shown if stage.joins.same(item.term, key)), None)
        is_plain = isinstance(key, Column) and (item is None or item.is_name)
        text = quantities.say(stage, item.term if item else key) if is_plain or item is None else item.text
        name = bare(text) if text.startswith("the ") else f"value of {text}"
        names.append(name.removeprefix("start of the ").replace("date part of", "day of"))
    if len(names) > _MANY_KEYS:
        stage.details.append(Section("groups", f"one for each combination of {listed(names)}"))
        return Noun("group", "groups")
    if len(names) > 1:
        return Noun(listed(names), f"combinations of {listed(names)}")
    return Noun(names[0], plural(names[0]) if is_countable(names[0]) else f"{names[0]} values")


def _having(stage: Stage) -> Noun:
    found = conditions.predicates(stage, stage.select.having, None)
    one, many = (conditions.attached(stage, found, number) for number in (False, True))
    if n_words(many) <= _LONG_HAVING:
        return Noun(one, many)
    stage.details.append(Section("group filter", enumerated([predicate.clause for predicate in found])))
    return Noun("that passes the group filter", "that pass the group filter")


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
