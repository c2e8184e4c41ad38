"""Statements: what is asked or changed, of which rows, grouped, ordered and limited how."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from otherwords.sql import schema
from otherwords.sql.meaning.terms import Node, Sort, Term, Unknown


@dataclass(eq=False)
class Step(Node):
    """A common table expression or a derived table."""

    name: str
    columns: tuple[str, ...] = ()
    query: Query | None = None
    recursive: bool = False
    # Answers by column name. Without them, steps that each read the last one twice take exponential time.
    has: dict[str, bool | None] = field(default_factory=dict, repr=False)
    nullable: dict[str, bool] = field(default_factory=dict, repr=False)


@dataclass(eq=False)
class Source(Node):
    """One entry of a FROM clause. Each side of a self join is its own source."""

    name: str
    alias: str
    table: schema.Table | None = None
    step: Step | None = field(default=None, repr=False)
    join: str = "inner"
    """`inner`, `left`, `right` or `full`."""
    on: tuple[Term, ...] = field(default=(), repr=False)
    """The conditions of an outer join. Those of an inner join are in the query's `where`."""

    def parts(self) -> Iterator[Node]:
        # A step is reached through the query that defines it, since it may refer to itself.
        return iter(self.on)


@dataclass(frozen=True)
class Output(Node):
    term: Term
    alias: str | None = None


@dataclass(eq=False, kw_only=True)
class Statement(Node):
    steps: tuple[Step, ...] = ()
    unknown: tuple[Unknown, ...] = ()
    """Clauses that have no place in the meaning."""


@dataclass(eq=False, kw_only=True)
class Query(Statement):
    order: tuple[Sort, ...] = ()
    limit: Term | None = None
    offset: Term | None = None
    with_ties: bool = False
    percent: bool = False


@dataclass(eq=False, kw_only=True)
class Select(Query):
    outputs: tuple[Output, ...] = ()
    sources: tuple[Source, ...] = ()
    where: tuple[Term, ...] = ()
    group: tuple[Term, ...] = ()
    groupings: tuple[tuple[Term, ...], ...] = ()
    """Every set of keys, if ROLLUP, CUBE or GROUPING SETS gives several."""
    having: tuple[Term, ...] = ()
    qualify: tuple[Term, ...] = ()
    distinct: bool = False
    distinct_on: tuple[Term, ...] = ()
    into: str | None = None


@dataclass(eq=False, kw_only=True)
class Combination(Query):
    operator: str
    """`union`, `intersect` or `except`, applied from left to right."""
    branches: tuple[Query, ...]
    distinct: bool


@dataclass(eq=False, kw_only=True)
class Values(Query):
    width: int
    cells: tuple[Term, ...]


@dataclass(eq=False, kw_only=True)
class Generated(Query):
    """The rows of a table function."""

    term: Term


@dataclass(frozen=True)
class Assignment(Node):
    target: Term
    value: Term


@dataclass(eq=False, kw_only=True)
class Variables(Statement):
    """DECLARE or SET."""

    assignments: tuple[Assignment, ...]


@dataclass(eq=False, kw_only=True)
class Insert(Statement):
    target: Source
    columns: tuple[Term, ...]
    rows: Query
    on_conflict: str | None = None
    """`skip`, `replace` or `update`."""
    conflict_columns: tuple[Term, ...] = ()
    assignments: tuple[Assignment, ...] = ()
    returning: tuple[Output, ...] = ()


@dataclass(eq=False, kw_only=True)
class Change(Statement):
    """UPDATE, or DELETE if nothing is assigned. The first source of `rows` is the table changed."""

    rows: Select
    assignments: tuple[Assignment, ...] = ()


@dataclass(eq=False, kw_only=True)
class Definition(Statement):
    """DDL and transaction control. `gloss` says what is done, with `{0}`, `{1}` for the names."""

    gloss: str
    names: tuple[str, ...] = ()
    query: Query | None = None
