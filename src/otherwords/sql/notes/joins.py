"""Traps in joins."""

from collections.abc import Iterator

from otherwords.sql.meaning.nulls import rejects_null
from otherwords.sql.meaning.statements import Generated, Select, Source
from otherwords.sql.meaning.terms import Aggregate, Column, Comparison, Term, aggregates_in, columns_in
from otherwords.sql.notes.note import Note
from otherwords.sql.notes.proofs import Keys, optional_sources


def _name(source: Source) -> str:
    return source.name or "the subquery"


def _aggregates(select: Select) -> list[Aggregate]:
    return [a for part in (*select.outputs, *select.having, *select.order) for a in aggregates_in(part)]


def outer_joins(select: Select, keys: Keys) -> Iterator[Note]:
    for source in optional_sources(select):
        if keys.always_matches(source, select):
            continue
        if any(rejects_null(condition, source) for condition in select.where):
            yield Note(
                "left_join_filtered",
                f"A condition on {_name(source)} drops the rows that have no match there, so the outer join "
                "acts as an inner one. To keep them, move the condition into the join's ON.",
            )
        elif _counts_unmatched_rows(select, source, keys):
            yield Note(
                "count_after_left_join",
                f"A row with no match in {_name(source)} is counted as 1, not 0. "
                f"To count matches, count a column of {_name(source)}.",
            )


def _counts_unmatched_rows(select: Select, optional: Source, keys: Keys) -> bool:
    others = [source for source in select.sources if source is not optional]
    wants_unmatched = any(
        isinstance(c, Comparison) and c.operator == "null" and getattr(c.left, "source", None) is optional
        for c in select.where
    )
    if wants_unmatched or not keys.undetermined(select, others):
        return False
    return any(
        a.function == "count"
        and not a.distinct
        and a.only is None
        and (
            a.argument is None
            or (isinstance(a.argument, Column) and a.argument.source not in [None, *optional_sources(select)])
        )
        for a in _aggregates(select)
    )


def fanout(select: Select, keys: Keys) -> Iterator[Note]:
    if len(select.sources) < 2 or _has_unplaced_join(select):
        return
    for aggregate in _aggregates(select):
        if aggregate.function not in ("sum", "avg") or aggregate.distinct or aggregate.argument is None:
            continue
        columns = columns_in(aggregate.argument, subqueries=False)
        owners = [column.source for column in columns if column.source]
        if not owners or len(owners) < len(columns):
            continue
        # With no schema, the only sign is a table that refers to the summed one by its id.
        repeating = [
            source
            for source in keys.undetermined(select, owners, select.group)
            if source.table or source.step or owners[0] not in keys.undetermined(select, [source])
        ]
        if repeating:
            effect = "adds it up" if aggregate.function == "sum" else "weighs it in the average"
            yield Note(
                "join_fanout",
                f"A row of {_name(owners[0])} may match several rows of {_name(repeating[0])}, and the join "
                f"then repeats its {columns[0].name} and {effect} more than once. Aggregate before joining.",
            )


def _conditions(select: Select) -> list[Term]:
    return [*select.where, *(condition for source in select.sources for condition in source.on)]


def _has_unplaced_join(select: Select) -> bool:
    """Whether the tables may be linked in a way that is not known, for want of a schema."""
    linked = [columns_in(condition) for condition in _conditions(select)]
    return bool(select.unknown) or any(
        len(set(cs)) > 1 and any(c.source is None for c in cs) for cs in linked
    )


def cross_joins(select: Select, keys: Keys) -> Iterator[Note]:
    if len(select.sources) < 2 or _has_unplaced_join(select):
        return
    links = [{column.source for column in columns_in(condition)} for condition in _conditions(select)]
    links += [
        {s, *(c.source for c in columns_in(s.step))}
        for s in select.sources
        if s.step in select.steps and s.step
    ]
    groups: list[set[Source | None]] = [{source} for source in select.sources]
    for link in links:
        touched = [group for group in groups if group & link]
        groups = [group for group in groups if not group & link] + [link.union(*touched)]
    # Pairing every row with a single one, or with a generated series, is done on purpose.
    many = [s for s in keys.undetermined(select, ()) if not (s.step and isinstance(s.step.query, Generated))]
    apart = [first for group in groups if (first := next((s for s in many if s in group), None))]
    if len(apart) > 1:
        one, other = sorted(apart, key=select.sources.index)[:2]
        yield Note(
            "cross_join",
            f"No condition links {_name(one)} and {_name(other)}, so every row of one is paired with "
            "every row of the other. If that is not meant, add a join condition.",
        )
