"""Reads aggregates and window functions."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

from sqlglot import exp

from otherwords.sql.meaning.functions import look_up
from otherwords.sql.meaning.terms import (
    NULL,
    Aggregate,
    Call,
    Case,
    Comparison,
    Frame,
    Junction,
    Literal,
    Sort,
    Term,
    Unknown,
    Window,
    all_of,
    conjuncts,
)

if TYPE_CHECKING:
    from otherwords.sql.meaning.expressions import Expressions


def read_aggregate(read: Expressions, name: str, node: exp.Expr, **replaced: exp.Expr) -> Term | None:
    inner = replaced.get("this") or (
        node.expressions[0] if node.key == "anonymous" and node.expressions else node.this
    )
    order: tuple[Sort, ...] = ()
    if isinstance(inner, exp.Order):
        inner, order = inner.this, read.sorts(inner)
    distinct = isinstance(inner, exp.Distinct)
    if distinct:
        items = read.terms(inner.expressions)
        argument = items[0] if len(items) == 1 else Call("tuple", items, "the combination of {all}")
    else:
        argument = read.term(inner) if isinstance(inner, exp.Expr) else Literal(1)
    if name == "countif":
        return Aggregate("count", None, only=read.condition(inner))
    if name in ("min", "max") and node.expressions:
        extreme = "least" if name == "min" else "greatest"
        return Call(extreme, read.terms([node.this, *node.expressions]), f"the {extreme} of {{all}}")
    if name in ("count", "sum", "total", "avg", "min", "max"):
        if len(list(node.iter_expressions())) > 1 or (inner is None and name != "count"):
            return None
        return _simplified(Aggregate("sum" if name == "total" else name, argument, distinct))
    entry = look_up(name, node, **replaced)
    if entry is None:
        return None
    gloss, extras = entry[0], read.terms(entry[1][1:])
    if name == "percentilecont" and extras == (Literal(Decimal("0.5")),) and not distinct:
        return Aggregate("median", argument, gloss="the median {0:bare}")
    if "{1} quantile" in gloss and not isinstance(extras[0], Literal):
        gloss = gloss.replace("{1} quantile of {0}", "quantiles of {0} for {1}")
    return Aggregate(name, argument, distinct, None, gloss, extras, order)


def read_within_group(read: Expressions, node: exp.WithinGroup) -> Term | None:
    function, sorts = node.this, read.sorts(node.expression)
    if isinstance(function, exp.PercentileCont | exp.PercentileDisc | exp.Mode):
        fraction = {"expression": function.this} if function.this else {}
        term = read_aggregate(
            read, function.key, function, this=node.expression.expressions[0].this, **fraction
        )
        return None if sorts[0].descending and getattr(term, "function", "") != "median" else term
    term = read.term(function)
    return replace(term, order=sorts) if isinstance(term, Aggregate) else None


def read_filter(read: Expressions, node: exp.Filter) -> Term | None:
    term = read.term(node.this)
    if not isinstance(term, Aggregate):
        return None
    return replace(term, only=all_of((*conjuncts(term.only), read.condition(node.expression.this))))


def read_window(read: Expressions, node: exp.Window) -> Term | None:
    base = read.scope.windows.get(node.text("alias").casefold())
    given = {key: value for window in (base, node) if window for key, value in window.args.items() if value}
    function, spec = read.term(node.this), given.get("spec")
    if isinstance(function, Unknown) or (spec and spec.args.get("exclude")):
        return None
    frame = spec and Frame(spec.text("kind").lower(), _bound(read, spec, "start"), _bound(read, spec, "end"))
    return Window(function, read.terms(given.get("partition_by", [])), read.sorts(given.get("order")), frame)


def _bound(read: Expressions, spec: exp.Expr, key: str) -> Term | None:
    bound = spec.args.get(key) or "CURRENT ROW"
    if isinstance(bound, str):
        return None if bound.upper() == "UNBOUNDED" else Literal(0)
    side = "before" if spec.text(f"{key}_side").lower() == "preceding" else "after"
    return Call(side, (read.term(bound),), f"{{0}} {side}")


def _simplified(aggregate: Aggregate) -> Aggregate:
    """Sees in `sum(CASE WHEN c THEN 1 ELSE 0 END)` and its kin an aggregate of the rows where `c` holds."""
    function, argument, only = aggregate.function, aggregate.argument, None
    one, zero = Literal(1), Literal(0)
    if function in ("sum", "avg") and isinstance(argument, Comparison | Junction):
        argument = Case((argument,), (one,), zero)
    if isinstance(argument, Case) and len(argument.conditions) == 1:
        (condition,), (value,), default = argument.conditions, argument.values, argument.default
        if function == "avg" and (value, default) == (one, zero) and not aggregate.distinct:
            return Aggregate("share", None, only=condition)
        if default == NULL or (function == "sum" and default == zero):
            argument, only = value, condition
    is_row = (isinstance(argument, Literal) and argument != NULL) or getattr(argument, "key", "") == "*"
    if not aggregate.distinct and ((function == "count" and is_row) or (function, argument) == ("sum", one)):
        return Aggregate("count", None, only=only)
    return Aggregate(function, argument, aggregate.distinct, only)
