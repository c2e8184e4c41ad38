"""Results saved as CSV, TSV, XLSX, JSON or JSON Lines.

A text column becomes numbers only if every cell in it is one, and has a single reading. Otherwise it stays
as written, so `007` is never 7, and `1,234` is neither 1234 nor 1.234.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from otherwords.errors import InputError
from otherwords.files.delimited import parse_delimited
from otherwords.files.jsonl import parse_record
from otherwords.files.lines import StrPath, decode
from otherwords.files.sheet import Sheet
from otherwords.files.table import Table, filled_sheets, guess_header, read_table, read_whole, table_below
from otherwords.files.workbook import is_workbook
from otherwords.sql.inputs.added_rows import is_totals_row, is_units_row
from otherwords.sql.inputs.json_files import exact_number, parse_json
from otherwords.sql.schema import Schema

_SAMPLE = 50
_NULLS = frozenset(["", "NULL", "null", "\\N"])
_NUMERIC_NULLS = _NULLS | frozenset(["NA", "N/A", "n/a", "#N/A", "None", "nan", "-"])
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_HEADER_RULE = re.compile(r"\A([^\n]*\n)--[-+|,;\t ]*-\r?\n")
_FOOTER = re.compile(r"\((\d{1,18}) rows?(?: affected)?\)|(\d{1,18}) rows? in set\b.*")
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{\]"\d-]|null))')


def _numbers(thousands: str, point: str) -> re.Pattern[str]:
    whole = rf"0|[1-9]\d{{0,99}}|[1-9]\d{{0,2}}([{thousands}\xa0\u202f]\d{{3}}){{1,30}}"
    number = rf"({whole})([{point}]\d+)?([eE][-+]\d{{1,3}})?"
    return re.compile(rf"[-−]?({number}|[iI]nf(inity)?)|NaN", re.ASCII)


_WITH_POINT, _WITH_COMMA = _numbers(",", "."), _numbers(".", ",")


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Rows have no cycles, and searching a million of them for some takes longer than reading them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collecting()
def read_row_file(path: StrPath, schema: Schema, query: str, row_count: int | None = None) -> Any:
    """The file's rows, as a list or as an object with `columns` and `rows`."""
    if str(path).lower().endswith(".parquet"):
        raise InputError("is Parquet, which is not read here. Save it as CSV, or pass a dataframe.", path)
    data = read_whole(path)
    if is_workbook(data):
        return _from_table(read_table(path), schema, query, row_count)
    text = decode(data, path)
    del data
    name = str(path).lower().removesuffix(".gz")
    if name.endswith((".jsonl", ".ndjson")) or (_JSON_START.match(text) and not name.endswith("sv")):
        return _from_json(text, path, lines=name.endswith((".jsonl", ".ndjson")))
    if name.endswith(".json"):
        raise InputError('is not a list of rows. Write [[1, "a"]] or [{"id": 1, "name": "a"}].', path)
    if text.lstrip().startswith(("┌", "╭")):
        raise InputError("is a drawn table, which may leave rows and text out. Save the result as CSV.", path)
    text, n_printed = _without_client_marks(text)
    sheet = parse_delimited(text, str(path))
    if not filled_sheets([sheet]):
        raise InputError("is empty. For a result with no rows, give the column names alone, or [].", path)
    return _from_table(_table_in(sheet), schema, query, row_count or n_printed) | {"row_count": n_printed}


def _without_client_marks(text: str) -> tuple[str, int | None]:
    """psql and sqlcmd put a rule under the header, and the number of rows at the end."""
    body, _, last = text.rstrip().rpartition("\n")
    footer = _FOOTER.fullmatch(last.strip())
    text = body.rstrip("\r\n") + "\n" if footer else text
    return _HEADER_RULE.sub(r"\1", text, count=1), int(footer[1] or footer[2]) if footer else None


def _table_in(sheet: Sheet) -> Table:
    header, rows = guess_header(sheet), sheet.rows[1:]
    # What a program exports needs no tidying, which takes seconds for a million rows.
    is_even = (
        header is sheet.rows[0]
        and all(header.texts)
        and {len(row.cells) for row in rows} == {len(header.cells)}
    )
    if is_even and all(row.cells[0].strip() or not row.blank for row in rows):
        return Table(sheet, header, rows, blank_lines=[], positions=list(range(len(header.cells))))
    return table_below(sheet, header)


