"""Subqueries that only ask whether related rows exist: `customers with no orders`."""

from dataclasses import replace

from otherwords.sql.meaning.joins import Link, as_link, is_row_key, link_between
from otherwords.sql.meaning.statements import Query, Select, Source
from otherwords.sql.meaning.terms import Aggregate, Column, Comparison, Exists, Subquery, aggregates_in
from otherwords.sql.wording import ordering, queries, rows
from otherwords.sql.wording.english import bare, indefinite, n_words, spaced
from otherwords.sql.wording.stage import Predicate, Stage

_LONG = 30


def _plain(query: Query) -> Select | None:
    """The query, if it returns a row for every row that it matches."""
    if not isinstance(query, Select) or not query.sources or query.steps or query.unknown:
        return None
    is_reduced = (
        query.group or query.having or query.qualify or query.limit or query.offset or query.distinct_on
    )
    return None if is_reduced or any(aggregates_in(output) for output in query.outputs) else query


def existence(stage: Stage, test: Exists, owner: Source | None) -> Predicate:
    select = _plain(test.subquery.query)
    if select is None:
        text = queries.subquery(stage, test.subquery.query, single=False)
        return Predicate(f"there is {'nothing' if test.negated else 'something'} among {text}")
    for condition in select.where:
        link = as_link(condition, stage.voice.schema)
        if link and link.is_key and (link.child in select.sources) != (link.parent in select.sources):
            inner = link.child if link.child in select.sources else link.parent
            if not stage.is_outer(link.other(inner)):
                rest = replace(select, where=tuple(c for c in select.where if c is not condition))
                return _related(stage, rest, link, inner, test.negated, owner)
    noun, tail = _rows(stage, select, select.sources[0], test.negated)
    start = f"there are no {noun}" if test.negated else f"there is {indefinite(noun)}"
    return Predicate(spaced(start, tail), complement=tail, is_open=bool(tail))


def membership(stage: Stage, test: Comparison, owner: Source | None) -> Predicate | None:
    """`id IN (SELECT customer_id FROM orders)`, and `age = (SELECT max(age) ...)` over the same table."""
    if not (len(test.right) == 1 and isinstance(test.right[0], Subquery) and isinstance(test.left, Column)):
        return None
    query = test.right[0].query
    if test.operator == "=" and owner is test.left.source and _is_extreme(stage, test.left, query):
        assert isinstance(query, Select)
        highest = query.outputs[0].term.function == "max"  # type: ignore[attr-defined]
        text = ordering.extreme(stage, test.left, highest, many=True)
        return Predicate(f"the {stage.noun(owner).one} is one {text}", text)
    select = _plain(query)
    column = select.outputs[0].term if select and test.operator == "in" else None
    if select is None or not isinstance(column, Column) or column.source not in select.sources:
        return None
    assert column.source is not None
    if test.left.source is owner and _is_same_key(test.left, column):
        noun, tail = _rows(stage, select, column.source, many=True)
        state = spaced("not" * test.negated, "among the", noun, tail)
        return Predicate(
            f"the {stage.noun(owner).one} is {state}", state=state, complement=tail, is_open=True
        )
    link = link_between(test.left, column, stage.voice.schema)
    if link is None or not (link.is_key and link.to_one) or stage.is_outer(test.left.source):
        return None
    return _related(stage, select, link, column.source, test.negated, owner)


def _is_same_key(one: Column, other: Column) -> bool:
    tables = {column.source.name for column in (one, other) if column.source and not column.source.step}
    return len(tables) == 1 and one.key == other.key and is_row_key(one) and is_row_key(other)


def _is_extreme(stage: Stage, column: Column, query: Query) -> bool:
    """Only with no other filter is `the highest` plainly the highest of the whole table."""
    if not isinstance(query, Select) or query.where or query.group or query.having or len(query.sources) != 1:
        return False
    term = query.outputs[0].term
    if not (
        isinstance(term, Aggregate) and term.function in ("min", "max") and isinstance(term.argument, Column)
    ):
        return False
    is_same = column.source is not None and (query.sources[0].name, term.argument.key) == (
        column.source.name,
        column.key,
    )
    is_only = len(stage.select.where) == 1 == len(stage.select.sources) and isinstance(
        stage.select.where[0], Comparison
    )
    return is_same and is_only and not term.only and not query.sources[0].step and not query.steps


def _related(
    stage: Stage, select: Select, link: Link, inner: Source, negated: bool, owner: Source | None
) -> Predicate:
    outer, many = link.other(inner), negated and inner is link.child
    noun, tail = _rows(stage, select, inner, many)
    words = (f'"{word}"' if word in ("to", "from") else word for word in link.role)
    role = f"(as {' '.join(words)})" if link.role and stage.is_role_needed(link) else ""
    text = spaced(f"no {noun}" if negated else indefinite(noun), role, tail)
    found = Predicate(
        f"the {stage.noun(outer).one} has {text}", having=text, complement=tail, is_open=bool(tail)
    )
    return found if outer is owner else replace(found, relative=f"whose {bare(found.clause)}", having="")


def _rows(stage: Stage, select: Select, subject: Source, many: bool) -> tuple[str, str]:
    """The noun for a subquery's rows, and what follows it."""
    inner = Stage(stage.voice, replace(select, outputs=(), order=()), stage)
    found = rows.describe(inner, subject, may_defer=False)
    tail = spaced(found.modifiers.form(many), f"({', '.join(found.remarks)})" if found.remarks else "")
    if n_words(tail) > _LONG:
        name = stage.voice.new_name("lookup", numbered=True)
        queries.add_section(stage.voice, name, ", ".join((f"the {found.text()}", *found.remarks)))
        tail = f'in "{name}"'
    return found.noun.form(many), tail
