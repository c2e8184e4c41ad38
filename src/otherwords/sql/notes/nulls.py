"""Traps that NULL sets in comparisons and in sorting."""

from collections.abc import Iterator

from otherwords.sql.meaning.nulls import strict_columns
from otherwords.sql.meaning.scope import sorts_nulls_first
from otherwords.sql.meaning.statements import Select
from otherwords.sql.meaning.terms import (
    NULL,
    Comparison,
    Junction,
    Literal,
    Subquery,
    Term,
    Window,
    columns_in,
)
from otherwords.sql.notes.note import Note
from otherwords.sql.notes.proofs import label, may_be_null, nullable_output

_RANKINGS = ("rownumber", "rank", "denserank", "firstvalue")


def null_comparisons(comparison: Comparison) -> Iterator[Note]:
    if comparison.operator in ("=", "!=") and NULL in (comparison.left, *comparison.right):
        other = comparison.right[0] if comparison.left == NULL else comparison.left
        written, meant = ("=", "IS NULL") if comparison.operator == "=" else ("<>", "IS NOT NULL")
        yield Note(
            "equals_null", f"{written} NULL is never true, whatever {label(other)} holds. Use {meant}."
        )
    if comparison.operator != "in" or not comparison.negated:
        return
    if NULL in comparison.right:
        yield Note("not_in_null", "NOT IN is never true when its list has a NULL. Take the NULL out.")
    for item in comparison.right:
        if isinstance(item, Subquery) and (output := nullable_output(item.query)):
            yield Note(
                "not_in_null",
                f"If {label(output)} is ever NULL, NOT IN matches no rows at all. Use NOT EXISTS.",
            )


def dropped_nulls(select: Select) -> Iterator[Note]:
    pending: list[tuple[Term, tuple[Term, ...]]] = [(Junction("and", select.where), ())]
    while pending:
        condition, given = pending.pop()
        if isinstance(condition, Junction):
            parts = condition.conditions
            tested = [p.left for p in parts if isinstance(p, Comparison) and p.operator == "null"]
            if condition.operator == "and":
                given += tuple(part for part in parts if not _excludes_values(part))
            else:
                given += tuple(Comparison("null", term, (), True) for term in tested)
            pending += [(part, given) for part in reversed(parts)]
        elif isinstance(condition, Comparison) and _excludes_values(condition):
            sides = [condition.left, *condition.right]
            for column in (column for side in sides for column in strict_columns(side)):
                if may_be_null(column, select, given):
                    written = "<>" if condition.operator == "!=" else "NOT IN"
                    yield Note(
                        "not_equal_null",
                        f"{written} also leaves out rows where {label(column)} is NULL. "
                        f"To keep them, add OR {column.name} IS NULL.",
                    )


def _excludes_values(condition: Term) -> bool:
    """`<> ''` is not counted: its author wants blanks left out."""
    if not isinstance(condition, Comparison) or {NULL, Literal("")} & set(condition.right):
        return False
    is_list = condition.operator == "in" and not isinstance(condition.right[0], Subquery)
    return condition.operator == "!=" or (is_list and condition.negated)


def nulls_on_top(select: Select, dialect: str | None) -> Iterator[Note]:
    """Only where the first rows are picked out: by LIMIT, DISTINCT ON or a ranking."""
    if dialect is None:
        return
    windows = [part for part in select.walk(subqueries=False) if isinstance(part, Window)]
    inner = {id(part) for step in select.steps for part in step.walk()}
    sorts = [
        w.order[0]
        for w in windows
        if w.order and id(w) not in inner and getattr(w.function, "function", "") in _RANKINGS
    ]
    if select.limit or select.distinct_on:
        sorts += [sort for sort in select.order if sort.term not in select.distinct_on][:1]
    for sort in sorts:
        is_first = sorts_nulls_first(dialect, sort.descending)
        is_test = isinstance(sort.term, Comparison | Junction) or not columns_in(sort.term)
        if is_first and sort.nulls_first is None and not is_test and may_be_null(sort.term, select):
            causes = [c for c in columns_in(sort.term, subqueries=False) if may_be_null(c, select)]
            yield Note(
                "nulls_sort_first",
                f"Rows where {label(sort.term, causes)} is NULL sort first, ahead of the "
                f"{'highest' if sort.descending else 'lowest'} values. Filter them out, or sort NULLs last.",
            )
