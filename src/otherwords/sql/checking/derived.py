"""Numbers that are not in the result but follow from it: totals, shares, differences and ratios.

Each kind is tried only where the wording calls for it, or almost any number would follow from something.
"""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from otherwords.sql.checking.cells import ResultColumn
from otherwords.sql.checking.counts import REST, counts
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.quantities import Quantity
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.units import SECONDS, seconds_in_unit
from otherwords.sql.checking.vocabulary import LESS, MORE, pattern, stem
from otherwords.sql.meaning.terms import Aggregate, Arithmetic

_TOTAL = pattern(
    r"total\w* sum\w* combin\w+ together overall altogether in_all across between_them collectively",
    r"add\w* all cover\w*",
)
_MEAN = pattern(r"averag\w+ mean avg typical\w* median per each ratio an?_(?:day|week|month|quarter|year)")
_CHANGE = pattern(
    MORE,
    LESS,
    r"""ahead behind above below over under
    gap differ\w+ margin lead\w* trail\w* up down increas\w+ decreas\w+ ris\w+
    rose gr[eo]w\w* f[ae]ll\w* drop\w* declin\w+ jump\w* gain\w* chang\w+ spread range apart beat\w* out\w+
    exceed\w* climb\w* dip\w* slip\w* short extra additional clear (?:up)?lift swing span\w* by_¤+""",
)
_SOME_ROWS = re.compile(r"\b(?:top|first|these|leading|(?P<bottom>bottom|last)) ¤")
_TIMES = re.compile(r" ?(?:x\b|×|times\b|-?fold\b)")
_YEARLY = pattern(r"annual\w* arr (?:an?|per)_year")
_MAX_ROWS_PAIRED = 12
_EARLIER_CHARACTERS = 400

Pair = tuple[float, float]


def named_rows(summary: Summary, span: range, but: Mention) -> list[int]:
    """The rows that a stretch of the summary points to."""
    found = [sorted(m.rows) for m in summary.within(span) if m is not but and len(m.rows) <= _MAX_ROWS_PAIRED]
    return list(dict.fromkeys(row for rows in found for row in rows))[:_MAX_ROWS_PAIRED]


def _is_rate(column: ResultColumn) -> bool:
    """Rates do not add up to a whole, so none has a share of it."""
    is_quotient = isinstance(column.term, Arithmetic) and column.term.operator == "/"
    return getattr(column.term, "function", "") == "avg" or (is_quotient and column.floats.max() <= 1)


def _adds_up(column: ResultColumn) -> bool:
    return getattr(column.term, "function", "") in ("count", "sum")


