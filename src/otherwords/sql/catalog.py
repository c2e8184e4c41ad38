"""Assembling a `Schema` from flat lists of columns and keys, as catalogues and DDL give them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from otherwords.sql.schema import Column, ForeignKey, Schema, Table


@dataclass
class TableDraft:
    name: str
    namespace: str | None = None
    comment: str | None = None
    definition: str | None = None
    columns: dict[str, Column] = field(default_factory=dict)
    primary_key: tuple[str, ...] = ()
    unique: list[tuple[str, ...]] = field(default_factory=list)
    foreign_keys: list[ForeignKey] = field(default_factory=list)

    def add_column(self, column: Column) -> None:
        self.columns[column.name.casefold()] = column

    def change_column(self, name: str, **changes: Any) -> None:
        if column := self.columns.get(name.casefold()):
            self.add_column(replace(column, **changes))

    def add_key(
        self, kind: str, columns: Sequence[str], table: str = "", references: Sequence[str] | None = None
    ) -> None:
        """`kind` is `p` for a primary key, `u` for a unique one or `f` for a foreign one."""
        if kind == "f":
            self.foreign_keys.append(ForeignKey(tuple(columns), table, tuple(references or ())))
        elif kind == "u":
            self.unique.append(tuple(columns))
        else:
            self.primary_key = tuple(columns)

    def finish(self) -> Table:
        for name in self.primary_key:
            self.change_column(name, nullable=False)
        keys = self.primary_key, tuple(self.unique), tuple(self.foreign_keys)
        columns = tuple(self.columns.values())
        return Table(self.name, columns, *keys, self.comment or None, None, self.namespace, self.definition)


def assemble(
    tables: Iterable[Sequence[Any]], columns: Iterable[Sequence[Any]], keys: Iterable[Sequence[Any]]
) -> Schema:
    """Each row is a table's id, then the arguments of `TableDraft`, `Column` or `TableDraft.add_key`."""
    drafts = {table_id: TableDraft(*fields) for table_id, *fields in tables}
    for table_id, name, type_name, nullable, comment in columns:
        if table_id in drafts:
            drafts[table_id].add_column(Column(name, type_name or "", bool(nullable), comment or None))
    for table_id, *fields in keys:
        if table_id in drafts:
            drafts[table_id].add_key(*fields)
    return Schema(tuple(draft.finish() for draft in drafts.values()))
