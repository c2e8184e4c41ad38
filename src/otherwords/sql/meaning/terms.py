"""Values and conditions. Terms compare by content, so `GROUP BY year(d)` matches `SELECT year(d)`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from otherwords.sql import schema
    from otherwords.sql.meaning.statements import Query, Source


class Node:
    """Anything in a meaning."""

    def parts(self) -> Iterator[Node]:
        for value in vars(self).values():
            if isinstance(value, Node):
                yield value
            elif isinstance(value, tuple):
                yield from (item for item in value if isinstance(item, Node))

    def walk(self, *, subqueries: bool = True) -> Iterator[Any]:
        """This node and all below it, in the order written."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            if subqueries or not isinstance(node, Subquery):
                pending.extend(reversed(list(node.parts())))


class Term(Node):
    """Something with a value in each row or group."""


@dataclass(frozen=True)
class Column(Term):
    source: Source | None
    """None if no schema says which of several tables has the column."""
    key: str
    """The case-folded name, or `*`."""
    name: str = field(compare=False)
    declared: schema.Column | None = field(default=None, compare=False)
    like_table: str = field(default="", compare=False)
    """With no source, one of the tables that the name's prefix may stand for."""

    def parts(self) -> Iterator[Node]:
        return iter(())


@dataclass(frozen=True)
class Literal(Term):
    value: str | int | Decimal | bool | None
    identity: object = None
    """Keeps one hidden value from comparing equal to another."""


@dataclass(frozen=True)
class Parameter(Term):
    name: str
    """Empty, or a number, for a positional one."""
    is_variable: bool = False


@dataclass(frozen=True)
class Call(Term):
    """A function or operator. `gloss` is its English, with `{0}`, `{1}` for the arguments."""

    function: str
    arguments: tuple[Term, ...]
    gloss: str


@dataclass(frozen=True)
class Interval(Term):
    amount: Term
    unit: str


@dataclass(frozen=True)
class Arithmetic(Term):
    operator: str
    """One of `+ - * /`, applied from left to right."""
    operands: tuple[Term, ...]


@dataclass(frozen=True)
class Sort(Node):
    term: Term
    descending: bool
    nulls_first: bool | None = None
    """None unless the query overrides its dialect's default."""


@dataclass(frozen=True)
class Aggregate(Term):
    function: str
    """`count`, `sum`, `avg`, `min`, `max`, or another name from `functions.txt`."""
    argument: Term | None
    """None for `count(*)`."""
    distinct: bool = False
    only: Term | None = None
    """From FILTER, or from a CASE that amounts to one."""
    gloss: str = ""
    extras: tuple[Term, ...] = ()
    order: tuple[Sort, ...] = ()


@dataclass(frozen=True)
class Frame(Node):
    """Offsets from the current row, negative for earlier ones. None is unbounded."""

    unit: str
    start: Term | None
    end: Term | None


@dataclass(frozen=True)
class Window(Term):
    function: Term
    partition: tuple[Term, ...]
    order: tuple[Sort, ...]
    frame: Frame | None


@dataclass(frozen=True)
class Case(Term):
    conditions: tuple[Term, ...]
    values: tuple[Term, ...]
    default: Term


@dataclass(frozen=True)
class Subquery(Term):
    query: Query
    quantifier: str | None = None
    """`any` or `all`."""


@dataclass(frozen=True)
class Unknown(Term):
    """SQL that has no meaning here. It is echoed, and listed as unexplained."""

    sql: str
    aggregates: bool = False
    """Whether it has an aggregate, and so collapses the rows."""


@dataclass(frozen=True)
class Comparison(Term):
    """`left operator right`. NOT is folded into the operator, or into `negated`.

    The operators are `= != < <= > >=`, which are never negated, and `same` (equality that counts NULL as a
    value), `between`, `in`, `like`, `ilike`, `glob`, `regex`, `null`, `true` and `false`.
    """

    operator: str
    left: Term
    right: tuple[Term, ...] = ()
    negated: bool = False


@dataclass(frozen=True)
class Exists(Term):
    subquery: Subquery
    negated: bool = False


@dataclass(frozen=True)
class Junction(Term):
    operator: str
    """`and` or `or`."""
    conditions: tuple[Term, ...]


NULL = Literal(None)
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def conjuncts(condition: Term | None) -> tuple[Term, ...]:
    if isinstance(condition, Junction) and condition.operator == "and":
        return condition.conditions
    return () if condition is None else (condition,)


def all_of(conditions: tuple[Term, ...] | list[Term]) -> Term:
    return conditions[0] if len(conditions) == 1 else Junction("and", tuple(conditions))


def columns_in(node: Node, *, subqueries: bool = True) -> list[Column]:
    return [part for part in node.walk(subqueries=subqueries) if isinstance(part, Column)]


def aggregates_in(node: Node) -> list[Aggregate]:
    """The aggregates that collapse rows: not those of subqueries, nor a window's own function."""
    if isinstance(node, Aggregate):
        return [node]
    if isinstance(node, Subquery):
        return []
    parts = list(node.parts())
    if isinstance(node, Window):
        parts[:1] = node.function.parts()
    return [aggregate for part in parts for aggregate in aggregates_in(part)]
