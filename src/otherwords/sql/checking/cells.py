"""A result's columns, indexed for finding the values that a summary states."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import compress
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from otherwords.sql.checking.dates import ISO_DATE
from otherwords.sql.checking.quantities import Number, Quantity
from otherwords.sql.glossary import ColumnEntry
from otherwords.sql.meaning.terms import Term
from otherwords.sql.wording.values import in_largest_unit, write

NUMERAL = re.compile(r"\s*[$€£]?(-?(?:\d{1,3}(?:,\d{3}){1,30}|\d{1,100})(?:\.\d{1,100})?)%?\s*")

_ASCII_MARKS = {code: None for code in range(1, 128) if not chr(code).isalnum()}
_LARGEST = 1e300
_LABEL_STEMS = {"id", "cod", "zip", "phon", "year", "month"}


def fold(text: str) -> str:
    """Without case or accents."""
    return (
        text.lower() if text.isascii() else re.sub("[\u0300-\u036f]", "", normalize("NFKD", text.casefold()))
    )


def keys_of(texts: Iterable[str]) -> list[str]:
    """Letters and digits alone, with a dot between separate runs of digits.

    >>> keys_of(["Koepp-Müller Ltd.", "2:56"])
    ['koeppmullerltd', '2.56']
    """
    marked = re.sub(r"(?<=\d)(?:[^\w\0]|_)+(?=\d)", "\1", _joined(texts))
    return re.sub(r"[^\w\0\1]+|_", "", marked).replace("\1", ".").split("\0")


def _joined(texts: Iterable[str]) -> str:
    return fold("\0".join([text.replace("\0", "") for text in texts]))


def _rows_with_keys(texts: dict[int, str], wanted: set[str]) -> Iterator[tuple[int, str]]:
    """Keys are slow to make, so only texts with the right letters and digits get one."""
    letters = _joined(texts.values()).translate(_ASCII_MARKS)
    letters = letters if letters.isascii() else re.sub(r"[^\w\0]+", "", letters)
    undotted = {key.replace(".", "") for key in wanted}
    rows = list(compress(texts, map(undotted.__contains__, letters.split("\0"))))
    keys = keys_of(texts[row] for row in rows)
    return ((row, key) for row, key in zip(rows, keys, strict=False) if key in wanted)


def as_number(value: Any) -> Number | None:
    if isinstance(value, str):
        return Decimal(found[1].replace(",", "")) if (found := NUMERAL.fullmatch(value)) else None
    if isinstance(value, timedelta):
        return in_largest_unit(value)[0]
    is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    return value if is_number and value == value and abs(value) <= _LARGEST else None


class ResultColumn:
    def __init__(
        self, values: list[Any], words: set[str], term: Term | None, entry: ColumnEntry, is_private: bool
    ):
        self.values, self.words, self.term, self.is_private = values, words, term, is_private
        self._entry, self._kinds = entry, set(map(type, values)) - {type(None)}

    @property
    def unit(self) -> str | None:
        return self._entry.unit

    @cached_property
    def numbers(self) -> dict[int, Number]:
        """By row. Empty for a column that is mostly text."""
        if self._kinds <= {int, float}:
            return {row: n for row, n in enumerate(self.values) if n is not None and abs(n) <= _LARGEST}
        if len(self.values) > 1000 and self._kinds == {str} and not any(map(as_number, self.values[:1000])):
            return {}
        return {
            row: number for row, value in enumerate(self.values) if (number := as_number(value)) is not None
        }

    @property
    def is_measure(self) -> bool:
        """Whether its numbers are amounts, which can be added and compared, and not names for the rows."""
        is_label = self.words & _LABEL_STEMS and not self.words & {"count", "averag", "total"}
        return not (is_label or self.is_weekday) and bool(self.numbers)

    @property
    def is_weekday(self) -> bool:
        return getattr(self.term, "function", "").endswith("weekday number of")

    @property
    def period(self) -> int | None:
        """Where its name puts it in time: a year, or else 0 for the earlier and 1 for the later."""
        years = [int(word) for word in self.words if re.fullmatch(r"(19|20)\d\d", word)]
        if len(years) == 1:
            return years[0]
        return (
            0
            if self.words & {"prev", "previou", "prior", "last"}
            else 1
            if self.words & {"current", "thi"}
            else None
        )

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        """`numbers`, for a quick scan. They may have lost digits."""
        return np.fromiter(self.numbers.values(), float, len(self.numbers))

    @cached_property
    def _numbered_rows(self) -> list[int]:
        return list(self.numbers)

    def rows_near(self, quantity: Quantity) -> set[int]:
        # A float has only 15 sure digits.
        slack = max(quantity.slack, abs(quantity.value).scaleb(-15) if float in self._kinds else 0)
        low, high = quantity.value - slack, quantity.value + slack
        near = np.flatnonzero((self.floats >= float(low)) & (self.floats <= float(high)))
        rows = map(self._numbered_rows.__getitem__, near.tolist())
        return {row for row in rows if low <= self.numbers[row] <= high}

    @cached_property
    def texts(self) -> dict[int, str]:
        """By row: strings, the glossary's words for codes, and other values that are not numbers."""
        if not self._entry.values and self._kinds <= {int, float, Decimal, bool}:
            return {}
        if not self._entry.values and self._kinds == {str}:
            return {row: value for row, value in enumerate(self.values) if value}
        return {
            row: text
            for row, value in enumerate(self.values)
            if (text := self._entry.label(value) or _text_of(value))
        }

    def rows_named(self, wanted: set[str]) -> dict[str, set[int]]:
        """The rows whose text has one of the `wanted` keys."""
        found: dict[str, set[int]] = {}
        codes = dict(enumerate(map(_text_of, self.values))) if self._entry.values else {}
        for texts in (self.texts, codes):
            for row, key in _rows_with_keys(texts, wanted):
                found.setdefault(key, set()).add(row)
        return found

    @cached_property
    def is_dated(self) -> bool:
        return any(
            ISO_DATE.match(text) or re.match(r"\d\d?:\d\d|\d{4}-Q", text)
            for text, _ in zip(self.texts.values(), range(50), strict=False)
        )

    def rows_dated(self, pattern: re.Pattern[str]) -> set[int]:
        if self.is_dated:
            return {row for row, text in self.texts.items() if pattern.match(text)}
        if self.words & {"month", "quarter"}:
            months = 3 if "quarter" in self.words else 1
            numbered = {row: f"2000-{int(n) * months:02}" for row, n in self.numbers.items()}
            undated = (
                re.compile("2000" + pattern.pattern[pattern.pattern.find("-") :])
                if "-" in pattern.pattern
                else pattern
            )
            return {row for row, text in numbered.items() if undated.match(text)}
        return set()

    @cached_property
    def blob(self) -> str:
        """Its text other than numerals, folded, a cell to a line."""
        texts: Iterable[str] = self.texts.values()
        if self.texts and self.numbers:
            texts = (t for row, t in self.texts.items() if row not in self.numbers or t != self.values[row])
        return fold("\n".join(dict.fromkeys(texts)))

    @cached_property
    def n_distinct(self) -> int:
        return len(set(map(str, self.values)))

    def at(self, rows: Iterable[int]) -> list[float]:
        return [float(self.numbers[row]) for row in rows if row in self.numbers]

    @property
    def ends(self) -> tuple[int, int]:
        """The rows of the least number and the greatest."""
        return self._numbered_rows[self.floats.argmin()], self._numbered_rows[self.floats.argmax()]

    @cached_property
    def total(self) -> float:
        return float(self.floats.sum())


def _text_of(value: Any) -> str:
    if value is None or isinstance(value, int | float | Decimal):
        return ""
    return str(value) if isinstance(value, str | date) else write(value, ColumnEntry(), exact=True).text
