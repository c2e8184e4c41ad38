"""XLSX workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

from otherwords.errors import InputError
from otherwords.files.sheet import Row, Sheet

MAX_UNPACKED_BYTES = 256 << 20

# A ZIP archive, and the container of old or encrypted Office files.
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+)(\d+):[A-Z]+(\d+)")


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def parse_workbook(data: bytes, path: str) -> list[Sheet]:
    """Every sheet, with each formula's last value. A cell merged over several rows is repeated in each."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_UNPACKED_BYTES:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which go unused
                book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
                return [_sheet(sheet, path) for sheet in book.worksheets]
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML parsers raise
        message = "is not a readable XLSX workbook. Save it as .xlsx, with no password, or as UTF-8 CSV."
        raise InputError(message, path) from error
    raise InputError(f"unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB. Split it into smaller files.", path)


def _sheet(sheet: Any, path: str) -> Sheet:
    from openpyxl.utils import column_index_from_string

    sheet.reset_dimensions()  # some programs record a wrong size
    rows = [Row(line, _values(cells)) for line, cells in enumerate(sheet.values, 1)]
    with sheet._get_source() as source:  # read-only sheets do not list their merged cells
        merged = _MERGED.findall(source.read())
    for letters, top, bottom in merged:
        _fill_down(rows[int(top) - 1 : int(bottom)], column_index_from_string(letters.decode()) - 1)
    return Sheet(path, rows, normalize("NFC", sheet.title), hidden=sheet.sheet_state != "visible")


def _values(cells: Sequence[Any]) -> list[Any]:
    """Up to the last filled cell. Formatting alone can stretch a row over 16,384 of them."""
    values: list[Any] = []
    n_filled = len(cells) - cells.count(None)
    for cell in cells:
        if not n_filled:
            break
        n_filled -= cell is not None
        values.append(_value(cell))
    return values or [""] * bool(cells)  # a row of empty cells may be a row of NULLs


def _value(cell: Any) -> Any:
    if isinstance(cell, str):
        return normalize("NFC", cell.replace("_x000D_", ""))
    return "" if cell is None else cell


def _fill_down(rows: list[Row], column: int) -> None:
    if rows and column < len(rows[0].cells):
        for row in rows[1:]:
            if not row.blank:
                row.cells.extend([""] * (column + 1 - len(row.cells)))
                row.cells[column] = rows[0].cells[column]
