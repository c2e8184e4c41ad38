"""CSV and TSV text: finding the separator, reading rows, and writing them safely for spreadsheets."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, TextIO

from otherwords.errors import InputError
from otherwords.files.lines import MAX_LINE_BYTES
from otherwords.files.sheet import HEADER_SEARCH_ROWS, Row, Sheet

HeaderTest = Callable[[list[str]], bool]

_SEPARATORS = "\t;,|"
NO_SEPARATOR = "\x1f"
_SAMPLE_CHARACTERS = 1 << 20
_SAMPLE_ROWS = 200
_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_CODE_FENCE = re.compile(r"\s*```\w*\s*")
_RULE = re.compile(r"[-+:| ]*---[-+:| ]*")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))


def parse_delimited(
    text: str, path: str, is_header: HeaderTest | None = None, separator: str | None = None
) -> Sheet:
    """The rows of `text`. A separator that gives a row passing `is_header` is preferred to any other."""
    if declared := _SEP_LINE.match(text):
        text, separator = text[declared.end() :], declared[1]
    elif separator is None:
        separator = _find_separator(text[:_SAMPLE_CHARACTERS], is_header)
    try:
        rows = list(_rows(text, separator, path))
    except InputError:
        if separator not in ("\t", NO_SEPARATOR):
            raise
        # Programs write TSV with no quoting, so a cell may start with a quotation.
        rows = list(_rows(text, separator, path, quoted=False))
    return Sheet(path, rows, separator=None if separator == NO_SEPARATOR else separator)


def _rows(text: str, separator: str, path: str, *, quoted: bool = True, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=f'{separator} "' in text.replace(f'{separator} ""', ""),
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            if not _is_decoration(cells, separator):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            'a cell starts with a " that does not close at its end. '
            'Put quotes around the whole cell, and write "" for each quote inside it.',
            path,
            line,
        ) from None


def _is_decoration(cells: list[str], separator: str) -> bool:
    """Whether a row is only the Markdown around a pasted table."""
    if len(cells) == 1 and _CODE_FENCE.fullmatch(cells[0]):
        return True
    return separator == "|" and bool(_RULE.fullmatch("|".join(cells)))


def _find_separator(sample: str, is_header: HeaderTest | None) -> str:
    def merit(separator: str) -> tuple[bool, float, int]:
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(
                islice((r for r in _rows(sample, separator, "", strict=False) if not r.blank), _SAMPLE_ROWS)
            )
        headers = [row for row in rows[:HEADER_SEARCH_ROWS] if is_header and is_header(row.texts)]
        if not rows:
            return False, 1, 0
        if headers:
            return True, max(row.n_filled for row in headers), separator == NO_SEPARATOR
        return False, *_regularity(rows)

    return max(NO_SEPARATOR + _SEPARATORS, key=merit)


def _regularity(rows: list[Row]) -> tuple[float, int]:
    """The share of rows that have the usual number of cells, and that number; zeros for a single column."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths:
        return 0, 0
    first = rows[0]
    width, count = widths.most_common(1)[0]
    if len(first.cells) == 1:
        names_the_only_column = " " not in first.texts[0] and rows[1].line == first.line + 1
        if names_the_only_column or 2 * count < len(rows):
            return 0, 0
    return count / len(rows), width


def write_csv(rows: Iterable[Iterable[Any]], stream: TextIO, *, byte_order_mark: bool = False) -> None:
    """Write rows whose text a spreadsheet will not run as a formula. Excel needs the mark to read UTF-8.

    >>> write_csv([["=1+1", -2, "a"]], stream := io.StringIO())
    >>> stream.getvalue()
    "'=1+1,-2,a\\n"
    """
    if byte_order_mark:
        stream.write("\ufeff")
    plain = csv.writer(stream, lineterminator="\n")
    quoting = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        cells = [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        # Where the list separator is a semicolon, a spreadsheet would start a new cell after a bare one.
        risky = any(isinstance(cell, str) and re.search(r"[;\t\r]", cell) for cell in cells)
        (quoting if risky else plain).writerow(cells)


def without_formula_guard(text: str) -> str:
    """Undo what `write_csv` does to a cell."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text
