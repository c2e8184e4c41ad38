"""Superlatives and sort orders that are not the query's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from otherwords.sql.checking.conditions import is_dated
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.units import is_duration
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LEAST, MOST, any_of, pattern, stem
from otherwords.sql.meaning.statements import Query
from otherwords.sql.meaning.terms import Aggregate, Literal, Sort, Subquery, Term, Window, columns_in

_SUPERLATIVE = re.compile(
    rf"(?<!\bat )(?:(?P<most>{any_of(MOST, 'leads led')})|{any_of(LEAST)})(?! of ¤|(?<=minimum) ¤)"
)
_NOT_SUPERLATIVES = "interest request invest harvest contest protest suggest forest manifest honest modest"
# These name one end, but do not say which.
_EITHER_END = re.compile(
    r"(?P<most>(?:(?<=finished )|(?<=came )|(?<=ranks )|(?<=ranked ))(?:first|last)\b"
    rf"|(?:(?<=the )|(?<='s )|(?<=is ))(?!{any_of(MOST, LEAST, _NOT_SUPERLATIVES)})[a-z]{{3,}}(?<!w)est\b"
    r"|\b(?:slowest|fastest|quickest)\b)"
)
_SKIPS = pattern(r"second third fourth fifth next runner\S* after skip\w* offset page these")
_GOOD = re.compile("conver|revenue|sale|score|rating|profit|win|goal")
# "The most punctual" has the least delay.
_OF_QUALITY = re.compile(
    r"(most|least)[ -](?!expensive|frequent|recent|active|profitable|valuable|productive|successful|total)"
    r"\w+(ual|ent|ive|[ai]ble|ful|ic)\b"
)
_END_FIRST = re.compile(
    rf"(?:(?P<most>{any_of(MOST, 'high')})|{any_of(LEAST, 'low')})(?: \w+){{0,4}}? "
    rf"(?:first|to (?:the )?{any_of(MOST, LEAST, 'high low')})"
)
_BY_NATURE = r"(?<!last_)(?:alphabetical|chronological)(?:ly)?\b(?!_last)"
_ORDER = re.compile(
    rf"(?P<most>{any_of(f'descending decreasing z_to_a reversed?_{_BY_NATURE}')})"
    rf"|{any_of('ascending increasing a_to_z', _BY_NATURE)}"
)


class Superlative(NamedTuple):
    match: re.Match[str]
    picks_one: bool = False
    """False for "the second highest" and "the top 3"."""

    @property
    def is_temporal(self) -> bool:
        ahead = self.match.string[self.match.start() : self.match.end() + 7]
        return bool(re.match(r"oldest|youngest|newest|latest|earliest|\w+ recent", ahead))

    @property
    def is_undirected(self) -> bool:
        return self.match.re is _EITHER_END or bool(_OF_QUALITY.match(self.match.string, self.match.start()))

    def direction_on(self, term: Term | None) -> int:
        """1 for the greatest value, -1 for the least, and 0 if it could be either."""
        word, direction = self.match[0].split()[0], 1 if self.match["most"] else -1
        names = " ".join(column.key for column in columns_in(term)) if term else ""
        if word in ("oldest", "youngest", "newest"):
            on_age = 1 if word == "oldest" else -1
            return on_age if re.search(r"(\b|_)age", names) else -on_age * is_dated(term)
        is_of_growth = re.match(r"[ -](grow|ris|sell)", self.match.string[self.match.end() :][:5])
        if word in ("fastest", "quickest", "slowest") and not is_of_growth:
            return (1 if word == "slowest" else -1) * (is_duration(term) - ("speed" in names))
        if self.is_undirected:
            return 0
        if word in ("top", "bottom", "best", "worst", "leads", "led"):
            is_tally = getattr(term, "function", "") in ("count", "sum") and word not in ("best", "worst")
            return direction if is_tally or _GOOD.search(names) else 0
        is_rank = re.search("rank|position", names) and word in ("highest", "lowest")
        return 0 if is_rank or (is_dated(term) and word in ("longest", "shortest")) else direction


def superlatives(summary: Summary, evidence: Evidence) -> Iterator[Superlative]:
    orders = {position for match in _END_FIRST.finditer(summary.prose) for position in range(*match.span())}
    for match in (*_SUPERLATIVE.finditer(summary.prose), *_EITHER_END.finditer(summary.prose)):
        lead, tail = summary.before(match.start()), summary.after(match.end())
        is_majority = match[0] == "most" and re.match(r" (of|are|have|were)\b", tail)
        is_minutes = match[0] == "min" and lead.endswith("¤ ")
        if match.start() in orders or is_minutes or is_majority or stem(match[0]) in evidence.written_stems:
            continue
        is_counted = any(mention.quantity for mention in summary.within(range(match.end(), match.end() + 2)))
        is_plural = re.match(r"( [\w¤]+){0,4} (are|were|include)\b", tail) or re.search(
            r"\b(are|were) the $", lead
        )
        is_ranked = re.search(
            r"(second|third|fourth|fifth|next|¤|(among|of|have|than|above|below) the)[ -]$", lead
        )
        yield Superlative(match, not (is_counted or is_plural or is_ranked))


def _direction(sort: Sort) -> int:
    return 1 if sort.descending else -1


def ends_picked(evidence: Evidence) -> list[tuple[Term | None, int]]:
    """Each value whose greatest (1) or least (-1) the query picks out."""
    extremes = [node for node in evidence.of_type(Aggregate) if node.function in ("min", "max")]
    ranked: list[Query | Window] = [query for query in evidence.of_type(Query) if query.limit]
    sorts = [node.order[0] for node in (*ranked, *evidence.of_type(Window)) if node.order]
    picked = [(node.argument, 1 if node.function == "max" else -1) for node in extremes]
    return picked + [(sort.term, _direction(sort)) for sort in sorts]


def has_quantifier(evidence: Evidence) -> bool:
    """`> ALL (...)` may be said with a superlative that the query does not have."""
    return any(subquery.quantifier for subquery in evidence.of_type(Subquery))


def wrong_superlatives(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """The query picks one end, and the summary names the other."""
    picked = ends_picked(evidence)
    words = list(superlatives(summary, evidence)) if picked and not has_quantifier(evidence) else []
    for term, direction in picked if len(words) > 1 else ():
        if (term, -direction) in picked and all(word.direction_on(term) == -direction for word in words):
            text = "The query picks both ends, but the summary says {} for both."
            yield Problem("wrong_superlative", text, summary.quote(words[0].match))
    for word in words:
        names_a_row = any(mention.is_cell for mention in summary.within(summary.clause(word.match.start())))
        ranks_the_result = names_a_row and word.picks_one and evidence.n_rows > 1 and evidence.measures
        if not ranks_the_result and all(word.direction_on(term) == -direction for term, direction in picked):
            meant = "greatest" if picked[0][1] > 0 else "least"
            text = f"The summary says {{}}, but the query picks the {meant} value."
            yield Problem("wrong_superlative", text, summary.quote(word.match))


def skipped_leaders(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """With OFFSET, the first row given is not the highest."""
    query = evidence.query
    if query and query.order and query.offset not in (None, Literal(0)) and not _SKIPS.search(summary.prose):
        for word in superlatives(summary, evidence):
            if word.picks_one:
                text = "The summary says {}, but the query skips the first rows."
                yield Problem("wrong_superlative", text, summary.quote(word.match))


def wrong_orders(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    sorts = evidence.of_type(Sort)
    said = list(_ORDER.finditer(summary.prose))
    if any(match["most"] for match in said):  # "in descending alphabetical order"
        said = [match for match in said if not re.fullmatch(_BY_NATURE, match[0])]
    for match in (*said, *_END_FIRST.finditer(summary.prose)) if sorts else ():
        is_range = re.search(r"rang\w+ from (the |a )?$", summary.before(match.start()))
        if not is_range and all(Superlative(match).direction_on(s.term) == -_direction(s) for s in sorts):
            text = "The summary says {}, but the query sorts the other way."
            yield Problem("wrong_order", text, summary.quote(match))
