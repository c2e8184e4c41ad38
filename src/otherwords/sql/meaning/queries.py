"""From sqlglot's queries to their meanings."""

from collections.abc import Collection
from dataclasses import replace
from itertools import combinations, product
from math import prod

from sqlglot import exp

from otherwords.errors import InputError
from otherwords.sql.meaning.expressions import Expressions
from otherwords.sql.meaning.scope import Scope, column_of, first_select, has_column
from otherwords.sql.meaning.statements import (
    Combination,
    Generated,
    Output,
    Query,
    Select,
    Source,
    Step,
    Values,
)
from otherwords.sql.meaning.terms import NULL, Column, Comparison, Literal, Term, Unknown, aggregates_in

_MODIFIERS = {"with_", "order", "limit", "offset"}
# Hints and locks change how a query runs, never what it returns.
_SELECT_CLAUSES = _MODIFIERS | {
    "expressions",
    "from_",
    "joins",
    "where",
    "group",
    "having",
    "qualify",
    "distinct",
}
_SELECT_CLAUSES |= {"windows", "into", "laterals", "hint", "options", "locks"}
_TABLE_PARTS = {"this", "db", "catalog", "alias", "joins", "hints", "indexed"}
_MAX_CUBE_WIDTH = 6
MAX_GROUPING_SETS = 4096
MAX_TABLES = 256


def read_query(node: exp.Expr, outer: Scope) -> Query:
    scope = outer.inner()
    steps = read_steps(node, scope)
    query: Query
    if isinstance(node, exp.Select):
        query = _select(node, scope)
    elif isinstance(node, exp.SetOperation):
        query = _combination(node, scope)
    elif isinstance(node, exp.Subquery | exp.Paren):
        query = read_query(node.this, scope)
        if not any(node.args.get(key) for key in _MODIFIERS):
            return query
        source = Source("", "", step=Step("", query=query))
        scope.sources.append(source)
        query = Select(outputs=(Output(Column(source, "*", "*")),), sources=(source,), steps=(source.step,))  # type: ignore[arg-type]
    elif isinstance(node, exp.Values):
        rows = [row.expressions if isinstance(row, exp.Tuple) else [row] for row in node.expressions]
        query = Values(
            width=len(rows[0]), cells=expressions(scope).terms([cell for row in rows for cell in row])
        )
    else:
        query = Generated(term=expressions(scope).term(node))
    query.steps = steps + query.steps
    read_modifiers(node, query, scope)
    return query


def expressions(scope: Scope) -> Expressions:
    return Expressions(scope, read_query)


def leftovers(node: exp.Expr, understood: Collection[str], scope: Scope) -> tuple[Unknown, ...]:
    """Every clause of `node` that was not read, so that none is dropped in silence."""
    found = []
    for key, value in node.args.items():
        if value and key not in understood:
            for item in value if isinstance(value, list) else [value]:
                is_node = isinstance(item, exp.Expr)
                found.append(
                    scope.unknown(item) if is_node else Unknown(str(key if item is True else item).upper())
                )
    return tuple(found)


def read_steps(node: exp.Expr, scope: Scope) -> tuple[Step, ...]:
    clause = node.args.get("with_")
    steps = []
    for cte in clause.expressions if clause else ():
        step = Step(cte.alias, tuple(cte.alias_column_names))
        # T-SQL and SQLite recurse without the keyword.
        is_declared = cte.parent.args.get("recursive")
        if is_declared or (isinstance(cte.this, exp.Union) and not scope.schema.table(step.name)):
            scope.steps[step.name.casefold()] = step
        step.query = read_query(cte.this, scope)
        step.recursive = any(isinstance(part, Source) and part.step is step for part in step.query.walk())
        scope.steps[step.name.casefold()] = step
        steps.append(step)
    return tuple(steps)


def read_outputs(nodes: list[exp.Expr], scope: Scope) -> tuple[Output, ...]:
    read = expressions(scope)
    outputs = tuple(
        Output(read.term(node), node.alias if isinstance(node, exp.Alias) else None) for node in nodes
    )
    scope.aliases = {output.alias.casefold(): output.term for output in outputs if output.alias}
    return outputs


