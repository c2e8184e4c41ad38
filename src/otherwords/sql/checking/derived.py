"""Numbers that are not in the result but follow from it: counts, totals, shares and differences.

Each kind is tried only where the wording calls for it, or almost any number would follow from something.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, combinations, islice, pairwise
from statistics import median

from otherwords.sql.checking.cells import ResultColumn
from otherwords.sql.checking.cues import cue_of, holds
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.vocabulary import LESS, MORE, pattern

TOTAL = pattern(
    r"total\w* sum\w* combin\w+ together overall altogether in_all across between_them collectively add\w* all"
)
_MEAN = pattern(r"averag\w+ mean avg typical\w* median per each")
_CHANGE = pattern(
    rf"{MORE} {LESS} ahead behind above below gap differ\w+ margin lead\w* trail\w* up down increas\w+ decreas\w+ ris\w+ rose "
    r"gr[eo]w\w* f[ae]ll\w* drop\w* declin\w+ jump\w* gain\w* chang\w+ spread range apart beat\w* out\w+ exceed\w* "
    r"climb\w* dip\w* slip\w* short extra additional"
)
_TIMES = re.compile(r" ?(?:[x×]\b|×|times\b|-?fold\b)")
_REST = pattern(r"more others? remaining rest further additional not_shown")
_MAX_ROWS_PAIRED = 12


def named_rows(summary: Summary, span: range, but: Mention) -> list[int]:
    """The rows that a stretch of the summary points to."""
    found = [
        sorted(m.rows) for m in summary.within(span) if m is not but and 0 < len(m.rows) <= _MAX_ROWS_PAIRED
    ]
    return list(dict.fromkeys(row for rows in found for row in rows))[:_MAX_ROWS_PAIRED]


def counts(summary: Summary, mention: Mention, evidence: Evidence) -> Iterator[int]:
    """How many rows there are: in all, listed, left over, with one value, or past a threshold."""
    result, sentence = evidence.result, summary.sentence(mention.start)
    if result is None:
        return
    lead, tail = summary.before(mention.start), summary.after(mention.end)
    yield from {evidence.n_rows, evidence.n_rows if result.row_count is None else result.row_count}
    if re.match(r" (columns?|fields?)", tail):
        yield result.rows.width
    if evidence.n_rows < 2:
        return
    listed = {
        len(summary.within(span)) and n
        for span in (sentence, range(len(summary.text)))
        for n in _n_listed(summary, span)
    }
    if re.search(r"\b(first|top|last|bottom|these|next|the|shown|showing) $", lead) or re.match(
        r" (of|are shown|shown)\b", tail
    ):
        yield from listed
        yield min(_n_items(summary.after(mention.end, 10_000)), evidence.n_rows)
    if _REST.search(f"{lead[-14:]} {tail[:20]}"):
        yield from ((result.row_count or evidence.n_rows) - n for n in (*listed, evidence.n_rows, 1))
    neighbours = [other for other in summary.within(sentence) if other is not mention]
    yield from (
        len(other.rows)
        for other in neighbours
        if len(other.rows) > 1 or (other.cells and not evidence.measures)
    )
    for column in evidence.columns:
        if (
            column.words & set(re.findall(r"\w+", tail[:30]))
            or re.search(r"different|distinct|unique", tail[:30])
            or any(w in tail[:30] for w in column.words if len(w) > 2)
        ):
            yield len(set(map(str, column.values)))
        if re.search(r"\b(no|missing|null|empty|without|unknown|blank|not)\b", tail):
            yield sum(value is None for value in column.values)
    for other in neighbours:
        if other.quantity and (cue := cue_of(summary, other)):
            for column in evidence.measures:
                yield sum(
                    holds(cue.operator, value, other.quantity.value) for value in column.numbers.values()
                )


def _n_items(words: str) -> int:
    """How many things a list has, leaving aside what is in brackets."""
    for _ in range(2):
        words = re.sub(r"\([^()]*\)", "", words)
    return 1 + len(re.findall(r",? and |[,;] ", words))


def _n_listed(summary: Summary, span: range) -> list[int]:
    by_column = Counter(column for m in summary.within(span) if m.quantity is None for column in m.cells)
    return list(by_column.values()) or list(
        Counter(c for m in summary.within(span) for c in m.cells).values()
    )


def totals(summary: Summary, mention: Mention, evidence: Evidence) -> Iterator[float]:
    """What holds for the whole result, and so not for one that is cut."""
    words = summary.words(summary.sentence(mention.start))
    for column in evidence.measures if evidence.n_rows > 1 else ():
        if TOTAL.search(words) or re.search(r"\bof (the )?$", summary.before(mention.start)):
            yield column.total
        if _MEAN.search(words):
            yield column.total / len(column.numbers)
            yield from (
                column.total / other.total
                for other in evidence.measures
                if other is not column and other.total
            )
        if "median" in words:
            yield median(map(float, column.numbers.values()))


def combinations_of_rows(summary: Summary, mention: Mention, evidence: Evidence) -> Iterator[float]:
    sentence = summary.sentence(mention.start)
    words, rows = summary.words(sentence), named_rows(summary, sentence, mention)
    quantity = mention.quantity
    assert quantity is not None
    earlier = named_rows(summary, summary.sentence(max(0, sentence.start - 1)), mention)
    is_ratio = bool(_TIMES.match(summary.after(mention.end))) or quantity.is_word
    for column in evidence.measures:
        groups = list(_sums(summary, mention, column, rows or earlier))
        pairs = _pairs(column, rows, earlier) + [
            (a, b) for a, b in _across(evidence, column, rows or earlier or [0])
        ]
        if quantity.is_percent:
            own = [float(column.numbers[row]) for row in rows or earlier if row in column.numbers]
            if column.total and not evidence.is_cut:
                yield from (100 * part / column.total for part in (*own, *groups))
            yield from (
                100 * one / other for one, other in pairs if other and re.search(r"\bof\b|rate|share", words)
            )
        elif TOTAL.search(words) or _REST.search(words) or re.search(r"\b(top|first|bottom|last) ¤", words):
            yield from groups
        if (
            _CHANGE.search(words)
            or summary.text[mention.start - 1 : mention.start + 1].strip(" (")[:1] in "+-"
        ):
            for one, other in pairs:
                if not quantity.is_percent or re.match(r" ?(points?|pp)", summary.after(mention.end)):
                    yield abs(one - other)
                if quantity.is_percent and other:
                    yield abs(100 * (one - other) / other)
        if is_ratio or (re.search(r"\b(per|each|averag\w+|ratio)\b", words) and not quantity.is_percent):
            yield from (
                one / other
                for one, other in (pairs if is_ratio else _across(evidence, column, rows or [0]))
                if other
            )
    if quantity.is_percent and evidence.n_rows > 1 and not evidence.is_cut:
        yield from (
            100 * n / evidence.n_rows for n in counts(summary, mention, evidence) if n < evidence.n_rows
        )


def _sums(summary: Summary, mention: Mention, column: ResultColumn, rows: list[int]) -> Iterator[float]:
    """Of the rows named, of the first few, and of all the others."""
    words = summary.words(summary.sentence(mention.start))
    in_clause = named_rows(summary, summary.clause(mention.start), mention)
    parts = [
        sum(float(column.numbers.get(row, 0)) for row in group)
        for group in (rows, in_clause)
        if len(group) > 1
    ]
    if re.search(r"\b(top|first|bottom|last|these|leading) ", words):
        ranked = sorted(map(float, column.numbers.values()), reverse=not re.search("bottom|last", words))
        sizes = [m.quantity.value for m in summary.within(summary.sentence(mention.start)) if m.quantity]
        parts += [total for size, total in enumerate(islice(accumulate(ranked), 100), 1) if size in sizes]
    yield from parts
    if _REST.search(words):
        everything = named_rows(summary, range(mention.start), mention)
        parts.append(sum(float(column.numbers.get(row, 0)) for row in everything))
        yield from (column.total - part for part in parts)


def _pairs(column: ResultColumn, rows: list[int], earlier: list[int]) -> list[tuple[float, float]]:
    """Values that a sentence may be comparing, each pair both ways round."""
    if len(column.numbers) < 2:
        return []
    pairs = [*combinations(rows, 2)]
    if len(rows) < 2:
        known = list(column.numbers)
        ends = min(known, key=column.numbers.__getitem__), max(known, key=column.numbers.__getitem__)
        pairs += [(row, other) for row in rows for other in (row - 1, row + 1, *ends, *earlier)]
        pairs += (
            [] if rows else [ends, (known[0], known[-1]), *combinations(earlier, 2), *pairwise(known[:3])]
        )
    values = [
        (float(column.numbers[a]), float(column.numbers[b]))
        for a, b in pairs
        if a != b and {a, b} <= column.numbers.keys()
    ]
    values += [
        (float(column.numbers[row]), column.total / len(column.numbers))
        for row in rows[:1]
        if row in column.numbers and len(rows) == 1
    ]
    return values + [(other, one) for one, other in values]


def _across(evidence: Evidence, column: ResultColumn, rows: list[int]) -> Iterator[tuple[float, float]]:
    for other in evidence.measures:
        for row in rows:
            if other is not column and row in column.numbers and row in other.numbers:
                yield float(column.numbers[row]), float(other.numbers[row])
