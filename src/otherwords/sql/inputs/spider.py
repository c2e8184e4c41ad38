"""Schemas in the form of Spider's `tables.json`, which BIRD, CoSQL and SEDE share."""

from typing import Any

from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.sql.schema import Column, ForeignKey, Schema, Table


class SpiderSchemas:
    """Each database's schema is built when it is first asked for."""

    def __init__(self, document: Any, path: StrPath | None = None):
        entries = document if isinstance(document, list) else [document]
        if not entries or not all(isinstance(e, dict) and "table_names_original" in e for e in entries):
            raise InputError(
                "is not in the form of Spider's tables.json. Give that, or CREATE TABLE statements.", path
            )
        self._entries = {str(entry.get("db_id", "")).casefold(): entry for entry in entries}
        self._built: dict[str, Schema] = {}
        self._path = path

    def choose(self, db_id: str | None) -> Schema:
        if db_id is None and len(self._entries) > 1:
            raise InputError(f"has {len(self._entries)} schemas. Choose one with db_id.", self._path)
        key = next(iter(self._entries)) if db_id is None else db_id.casefold()
        if key not in self._entries:
            raise InputError(f"has no schema with the db_id {db_id!r}. Check its spelling.", self._path)
        if key not in self._built:
            try:
                self._built[key] = _schema(self._entries[key])
            except (LookupError, TypeError, ValueError):
                message = f"the schema {key!r} has lists that are missing or do not match. Export it again."
                raise InputError(message, self._path) from None
        return self._built[key]


def _schema(entry: dict[str, Any]) -> Schema:
    tables, columns = entry["table_names_original"], entry["column_names_original"]
    natural_tables = entry.get("table_names") or [None] * len(tables)
    natural = entry.get("column_names") or columns
    # Some published schemas list their natural names in another order.
    if [owner for owner, _ in natural] != [owner for owner, _ in columns]:
        natural, natural_tables = columns, [None] * len(tables)
    types = entry.get("column_types") or [""] * len(columns)
    types = [""] * (len(columns) - len(types)) + types
    keyed = [i for key in entry.get("primary_keys", []) for i in (key if isinstance(key, list) else [key])]
    links = entry.get("foreign_keys", [])

    def table(number: int) -> Table:
        own = [i for i, (owner, _) in enumerate(columns) if owner == number]
        outward = [(child, parent) for child, parent in links if child in own]
        key = [i for i in own if i in keyed]
        # Spider keeps only the first column of a composite key. Those belong mostly to link tables.
        is_partial = len(key) == 1 and len(outward) > 1 and any(child == key[0] for child, _ in outward)
        return Table(
            str(tables[number]),
            tuple(column(i) for i in own),
            () if is_partial else tuple(columns[i][1] for i in key),
            foreign_keys=tuple(
                ForeignKey((columns[child][1],), tables[columns[parent][0]], (columns[parent][1],))
                for child, parent in outward
            ),
            natural_name=natural_tables[number] if natural_tables[number] != tables[number] else None,
        )

    def column(i: int) -> Column:
        name, natural_name = str(columns[i][1]), natural[i][1]
        return Column(
            name, str(types[i]), i not in keyed, None, natural_name if natural_name != name else None
        )

    return Schema(tuple(map(table, range(len(tables)))))