def _from_json(text: str, path: StrPath, *, lines: bool) -> Any:
    if not lines and not re.match(r"\s*(\{.*\}[ \t]*\n\s*\{|\[.*\][ \t]*\n\s*\[)", text):
        return parse_json(text, path)
    numbered = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return [
        parse_record(f'{{"row": {line}}}', path, number, parse_float=exact_number)["row"]
        for number, line in numbered
    ]


def _from_table(table: Table, schema: Schema, query: str, row_count: int | None) -> dict[str, Any]:
    names, rows = table.names, table.rows
    values = [n for n in names if (_WITH_POINT.fullmatch(n) and not n.isalpha()) or _DATE.match(n)]
    # A number names a column only if the query has it, as in `AS "2023"`.
    is_named = all(re.search(rf"(?<![\w.]){re.escape(value)}(?![\w.])", query) for value in values)
    if values and (not rows or not is_named or len(values) == len(names)):
        raise table.sheet.error("starts with values. Put a line of column names first.", table.header.line)
    cells = [row.cells for row in rows]
    if table.blank_lines:
        cells = _with_null_rows(table)
    coded = {c.name.casefold() for t in schema.tables for c in t.columns if c.kind == "text"}
    coded -= {c.name.casefold() for t in schema.tables for c in t.columns if c.kind != "text"}

    def typed(rows: list[list[Any]]) -> list[list[Any]]:
        return [
            _typed([row[i] for row in rows], name.casefold() in coded, table.sheet.separator == ";")
            for i, name in enumerate(names)
        ]

    may_have_more = len(cells) > 2 and row_count != len(cells)
    if may_have_more and len(names) > 1 and is_units_row(typed(cells[:_SAMPLE]), typed(cells[1:_SAMPLE])):
        remedy = "Remove that line or, if it is a row of the result, give the row count."
        raise table.sheet.error(f"has units, or a second header, above its rows. {remedy}", rows[0].line)
    columns = typed(cells)
    if may_have_more and is_totals_row(columns, query, f"{table.sheet.place}:{rows[-1].line}"):
        columns = typed(cells[:-1])
    if len(names) > 1 and not names[0] and columns[0] == list(range(len(columns[0]))):  # pandas's index
        names, columns = names[1:], columns[1:]
    return {"columns": names, "rows": list(zip(*columns, strict=True))}


def _with_null_rows(table: Table) -> list[list[Any]]:
    """Blank lines are padding, except where they are all that a database could have written for NULLs."""
    width, by_line = len(table.names), {row.line: row.cells for row in table.rows}
    blank = set(table.blank_lines)
    last = max(by_line, default=table.header.line + 1)
    for row in table.sheet.rows:
        if row.line in blank and (
            (width == 1 and (row.line <= last or row.cells)) or (not table.rows and row.cells)
        ):
            by_line[row.line] = [""] * width
    return [by_line[line] for line in sorted(by_line)]


def _typed(cells: list[Any], is_code: bool, semicolons: bool) -> list[Any]:
    """A workbook's cells may already be numbers or dates."""
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
    texts = [cell for cell in cells if isinstance(cell, str) and cell not in _NUMERIC_NULLS]
    numbers = [] if is_code else _read_numbers(texts, semicolons)
    if not numbers:
        return [None if cell in _NULLS else cell for cell in cells]
    read = iter(numbers)
    return [
        None if cell in _NUMERIC_NULLS else next(read) if isinstance(cell, str) else cell for cell in cells
    ]


def _read_numbers(texts: list[str], semicolons: bool) -> list[int | Decimal]:
    """Empty unless all of `texts` are numbers.

    >>> [_read_numbers(texts, False) for texts in (["1.234,5"], ["1,234"], ["007", "12"])]
    [[Decimal('1234.5')], [], []]
    """
    with_point = bool(texts) and all(map(_WITH_POINT.fullmatch, texts))
    joined = "\n".join(texts)
    is_doubtful = "," in joined or (semicolons and "." in joined)
    with_comma = (is_doubtful or not with_point) and all(map(_WITH_COMMA.fullmatch, texts))
    if with_point == with_comma or not texts:
        return []
    plain = joined.replace(",", "") if with_point else joined.replace(".", "").replace(",", ".")
    plain = plain.replace("\xa0", "").replace("\u202f", "").replace("−", "-")
    return [int(text) if text.lstrip("-").isdigit() else Decimal(text) for text in plain.split("\n")]
