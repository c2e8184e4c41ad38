"""Conditions of the query that a summary turns round."""

import re
from collections.abc import Iterator
from itertools import combinations

from otherwords.sql.checking.cells import as_number
from otherwords.sql.checking.conditions import ORDERINGS, Condition, exclusions
from otherwords.sql.checking.cues import cue_before, cue_of
from otherwords.sql.checking.evidence import Evidence, stems
from otherwords.sql.checking.filters import is_said_by_opposite, naming, periods, stating
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import LESS, MORE, NEGATION, any_of
from otherwords.sql.meaning.statements import Combination, Select
from otherwords.sql.meaning.terms import (
    MIRRORED,
    OPPOSITE,
    Column,
    Comparison,
    Junction,
    Literal,
    Subquery,
    Term,
)
from otherwords.sql.notes.proofs import label

_SAID = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least", "=": "exactly", "!=": "not"}
_DENIAL = any_of("not except excluding other_than outside besides never without")
_DENIES = re.compile(rf"(?:{_DENIAL}|n't)(?: (?!and\b|but\b|only\b)[\w']+){{0,4}} '?$")
_NONE_FOUND = re.compile(r"there (is|are|was|were)(n't| not)|(n't|not) (find|see|return)")
_PREPOSITIONS = "above below over under after before exceeds?"
_COMPARES = re.compile(
    rf"(?:{any_of(MORE, LESS)}(?: [\w'-]+){{0,4}}? than|{any_of(_PREPOSITIONS)})"
    r"(?! (or equal to )?\W?¤)(?= \w)"
)
_LATELY = re.compile(r"\b(with)?in the (last|past) ¤+ \w+")
_LONG_AGO = re.compile(r"\b(over|more than) ¤+ \w+ ago")
_PART_OF_TEXT = re.compile(r"\b(?:(?P<start>start|begin)|end)\w* (?:with|in) (?:the \w+ |an? )?'?$")
_OR_MORE = re.compile(rf"\bor {any_of(MORE, LESS, 'equals? above below after before over under')}")
_MAX_TESTS_PAIRED = 6


def _problem(text: str, quote: str) -> Problem:
    return Problem("wrong_comparison", text, quote)


