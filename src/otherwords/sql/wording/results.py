"""The cells of a result in words, and the facts that hold for all of a long one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from itertools import pairwise
from typing import Any

from otherwords.sql.glossary import ColumnEntry
from otherwords.sql.meaning.scope import column_of, first_select
from otherwords.sql.meaning.statements import Query, Select
from otherwords.sql.meaning.terms import Call, Column, Term, aggregates_in
from otherwords.sql.result import Result
from otherwords.sql.wording import outputs, quantities
from otherwords.sql.wording.english import capitalised, enumerated, is_plural, listed
from otherwords.sql.wording.names import column_name, entry_for, is_label
from otherwords.sql.wording.values import Written, is_plain, write
from otherwords.sql.wording.voice import Voice

MAX_ROWS = 10
MAX_CELLS = 30
N_EXAMPLES = 3
_MAX_RANGES = 2
_MANY_NULLS = 3
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d{1,99})?")
_DAY = re.compile(r"start of (year|quarter|month|week|day).*")
_DATE_PART = re.compile(r"(?:start of )?(year|quarter|month|week|day|date|hour|weekday number)(?: of)?")


@dataclass
class Heading:
    label: str
    entry: ColumnEntry
    is_measure: bool = False
    is_number: bool = False
    """Whether its values are numbers even if they come as text, as many drivers send them."""
    is_day: bool = False


class Cells:
    def __init__(self, voice: Voice, result: Result, query: Query | None, labels: list[str]):
        self.voice, self.result = voice, result
        select = first_select(query)
        terms = [output.term for output in select.outputs] if select else []
        self.is_aligned = len(terms) == len(labels) == result.rows.width and not any(map(_is_star, terms))
        """Whether the result has one column for each output that the phrase names."""
        if self.is_aligned:
            is_one = select is query
            self.headings = [
                self._heading(term if is_one else None, label)
                for term, label in zip(terms, _shortened(terms, labels), strict=True)
            ]
        else:
            self.headings = [self._named(name, select) for name in _column_names(result, select)]

    def _heading(self, term: Term | None, label: str) -> Heading:
        inner = term.arguments[0] if isinstance(term, Call) and term.function == "round" else term
        is_percentage = inner and (quantities.as_percentage(inner) or quantities.share_in_percent(inner))
        entry = ColumnEntry(unit="%") if is_percentage else entry_for(term, self.voice.glossary)
        function = getattr(inner, "function", "")
        is_number = function in ("sum", "avg", "count", "share") or inner is not term or bool(entry.unit)
        return Heading(
            label, entry, bool(term and aggregates_in(term)), is_number, bool(_DAY.fullmatch(str(function)))
        )

    def _named(self, name: str, select: Select | None) -> Heading:
        sources = select.sources if select else ()
        source = next(
            (s for s in sources if s.table and s.table.column(name)),
            sources[0] if len(sources) == 1 else None,
        )
        column = column_of(source, name)
        return Heading(column_name(column, self.voice.glossary), entry_for(column, self.voice.glossary))

    def value(self, value: Any, column: int, kind: str = "cell", row: int | None = None) -> str:
        return self.voice.mark(self._written(value, column), kind, row, column)

    def _written(self, value: Any, column: int) -> Written:
        heading = self.headings[column]
        if heading.is_number and isinstance(value, str) and _NUMBER.fullmatch(value):
            value = Decimal(value)
        elif isinstance(value, datetime) and value.time() == time() and (heading.is_day or not value.tzinfo):
            value = value.date()
        return write(value, heading.entry, is_label=is_label(heading.label))

    def cells(self, row: int) -> list[str]:
        return [self.value(value, i, row=row) for i, value in enumerate(self.result.rows[row][:MAX_CELLS])]

    def sole(self) -> str:
        """The only value. At the end of a sentence, a comma or an `and` in it needs no quotes."""
        value = self.result.rows[0][0]
        written = self._written(value, 0)
        is_clear = written.before == written.after == '"' and is_plain(
            re.sub(r",|\b(and|or)\b", "x", written.text)
        )
        return self.voice.mark(Written(written.text) if is_clear else written, "cell", 0, 0)

    def _null(self, row: int, column: int) -> str:
        return self.voice.mark(Written("NULL"), "cell", row, column)

    def pairs(self, row: int) -> list[str]:
        """Each cell after its column's name."""
        return [
            f"no {heading.label} ({self._null(row, i)})" if value is None else f"{heading.label} {cell}"
            for i, (heading, value, cell) in enumerate(
                zip(self.headings, self.result.rows[row], self.cells(row), strict=False)
            )
        ]

    def labelled(self, row: int) -> str:
        """`name Joe, age 52 and country France`"""
        pairs = self._gathered(row, range(min(len(self.headings), MAX_CELLS)), self.pairs(row))
        n_more = len(self.headings) - MAX_CELLS
        return listed(pairs + [f"{self.voice.count(n_more, 'column_count')} more columns"] * (n_more > 0))

    def _gathered(self, row: int, columns: Sequence[int], pairs: list[str]) -> list[str]:
        """The pairs of `columns`. Three or more NULLs are said at once."""
        values = self.result.rows[row]
        known = [pairs[i] for i in columns if values[i] is not None]
        if len(columns) - len(known) < _MANY_NULLS or not known:
            return [pairs[i] for i in columns]
        return [*known, "several columns with no value"]

    def row(self, index: int) -> str:
        """`Joe`, `France (4)`, `Joe Dassin (age 41, country France)`."""
        cells, values = self.cells(index), self.result.rows[index]
        if len(cells) == 1:
            return cells[0]
        head, pairs = self._head(), self.pairs(index)
        is_text = all(isinstance(values[i], str) or self.headings[i].entry.label(values[i]) for i in head)
        first = " ".join(cells[i] for i in head) if is_text else " and ".join(pairs[i] for i in head)
        if len(head) == 1 and values[head[0]] is None:
            first = f"{self.headings[head[0]].label} {self._null(index, head[0])}"
        rest = [i for i in range(len(cells)) if i not in head]
        is_evident = len(rest) == 1 and (
            self.headings[rest[0]].is_measure or (self.is_aligned and len(cells) == 2)
        )
        if is_evident:
            last = rest[0]
            return f"{first} ({self._null(index, last) if values[last] is None else cells[last]})"
        return f"{first} ({', '.join(self._gathered(index, rest, pairs))})" if rest else first

    def _head(self) -> list[int]:
        """The columns that best name a row."""
        labels = [heading.label for heading in self.headings]
        for i, pair in enumerate(pairwise(labels)):
            if outputs.is_full_name(*pair):
                return [i, i + 1]
        keys = [i for i, heading in enumerate(self.headings) if not heading.is_measure] or [0]
        return [next((i for i in keys if labels[i].endswith(("name", "title"))), keys[0])]

    def rows(self, n_rows: int) -> str:
        rows = [self.row(index) for index in range(n_rows)]
        first = [row[0] for row in self.result.rows[:n_rows]]
        has_commas = (
            n_rows > 2
            and self.result.rows.width == 1
            and any("," in self._written(value, 0).text and not isinstance(value, str) for value in first)
        )
        return enumerated(rows) if has_commas else listed(rows)

    def n_to_state(self) -> int:
        """All the rows if they make a readable sentence; else a few; or none, if even one is too wide."""
        n_rows, width = len(self.result.rows), self.result.rows.width
        if n_rows <= MAX_ROWS and n_rows * width <= MAX_CELLS:
            return n_rows
        return min(n_rows, N_EXAMPLES, MAX_CELLS // 2 // width)

    def ranges(self) -> list[str]:
        """Sentences on the columns of amounts and dates. They need every row, so a cut result has none."""
        if self.result.truncated:
            return []
        first = self.result.rows[0]
        candidates = [
            column
            for column, heading in enumerate(self.headings)
            if not isinstance(first[column], str | bytes | bool | list | dict)
            and not heading.entry.values
            and not heading.label.startswith(("is ", "has "))
            and not (
                isinstance(first[column], int) and is_label(heading.label) and "year" not in heading.label
            )
        ]
        candidates.sort(key=lambda column: not self.headings[column].is_measure)
        return [text for column in candidates[:_MAX_RANGES] if (text := self._range(column))]

    def _range(self, column: int) -> str | None:
        n_nulls, low, high = self.result.rows.extent(column)
        name = f"the {self.headings[column].label}"
        if n_nulls == len(self.result.rows):
            return capitalised(f"{name} has no value (NULL) in any row.")
        if low is None or isinstance(low, str | bytes | bool):
            return None
        lowest, highest = self.value(low, column, "minimum"), self.value(high, column, "maximum")
        missing = (
            f", apart from {self.voice.count(n_nulls, 'nulls', column)} with no value" if n_nulls else ""
        )
        if low == high:
            return capitalised(f"{name} is {lowest} in every row{missing}.")
        return capitalised(f"{name} range{'s' * (not is_plural(name))} from {lowest} to {highest}{missing}.")


def _shortened(terms: list[Term], labels: list[str]) -> list[str]:
    """Beside its value, `the year of the order date` is just `year`, unless another column would be too."""
    parts = [_DATE_PART.fullmatch(term.function) if isinstance(term, Call) else None for term in terms]
    short = [
        part[1] if part and (" of " in label or label == "value") else label
        for part, label in zip(parts, labels, strict=True)
    ]
    uses = Counter(short)
    return [name if uses[name] == 1 else label for name, label in zip(short, labels, strict=True)]


def _is_star(term: Term) -> bool:
    return (isinstance(term, Column) and term.key == "*") or (
        isinstance(term, Call) and term.function == "except"
    )


def _column_names(result: Result, select: Select | None) -> list[str]:
    if len(result.columns) == result.rows.width:
        return list(result.columns)
    table = select.sources[0].table if select and len(select.sources) == 1 == len(select.outputs) else None
    if table and select and _is_star(select.outputs[0].term) and len(table.columns) == result.rows.width:
        return [column.name for column in table.columns]
    return [f"column {position}" for position in range(1, result.rows.width + 1)]
