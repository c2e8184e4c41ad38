"""Superlatives, sort orders and aggregates that are not the query's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from otherwords.sql.checking.conditions import is_dated
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LEAST, MOST, any_of, pattern, stem
from otherwords.sql.meaning.statements import Query
from otherwords.sql.meaning.terms import Aggregate, Sort, Term, Window, columns_in

_SUPERLATIVE = re.compile(rf"(?<!\bat )(?:(?P<most>{any_of(MOST + ' leads led')})|{any_of(LEAST)})(?! of ¤)")
_SPAN = re.compile(
    rf"(?:(?P<most>{any_of(MOST + ' high')})|{any_of(LEAST + ' low')})(?: \w+){{0,4}}? (?:first|to (?:the )?{any_of(f'{MOST} {LEAST} high low')})"
)
_ORDER = re.compile(
    rf"(?P<down>{any_of('descending decreasing z_to_a reversed?(?:_alphabetical(?:ly)?|_chronological(?:ly)?)')})"
    rf"|{any_of('ascending increasing a_to_z alphabetical(?:ly)? chronological(?:ly)?')}"
)
_AVERAGE = pattern(r"averag\w+ mean(?!_that) avg")
_SUM = re.compile(r"(?<!\bin )(?<!\ba )\b(total|sum|combined)\b(?! (number|count|of ¤|amount of))")
_RANKS = re.compile(r"rank|position|place|rating|grade", re.I)


class Superlative(NamedTuple):
    match: re.Match[str]
    picks_one: bool
    """False for "the second highest" and "the top 3"."""

    @property
    def is_temporal(self) -> bool:
        return bool(
            re.match(
                r"oldest|youngest|newest|latest|earliest|\w+ recent", self.match.string[self.match.start() :]
            )
        )

    def direction_on(self, term: Term | None) -> int:
        """1 for the greatest value, -1 for the least, and 0 if it could be either."""
        word, direction = self.match[0].split()[0], 1 if self.match["most"] else -1
        dated = term is not None and is_dated(term) and getattr(term, "function", "") != "count"
        names = " ".join(column.name for column in columns_in(term)) if term else ""
        if word in ("oldest", "youngest", "newest"):
            is_age = re.search(r"(\b|_)age", names, re.I)
            return (
                (-direction if word == "newest" else direction)
                if is_age
                else (direction if word == "newest" else -direction)
                if dated
                else 0
            )
        if word in ("top", "bottom", "best", "worst", "leads", "led"):
            return direction if isinstance(term, Aggregate) and term.function in ("count", "sum") else 0
        is_rank = re.search("rank|position", names, re.I) and word in ("highest", "lowest")
        return 0 if is_rank or (dated and word in ("longest", "shortest")) else direction


def superlatives(summary: Summary, evidence: Evidence) -> Iterator[Superlative]:
    spans = {position for match in _SPAN.finditer(summary.prose) for position in range(*match.span())}
    for match in _SUPERLATIVE.finditer(summary.prose):
        lead, tail = summary.before(match.start()), summary.after(match.end())
        is_majority = match[0] == "most" and re.match(r" (of|are|have|were)\b", tail)
        if match.start() in spans or is_majority or stem(match[0]) in evidence.written_stems:
            continue
        is_counted = any(m.quantity for m in summary.within(range(match.end(), match.end() + 2)))
        is_plural = (
            is_counted
            or re.match(r"( [\w¤]+){0,4} (are|were|include)\b", tail)
            or re.search(r"\b(are|were|have) the $", lead)
        )
        is_ranked = re.search(r"(second|third|fourth|fifth|next|¤|among the|of the)[ -]$", lead)
        yield Superlative(match, not (is_plural or is_ranked))


def _sorts(evidence: Evidence) -> list[Sort]:
    return [
        sort for node in evidence.nodes if isinstance(node, Query | Window | Aggregate) for sort in node.order
    ]


def wrong_superlatives(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """The query picks one end, and the summary names only the other."""
    picked = [
        (n.argument, 1 if n.function == "max" else -1)
        for n in evidence.nodes
        if isinstance(n, Aggregate) and n.function in ("min", "max")
    ]
    picked += [
        (n.order[0].term, 1 if n.order[0].descending else -1)
        for n in evidence.nodes
        if isinstance(n, Query | Window) and n.order and (isinstance(n, Window) or n.limit)
    ]
    if not picked or any(getattr(node, "quantifier", None) for node in evidence.nodes):
        return
    words = list(superlatives(summary, evidence))
    ends = {(term, word.direction_on(term)) for word in words for term, _ in picked}
    for term, direction in picked:
        if len(words) > 1 and (term, -direction) in picked and not {(term, direction), (term, 0)} & ends:
            text = "The query picks both ends, but the summary says {} for both."
            yield Problem("wrong_superlative", text, summary.quote(words[0].match))
    for word in words:
        names_a_row = evidence.n_rows > 1 and any(
            m.cells and not m.support for m in summary.within(summary.clause(word.match.start()))
        )
        is_own = any(word.direction_on(term) in (0, direction) for term, direction in picked)
        if not is_own and not (names_a_row and word.picks_one and evidence.measures):
            meant = "greatest" if picked[0][1] > 0 else "least"
            yield Problem(
                "wrong_superlative",
                f"The summary says {{}}, but the query picks the {meant} value.",
                summary.quote(word.match),
            )


def wrong_orders(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    sorts = _sorts(evidence)
    said = [(match, lambda term, m=match: 1 if m["down"] else -1) for match in _ORDER.finditer(summary.prose)]
    said += [
        (match, Superlative(match, False).direction_on)
        for match in _SPAN.finditer(summary.prose)
        if not re.search(r"rang\w+ from (the |a )?$", summary.before(match.start()))
    ]
    if re.search(r"descending|reverse|decreasing", summary.prose):
        said = [pair for pair in said if not pair[0][0].startswith(("alpha", "chrono"))]
    for match, direction_on in said if sorts else ():
        if not any(direction_on(sort.term) in (0, 1 if sort.descending else -1) for sort in sorts):
            yield Problem(
                "wrong_order", "The summary says {}, but the query sorts the other way.", summary.quote(match)
            )


def wrong_aggregates(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    functions = {getattr(node, "function", "") for node in evidence.nodes if isinstance(node, Aggregate)}
    if not functions or not functions <= {"count", "sum", "avg", "min", "max"}:
        return
    operators = {getattr(node, "operator", "") for node in evidence.nodes}
    claims = []
    if "avg" not in functions and "/" not in operators:
        claims += _AVERAGE.finditer(summary.prose)
    if not functions & {"sum", "count"} and "+" not in operators:
        claims += _SUM.finditer(summary.prose)
    if (
        not functions & {"min", "max"}
        and not _sorts(evidence)
        and evidence.n_rows < 2
        and not any(getattr(n, "quantifier", None) for n in evidence.nodes)
    ):
        claims += [word.match for word in superlatives(summary, evidence)]
    if functions == {"count"} and evidence.n_rows < 2 and "+" not in operators:
        claims += re.finditer(r"\bsum\b", summary.prose)
    if (
        not functions & {"sum", "count"}
        and not evidence.written_stems & {"number", "num", "no", "count"}
        and not re.search(r"(averag\w+|mean|est|mum|most|least|max|min) (\w+ )?(number|count)", summary.prose)
    ):
        claims += re.finditer(r"^the (?:total )?(?:number|count) of", summary.prose)
    for match in claims:
        nearby = summary.within(summary.sentence(match.start()))
        is_name = stem(match[0]) in evidence.written_stems or (
            match[0].startswith("aver") and "avg" in evidence.written_stems
        )
        if not is_name and not any(
            mention.support & {"derived", "count"} for mention in nearby if evidence.n_rows > 1
        ):
            computed = " and ".join(sorted(function.upper() for function in functions))
            yield Problem(
                "wrong_aggregate",
                f"The summary says {{}}, but the query computes {computed}.",
                summary.quote(match),
            )