def _select(node: exp.Select, scope: Scope) -> Select:
    select, read = Select(), expressions(scope)
    scope.windows = {window.name.casefold(): window for window in node.args.get("windows") or ()}
    if from_ := node.args.get("from_"):
        add_source(from_.this, select, scope)
    for join in node.args.get("joins") or ():
        add_join(join, select, scope)
    for lateral in node.args.get("laterals") or ():
        add_source(lateral, select, scope)
    # PostgreSQL allows a SELECT of no columns, as in EXISTS.
    select.outputs = read_outputs(node.expressions or [exp.Null()], scope)
    # Some dialects let WHERE use an alias, but a column of that name comes first, and there may be one.
    in_where = scope if scope.is_closed() else replace(scope, aliases={})
    select.where += expressions(in_where).conditions(node.args.get("where"))
    if group := node.args.get("group"):
        _read_group(group, select, scope)
    select.having = read.conditions(node.args.get("having"))
    select.qualify = read.conditions(node.args.get("qualify"))
    if distinct := node.args.get("distinct"):
        on = distinct.args.get("on")
        select.distinct = not on
        select.distinct_on = tuple(_key(key, select, scope) for key in on.expressions) if on else ()
    if into := node.args.get("into"):
        select.into = into.this.name if into.this else None
    select.unknown += leftovers(node, _SELECT_CLAUSES, scope)
    return select


def add_source(node: exp.Expr, select: Select, scope: Scope) -> Source:
    """Adds one entry of a FROM clause, with any joins nested in it."""
    if isinstance(node, exp.Subquery) and not isinstance(node.unnest(), exp.Query | exp.Values):
        source = add_source(node.this, select, scope)
    else:
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier | exp.Parameter):
            step = None if node.db else scope.steps.get(node.name.casefold())
            table = None if step else scope.schema.table(node.name, node.db)
            source = Source(table.name if table else node.name, node.alias_or_name, table, step)
        else:
            source = _derived(node, scope)
            select.steps += (source.step,) if source.step else ()
        if isinstance(node, exp.Table | exp.Subquery):
            select.unknown += leftovers(node, _TABLE_PARTS, scope)
        scope.sources.append(source)
        select.sources += (source,)
        if len(select.sources) > MAX_TABLES:
            raise InputError(
                f"the query joins over {MAX_TABLES} tables at once. Join some of them in a WITH."
            )
    for join in node.args.get("joins") or ():
        add_join(join, select, scope)
    return source


def _derived(node: exp.Expr, scope: Scope) -> Source:
    is_wrapper = isinstance(node, exp.Table | exp.Lateral | exp.Subquery) and node.this
    # Only a lateral query or a table function sees the tables before it.
    seen = scope if not isinstance(node, exp.Subquery) else replace(scope, sources=[])
    inner = node.this if is_wrapper else node
    if isinstance(inner, exp.Unnest):
        inner = exp.Unnest(expressions=[item.copy() for item in inner.expressions])
    step = Step(node.alias, tuple(node.alias_column_names), read_query(inner, seen))
    is_optional = isinstance(node, exp.Lateral) and (
        node.args.get("cross_apply") is False or node.args.get("outer")
    )
    return Source(node.alias, node.alias, step=step, join="left" if is_optional else "inner")


def add_join(join: exp.Join, select: Select, scope: Scope) -> None:
    earlier = list(scope.sources)
    source = add_source(join.this, select, scope)
    names = [name.name for name in join.args.get("using") or ()]
    if join.method == "NATURAL" and source.table and scope.is_closed():
        names = [c.name for c in source.table.columns if any(has_column(other, c.name) for other in earlier)]
    elif join.method or join.kind in ("SEMI", "ANTI") or join.args.get("match_condition"):
        select.unknown += (scope.unknown(join),)
    conditions = expressions(scope).conditions(join.args.get("on"))
    for name in names if earlier else ():
        other = next((other for other in earlier if has_column(other, name)), earlier[-1])
        conditions += (Comparison("=", column_of(other, name), (column_of(source, name),)),)
    if join.side:
        source.join, source.on = join.side.lower(), conditions
    else:
        select.where += conditions


