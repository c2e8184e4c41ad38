"""Views of pandas, polars and Arrow tables. None of those libraries is imported unless it is in use."""

from typing import Any

from otherwords.sql.result import Extent, Row, Rows, plain


class _PandasRows(Rows):
    """pandas stores NULL as NaN, so here NaN is NULL."""

    def __init__(self, frame: Any):
        super().__init__([frame.iloc[:, i] for i in range(frame.shape[1])], range(frame.shape[1]))
        self._length = len(frame)

    def __len__(self) -> int:
        return self._length

    def _row(self, index: int) -> Row:
        return tuple(_unless_nan(self._records[key].array[index]) for key in self._keys)

    def column(self, index: int) -> list[Any]:
        series = self._records[self._keys[index]]
        if series.dtype.kind in "iub" and not series.hasnans:
            return series.tolist()
        return list(map(_unless_nan, series.to_numpy() if series.dtype == "float32" else series.tolist()))

    def extent(self, index: int) -> Extent:
        series = self._records[self._keys[index]]
        present = series.dropna()
        if present.dtype.name == "category":
            present = present.astype(present.cat.categories.dtype)
        try:
            return Extent(len(series) - len(present), _unless_nan(present.min()), _unless_nan(present.max()))
        except (TypeError, ValueError, NotImplementedError):
            return Extent(len(series) - len(present))


def _unless_nan(value: Any) -> Any:
    value = plain(value)
    return None if isinstance(value, float) and value != value else value


class _PolarsRows(Rows):
    def _row(self, index: int) -> Row:
        row = self._records.row(index)
        return tuple(row[key] for key in self._keys)

    def column(self, index: int) -> list[Any]:
        return self._records.to_series(self._keys[index]).to_list()

    def extent(self, index: int) -> Extent:
        series = self._records.to_series(self._keys[index])
        kind = series.dtype
        if kind.is_nested() or kind.is_object() or (kind.is_float() and series.is_nan().any()):
            return Extent(series.null_count())
        return Extent(series.null_count(), series.min(), series.max())


class _ArrowRows(Rows):
    def _row(self, index: int) -> Row:
        return tuple(self._records.column(key)[index].as_py() for key in self._keys)

    def column(self, index: int) -> list[Any]:
        return self._records.column(self._keys[index]).to_pylist()

    def extent(self, index: int) -> Extent:
        import pyarrow as pa
        import pyarrow.compute as pc

        values = self._records.column(self._keys[index])
        if pa.types.is_floating(values.type) and pc.any(pc.is_nan(values)).as_py():
            return Extent(values.null_count)
        try:
            bounds = pc.min_max(values).as_py()
        except pa.ArrowException:
            return Extent(values.null_count)
        return Extent(values.null_count, bounds["min"], bounds["max"])


def view_frame(frame: Any) -> tuple[Rows, list[str]] | None:
    """The rows and column names of a dataframe, or None if `frame` is something else."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(frame).__mro__}
    if libraries & {"pandas", "polars"} and hasattr(frame, "to_frame"):
        frame = frame.to_frame()
    if "pandas" in libraries and hasattr(frame, "iloc"):
        # A named index holds columns, as after `groupby` or `read_sql(index_col=...)`.
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        unnamed = frame.columns.tolist() == list(range(frame.shape[1]))
        return _PandasRows(frame), [] if unnamed else list(map(str, frame.columns))
    if "polars" in libraries:
        frame = frame.collect() if type(frame).__name__ == "LazyFrame" else frame
        return _PolarsRows(frame, range(frame.width)), frame.columns
    if "pyarrow" in libraries and hasattr(frame, "schema"):
        frame = frame.read_all() if hasattr(frame, "read_all") else frame
        return _ArrowRows(frame, range(frame.num_columns)), frame.schema.names
    return None
