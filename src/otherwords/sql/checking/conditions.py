"""The conditions of a query that a summary has to own up to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from otherwords.sql.checking.dates import dates_meant
from otherwords.sql.meaning.statements import Combination, Select, Source
from otherwords.sql.meaning.terms import (
    Aggregate,
    Column,
    Comparison,
    Exists,
    Junction,
    Literal,
    Node,
    Subquery,
    Term,
    columns_in,
)
from otherwords.sql.result import HIDDEN

ORDERINGS = ("<", "<=", ">", ">=")

_DATE_NAME = re.compile(r"date|year(?!s)|birth|born|dob|time|found|built|_(at|on)$|open|since", re.I)
_FLAGS = dict.fromkeys(["1", "t", "y", "true", "yes"], True) | dict.fromkeys(
    ["0", "f", "n", "false", "no"], False
)


@dataclass(frozen=True)
class Condition:
    comparison: Comparison
    is_inverted: bool
    """Whether the rows that meet it are then left out, by EXCEPT, NOT IN or NOT EXISTS."""

    @property
    def operator(self) -> str:
        return self.comparison.operator

    @property
    def left(self) -> Term:
        return self.comparison.left

    @property
    def values(self) -> list[Any]:
        """The literals compared with, less LIKE's escape character and a template's blanks."""
        right = self.comparison.right[: 1 if self.operator in ("like", "ilike") else None]
        values = [term.value for term in right if isinstance(term, Literal)]
        return [value for value in values if value not in (None, HIDDEN) and "##" not in str(value)]

    @property
    def is_negative(self) -> bool:
        return self.operator == "!=" or (self.operator == "null") != self.comparison.negated

    @property
    def flag(self) -> bool | None:
        """What a yes-or-no column is required to be. None for any other condition."""
        if not isinstance(self.left, Column) or re.search(
            r"(id|number|no|num|sex|gender|grade)$", self.left.key
        ):
            return None
        value = str(self.values[0]).lower() if self.operator in ("=", "!=") and self.values else self.operator
        return _FLAGS[value] != self.is_negative if value in _FLAGS else None

    @property
    def is_dated(self) -> bool:
        return is_dated(self.left) or any(isinstance(v, str) and dates_meant(v) for v in self.values)


def is_dated(term: Term | None) -> bool:
    if term is None or (isinstance(term, Aggregate) and term.function == "count"):
        return False
    return any(
        _DATE_NAME.search(column.name)
        or (column.declared and column.declared.kind in ("date", "timestamp", "time"))
        for column in columns_in(term, subqueries=False)
    )


def exclusions(nodes: Iterable[Node]) -> list[Node]:
    """The parts of a query whose rows are left out."""
    found: list[Node] = []
    for node in nodes:
        if isinstance(node, Combination) and node.operator == "except":
            found += node.branches[1:]
        elif isinstance(node, Exists) and node.negated:
            found.append(node.subquery)
        elif isinstance(node, Comparison) and (node.operator == "!=" or node.negated):
            found += [term for term in node.right if isinstance(term, Subquery)]
    return found


def filters_in(nodes: list[Node]) -> list[Condition]:
    """The comparisons that choose rows. Those that only choose a branch of a CASE are left out."""
    clauses: list[Term] = []
    for node in nodes:
        if isinstance(node, Select):
            clauses += [*node.where, *node.having, *node.qualify]
            if len(node.outputs) == 1 and isinstance(only := node.outputs[0].term, Aggregate) and only.only:
                clauses.append(only.only)
        elif isinstance(node, Source):
            clauses += node.on
    inverted = {id(node) for part in exclusions(nodes) for node in part.walk()}
    return [Condition(comparison, id(comparison) in inverted) for comparison in _comparisons(clauses)]


def _comparisons(conditions: Iterable[Term]) -> Iterator[Comparison]:
    for condition in conditions:
        if isinstance(condition, Junction):
            yield from _comparisons(condition.conditions)
        elif isinstance(condition, Comparison):
            yield condition