def _key(node: exp.Expr, query: Query, scope: Scope, *, prefer_alias: bool = False) -> Term:
    """A key of GROUP BY or ORDER BY, which may name an output by its position or alias."""
    select = first_select(query)
    outputs = select.outputs if select else ()
    if isinstance(node, exp.Literal) and node.is_int and int(node.name) > 0:
        earlier = [output.term for output in outputs[: int(node.name)]]
        if any(isinstance(term, Column) and term.key == "*" for term in earlier):
            return column_of(None, f"column {node.name}")
        if len(earlier) == int(node.name):
            return earlier[-1]
    if prefer_alias and isinstance(node, exp.Column | exp.Literal) and not node.args.get("table"):
        for output in outputs:
            name = output.alias or (output.term.name if isinstance(output.term, Column) else "")
            if name.casefold() == node.name.casefold() and (node.key == "column" or scope.dialect == "tsql"):
                return output.term
    return expressions(scope).term(node)


def _read_group(group: exp.Group, select: Select, scope: Scope) -> None:
    def keys(node: exp.Expr) -> tuple[Term, ...]:
        return tuple(
            _key(key, select, scope) for key in (node.expressions if node.key == "tuple" else [node])
        )

    if group.args.get("all"):
        select.group = tuple(o.term for o in select.outputs if not aggregates_in(o.term))
    nodes = list(group.expressions)
    for key in ("rollup", "cube", "grouping_sets"):
        for extra in group.args.get(key) or ():
            nodes = (
                [*nodes, extra] if extra.expressions else [type(extra)(expressions=[n.copy() for n in nodes])]
            )
    choices: list[list[tuple[Term, ...]]] = []
    for node in nodes:
        items = (
            [keys(item) for item in node.expressions]
            if node.key in ("rollup", "cube", "groupingsets")
            else []
        )
        sizes = range(len(items), -1, -1)
        if node.key == "rollup":
            choices.append([sum(items[:size], ()) for size in sizes])
        elif node.key == "cube" and len(items) <= _MAX_CUBE_WIDTH:
            choices.append([sum(chosen, ()) for size in sizes for chosen in combinations(items, size)])
        else:
            choices.append(items if node.key == "groupingsets" else [keys(node)])
    if prod(map(len, choices)) > MAX_GROUPING_SETS:
        raise InputError(f"the query has over {MAX_GROUPING_SETS:,} grouping sets. Group it in fewer ways.")
    sets = [sum(chosen, ()) for chosen in product(*choices)]
    select.group += tuple(dict.fromkeys(key for keys_ in sets for key in keys_))
    if len(sets) > 1:
        select.groupings = tuple(sets)


def _combination(node: exp.SetOperation, scope: Scope) -> Combination:
    """A chain of one operator is flattened, without recursion, since it may be a thousand long."""
    kind, distinct = node.key, bool(node.args.get("distinct"))
    unknown = leftovers(node, {"this", "expression", "distinct", *_MODIFIERS}, scope)
    nodes, left = [node.expression], node.this
    while left.key == kind and bool(left.args.get("distinct")) == distinct and not left.args.get("by_name"):
        nodes.append(left.expression)
        left = left.this
    branches = tuple(read_query(branch, scope) for branch in (left, *reversed(nodes)))
    return Combination(operator=kind, branches=branches, distinct=distinct, unknown=unknown)


def read_modifiers(node: exp.Expr, query: Query, scope: Scope) -> None:
    read = expressions(scope)
    query.order = read.sorts(node.args.get("order"), lambda key: _key(key, query, scope, prefer_alias=True))
    first = node.args["order"].expressions[0].this if node.args.get("order") else None
    if isinstance(first, exp.Var) and first.name.upper() == "ALL" and (select := first_select(query)):
        query.order = tuple(replace(query.order[0], term=output.term) for output in select.outputs)
    if limit := node.args.get("limit"):
        count = limit.args.get("count") or limit.expression
        query.limit = read.term(count) if count else Literal(1)
        if query.limit in (NULL, Literal(-1)) or (count and count.name.upper() == "ALL"):
            query.limit = None
        if options := limit.args.get("limit_options"):
            query.with_ties, query.percent = (bool(options.args.get(key)) for key in ("with_ties", "percent"))
        query.unknown += leftovers(limit, {"count", "expression", "direction", "limit_options"}, scope)
    if offset := node.args.get("offset"):
        skipped = read.term(offset.expression)
        query.offset = None if skipped == Literal(0) else skipped
