"""Name resolution: which source a column belongs to."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from sqlglot import Dialect, ErrorLevel, exp

from otherwords.errors import InputError
from otherwords.sql.meaning.spelling import spelled_out
from otherwords.sql.meaning.statements import Combination, Query, Select, Source, Step
from otherwords.sql.meaning.terms import Column, Term, Unknown
from otherwords.sql.schema import Schema


@dataclass
class Scope:
    """The names that one query can see."""

    schema: Schema
    dialect: str | None
    quotes_strings: bool
    """Whether a double-quoted word that names no column is a string, as in SQLite."""
    variables: dict[str, Term] = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict)
    parent: Scope | None = None
    sources: list[Source] = field(default_factory=list)
    aliases: dict[str, Term] = field(default_factory=dict)
    windows: dict[str, exp.Window] = field(default_factory=dict)

    def inner(self) -> Scope:
        return replace(self, steps=dict(self.steps), parent=self, sources=[], aliases={}, windows={})

    def unknown(self, node: exp.Expr) -> Unknown:
        try:
            sql = node.sql(self.dialect, comments=False, unsupported_level=ErrorLevel.IGNORE).strip()
        except AttributeError:  # sqlglot parses some incomplete statements that it cannot write.
            raise InputError(f"a {node.key.upper()} in the query is incomplete. Correct it.") from None
        own = node.walk(prune=lambda part: isinstance(part, exp.Window | exp.Query))
        return Unknown(sql, any(isinstance(part, exp.AggFunc) for part in own))

    def chain(self) -> list[Scope]:
        return [self, *self.parent.chain()] if self.parent else [self]

    def qualified(self, alias: str, name: str) -> Column:
        sources = [source for scope in self.chain() for source in scope.sources]
        key = alias.casefold()
        found = [s for s in sources if s.alias.casefold() == key] or [
            s for s in sources if s.name.casefold() == key
        ]
        if not found:  # A field of a struct.
            return self.guess(f"{alias}_{name}")
        return column_of(next((s for s in found if has_column(s, name)), found[0]), name)

    def known(self, name: str) -> Term | None:
        """The column or output that certainly has this name."""
        for scope in self.chain():
            answers = [has_column(source, name) for source in scope.sources]
            if True in answers:
                return column_of(scope.sources[answers.index(True)], name)
            if name.casefold() in scope.aliases and None not in answers:
                return scope.aliases[name.casefold()]
            if None in answers:
                break
        return None

    def is_closed(self) -> bool:
        """Whether every column in reach is known."""
        return all(has_column(source, "") is False for scope in self.chain() for source in scope.sources)

    def guess(self, name: str) -> Column:
        """A column that no schema vouches for. Its prefix may point to a table, here or further out."""
        candidates = [s for s in self.sources if has_column(s, name) is None] or self.sources
        levels = [candidates, *(scope.sources for scope in self.chain()[1:])]
        best = max((prefix_fit(name, source.name) for level in levels for source in level), default=0)
        if best:
            fitting = ([s for s in level if prefix_fit(name, s.name) == best] for level in levels)
            candidates = next(filter(None, fitting))
        if len(candidates) == 1:
            return column_of(candidates[0], name)
        return replace(column_of(None, name), like_table=candidates[0].name if best else "")


def sorts_nulls_first(dialect: str | None, descending: bool) -> bool:
    """Where a dialect sorts NULL unless told."""
    ordering = Dialect.get_or_raise(dialect).NULL_ORDERING
    return ordering != "nulls_are_last" and descending == (ordering == "nulls_are_large")


def column_of(source: Source | None, name: str) -> Column:
    declared = source.table.column(name) if source and source.table else None
    return Column(source, name.casefold(), declared.name if declared else name, declared)


def has_column(source: Source, name: str) -> bool | None:
    """None if the source's columns are not all known."""
    if source.table and source.table.columns:
        return source.table.column(name) is not None
    if source.step is None or source.step.query is None:
        return None
    if source.step.columns:
        return name.casefold() in map(str.casefold, source.step.columns)
    if name not in source.step.has:
        select = first_select(source.step.query)
        source.step.has[name] = _has_output(select, name) if select else None
    return source.step.has[name]


def _has_output(select: Select, name: str) -> bool | None:
    answers: set[bool | None] = {False}
    for output in select.outputs:
        term = output.term
        if isinstance(term, Column) and term.key == "*":
            answers.update(has_column(s, name) for s in ([term.source] if term.source else select.sources))
        elif own := output.alias or (term.name if isinstance(term, Column) else None):
            answers.add(own.casefold() == name.casefold())
    return True if True in answers else None if None in answers else False


def first_select(query: Query | None) -> Select | None:
    """The SELECT that names a query's columns."""
    while isinstance(query, Combination):
        query = query.branches[0]
    return query if isinstance(query, Select) else None


@lru_cache(maxsize=8192)
def prefix_fit(column: str, table: str) -> int:
    """How well a column's prefix abbreviates a table's name, from 0 to 2.

    >>> prefix_fit("ss_price", "store_sales"), prefix_fit("l_tax", "lineitem"), prefix_fit("x", "xs")
    (2, 1, 0)
    """
    prefix, underscore, _ = column.lower().partition("_")
    if not underscore or not re.fullmatch(r"[a-z]{1,3}", prefix) or prefix in ("is", "has", "no", "to", "on"):
        return 0
    words = re.findall(r"[a-z]+", table.lower().removesuffix("_dim"))
    if prefix == "".join(word[0] for word in spelled_out(table.lower().removesuffix("_dim"))):
        return 2
    return int(len(words) == 1 and re.match(".*".join(prefix), words[0]) is not None)


def definition(column: Column) -> Term | None:
    """The term that a step's column stands for."""
    step = column.source.step if column.source else None
    select = first_select(step.query) if step else None
    if step is None or select is None:
        return None
    for i, output in enumerate(select.outputs):
        term = output.term
        name = step.columns[i] if i < len(step.columns) else output.alias or getattr(term, "name", "")
        if name.casefold() == column.key:
            return term
        if isinstance(term, Column) and term.key == "*":
            sources = [term.source] if term.source else select.sources
            if found := next((s for s in sources if has_column(s, column.name) is not False), None):
                return column_of(found, column.name)
    return None
