"""Rows that a spreadsheet adds to a result: units under the header, and totals at the end."""

import logging
import re
from decimal import Decimal
from typing import Any

log = logging.getLogger(__name__)

Columns = list[list[Any]]

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.I)
_MAKES_TOTALS = re.compile(r"\b(rollup|cube|grouping|union|with totals)\b|'(grand total|total|sum)", re.I)
_ROUNDING = 1e-9


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)


def is_units_row(with_it: Columns, without_it: Columns) -> bool:
    """Whether all that the first row has is words, with no digit, on top of columns of numbers."""
    filled = [(own[0], rest) for own, rest in zip(with_it, without_it, strict=True) if own[0] is not None]
    return bool(filled) and all(
        isinstance(first, str) and not re.search(r"\d", first) and any(map(_is_number, rest))
        for first, rest in filled
    )


def is_totals_row(columns: Columns, query: str, place: str) -> bool:
    """Whether the last row is called a total and is one. If it is only one or the other, this warns."""
    last = [column[-1] for column in columns]
    labels = [cell for cell in last if cell is not None and not _is_number(cell)]
    if _MAKES_TOTALS.search(query) or not all(_TOTAL.fullmatch(str(cell)) for cell in labels):
        return False
    adds_up = (bool(labels) or last[0] is None) and any(map(_ends_in_its_sum, columns))
    if labels and adds_up:
        log.warning("%s: left out this row, which totals the others. To keep it, give the row count", place)
    elif labels or adds_up:
        log.warning("%s: read as a row of the result. If it is a spreadsheet's total, remove it", place)
    return bool(labels) and adds_up


def _ends_in_its_sum(column: list[Any]) -> bool:
    *above, last = (float(cell) if _is_number(cell) else 0.0 for cell in column)
    return bool(last) and abs(sum(above) - last) <= _ROUNDING * abs(last)
