"""A query's result. The caller's rows are viewed, not copied: a cell is converted when it is read."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple, overload

Row = tuple[Any, ...]


class Hidden(str):
    """The type of `HIDDEN`."""


HIDDEN = Hidden("[hidden]")
"""Stands for a private value, in cells and in a query's literals."""


class Extent(NamedTuple):
    """A column at a glance. `low` and `high` are None if its values have no order, or include NaN."""

    n_nulls: int
    low: Any = None
    high: Any = None


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own; a memory view as bytes; pandas's NA and NaT as None."""
    kind = type(value)
    if kind.__name__ in ("NAType", "NaTType"):
        return None
    if kind.__module__ == "numpy":
        if kind.__name__ in ("datetime64", "timedelta64"):
            return value.astype(f"{kind.__name__}[us]").tolist()
        return float(str(value)) if kind.__name__ in ("float16", "float32") else value.tolist()
    return bytes(value) if kind in (memoryview, bytearray) else value


class Rows(Sequence[Row]):
    """Rows as tuples of plain Python values, with None for NULL. `keys` pick the cells of each record."""

    def __init__(self, records: Any, keys: Sequence[Any]):
        self._records, self._keys = records, keys
        self.width = len(keys)

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        chosen = range(len(self))[index]
        return self._row(chosen) if isinstance(chosen, int) else [self._row(i) for i in chosen]

    def __iter__(self) -> Iterator[Row]:
        return map(self._row, range(len(self)))

    def reordered(self, order: Sequence[int]) -> "Rows":
        view = copy(self)
        view._keys = [self._keys[index] for index in order]
        return view

    def _row(self, index: int) -> Row:
        record = self._records[index]
        return tuple(plain(record[key]) for key in self._keys)

    def column(self, index: int) -> list[Any]:
        """Every value of one column."""
        values = list(map(itemgetter(self._keys[index]), self._records))
        foreign = any(kind.__module__.startswith(("numpy", "pandas")) for kind in set(map(type, values)))
        return list(map(plain, values)) if foreign else values

    def extent(self, index: int) -> Extent:
        """Takes tens of milliseconds for a million rows."""
        values = self.column(index)
        present = [value for value in values if value is not None]
        n_nulls = len(values) - len(present)
        with suppress(TypeError, ValueError, ArithmeticError):
            low, high = min(present), max(present)
            if not (isinstance(low, int | float) and (total := sum(present)) != total):
                return Extent(n_nulls, low, high)
        return Extent(n_nulls)


@dataclass(frozen=True)
class Result:
    rows: Rows
    columns: tuple[str, ...]
    """Names may repeat. Empty if the rows came without names."""
    row_count: int | None
    """How many rows the query returns. None only if `rows` is cut and the total is unknown."""
    truncated: bool
    """Whether `rows` holds only the first of them."""
    is_tied: bool | None = None
    """Whether a LIMIT left out a row that ties with the last one. None if that is not known."""
