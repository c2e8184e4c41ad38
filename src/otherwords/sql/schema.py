"""What is known of a database's tables. Names are looked up without regard to case."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Kind = Literal["integer", "number", "text", "boolean", "date", "timestamp", "time", "other"]

_KINDS: tuple[tuple[Kind, str], ...] = (
    ("other", r".*\[\d*\]|array|struct|map|interval"),
    ("timestamp", r"timestamp|(small)?datetime"),
    ("date", r"date(32)?\b"),
    ("time", r"time"),
    ("boolean", r"bool|bit$"),
    ("integer", r"(unsigned |u)?(tiny|small|medium|big|huge)? ?(int(eger|\d*)\b|serial)"),
    ("number", r"(big)?(num|dec)|real|double|float|(small)?money"),
    ("text", r"n?(var)?char|(n|ci|tiny|medium|long)?text|string|clob|enum"),
)


@dataclass(frozen=True)
class Column:
    name: str
    type: str = ""
    nullable: bool = True
    """False only if the schema rules NULL out."""
    comment: str | None = None
    natural_name: str | None = None

    @cached_property
    def kind(self) -> Kind:
        """The family of the declared type. Spider's `time` covers dates too.

        >>> [Column("c", type).kind for type in ("BIGINT", "numeric(8, 2)", "timestamptz", "")]
        ['integer', 'number', 'timestamp', 'other']
        """
        return next((kind for kind, pattern in _KINDS if re.match(pattern, self.type, re.I)), "other")


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: str
    references: tuple[str, ...]
    """Empty if the key names no columns, and so means the other table's primary key."""


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...] = ()
    primary_key: tuple[str, ...] = ()
    unique: tuple[tuple[str, ...], ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    comment: str | None = None
    natural_name: str | None = None
    namespace: str | None = None
    definition: str | None = None
    """The query of a view, which masks follow. Empty for a view whose query is unknown."""

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return {column.name.casefold(): column for column in self.columns}

    def column(self, name: str) -> Column | None:
        return self._columns.get(name.casefold())

    def is_unique(self, columns: Iterable[str]) -> bool:
        """Whether a declared key lies within `columns`, so that no two rows agree on them all."""
        given = {name.casefold() for name in columns}
        return any(
            key and {name.casefold() for name in key} <= given for key in (self.primary_key, *self.unique)
        )


@dataclass(frozen=True)
class Schema:
    """Tables and views. An empty schema is false, and stands for one that is unknown.

    >>> Schema((Table("Singer", (Column("Age", "int"),)),)).column("singer", "AGE").name
    'Age'
    """

    tables: tuple[Table, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.tables)

    @cached_property
    def _tables(self) -> dict[str, list[Table]]:
        by_name: dict[str, list[Table]] = {}
        for table in self.tables:
            by_name.setdefault(table.name.casefold(), []).append(table)
        return by_name

    def table(self, name: str, namespace: str | None = None) -> Table | None:
        """The table called `name`. Of several, the one in `namespace`, or else the first."""
        found = self._tables.get(name.casefold(), [])
        if namespace and len(found) > 1:
            found = [t for t in found if (t.namespace or "").casefold() == namespace.casefold()] or found
        return found[0] if found else None

    def column(self, table: str, name: str) -> Column | None:
        found = self.table(table)
        return found.column(name) if found else None

    def references(self, table: str, column: str, other_table: str, other_column: str) -> bool:
        """Whether a foreign key leads from the first column to the second."""
        child, parent = self.table(table), self.table(other_table)
        if child is None or parent is None:
            return False
        return any(
            (own.casefold(), other.casefold()) == (column.casefold(), other_column.casefold())
            for key in child.foreign_keys
            if key.table.casefold() == parent.name.casefold()
            for own, other in zip(key.columns, key.references or parent.primary_key, strict=False)
        )
