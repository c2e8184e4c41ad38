"""A team's own words for its tables, columns and coded values, with units and private columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class TableEntry:
    name: str | None = None
    """In the singular."""
    plural: str | None = None


@dataclass(frozen=True)
class ColumnEntry:
    name: str | None = None
    unit: str | None = None
    """A currency sign, `%`, or a word such as `kg`."""
    values: Mapping[str, str] = field(default_factory=dict)
    private: bool = False

    def label(self, value: Any) -> str | None:
        """The words for a coded value.

        >>> ColumnEntry(values={"1": "active"}).label(1.0)
        'active'
        """
        if isinstance(value, bool):
            return self.values.get(str(value).lower()) or self.values.get(str(int(value)))
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return None if value is None or not self.values else self.values.get(str(value))


_NO_TABLE, _NO_COLUMN = TableEntry(), ColumnEntry()


@dataclass(frozen=True)
class Glossary:
    """Keys are case-folded. A column's key is (table, column), with None for a column of any table."""

    tables: Mapping[str, TableEntry] = field(default_factory=dict)
    columns: Mapping[tuple[str | None, str], ColumnEntry] = field(default_factory=dict)

    def table(self, name: str) -> TableEntry:
        """The entry for a table; a blank one if it has none."""
        return self.tables.get(name.casefold(), _NO_TABLE)

    def column(self, table: str | None, name: str) -> ColumnEntry:
        """The entry for a column; blank if it has none. What it lacks comes from the any-table entry."""
        general = self.columns.get((None, name.casefold()), _NO_COLUMN)
        own = self.columns.get((table.casefold(), name.casefold())) if table else None
        if own is None:
            return general
        values = {**general.values, **own.values}
        return ColumnEntry(
            own.name or general.name, own.unit or general.unit, values, own.private or general.private
        )

    @property
    def private(self) -> set[tuple[str | None, str]]:
        return {key for key, entry in self.columns.items() if entry.private}
