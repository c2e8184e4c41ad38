"""Claims about how much there is: a cut result passed off as whole, and rows passed off as none."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LEAST, MOST, pattern
from otherwords.sql.meaning.terms import Literal

_ADMITS_MORE = pattern(
    r"includ\w+ such_as like examples? instance e\.g some among others? more few first top sample partial\w* "
    r"truncated cut at_least etc so_on start\w* begin\w* of_(?:them|these|which|those) one_of limit\w* up_to "
    r"showing shown? preview subset several"
)
_RANKED = pattern(f"{MOST} {LEAST}")
_WHOLE_COUNT = re.compile(
    r"\b(there (are|were|is)( only| just| exactly)?|all|only|total of|found|returned|exactly|has|have) $|^ ?$"
)
_NONE = re.compile(
    r"(?:^|(?<=[.!?,] ))(?:there (?:are|is|were|was) no\b|none\b(?! of)|nothing\b|nobody\b|no (?!\w+,)(?:\w+ ){1,6}?"
    r"(?:found|match\w*|exists?|returned)\b|the (?:query|search) (?:returned|found|gave) no\b|the result is empty)"
)


def cut_results(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    result, query = evidence.result, evidence.query
    if result is None or not evidence.n_rows:
        return
    is_limited = query is not None and query.limit == Literal(evidence.n_rows) and evidence.n_rows > 1
    if not (result.truncated or is_limited):
        return
    counts = [m for m in summary.mentions if m.quantity and m.quantity.is_plain and "count" in m.support]
    states_total = result.truncated and any(
        m.quantity and m.quantity.value == result.row_count for m in counts
    )
    for mention in counts:
        words = summary.words(summary.sentence(mention.start))
        is_whole = (
            _WHOLE_COUNT.search(summary.before(mention.start))
            and not mention.cells
            and not summary.after(mention.end).startswith(" of ")
        )
        is_admitted = re.search(r"\b(first|more|shown|limit\w*|cut|sample|of ¤)", summary.prose) or (
            is_limited and _RANKED.search(words)
        )
        if (
            mention.quantity
            and mention.quantity.value == evidence.n_rows
            and is_whole
            and not is_admitted
            and not states_total
            and (result.truncated or not query or not query.order)
        ):
            more = (
                "the result has more"
                if result.truncated
                else "the query's limit was reached, so there may be more"
            )
            yield Problem(
                "cut_result", f"{{}} is only the number of rows given: {more}.", summary.quote(mention)
            )
            return
    listed = {
        row
        for m in summary.mentions
        if m.cells and not m.support
        for row in m.rows
        if len(m.rows) < max(evidence.n_rows, 2)
    }
    is_sorted_top = query is not None and bool(query.order) and bool(_RANKED.search(summary.prose))
    if (
        result.truncated
        and len(listed) == evidence.n_rows
        and not (
            states_total
            or is_sorted_top
            or _ADMITS_MORE.search(summary.prose)
            or "…" in summary.text
            or "..." in summary.text
        )
    ):
        yield Problem(
            "cut_result", "The summary lists the rows given as if they were all, and the result has more."
        )


def wrong_emptiness(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    if not evidence.n_rows or any(
        mention.cells or "count" in mention.support for mention in summary.mentions
    ):
        return
    has_values = all(
        any(value not in (None, 0, "", "0", False) for value in column.values[:100])
        for column in evidence.columns
    )
    if has_values and (match := _NONE.search(summary.prose)):
        yield Problem(
            "wrong_emptiness", "The summary says {}, but the result is not empty.", summary.quote(match)
        )