def wrong_thresholds(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    for condition in evidence.filters:
        if len(condition.values) != 1 or condition.operator not in _SAID:
            continue
        said = [(m, _operator_said(summary, m, condition)) for m in stating(summary, condition.values[0])]
        if not said or any(_agrees(summary, *pair, condition, evidence) for pair in said):
            continue
        mention, operator = max(said, key=lambda pair: pair[1] != "=")
        # The same value may be there as a cell, a count or another of the query's literals.
        is_result = operator == "=" and (mention.cells or mention.support - {"literal"})
        is_other = "=" in (operator, condition.operator) and evidence.literals.count(condition.values[0]) > 1
        if not (is_result or is_other):
            text = f"The summary says {_SAID[operator]} {{}}, but the query says {_SAID[condition.operator]}."
            yield _problem(text, summary.quote(mention))


def _is_denied(summary: Summary, position: int) -> bool:
    return bool(_DENIES.search(_NONE_FOUND.sub("", summary.before(position))))


def _operator_said(summary: Summary, mention: Mention, condition: Condition) -> str:
    is_ordered = mention.quantity or mention.date or condition.operator in ORDERINGS
    if is_ordered and (cue := cue_of(summary, mention)):
        return cue.on(condition.is_dated)
    return "!=" if _is_denied(summary, mention.start) else "="


def _agrees(summary: Summary, mention: Mention, said: str, condition: Condition, evidence: Evidence) -> bool:
    meant, lead = condition.operator, summary.before(mention.start, 200)
    if said == meant:
        return True
    if meant == "!=":  # the negative may stand further off, and its absence is a dropped filter
        return said == "=" or condition.values == [0]
    if meant == "=" and said == "!=":
        return evidence.has_negation
    if meant == "=":  # the comparison belongs to something else, unless it touches the value
        is_next_to = re.search(r"(than|least|most|above|below|over|after|before) \W?$", lead)
        return not (is_next_to or summary.after(mention.end).startswith(" or "))
    if condition.is_inverted and said == OPPOSITE[meant] and not NEGATION.search(lead):
        return True
    if said in ("=", "!="):
        return _needs_no_comparison(lead, condition, evidence)
    return _is_same_bound(summary, mention, said, condition)


def _needs_no_comparison(lead: str, condition: Condition, evidence: Evidence) -> bool:
    """As in "in 2023" for a pair of bounds, or "the top 3" for a rank."""
    other_end = MIRRORED[condition.operator][0]
    is_range = any(c.left == condition.left and c.operator[0] == other_end for c in evidence.filters)
    is_some = condition.values == [0] or (condition.values == [1] and condition.operator == ">=")
    return is_range or is_some or bool(re.search(r"\b(top|first|last|from|by|bottom|past|within) $", lead))


def _is_same_bound(summary: Summary, mention: Mention, said: str, condition: Condition) -> bool:
    """A higher rank has a lower number; and "after 2022" is from 2023-01-01."""
    is_rank = re.search(r"rank|position|place", getattr(condition.left, "key", ""))
    if is_rank and re.search(r"higher|lower|above|below", summary.before(mention.start)):
        return True
    is_day = re.search(r"\d-\d+-\d", summary.quote(mention))
    return as_number(condition.values[0]) is None and not is_day and said[0] == condition.operator[0]


def wrong_matches(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """A range, list or pattern that is denied, and a pattern matched at the wrong end."""
    for condition in evidence.filters:
        if not condition.values or condition.operator not in ("between", "in", "like", "ilike"):
            continue
        value = str(condition.values[0])
        mentions = stating(summary, condition.values[0])
        if mentions and not evidence.has_negation and all(_is_denied(summary, m.start) for m in mentions):
            yield _problem("The summary leaves out {}, which the query keeps.", summary.quote(mentions[0]))
        ends = [_PART_OF_TEXT.search(summary.before(mention.start)) for mention in mentions]
        is_wrong = [end and (value[:1] if end["start"] else value[-1:]) == "%" for end in ends]
        if condition.operator.endswith("like") and mentions and all(is_wrong):
            yield _problem("The query does not look for {} at that end.", summary.quote(mentions[0]))


def wrong_flags(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """ "Inactive" for `active = 1`, or "active" for `active = 0`."""
    for condition in evidence.filters:
        if (
            condition.flag is None
            or condition.is_inverted
            or is_said_by_opposite(summary, condition, evidence)
            or any(stating(summary, v) for v in condition.values)
        ):
            continue
        words, names = naming(summary, condition, evidence), evidence.words_for(condition.left)
        negated = [bool(w["prefix"]) and not w[0].startswith(tuple(names)) for w in words]
        if condition.flag:
            denial = r"(\b(not|without( an?)?)|\w no|n't( have an?)?) $"
            is_denied = all(negated) or re.search(denial, summary.before(words[0].start()))
            is_wrong = bool(is_denied) and not evidence.found_nothing and not names & {"no", "not"}
        else:
            is_wrong = (
                not any(negated) and not NEGATION.search(summary.prose) and "false" not in summary.tokens
            )
        if words and is_wrong and not evidence.entry(condition.left).values:
            text = f"The summary says {{}}, but the query needs {label(condition.left)} to be the opposite."
            yield _problem(text, summary.quote(words[0]))


def wrong_directions(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """Comparisons with something other than a literal: "older than the average"."""
    ordered = [condition for condition in evidence.filters if condition.operator in ORDERINGS]
    computed = [condition for condition in ordered if isinstance(condition.comparison.right[0], Subquery)]
    matches = list(_COMPARES.finditer(summary.prose)) if computed else []
    said = [cue for match in matches if (cue := cue_before(summary.before(match.end()) + " "))]
    for condition in computed if said and not any(c.is_inverted for c in computed) else ():
        if all(cue.on(condition.is_dated)[0] != condition.operator[0] for cue in said):
            yield _turned_round(summary, matches[0], condition)


def wrong_column_comparisons(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """ "Above their reorder point", for `stock < reorder_point`."""
    for condition in evidence.filters:
        other = condition.comparison.right[0] if condition.operator in ORDERINGS else None
        if not isinstance(other, Column) or condition.is_inverted:
            continue
        own = evidence.words_for(other) - evidence.words_for(condition.left)
        said = [
            (match, cue)
            for match in _COMPARES.finditer(summary.prose)
            if own & stems(" ".join(summary.after(match.end()).split()[:3]))
            if (cue := cue_before(summary.before(match.end()) + " "))
        ]
        if said and all(cue.on(condition.is_dated)[0] != condition.operator[0] for _, cue in said):
            yield _turned_round(summary, said[0][0], condition)


def wrong_periods(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """ "In the last 90 days", for rows from before then; and "over 90 days ago", for rows since."""
    recent = [c for c in evidence.filters if c.operator in ORDERINGS and periods(c)]
    if (
        len(recent) != 1
        or recent[0].is_inverted
        or getattr(recent[0].comparison.right[0], "operator", "") != "-"
    ):
        return
    is_since = recent[0].operator[0] == ">"
    for match in (_LONG_AGO if is_since else _LATELY).finditer(summary.prose):
        if not re.search(r"\b(no|not|none|without|inactive)\b|n't", summary.before(match.start(), 200)):
            yield _problem(
                "The summary says {}, but the query keeps the other side of then.", summary.quote(match)
            )


def _turned_round(summary: Summary, match: re.Match[str], condition: Condition) -> Problem:
    text = f"The summary says {{}}, but the query says {_SAID[condition.operator]}."
    return _problem(text, summary.quote(match))


def wrong_connectives(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """The wrong one of "and" and "or" between conditions on different columns."""
    if exclusions(evidence.nodes) or evidence.of_type(Combination):
        return
    groups = [("and", select.where) for select in evidence.of_type(Select)]
    if "or" not in summary.tokens:
        groups += [("or", node.conditions) for node in evidence.of_type(Junction) if node.operator == "or"]
    for operator, parts in groups:
        for first, second in _neighbours(summary, parts):
            gap = _OR_MORE.sub("", summary.prose[first.end : second.start])
            said = set(re.findall(r"\b(?:and|or)\b" if operator == "and" else r"\b(?:and|with)\b", gap))
            if said and operator not in said and "¤" not in gap:
                text = f'The summary joins {{}} with "{said.pop()}", but the query has {operator.upper()}.'
                yield _problem(text, summary.text[first.start : second.end])


def _neighbours(summary: Summary, conditions: tuple[Term, ...]) -> Iterator[list[Mention]]:
    """The mentions of each two conditions that are stated once, in one sentence."""
    stated = [
        (test.left, stating(summary, test.right[0].value))
        for test in conditions[:_MAX_TESTS_PAIRED]
        if isinstance(test, Comparison)
        and test.operator in ("=", *ORDERINGS)
        and isinstance(test.right[0], Literal)
    ]
    for (left, one), (other_left, other) in combinations(stated, 2):
        if (
            left != other_left
            and len(one) == len(other) == 1
            and other[0].start in summary.sentence(one[0].start)
        ):
            yield sorted(one + other, key=lambda mention: mention.start)
