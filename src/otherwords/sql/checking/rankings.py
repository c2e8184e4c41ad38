"""Claims about how the rows stand to one another: which is highest, which is ahead, what rose."""

import re
from collections.abc import Iterator

from otherwords.sql.checking.cells import ResultColumn
from otherwords.sql.checking.conditions import is_dated
from otherwords.sql.checking.evidence import Evidence, stems
from otherwords.sql.checking.extremes import Superlative, superlatives
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LESS, MORE, any_of

_AHEAD = r"ahead_of beats? outsold outsells outperform\w* outnumber\w* exceed\w*"
_BETWEEN_ROWS = re.compile(
    rf"(?:(?P<more>{any_of(MORE)})|{any_of(LESS)})(?: [\w'¤-]+){{0,4}}? than|(?P<ahead>{any_of(_AHEAD)})|{any_of('behind trails trailed')}"
)
_RISES = r"rose ris(?:es?|en|ing) gr[eo]w(?:s|n|ing)? increas\w+ climb\w* jump\w* up(?!_to)"
_FALLS = r"fell fall(?:s|en|ing)? drop\w* decreas\w+ declin\w+ down dip\w* slip\w* shr[aiu]nk\w*"
_TREND = re.compile(rf"(?P<rises>{any_of(_RISES)})|{any_of(_FALLS)}")


def _measures_meant(summary: Summary, span: range, evidence: Evidence) -> list[ResultColumn]:
    """Those that a stretch names or gives a value of; failing that, all."""
    said = stems(summary.words(span))
    valued = [
        evidence.columns[i] for mention in summary.within(span) if mention.quantity for i in mention.cells
    ]
    return [c for c in evidence.measures if c.words & said or c in valued] or evidence.measures


def _subject(summary: Summary, position: int) -> Mention | None:
    """The row that the clause at `position` is about."""
    clause, sentence = summary.clause(position), summary.sentence(position)
    own = [m for m in summary.within(clause) if m.cells and not m.support]
    if re.search(r"\b(after|behind|than|except|besides|among|of the|in the) ¤", summary.words(clause)):
        return None
    if not own and re.match(r", (the|with|which|who|at|making)\b", summary.words(clause)):
        own = [m for m in summary.within(range(sentence.start, position)) if m.cells and not m.support][-1:]
    return min(own, key=lambda m: (m.quantity is not None, abs(m.start - position)), default=None)


