"""A grid of cells, before anything is known about its header."""

from dataclasses import dataclass
from datetime import datetime, time
from typing import Any, NamedTuple

from otherwords.errors import InputError

# How far down a header is looked for.
HEADER_SEARCH_ROWS = 30


class Row(NamedTuple):
    """Cells are text, except that a workbook's numbers, dates and truth values keep their types."""

    line: int
    cells: list[Any]

    @property
    def texts(self) -> list[str]:
        return [cell_text(cell) for cell in self.cells]

    @property
    def blank(self) -> bool:
        return not self.cells or not any(map(cell_text, self.cells))

    @property
    def n_filled(self) -> int:
        return sum(map(bool, self.texts))

    @property
    def spaced(self) -> bool:
        """Whether, in a text file, a separator has a space after it."""
        return any(cell.startswith(" ") and cell.strip() for cell in self.cells[1:])

    @property
    def is_caption(self) -> bool:
        """Whether the row reads like `Exported: ...` or `# ...`."""
        first = next(filter(None, self.texts), "")
        return first.endswith(":") or first.startswith("# ")


@dataclass(frozen=True)
class Sheet:
    """A workbook's sheet, which has a `name`, or a text file, which has a `separator` if it has columns."""

    path: str
    rows: list[Row]
    name: str | None = None
    separator: str | None = None
    hidden: bool = False

    @property
    def place(self) -> str:
        return self.path if self.name is None else f"{self.path} [{self.name}]"

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(message, self.place, line)


def cell_text(cell: Any) -> str:
    """
    >>> [cell_text(cell) for cell in (" a ", 12.0, None, datetime(2020, 1, 2))]
    ['a', '12', '', '2020-01-02']
    """
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return "" if cell is None else str(cell)
