"""What the groups of a GROUP BY are called."""

from __future__ import annotations

from otherwords.sql.meaning.joins import is_row_key
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Column, Term
from otherwords.sql.wording import aggregates, outputs, quantities
from otherwords.sql.wording.english import bare, listed, plural, singular
from otherwords.sql.wording.names import Noun, words
from otherwords.sql.wording.stage import Stage
from otherwords.sql.wording.voice import Section

_MANY_KEYS = 4


def is_key(stage: Stage, term: Term) -> bool:
    return any(stage.joins.same(term, key) for key in stage.select.group)


def entity(stage: Stage) -> Source | None:
    """The table that has one row for each group, if there is one."""
    joins, columns = stage.joins, [key for key in stage.select.group if isinstance(key, Column)]
    if stage.select.groupings or len(columns) < len(stage.select.group):
        return None
    followed = [link for link in joins.links if link.to_one and link.child_column in columns]
    joined = [
        link.parent_column for link in followed if not joins.optional.keys() & {link.child, link.parent}
    ]
    for key in (*joined, *filter(is_row_key, columns)):
        if (source := key.source) and source in stage.nouns and not source.step:
            others = [column for column in columns if not joins.same(column, key)]
            if all(column.source and joins.is_single(source, column.source) for column in others):
                return source
    return None


def see_through_junction(stage: Stage, entity: Source) -> None:
    """An actor's `film actors` are its `films`, if that table's key is the pair."""
    junction = stage.grain
    table = junction.table if junction and junction is not entity and len(stage.nouns) == 2 else None
    if junction is None or table is None or len(table.primary_key) != 2:
        return
    keys = [
        key for key in table.foreign_keys if len(key.columns) == 1 and key.columns[0] in table.primary_key
    ]
    others = [key.table for key in keys if key.table.casefold() != entity.name.casefold()]
    linked = {link.child_column for link in stage.joins.links if link.child_column.name in table.primary_key}
    if len(keys) == 2 and len(others) == 1 and linked == {c for c in stage.columns if c.source is junction}:
        other = Noun(name := singular(words(others[0])), plural(name))
        if other.one in stage.noun(junction).one.split():
            stage.nouns[junction] = other


def of_entity(stage: Stage, item: outputs.Item, source: Source) -> outputs.Item:
    """Beside `for each department`, its columns need no qualifier."""
    if not (item.is_name and isinstance(item.term, Column) and item.term.key != "*"):
        return item
    twins = [link.parent_column for link in stage.joins.links if link.child_column == item.term]
    column = next((twin for twin in twins if twin.source is source), item.term)
    name = stage.own_name(column) if column.source is source else stage.name(column, source)
    return outputs.Item(item.term, f"the {name}", name, True)


def noun(stage: Stage, shown: list[outputs.Item]) -> Noun:
    """`shown` are the outputs that are keys."""
    names = []
    for key in stage.select.group:
        item = next((item for item in shown if stage.joins.same(item.term, key)), None)
        text = item.text if item else quantities.operand(stage, key)
        name = bare(text) if text.startswith("the ") else f"value of {text}"
        if name in ("name", "title") and isinstance(key, Column) and key.source and not key.source.step:
            name = f"{stage.noun(key.source).one} {name}"
        name = f'"{name}" value' if name.startswith(("is ", "has ")) else name
        names.append(name.removeprefix("start of the ").replace("date part of", "day of"))
    if len(names) > _MANY_KEYS:
        stage.details.append(Section("groups", f"one for each combination of {listed(names)}"))
        return Noun("group", "groups")
    if len(names) == 2 and outputs.is_full_name(*names):
        names = [" ".join([*names[0].removesuffix(" name").split()[:-1], "full name"])]
    if len(names) > 1:
        return Noun(listed(names), f"combinations of {listed(names)}")
    return Noun(names[0], aggregates.values_of(names[0]))


def subtotals(stage: Stage) -> list[str]:
    """A remark on what ROLLUP, CUBE or GROUPING SETS adds."""
    select = stage.select
    coarser = [keys for keys in select.groupings if keys and keys != select.group]
    levels = [listed([bare(quantities.operand(stage, key)) for key in keys]) for keys in coarser]
    parts = [f"subtotals by {', by '.join(levels)}"] * bool(levels)
    if len(coarser) > 2 and coarser == [coarser[0][:n] for n in range(len(coarser[0]), 0, -1)]:
        parts = [f"subtotals at each level of {levels[0]}"]
    parts += ["a grand total"] * (() in select.groupings)
    return (
        [f"{'with' if select.group in select.groupings else 'but giving only'} {listed(parts)}"]
        if parts
        else []
    )
