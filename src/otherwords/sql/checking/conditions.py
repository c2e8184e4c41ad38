"""The conditions of a query that a summary has to own up to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from otherwords.sql.checking.evidence import Evidence, dates_meant
from otherwords.sql.meaning.statements import Combination, Select, Source
from otherwords.sql.meaning.terms import (
    Aggregate,
    Comparison,
    Exists,
    Junction,
    Literal,
    Node,
    Term,
    columns_in,
)
from otherwords.sql.result import HIDDEN

_DATE_NAME = re.compile(r"date|year|birth|born|dob|time|found|built|_at$|open|since", re.I)


@dataclass(frozen=True)
class Condition:
    comparison: Comparison
    is_filter: bool
    """Whether it chooses rows, and not just a branch of a CASE."""
    is_inverted: bool
    """Whether the rows that meet it are then left out, by EXCEPT, NOT IN or NOT EXISTS."""

    @property
    def values(self) -> list[object]:
        right = self.comparison.right[: 1 if self.comparison.operator in ("like", "ilike") else None]
        return [
            term.value for term in right if isinstance(term, Literal) and term.value not in (None, HIDDEN)
        ]

    @property
    def is_negative(self) -> bool:
        comparison = self.comparison
        return comparison.operator == "!=" or (comparison.operator == "null") != comparison.negated


def is_dated(term: Term, values: list[object] | None = None) -> bool:
    if any(isinstance(value, str) and dates_meant(value) for value in values or ()):
        return True
    return any(
        (_DATE_NAME.search(column.name) and not re.search(r"(^|_)age|years", column.name, re.I))
        or (column.declared and column.declared.kind in ("date", "timestamp", "time"))
        for column in columns_in(term, subqueries=False)
    )


def _leaves(conditions: tuple[Term, ...]) -> Iterator[Term]:
    for condition in conditions:
        yield from _leaves(condition.conditions) if isinstance(condition, Junction) else [condition]


def exclusions(evidence: Evidence) -> list[Node]:
    """The parts of the query whose rows are left out."""
    found: list[Node] = []
    for node in evidence.nodes:
        if isinstance(node, Combination) and node.operator == "except":
            found += node.branches[1:]
        elif isinstance(node, Exists) and node.negated:
            found.append(node.subquery)
        elif isinstance(node, Comparison) and (
            node.operator == "!=" or (node.operator == "in" and node.negated)
        ):
            found += [term for term in node.right if hasattr(term, "query")]
    return found


def conditions_of(evidence: Evidence) -> list[Condition]:
    clauses: list[Term] = []
    for node in evidence.nodes:
        if isinstance(node, Select):
            clauses += [*node.where, *node.having, *node.qualify]
            if len(node.outputs) == 1 and isinstance(only := node.outputs[0].term, Aggregate) and only.only:
                clauses.append(only.only)
        elif isinstance(node, Source):
            clauses += node.on
    filters = {id(leaf) for leaf in _leaves(tuple(clauses))}
    inverted = {id(node) for part in exclusions(evidence) for node in part.walk()}
    comparisons = {id(node): node for node in evidence.nodes if isinstance(node, Comparison)}
    return [Condition(node, key in filters, key in inverted) for key, node in comparisons.items()]