def wrong_leaders(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    if evidence.n_rows < 2 or not evidence.measures:
        return
    for word in superlatives(summary, evidence):
        subject = _subject(summary, word.match.start())
        if subject is None or not word.picks_one or _describes_a_column(summary, word, evidence):
            continue
        columns = _measures_meant(summary, summary.clause(word.match.start()), evidence)
        if word.is_temporal and not any(
            c.words & {"age", "ag"} or (c.term and is_dated(c.term)) for c in columns
        ):
            continue
        if not any(_is_extreme(column, subject, word) for column in columns):
            text = f'{{}} is not true of "{summary.quote(subject)}": another row goes further.'
            yield Problem("wrong_superlative", text, summary.quote(word.match))
        elif (
            evidence.is_cut
            and not _is_sorted_for(word, columns, evidence)
            and not re.search(
                r"\b(shown|first|these|listed|sample)\b", summary.words(summary.sentence(subject.start))
            )
        ):
            yield Problem(
                "cut_result",
                "{} holds for the rows given, and the result has more.",
                summary.quote(word.match),
            )


def _describes_a_column(summary: Summary, word: Superlative, evidence: Evidence) -> bool:
    """In a result of maxima, every row has "a highest price"."""
    return any(getattr(node, "function", "") in ("min", "max") for node in evidence.nodes) or any(
        getattr(node, "partition", ()) for node in evidence.nodes
    )


def _is_extreme(column: ResultColumn, subject: Mention, word: Superlative) -> bool:
    direction = word.direction_on(column.term)
    best = (max if direction > 0 else min)(column.numbers.values())
    return direction == 0 or any(column.numbers.get(row) == best for row in subject.rows)


def _is_sorted_for(word: Superlative, columns: list[ResultColumn], evidence: Evidence) -> bool:
    order = evidence.query.order if evidence.query else ()
    return bool(order) and word.direction_on(order[0].term) != (-1 if order[0].descending else 1)


def wrong_row_comparisons(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    for match in _BETWEEN_ROWS.finditer(summary.prose) if evidence.n_rows > 1 else ():
        sentence = summary.sentence(match.start())
        labels = [m for m in summary.within(sentence) if len(m.rows) == 1 and not _is_amount(m, evidence)]
        left = [m for m in labels if m.end <= match.start()]
        right = [
            m
            for m in labels
            if m.start >= match.end()
            and re.fullmatch(r" (in |for |that of |the )?\W?", summary.prose[match.end() : m.start])
        ]
        if not left or not right or re.search(r"\b(not|no)\b|n't", summary.before(match.start(), 20)):
            continue
        [one], [other] = left[-1].rows, right[0].rows
        is_more = bool(match["more"] or match["ahead"])
        columns = [
            c
            for c in _measures_meant(summary, sentence, evidence)
            if {one, other} <= c.numbers.keys() and not (c.term and is_dated(c.term))
        ]
        if (
            columns
            and one != other
            and not any(
                c.numbers[one] != c.numbers[other] and (c.numbers[one] > c.numbers[other]) == is_more
                for c in columns
            )
        ):
            text = f'{{}} is not how "{summary.quote(left[-1])}" stands to "{summary.quote(right[0])}".'
            yield Problem("wrong_comparison", text, summary.quote(match))


def _is_amount(mention: Mention, evidence: Evidence) -> bool:
    return mention.quantity is not None and (
        bool(mention.support - {"literal"}) or all(evidence.columns[i].is_measure for i in mention.cells)
    )


def wrong_trends(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    for match in _TREND.finditer(summary.prose) if evidence.n_rows else ():
        sentence = summary.sentence(match.start())
        following = _TREND.search(summary.prose, match.end(), sentence.stop)
        changes = _changes(
            summary, match, range(match.end(), following.start() if following else sentence.stop), evidence
        )
        if changes and all(change <= 0 if match["rises"] else change >= 0 for change in changes):
            yield Problem("wrong_comparison", "{} is not the way that the values move.", summary.quote(match))


def _changes(summary: Summary, match: re.Match[str], span: range, evidence: Evidence) -> list[float]:
    """The changes that a word such as "rose" may be about."""
    amounts = [m for m in summary.within(span) if m.cells and _is_amount(m, evidence)]
    ends = {
        way: [
            m.quantity.value
            for m in amounts
            if m.quantity and re.search(rf"\b{way} (about )?$", summary.before(m.start))
        ]
        for way in ("from", "to")
    }
    if ends["from"] and ends["to"]:
        return [float(ends["to"][0] - ends["from"][0])]
    periods = [
        c for c in evidence.columns if c.is_dated or (c.numbers and c.words & {"year", "month", "quarter"})
    ]
    clause = summary.clause(match.start())
    near = range(
        summary.sentence(match.start()).start
        if not summary.within(clause) or clause.start < match.start() < clause.start + 4
        else clause.start,
        min(span.stop, clause.stop),
    )
    rows = [min(m.rows) for m in summary.within(near) if len(m.rows) == 1 and not m.support - {"literal"}]
    if len(periods) != 1 or not rows or len(set(map(str, periods[0].values))) < evidence.n_rows:
        return []
    in_time = sorted(
        range(evidence.n_rows),
        key=lambda row: (
            periods[0].numbers.get(row) or str(periods[0].values[row])
            if None not in periods[0].values
            else row
        ),
    )
    places = sorted({in_time.index(row) for row in rows})
    start = places[0] if len(places) > 1 else places[0] - 1
    if start < 0 or (len(places) == 1 and re.search(r"\b(from|since|after)\b", summary.words(near))):
        return []
    first, last = in_time[start], in_time[places[-1]]
    return [
        float(c.numbers[last]) - float(c.numbers[first])
        for c in _measures_meant(summary, near, evidence)
        if {first, last} <= c.numbers.keys()
    ]