class Workings:
    """What one number of a summary may have been worked out as."""

    def __init__(self, summary: Summary, mention: Mention, quantity: Quantity, evidence: Evidence):
        self._summary, self._mention, self._quantity, self._evidence = summary, mention, quantity, evidence
        self._sentence = summary.around(mention)
        self._words, self._tail = summary.words(self._sentence), summary.after(mention.end)
        self.rows = named_rows(summary, self._sentence, mention)
        before = summary.sentence(max(0, summary.sentence(mention.start).start - 1))
        self._earlier = named_rows(summary, before[-_EARLIER_CHARACTERS:], mention)

    def of_all_rows(self) -> Iterator[float]:
        """These are wrong if the result is cut."""
        measures = self._evidence.measures if self._evidence.n_rows > 1 else []
        for column in measures:
            is_whole = re.search(r"\bof (the |your )?$", self._summary.before(self._mention.start))
            clause = self._summary.clause(self._mention.start)
            is_heading = re.match(r"[\w ]*:", self._tail)
            own = self._summary.within(range(clause.start, self._mention.end) if is_heading else clause)
            is_of_no_row = _adds_up(column) and not any(mention.is_cell for mention in own)
            if _TOTAL.search(self._words) or is_whole or is_of_no_row:
                yield column.total
            if _MEAN.search(self._words):
                yield column.total / len(column.numbers)
                yield from (
                    column.total / other.total for other in measures if other is not column and other.total
                )
            if "median" in self._words:
                yield float(np.median(column.floats))
            if self._quantity.is_percent and column.total and not _is_rate(column):
                parts = [*column.at(self.rows or self._earlier), *self._subtotals(column)]
                yield from (100 * part / column.total for part in parts)
        if self._quantity.is_percent and (n_rows := self._evidence.n_rows) > 1:
            yield from (
                100 * n / n_rows for n in counts(self._summary, self._mention, self._evidence) if n < n_rows
            )

    def of_some_rows(self) -> Iterator[float]:
        is_sum = _TOTAL.search(self._words) or REST.search(self._words) or _SOME_ROWS.search(self._words)
        for column in self._evidence.measures:
            if is_sum and not self._quantity.is_percent:
                yield from self._subtotals(column)
            yield from self._in_other_units(column)
            across = list(self._across(column))
            yield from (value for pair in (*self._pairs(column), *across) for value in self._compared(*pair))
            if self._is_whole(column) and self._quantity.is_plain:
                yield from (whole - part for whole, part in across)
            if _MEAN.search(self._words) and not self._quantity.is_percent:
                yield from (one / other for one, other in across if other)

    def _is_whole(self, column: ResultColumn) -> bool:
        """Whether it counts all the rows, beside a column that counts some: the rest can then be stated."""
        terms = [c.term for c in self._evidence.measures if c is not column]
        is_tally = column.term == Aggregate("count", None)
        return is_tally and all(getattr(term, "function", "") in ("count", "sum") for term in terms)

    def _in_other_units(self, column: ResultColumn) -> Iterator[float]:
        said = SECONDS.get(stem(unit[1])) if (unit := re.match(r" ?([a-z]+)", self._tail)) else None
        for row in self.rows or [0]:
            own = seconds_in_unit(column, row)
            sizes = [own] if own else [SECONDS[word] for word in column.words & SECONDS.keys()]
            factors = [size / said for size in sizes if said and size != said]
            yield from (value * factor for factor in factors for value in column.at([row]))
        if _YEARLY.search(self._tail) and column.words & {"mrr", "monthl"}:
            yield from (12 * value for value in column.at(self.rows or [0]))

    def _compared(self, one: float, other: float) -> Iterator[float]:
        start, is_percent = self._mention.start, self._quantity.is_percent
        if _CHANGE.search(self._words) or re.search(
            r"[+-]", self._summary.text[max(0, start - 1) : start + 1]
        ):
            if not is_percent or re.match(r" ?(points?|pp)", self._tail):
                yield one - other
                if re.match(r" ?(percentage )?points?", self._tail):
                    yield 100 * (one - other)
            if is_percent and other:
                yield 100 * (one - other) / other
        if other and is_percent and re.search(r"\bof\b|rate|share", self._words):
            yield 100 * one / other
        if other and (_TIMES.match(self._tail) or self._quantity.is_word):
            yield one / other

    def _subtotals(self, column: ResultColumn) -> list[float]:
        """Of the rows named, of the first few, and of all the others."""
        summary, mention = self._summary, self._mention
        groups = self.rows or self._earlier, named_rows(summary, summary.clause(mention.start), mention)
        sums = [sum(column.at(rows)) for rows in groups if len(rows) > 1]
        if some := _SOME_ROWS.search(self._words):
            ranked = np.sort(column.floats)[:: 1 if some["bottom"] else -1]
            sizes = [
                m.quantity.value for m in summary.within(self._sentence) if m.quantity and m.quantity.is_plain
            ]
            sums += [float(ranked[: int(size)].sum()) for size in sizes if 1 < size <= len(ranked)]
        if REST.search(self._words) and self._evidence.n_rows > 1 and not self._evidence.is_cut:
            so_far = sum(column.at(named_rows(summary, range(mention.start), mention)))
            sums += [column.total - part for part in (*sums, so_far) if part]
        return sums

    def _pairs(self, column: ResultColumn) -> list[Pair]:
        """Values of one column that the sentence may be comparing, each pair both ways round."""
        rows, known = self.rows, list(column.numbers)
        if len(known) < 2:
            return []
        pairs = list(combinations(rows, 2))
        if len(rows) < 2:
            pairs += [
                (row, other) for row in rows for other in (row - 1, row + 1, *column.ends, *self._earlier)
            ]
        if not rows:
            pairs += [
                column.ends,
                (known[0], known[-1]),
                *combinations(self._earlier, 2),
                *pairwise(known[:3]),
            ]
        found = [
            (values[0], values[1]) for pair in pairs if len(values := column.at(dict.fromkeys(pair))) == 2
        ]
        found += [(value, column.total / len(known)) for value in column.at(rows) if len(rows) == 1]
        return found + [(other, one) for one, other in found]

    def _across(self, column: ResultColumn) -> Iterator[Pair]:
        """This column's value and another's, in one row."""
        for other in self._evidence.measures:
            for row in self.rows or self._earlier or [0]:
                if other is not column and row in column.numbers and row in other.numbers:
                    yield float(column.numbers[row]), float(other.numbers[row])
