"""Claims about how much there is: a cut result passed off as whole, some rows as none, or none as some."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LEAST, MOST, any_of, pattern

_HEDGES = r"""includ\w+ such_as like examples? instance e\.g some among others? more few first top sample
    partial\w* part_of truncated cut at_least etc so_on start\w* begin\w* of_(?:them|these|which|those) one_of
    limit\w* up_to showing shown? preview subset several"""
_ADMITS_MORE = re.compile(any_of(_HEDGES) + r"|…|\.\.\.")
_ADMITS_A_CUT = pattern(r"first more shown limit\w* cut sample of_¤+")
_RANKED = pattern(MOST, LEAST)
_COUNTS_ALL = re.compile(
    rf"{any_of('there_are there_were all only just exactly total_of found returned has have')} $|^ ?$"
)
_CHOSEN = pattern("top bottom first last these those them they shown listed among")
_ONLY = pattern("(?:only|just|exactly|all)_¤+")
_OPENING = r"(?:^|(?<=[.!?,:] ))"
_NONE = re.compile(
    rf"{_OPENING}(?:there (?:are|is|were|was) no\b|none\b(?! of)|nothing\b|nobody\b|the result is empty"
    r"|no (?:\w+ ){1,6}?(?:found|match\w*|exists?|returned)\b|the query (?:returned|found|gave) no\b)"
)
_SOME = re.compile(
    rf"{_OPENING}(?:(?:there (?:are|were) |(?:[\w']+ ){{0,2}}(?:found|returned|have|has) )?"
    r"(?:several|some|many|multiple|a few|a handful|a couple|a number of)\b|yes, there (?:are|is) (?!no|¤))"
)


def cut_counts(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """The number of rows given, stated as the number that there are."""
    is_sorted = evidence.query is not None and evidence.query.order
    is_top = is_sorted and (_RANKED.search(summary.prose) or not _ONLY.search(summary.prose))
    if not (evidence.is_cut or (evidence.is_limited and not is_top)):
        return
    if _ADMITS_A_CUT.search(summary.prose) or _states_total(summary, evidence):
        return
    why = "the result has more" if evidence.is_cut else "the query's limit was reached, so there may be more"
    for mention in summary.mentions:
        is_whole = (
            _COUNTS_ALL.search(summary.before(mention.start)) and summary.after(mention.end)[:4] != " of "
        )
        is_filter = "literal" in mention.support and summary.before(mention.start).endswith("exactly ")
        if _counts(mention, evidence.n_rows) and is_whole and not mention.cells and not is_filter:
            yield Problem(
                "cut_result", f"{{}} is only the number of rows given: {why}.", summary.quote(mention)
            )


def _counts(mention: Mention, number: int | None) -> bool:
    return "count" in mention.support and mention.quantity is not None and mention.quantity.value == number


def _states_total(summary: Summary, evidence: Evidence) -> bool:
    total = evidence.result.row_count if evidence.result and evidence.is_cut else None
    return any(_counts(mention, total) for mention in summary.mentions)


def admits_a_limit(summary: Summary) -> bool:
    """Whether the summary speaks of a chosen few: "the top 3", "these"."""
    return bool(_CHOSEN.search(summary.prose)) or any("count" in m.support for m in summary.mentions)


def limited_totals(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """The sum of the rows that a LIMIT kept, stated as the sum of all."""
    if not evidence.is_limited or admits_a_limit(summary) or any(m.is_cell for m in summary.mentions):
        return
    for mention in summary.mentions:
        if mention.quantity and any(mention.quantity.fits(column.total) for column in evidence.measures):
            text = "{} covers only the rows that the query's limit kept, and there may be more."
            yield Problem("cut_result", text, summary.quote(mention))


def cut_lists(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    if not evidence.is_cut or _states_total(summary, evidence) or _ADMITS_MORE.search(summary.prose):
        return
    telling = [m.rows for m in summary.mentions if m.is_cell and len(m.rows) < max(evidence.n_rows, 2)]
    is_top = evidence.query is not None and evidence.query.order and _RANKED.search(summary.prose)
    if telling and len(set().union(*telling)) == evidence.n_rows and not is_top:
        yield Problem(
            "cut_result", "The summary lists the rows given as if they were all, and there are more."
        )


def wrong_emptiness(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    if any(mention.cells or "count" in mention.support for mention in summary.mentions):
        return
    if evidence.found_nothing and (match := _SOME.search(summary.prose)):
        yield Problem(
            "wrong_emptiness", "The summary says {}, but the query found none.", summary.quote(match)
        )
    has_values = all(any(value not in (None, 0, "", "0") for value in c.values) for c in evidence.columns)
    if evidence.n_rows and has_values and (match := _NONE.search(summary.prose)):
        yield Problem(
            "wrong_emptiness", "The summary says {}, but the result has rows.", summary.quote(match)
        )
