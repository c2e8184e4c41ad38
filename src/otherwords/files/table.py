"""Tables as people save them: CSV, TSV or XLSX, perhaps under a title and with empty rows and columns."""

import logging
import re
from dataclasses import dataclass
from pathlib import PurePath

from otherwords.errors import InputError
from otherwords.files.delimited import HeaderTest, parse_delimited
from otherwords.files.lines import StrPath, decode, open_bytes
from otherwords.files.sheet import HEADER_SEARCH_ROWS, Row, Sheet
from otherwords.files.workbook import is_workbook, parse_workbook

MAX_TABLE_BYTES = 256 << 20

_NUMBER_OR_DATE = re.compile(r"[-+(]?\d[\d\s.,:/TZ+-]*[%)]?")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    """A header and the rows below it, each as wide as the header.

    Names may repeat, and a column that has values but no name is named "". Cells are as the file has them:
    `Row.texts` gives them as stripped text. `blank_lines` are the rows left out for having no values, and
    `positions` says where in the file each column is, from 0.
    """

    sheet: Sheet
    header: Row
    rows: list[Row]
    blank_lines: list[int]
    positions: list[int]

    @property
    def names(self) -> list[str]:
        return self.header.texts


def read_table(path: StrPath, *, sheet: str | None = None, is_header: HeaderTest | None = None) -> Table:
    """The one table in a file. `is_header`, given a row's texts, says whether it has the names expected."""
    sheets = parse_sheets(read_whole(path), path, is_header)
    return only_table(sheets, path, is_header, sheet)


def only_table(
    sheets: list[Sheet], path: StrPath, is_header: HeaderTest | None = None, sheet: str | None = None
) -> Table:
    sheets = [choose_sheet(sheets, sheet)] if sheet is not None else filled_sheets(sheets)
    if not sheets:
        raise InputError("is empty. Give it a row of column names, then its rows.", path)
    if len(sheets) > 1:
        sheets = [one for one in sheets if _could_be_the_table(one, is_header)] or sheets
    if len(sheets) > 1:
        names = ", ".join(repr(one.name) for one in sheets)
        raise InputError(f"has several sheets that could be meant: {names}. Save one on its own.", path)
    header = (is_header and find_header(sheets[0], is_header)) or guess_header(sheets[0])
    return table_below(sheets[0], header)


def read_whole(path: StrPath) -> bytes:
    with open_bytes(path) as stream:
        data = stream.read(MAX_TABLE_BYTES + 1)
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"is over {MAX_TABLE_BYTES >> 20} MiB. Split it into smaller files.", path)
    return data


def parse_sheets(data: bytes, path: StrPath, is_header: HeaderTest | None = None) -> list[Sheet]:
    if is_workbook(data) or PurePath(path).suffix.lower() == ".xlsx":
        return parse_workbook(data, str(path))
    return [parse_delimited(decode(data, path), str(path), is_header)]


def filled_sheets(sheets: list[Sheet]) -> list[Sheet]:
    return [sheet for sheet in sheets if not sheet.hidden and not all(row.blank for row in sheet.rows)]


def choose_sheet(sheets: list[Sheet], wanted: str) -> Sheet:
    """The sheet with this name, or failing that this number."""
    if sheets[0].name is None:
        raise sheets[0].error("is not a workbook, so it has no sheets. Leave out --sheet.")
    by_name = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name |= {str(sheet.name).strip().casefold(): sheet for sheet in sheets}
    if wanted.strip().casefold() not in by_name:
        names = ", ".join(repr(sheet.name) for sheet in sheets)
        raise InputError(f"has no sheet {wanted!r}. Choose from {names}.", sheets[0].path)
    return by_name[wanted.strip().casefold()]


def _could_be_the_table(sheet: Sheet, is_header: HeaderTest | None) -> bool:
    if is_header is not None:
        return find_header(sheet, is_header) is not None
    return any(row.n_filled > 1 for row in top_rows(sheet))


def top_rows(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.rows[: 4 * HEADER_SEARCH_ROWS] if not row.blank][:HEADER_SEARCH_ROWS]


def find_header(sheet: Sheet, is_header: HeaderTest) -> Row | None:
    return next((row for row in top_rows(sheet) if is_header(row.texts)), None)


def guess_header(sheet: Sheet) -> Row:
    """The first row, unless titles or export details clearly stand above a fuller row of names."""
    top = top_rows(sheet)
    if not top:
        raise sheet.error("has no table near its top. Start it with a row of column names.")
    width = max(row.n_filled for row in top)
    for above, row in zip([top[0], *top], top, strict=False):
        texts = [text for text in row.texts if text]
        sparse = 2 * len(texts) <= width or len(texts) < width - 1
        if not sparse and not row.is_caption:
            set_apart = row.line > above.line + 1
            return row if set_apart or not any(map(_NUMBER_OR_DATE.fullmatch, texts)) else top[0]
    return top[0]


def table_below(sheet: Sheet, header: Row) -> Table:
    rows, blank_lines = [], []
    for row in sheet.rows:
        if row.line > header.line:
            if row.blank:
                blank_lines.append(row.line)
            else:
                rows.append(row)
    if sheet.separator is not None:
        _check_widths(sheet, header, rows)
    if above := [row for row in top_rows(sheet) if row.line < header.line]:
        log.info(
            "%s: read from the header on line %d, below %.40r",
            sheet.place,
            header.line,
            " ".join(above[0].texts).strip(),
        )
    used = sorted({column for row in [header, *rows] for column, text in enumerate(row.texts) if text})

    def in_used_columns(row: Row) -> Row:
        return Row(row.line, [row.cells[column] if column < len(row.cells) else "" for column in used])

    return Table(sheet, in_used_columns(header), list(map(in_used_columns, rows)), blank_lines, used)


def _check_widths(sheet: Sheet, header: Row, rows: list[Row]) -> None:
    """Refuse a row that a separator inside a cell has pushed out of its columns."""
    width, widths = len(header.cells), {len(row.cells) for row in rows}
    all_end_alike = len(rows) > 1 and len(widths) == 1
    # Where rows may stop short, the only sign of a stray comma is the space after it.
    spaces_tell = sheet.separator == "," and len(widths | {width}) > 1 and not header.spaced
    for row in rows:
        if len(row.cells) > width and (any(row.texts[width:]) or not all_end_alike):
            problem = f"has {len(row.cells)} cells, but the table has {width} columns"
        elif spaces_tell and row.spaced:
            problem = "has a comma with a space after it, which may or may not start a new cell"
        else:
            continue
        fix = f'Put "quotes" around any cell that contains {sheet.separator!r}.'
        raise sheet.error(f"{problem}. {fix}", row.line)
