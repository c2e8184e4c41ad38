"""The numbers of rows that a summary may rightly give."""

import re
from collections import Counter
from collections.abc import Iterator

from otherwords.sql.checking.cues import cue_of, holds
from otherwords.sql.checking.evidence import Evidence, stems
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.vocabulary import pattern

REST = pattern("more others? remaining rest further additional not_shown")

_LISTED_BEFORE = re.compile(r"\b(first|top|last|bottom|these|next|the|shown|showing) $")
_DISTINCT = pattern("different distinct unique")
_MISSING = pattern("no missing null empty without unknown blank not")


def counts(summary: Summary, mention: Mention, evidence: Evidence) -> Iterator[int]:
    """How many rows there are: in all, listed, left over, with one value, or past a threshold."""
    if (result := evidence.result) is None:
        return
    lead, tail = summary.before(mention.start), summary.after(mention.end)
    total = evidence.n_rows if result.row_count is None else result.row_count
    yield from (evidence.n_rows, total)
    if re.match(r" (columns?|fields?)", tail):
        yield result.rows.width
    if evidence.n_rows < 2:
        return
    if _LISTED_BEFORE.search(lead) or re.match(r" (of|are shown|shown)\b", tail):
        yield from _n_listed(summary, mention)
        yield min(_n_items(summary.after(mention.end, 10_000)), evidence.n_rows)
    if REST.search(f"{lead[-14:]} {tail[:20]}"):
        yield from (total - n for n in (*_n_listed(summary, mention), evidence.n_rows, 1))
    yield from _n_matching(summary, mention, evidence)
    for column in evidence.columns:
        if column.words & stems(tail[:30]) or _DISTINCT.search(tail[:30]):
            yield column.n_distinct
        if _MISSING.search(tail):
            yield column.values.count(None)


def _n_listed(summary: Summary, mention: Mention) -> Iterator[int]:
    """How many values of each column the sentence has, and the whole summary."""
    for mentions in (summary.within(summary.sentence(mention.start)), summary.mentions):
        labels = [other for other in mentions if other.cells and not other.quantity] or mentions
        yield from Counter(column for other in labels for column in other.cells).values()


def _n_items(words: str) -> int:
    """How many things a list has, leaving aside what is in brackets."""
    for _ in range(2):
        words = re.sub(r"\([^()]*\)", "", words)
    return 1 + len(re.findall(r",? and |[,;] ", words))


def _n_matching(summary: Summary, mention: Mention, evidence: Evidence) -> Iterator[int]:
    for other in summary.within(summary.around(mention)):
        if other is mention:
            continue
        if len(other.rows) > 1 or (other.cells and not evidence.measures):
            yield len(other.rows)
        if other.quantity and (cue := cue_of(summary, other)):
            bound = float(other.quantity.value)
            for column in evidence.measures:
                yield sum(holds(cue.operator, value, bound) for value in column.numbers.values())
