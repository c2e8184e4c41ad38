"""Claims about how the rows stand to one another: which is highest, which is ahead, what rose."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from otherwords.sql.checking.cells import ResultColumn
from otherwords.sql.checking.conditions import is_dated
from otherwords.sql.checking.evidence import Evidence, stems
from otherwords.sql.checking.extent import admits_a_limit
from otherwords.sql.checking.extremes import Superlative, ends_picked, superlatives
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LESS, MORE, any_of, pattern
from otherwords.sql.meaning.terms import Sort, Window

_AHEAD = any_of(r"ahead_of beats? outsold outsells outperform\w* outnumber\w* exceed\w*")
_BETWEEN_ROWS = re.compile(
    rf"(?:(?:(?P<more>{any_of(MORE)})|{any_of(LESS)})(?: [\w'¤-]+){{0,4}}? than|(?P<ahead>{_AHEAD})"
    rf"|{any_of('behind trails trailed')}) (?:in |for |that of |the )?[\"']?(?=¤)"
)
_RISES = any_of(r"rose ris(?:es?|en|ing) gr[eo]w(?:s|n|ing)? gained increas\w+ climb\w* jump\w* up(?!_to)")
_FALLS = any_of(r"fell fall(?:s|en|ing)? drop\w* decreas\w+ declin\w+ down dip\w* slip\w* shr[aiu]nk\w*")
_TREND = re.compile(rf"(?P<rises>{_RISES})|{_FALLS}")
_CHANGE_STEMS = stems("change growth delta difference return")
_ALWAYS = pattern("every_(?:day|week|month|quarter|year) steadily consistently continuously")
_SETS_APART = re.compile(r"\b(after|behind|than|except|besides|among|of the|in the) $")
_SHOWN = pattern("shown first these listed sample")


def _measures_meant(summary: Summary, span: range, evidence: Evidence) -> list[ResultColumn]:
    """Those that a stretch names or gives a value of."""
    said = stems(summary.words(span))
    valued = [evidence.columns[i] for m in summary.within(span) if m.quantity for i in m.cells]
    return [column for column in evidence.measures if column.words & said or column in valued]


def wrong_leaders(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    # In a result of each group's top rows, every row is "the highest".
    has_many = len(ends_picked(evidence)) > 1 or any(window.partition for window in evidence.of_type(Window))
    if evidence.n_rows < 2 or has_many:
        return
    for word in superlatives(summary, evidence):
        subject, columns = _subject(summary, word.match.start()), _ranked_columns(summary, word, evidence)
        # Every row of max(price) has "a highest price", and only "has the highest" ranks them.
        has_own_end = any(
            getattr(column.term, "function", "") in ("min", "max") for column in evidence.columns
        )
        is_said_of_row = re.search(
            r"¤ (\w+ )?(is |has |had |was )?(the )?$", summary.before(word.match.start())
        )
        if subject is None or not word.picks_one or not columns or (has_own_end and not is_said_of_row):
            continue
        is_hedged = _SHOWN.search(summary.words(summary.sentence(subject.start)))
        is_partial = evidence.is_cut or (
            evidence.is_limited and _is_sorted_by(columns, evidence) and not admits_a_limit(summary)
        )
        if not any(_is_extreme(column, subject, word) for column in columns):
            text = f'{{}} is not true of "{summary.quote(subject)}": another row goes further.'
            yield Problem("wrong_superlative", text, summary.quote(word.match))
        elif is_partial and not is_hedged and not _is_sorted_for(word, evidence):
            text = "{} holds for the rows given, but the result leaves others out."
            yield Problem("cut_result", text, summary.quote(word.match))


def _subject(summary: Summary, position: int) -> Mention | None:
    """The row that the clause at `position` is about."""
    clause, sentence = summary.clause(position), summary.sentence(position)
    own = [mention for mention in summary.within(clause) if mention.is_cell]
    if any(_SETS_APART.search(summary.before(mention.start)) for mention in own):
        return None
    if not own and re.match(r", (the|with|which|who|at|making)\b", summary.words(clause)):
        own = [mention for mention in summary.within(range(sentence.start, position)) if mention.is_cell][-1:]
    return min(own, key=lambda m: (m.quantity is not None, abs(m.start - position)), default=None)


def _ranked_columns(summary: Summary, word: Superlative, evidence: Evidence) -> list[ResultColumn]:
    """The columns that a superlative may be about. None, if it may be about a figure that was worked out."""
    position = word.match.start()
    following = stems(" ".join(summary.after(word.match.end()).split()[:1]))
    columns = [column for column in evidence.measures if column.words & following]
    columns = columns or _measures_meant(summary, summary.clause(position), evidence)
    if any("derived" in mention.support for mention in summary.within(summary.sentence(position))):
        return [] if re.search(r"\bper\b|growth|increase|drop", summary.prose) else columns
    sorted_by = {word for sort in evidence.of_type(Sort) for word in evidence.words_for(sort.term)}
    if following & sorted_by - set().union(*(column.words for column in evidence.columns)):
        return []  # it ranks by a column that is not in the result
    if word.is_temporal:
        return [
            c for c in evidence.columns if c.is_dated or (c.numbers and ("ag" in c.words or is_dated(c.term)))
        ]
    return columns or evidence.measures


def _is_extreme(column: ResultColumn, subject: Mention, word: Superlative) -> bool:
    direction = word.direction_on(column.term)
    values: dict[int, Any] = column.texts if column.is_dated else column.numbers
    ends = [pick(values.values()) for pick, sign in ((max, 1), (min, -1)) if direction != -sign]
    return any(values.get(row) in ends for row in subject.rows)


def _is_sorted_by(columns: list[ResultColumn], evidence: Evidence) -> bool:
    order = evidence.query.order if evidence.query else ()
    return bool(order) and not is_dated(order[0].term) and [order[0].term] == [c.term for c in columns]


def _is_sorted_for(word: Superlative, evidence: Evidence) -> bool:
    order = evidence.query.order if evidence.query else ()
    return bool(order) and word.direction_on(order[0].term) != (-1 if order[0].descending else 1)


def wrong_row_comparisons(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    for match in _BETWEEN_ROWS.finditer(summary.prose) if evidence.n_rows > 1 else ():
        sentence = summary.sentence(match.start())
        labels = [m for m in summary.within(sentence) if len(m.rows) == 1 and not _is_amount(m, evidence)]
        right = next((m for m in labels if m.start == match.end()), None)
        alike = [m for m in labels if right and m.end < right.start and m.cells.keys() & right.cells.keys()]
        left = alike[-1] if alike else None
        if (
            not left
            or not right
            or left.rows == right.rows
            or re.search(r"\bno|n't", summary.before(match.start(), 20))
        ):
            continue
        columns = [
            c
            for c in _measures_meant(summary, sentence, evidence) or evidence.measures
            if not is_dated(c.term)
        ]
        is_race = (
            _is_sorted_by(columns, evidence) and evidence.query and not evidence.query.order[0].descending
        )
        if is_race and re.match("ahead|behind|beat|trail", match[0]):
            continue  # in a race, the one ahead has the lower time
        gaps = _changes_between(min(right.rows), min(left.rows), columns)
        if gaps and all(gap <= 0 if match["more"] or match["ahead"] else gap >= 0 for gap in gaps):
            text = f'{{}} is not how "{summary.quote(left)}" stands to "{summary.quote(right)}".'
            yield Problem("wrong_comparison", text, summary.quote(match))


def _is_amount(mention: Mention, evidence: Evidence) -> bool:
    is_measure = all(evidence.columns[i].is_measure for i in mention.cells)
    return mention.quantity is not None and (is_measure or bool(mention.support - {"literal"}))


def _changes_between(first: int, last: int, columns: list[ResultColumn]) -> list[float]:
    return [
        float(c.numbers[last]) - float(c.numbers[first]) for c in columns if {first, last} <= c.numbers.keys()
    ]


def wrong_trends(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    for match in _TREND.finditer(summary.prose) if evidence.n_rows else ():
        sentence = summary.sentence(match.start())
        following = _TREND.search(summary.prose, match.end(), sentence.stop)
        stop = following.start() if following else sentence.stop
        steps = (
            _stated_change(summary, range(match.end(), stop), evidence)
            or _signed_change(summary, match.end(), evidence)
            or _change_across(summary, match.start(), evidence)
            or _steps(summary, match, stop, evidence)
        )
        if any(changes and all(c <= 0 if match["rises"] else c >= 0 for c in changes) for changes in steps):
            yield Problem("wrong_comparison", "{} is not the way that the values move.", summary.quote(match))


def _stated_change(summary: Summary, span: range, evidence: Evidence) -> list[list[float]]:
    """As in "from 120 to 180"."""
    ends: dict[str, float] = {}
    for mention in summary.within(span):
        way = re.search(r"\b(from|to) (about )?$", summary.before(mention.start))
        if way and mention.quantity and mention.cells and _is_amount(mention, evidence):
            ends.setdefault(way[1], float(mention.quantity.value))
    return [[ends["to"] - ends["from"]]] if len(ends) == 2 else []


def _signed_change(summary: Summary, position: int, evidence: Evidence) -> list[list[float]]:
    """As in "fell 4%", where a column holds the change itself."""
    for mention in summary.within(range(position, position + len(" by about ") + 1))[:1]:
        is_amount = re.fullmatch(r" (by )?(about )?", summary.prose[position : mention.start])
        columns = [(evidence.columns[i], rows) for i, rows in mention.cells.items() if is_amount]
        if columns and all(column.words & _CHANGE_STEMS for column, _ in columns):
            return [[value for column, rows in columns for value in column.at(rows)]]
    return []


def _change_across(summary: Summary, position: int, evidence: Evidence) -> list[list[float]]:
    """Of the row named, where two columns are two periods: `sales_2022` and `sales_2023`."""
    periods = {column.period: column for column in evidence.measures if column.period is not None}
    named = [
        m for m in summary.within(range(summary.clause(position).start, position)) if m.is_name and m.cells
    ]
    if len(periods) != 2 or not named:
        return []
    first, last = (periods[period].at(named[-1].rows) for period in sorted(periods))
    return [[sum(last) - sum(first)]]


def _steps(summary: Summary, match: re.Match[str], stop: int, evidence: Evidence) -> list[list[float]]:
    """For each step in time that a word such as "rose" is about, the change in each likely measure."""
    clause, in_time = summary.clause(match.start()), _rows_in_time(evidence)
    near = range(clause.start, min(stop, clause.stop))
    columns = _measures_meant(summary, near, evidence) or evidence.measures
    named = {min(m.rows) for m in summary.within(near) if len(m.rows) == 1 and m.support <= {"literal"}}
    places = [place for place, row in enumerate(in_time) if row in named]
    if not places:
        pairs = list(pairwise(in_time)) if _ALWAYS.search(summary.words(near)) else []
    elif len(places) > 1:
        pairs = [(in_time[places[0]], in_time[places[-1]])]
    else:
        is_start = places[0] == 0 or re.search(r"\b(from|since|after)\b", summary.words(near))
        pairs = [] if is_start else [(in_time[places[0] - 1], in_time[places[0]])]
    return [_changes_between(first, last, columns) for first, last in pairs]


def _rows_in_time(evidence: Evidence) -> list[int]:
    """The rows in order, if there is one for each period."""
    periods = [
        c
        for c in evidence.columns
        if c.is_dated
        or "quarter" in c.words
        or (c.numbers and c.words & {"year", "month"} and not c.is_measure)
    ]
    if len(periods) != 1:
        return []
    times = periods[0].texts or periods[0].numbers
    return sorted(times, key=times.__getitem__) if len(set(times.values())) == evidence.n_rows else []
