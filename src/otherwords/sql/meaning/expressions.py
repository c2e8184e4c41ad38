"""From sqlglot's expressions to terms."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from math import prod
from typing import Any

from sqlglot import Dialect, exp

from otherwords.sql.meaning import aggregation, dates
from otherwords.sql.meaning.casts import converted
from otherwords.sql.meaning.functions import function_name, look_up
from otherwords.sql.meaning.scope import Scope, sorts_nulls_first
from otherwords.sql.meaning.spans import as_span, with_whole_months
from otherwords.sql.meaning.statements import Query
from otherwords.sql.meaning.terms import (
    MIRRORED,
    NULL,
    OPPOSITE,
    Arithmetic,
    Call,
    Case,
    Column,
    Comparison,
    Exists,
    Interval,
    Junction,
    Literal,
    Parameter,
    Sort,
    Subquery,
    Term,
    conjuncts,
)
from otherwords.sql.result import HIDDEN

_COMPARISONS = {"eq": "=", "neq": "!=", "lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
_MATCHES = {"like": "like", "ilike": "ilike", "glob": "glob", "regexplike": "regex", "nullsafeeq": "same"}
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "safedivide": "/"}
_CONDITIONS = {
    *_COMPARISONS,
    *_MATCHES,
    "nullsafeneq",
    "and",
    "or",
    "not",
    "is",
    "in",
    "between",
    "exists",
    "escape",
}
# Conversions that sqlglot adds to make a dialect's implicit ones explicit.
_TRANSPARENT = {"paren", "alias", "tsordstotimestamp", "timestrtotime", "tsordstodatetime", "datestrtodate"}
_WINDOW_ONLY = {
    "lag",
    "lead",
    "firstvalue",
    "lastvalue",
    "nthvalue",
    "rank",
    "denserank",
    "ntile",
    "grouping",
}
_WINDOW_ONLY |= {"percentrank", "cumedist"}
_SUNDAY_IS_0 = ("sqlite", "postgres", "duckdb", "redshift")
_MAX_EXPONENT = 1000


class Expressions:
    """Reads the expressions of one scope. `read_query` reads those that are queries."""

    def __init__(self, scope: Scope, read_query: Callable[[exp.Expr, Scope], Query]):
        self.scope, self._read_query = scope, read_query

    def term(self, node: exp.Expr) -> Term:
        while node.key in _TRANSPARENT:
            node = node.this
        if node.key in _CONDITIONS:
            return self.condition(node)
        if node.key in _OPERATORS:
            return self._arithmetic(node)
        if isinstance(node, exp.Query):
            return Subquery(self._read_query(node, self.scope))
        read: Callable[[Any], Term | None] = getattr(self, f"_read_{node.key}", self._function)
        return read(node) or self.scope.unknown(node)

    def terms(self, nodes: list[exp.Expr]) -> tuple[Term, ...]:
        return tuple(map(self.term, nodes))

    def sorts(
        self, order: exp.Expr | None, read: Callable[[exp.Expr], Term] | None = None
    ) -> tuple[Sort, ...]:
        sorts: list[Sort] = []
        for node in order.expressions if order else ():
            descending, first = bool(node.args.get("desc")), bool(node.args.get("nulls_first"))
            is_default = first == sorts_nulls_first(self.scope.dialect, descending)
            term = (read or self.term)(node.this if isinstance(node, exp.Ordered) else node)
            nulls_first = None if is_default else first
            # Dialects without NULLS LAST sort on `CASE WHEN x IS NULL THEN 1 ELSE 0 END` first.
            is_null = Comparison("null", term)
            if sorts and sorts[-1].term in (is_null, Case((is_null,), (Literal(1),), Literal(0))):
                nulls_first = sorts.pop().descending
            sorts.append(Sort(term, descending, nulls_first))
        return tuple(sorts)

    def conditions(self, clause: exp.Expr | None) -> tuple[Term, ...]:
        if isinstance(clause, exp.Where | exp.Having | exp.Qualify):
            clause = clause.this
        found = conjuncts(self.condition(clause)) if clause else ()
        return with_whole_months(tuple(c for c in found if c not in _ALWAYS))

    def condition(self, node: exp.Expr, negated: bool = False) -> Term:
        """NOT is pushed down to the comparisons, which is sound in three-valued logic too."""
        while isinstance(node, exp.Paren | exp.Not):
            node, negated = node.this, negated ^ isinstance(node, exp.Not)
        if isinstance(node, exp.And | exp.Or):
            operator = "and" if isinstance(node, exp.And) != negated else "or"
            conditions: list[Term] = []
            for operand in node.flatten():
                read = self.condition(operand, negated)
                is_same = isinstance(read, Junction) and read.operator == operator
                conditions += read.conditions if isinstance(read, Junction) and is_same else [read]
            return Junction(operator, tuple(conditions))
        if isinstance(node, exp.Exists):
            return Exists(Subquery(self._read_query(node.this, self.scope)), negated)
        if node.key in _COMPARISONS:
            return self._comparison(node, negated)
        found = self._test(node, negated ^ bool(node.args.get("negate"))) if node.key in _CONDITIONS else None
        term = self.scope.unknown(node) if node.key in _CONDITIONS and not found else None
        return found or Comparison("false" if negated else "true", term or self.term(node))

    def _comparison(self, node: exp.Expr, negated: bool) -> Term:
        operator = _COMPARISONS[node.key]
        operator = OPPOSITE[operator] if negated else operator
        left, right = self.term(node.this), self._operand(node.expression, node.this)
        if isinstance(node.expression, exp.Any | exp.All):
            every = isinstance(node.expression, exp.All) != negated
            inner = self.term(node.expression.this)
            if (operator, every) in (("=", False), ("!=", True)):
                is_list = isinstance(inner, Call) and inner.function == "array"
                items = inner.arguments if isinstance(inner, Call) and is_list else (inner,)
                if isinstance(inner, Subquery) or is_list:
                    return Comparison("in", left, items, every)
            if isinstance(inner, Subquery):
                right = replace(inner, quantifier="all" if every else "any")
            else:
                right = Call("quantifier", (inner,), f"{'every' if every else 'some'} item of {{0}}")
        elif isinstance(left, Literal | Parameter) and not isinstance(right, Literal | Parameter):
            left, right, operator = right, left, MIRRORED[operator]
        return Comparison(operator, left, (right,))

    def _test(self, node: exp.Expr, negated: bool) -> Term | None:
        if isinstance(node, exp.Escape):
            like = self.condition(node.this, negated)
            return (
                replace(like, right=(*like.right, self.term(node.expression)))
                if isinstance(like, Comparison)
                else None
            )
        left = self.term(node.this)
        if isinstance(node, exp.Between):
            bounds = tuple(self._operand(node.args[key], node.this) for key in ("low", "high"))
            return None if node.args.get("symmetric") else Comparison("between", left, bounds, negated)
        if isinstance(node, exp.In):
            items = node.expressions or [node.args.get(key) for key in ("query", "unnest", "field")]
            right = tuple(self._operand(item, node.this) for item in items if item)
            return Comparison("in", left, right, negated) if right else None
        value = self._operand(node.expression, node.this)
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null | exp.Boolean):
            return Comparison(node.expression.sql(comments=False).lower(), left, (), negated)
        if node.args.get("flag"):
            return None
        return Comparison(
            _MATCHES.get(node.key, "same"), left, (value,), negated ^ (node.key == "nullsafeneq")
        )

    def _operand(self, node: exp.Expr, other: exp.Expr) -> Term:
        """With no schema, `country = "France"` most likely compares a bare name with a string."""
        if isinstance(node, exp.Any | exp.All):
            return self.scope.unknown(node)
        if (
            self._may_be_string(node)
            and not self.scope.known(node.name)
            and node.name.casefold() not in self.scope.aliases
        ):
            column = other.find(exp.Column)
            if not (column and self._may_be_string(column)) or not node.name.isidentifier():
                return string_term(node.name)
        return _worked_out(self.term(node))

    def _may_be_string(self, node: exp.Expr) -> bool:
        is_quoted = isinstance(node, exp.Column) and not node.table and node.this.args.get("quoted")
        return bool(is_quoted) and self.scope.quotes_strings

    def _read_column(self, node: exp.Column) -> Term | None:
        if isinstance(node.this, exp.Star) and any(node.this.args.values()):
            return None
        if node.table:
            return self.scope.qualified(node.table, node.name)
        known = self.scope.known(node.name) or self.scope.aliases.get(node.name.casefold())
        if known is None and self._may_be_string(node) and self.scope.is_closed():
            return string_term(node.name)
        return known or self.scope.guess(node.name)

    def _read_star(self, node: exp.Star) -> Term | None:
        star = Column(self.scope.sources[0] if len(self.scope.sources) == 1 else None, "*", "*")
        if [key for key, value in node.args.items() if value] == ["except_"]:
            return Call("except", self.terms(node.args["except_"]), "every column but {all}")
        return None if any(node.args.values()) else star

    def _read_literal(self, node: exp.Literal) -> Term | None:
        if node.is_string:
            return string_term(node.this)
        try:
            number = Decimal(node.this)
        except InvalidOperation:
            return None
        if abs(number.adjusted()) > _MAX_EXPONENT:
            return None
        return Literal(int(number) if node.this.isdigit() and len(node.this) < 100 else number)

    def _read_national(self, node: exp.Expr) -> Term:
        return string_term(node.name)

    _read_rawstring = _read_var = _read_national

    def _read_jsonpath(self, node: exp.JSONPath) -> Term:
        return Literal(node.sql().strip("'").removeprefix("$").removeprefix("."))

    def _read_null(self, _: exp.Null) -> Term:
        return NULL

    def _read_boolean(self, node: exp.Boolean) -> Term:
        return Literal(bool(node.this))

    def _read_parameter(self, node: exp.Expr) -> Term:
        name = "" if node.name == "?" else node.name
        return self.scope.variables.get(name.casefold()) or Parameter(name)

    _read_placeholder = _read_parameter

    def _read_neg(self, node: exp.Neg) -> Term | None:
        term = self.term(node.this)
        if isinstance(term, Literal) and isinstance(term.value, int | Decimal):
            return Literal(-term.value)
        return self._function(node)

    def _read_tsordstodate(self, node: exp.Expr) -> Term | None:
        if node.args.get("format"):
            return Call(
                "strtodate",
                self.terms([node.this, node.args["format"]]),
                "{0} read as a date in the format {1}",
            )
        is_implicit = isinstance(node.parent, exp.Func) and not isinstance(
            node.parent, exp.AggFunc | exp.Connector | exp.If
        )
        return self.term(node.this) if is_implicit else dates.date_of(self.term(node.this))

    def _read_cast(self, node: exp.Expr) -> Term:
        value, kind = (node.expression, node.this) if node.key == "convert" else (node.this, node.args["to"])
        term = self.term(value)
        if style := node.args.get("style") or node.args.get("format"):
            return Call("style", (term, self.term(style)), "{0} converted in style {1}")
        return converted(term, kind) if isinstance(kind, exp.DataType) else term

    _read_trycast = _read_convert = _read_cast

    def _read_case(self, node: exp.Expr) -> Term:
        branches = node.args["ifs"] if isinstance(node, exp.Case) else [node]
        subject = self.term(node.this) if isinstance(node, exp.Case) and node.this else None
        conditions = tuple(
            Comparison("=", subject, (self._operand(branch.this, node.this),))
            if subject
            else self.condition(branch.this)
            for branch in branches
        )
        default = node.args.get("default") or node.args.get("false")
        values = self.terms([branch.args["true"] for branch in branches])
        return Case(conditions, values, self.term(default) if default else NULL)

    _read_if = _read_case

    def _arithmetic(self, node: exp.Expr) -> Term:
        operator, nodes, key = _OPERATORS[node.key], [], node.key
        while node.key == key:
            nodes.append(node.expression)
            node = node.this
        first, *rest = self.terms([node, *reversed(nodes)])
        if operator == "/":
            rest = [_without_zero_guard(divisor) for divisor in rest]
        if operator == "*":  # `* 1.0` only makes a division exact.
            first, *rest = [term for term in (first, *rest) if term != Literal(1)] or [first]
        if operator == "+" and any(
            isinstance(t, Literal) and isinstance(t.value, str) for t in (first, *rest)
        ):
            is_text = not any(isinstance(term, Interval) for term in (first, *rest))
            if is_text and self.scope.dialect in (None, "tsql"):
                return Call("concat", (first, *rest), "{all} run together")
        if operator in "+-" and len(rest) == 1 and isinstance(rest[0], Interval):
            return dates.shifted(first, rest[0].amount, rest[0].unit, operator)
        term = Arithmetic(operator, (first, *rest))
        return as_span(term, self.scope.dialect) or term if rest else first

    def _read_dpipe(self, node: exp.DPipe) -> Term:
        return Call("concat", self.terms(list(node.flatten())), "{all} run together")

    _read_withingroup = aggregation.read_within_group
    _read_filter = aggregation.read_filter
    _read_window = aggregation.read_window

    def _function(self, node: exp.Expr) -> Term | None:
        name = function_name(node)
        if name not in _WINDOW_ONLY and (isinstance(node, exp.AggFunc) or name in ("total", "stdevp", "var")):
            return aggregation.read_aggregate(self, name, node)
        if found := dates.read_date(name, node, self.term):
            if isinstance(found, Call) and self.scope.dialect in _SUNDAY_IS_0:
                return replace(
                    found, gloss=found.gloss.replace("the weekday number", "the weekday number (Sunday is 0)")
                )
            return found
        if isinstance(node, exp.Substring) and node.text("start") == "1" and node.args.get("length"):
            name, node = "left", exp.Left(this=node.this.copy(), expression=node.args["length"].copy())
        entry = look_up(name, node)
        if entry and name == "format" and not entry[1][0].is_string:
            return None  # Dialects differ on whether the value or the format comes first.
        if entry and node.key in ("timetostr", "strtodate", "strtotime") and entry[1][1].is_string:
            # sqlglot has turned the format into its own notation.
            written = Dialect.get_or_raise(self.scope.dialect).generator().format_time(node) or ""
            return Call(name, (self.term(node.this), Literal(written.strip("'"))), entry[0])
        return Call(name, self.terms(entry[1]), entry[0]) if entry else None


_ALWAYS = (Comparison("=", Literal(1), (Literal(1),)), Comparison("true", Literal(True)))


def string_term(text: str) -> Term:
    """A string, unless it only wraps a `##parameter##`."""
    if text == HIDDEN:
        return Literal(HIDDEN, object())
    template = re.fullmatch(r"##(\w+)[^#]*##", text)
    return Parameter(template[1]) if template else Literal(text)


def _worked_out(term: Term) -> Term:
    """`1998 + 1` is 1999. A division is left, since its result depends on the dialect."""
    if not isinstance(term, Arithmetic) or term.operator == "/":
        return term
    values = [getattr(_worked_out(part), "value", None) for part in term.operands]
    numbers = [
        v for v in values if isinstance(v, int | Decimal) and not isinstance(v, bool) and -1e9 < v < 1e9
    ]
    if not len(numbers) == len(values) <= 3:
        return term
    first, *rest = numbers
    signed = sum(rest) if term.operator == "+" else -sum(rest)
    return Literal(prod(numbers) if term.operator == "*" else first + signed)


def _without_zero_guard(divisor: Term) -> Term:
    """`x / NULLIF(y, 0)` is just a division."""
    if isinstance(divisor, Call) and divisor.function == "nullif" and divisor.arguments[1] == Literal(0):
        return divisor.arguments[0]
    return divisor
