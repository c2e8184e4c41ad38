"""Values that are in the result, but are tied to the wrong row or column."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from otherwords.sql.checking.evidence import Evidence, stems
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import FUNCTION_WORDS, LEAST, MOST, pattern

_NEW_SUBJECT = pattern(MOST, LEAST, r"rang\w+ between from_¤+_to next rest others? runner\S* second")
_RANGE = re.compile(r"\b(rang(e|es|ed|ing)|var(y|ies|ied)|runs?|spans?|go(es)?) (from|between)\b")
_LIST_GAP = re.compile(r"[\w ]{0,20}(,|,? and|,? or) \W?")
_OF_ALL = re.compile(r"\b((are|were) all|all of (them|whom|which)( are)?|all (are|were))( \w+){0,2} $")


def wrong_rows(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    stated = [
        m for m in summary.mentions if m.is_cell or (m.cells and m.is_name and m.support == {"literal"})
    ]
    for sentence, found in groupby(
        stated if evidence.n_rows > 1 else [], lambda m: summary.sentence(m.start)
    ):
        mentions, words = list(found), summary.words(sentence)
        yield from _mixed_names(summary, mentions)
        if _RANGE.search(words) and not re.search(r"¤ \(|¤ (in|for|at) ¤", words):
            continue
        for group in _paired_in_order(summary, mentions) or _by_clause(summary, mentions):
            if odd := _odd_pair(group):
                text = f'{{}} is in the result, but not in the same row as "{summary.quote(odd[1])}".'
                yield Problem("wrong_row", text, summary.quote(odd[0]))


def _are_of_different_columns(one: Mention, other: Mention) -> bool:
    return not one.cells.keys() & other.cells.keys()


def _odd_pair(group: list[Mention]) -> tuple[Mention, Mention] | None:
    """Two values said of one row, where none from the first's column shares a row with any of the rest."""
    last_of_each = {tuple(mention.cells): mention for mention in group}  # the rest would fare alike
    for mention in sorted(last_of_each.values(), key=lambda mention: -mention.start):
        others = [other for other in group if _are_of_different_columns(other, mention)]
        own_rows = set().union(*(peer.rows for peer in group if not _are_of_different_columns(peer, mention)))
        if others and not any(other.rows & own_rows for other in others):
            return mention, others[0]
    return None


def _mixed_names(summary: Summary, mentions: list[Mention]) -> Iterator[Problem]:
    """One row's first name with another's surname."""
    for one, other in pairwise(mentions):
        is_one_name = one.is_name and other.is_name and summary.text[one.end : other.start] == " "
        if is_one_name and one.cells.keys() == other.cells.keys() and not one.rows & other.rows:
            yield Problem(
                "unsupported_name", "{} joins the names of two rows.", summary.text[one.start : other.end]
            )


def _paired_in_order(summary: Summary, mentions: list[Mention]) -> list[list[Mention]]:
    """In "A and B have 5 and 3", A goes with 5 and B with 3."""
    runs = [mentions[:1]]
    for last, mention in pairwise(mentions):
        is_listed = _LIST_GAP.fullmatch(summary.prose[last.end : mention.start].replace('"', ""))
        if is_listed and not _are_of_different_columns(last, mention):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    if len(runs) > 1 and len({len(run) for run in runs}) == 1 and len(runs[0]) > 1:
        return [list(group) for group in zip(*runs, strict=True)]
    return []


def _by_clause(summary: Summary, mentions: list[Mention]) -> list[list[Mention]]:
    groups: list[list[Mention]] = []
    for _, found in groupby(mentions, lambda mention: summary.clause(mention.start)):
        own = list(found)
        if groups and _goes_on(summary, groups[-1], own):
            groups[-1] += own
        else:
            groups.append(own)
    return groups


def _goes_on(summary: Summary, before: list[Mention], clause: list[Mention]) -> bool:
    """A clause speaks of the same row as the one before it, until a column comes round again."""
    if not all(_are_of_different_columns(one, other) for one in clause for other in before):
        return False
    start, lead = clause[0].start, summary.before(clause[0].start, 300)
    in_brackets = lead.rfind("(") > lead.rfind(")")
    has_new_subject = _NEW_SUBJECT.search(summary.prose[summary.clause(before[-1].start).stop : start])
    return not re.search(r"[;)]", summary.prose[before[-1].end : start]) and (
        in_brackets or not has_new_subject
    )


def wrong_generalities(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """One row's value, given as everyone's: "they are all from France"."""
    for mention in summary.mentions:
        is_claimed = mention.is_cell and mention.is_name and _OF_ALL.search(summary.before(mention.start))
        if is_claimed and len(mention.rows) < evidence.n_rows:
            others = (
                other for other in summary.within(summary.sentence(mention.start)) if other is not mention
            )
            if not any(other.is_cell for other in others):
                yield Problem("wrong_row", "{} is in only some of the rows.", summary.quote(mention))


def wrong_columns(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """A number said to be one column's that is only another's: "the minimum is 52"."""
    numeric = {
        i: column.words - FUNCTION_WORDS
        for i, column in enumerate(evidence.columns)
        if column.numbers and not column.is_weekday
    }
    for mention in summary.mentions:
        if not (mention.quantity and mention.is_cell and mention.cells.keys() <= numeric.keys()):
            continue
        clause = summary.clause(mention.start)
        if _is_of_another_year(summary, mention, evidence):
            yield Problem(
                "wrong_column", "{} is in the result, but for another year.", summary.quote(mention)
            )
        if (
            summary.is_listed(mention)
            or sum(bool(m.quantity and m.cells) for m in summary.within(clause)) > 1
        ):
            continue
        beside = re.search(
            r"((?:\w+ ){0,5}\w+)(?: is| of| was|:) (?:about )?$", summary.before(mention.start)
        )
        beside = beside or re.match(r" (\w+)", summary.after(mention.end))
        near, said = stems(beside[1] if beside else ""), stems(summary.words(clause))
        own = set().union(*(numeric[i] for i in mention.cells))
        if any((words - own) & near and not (own - words) & said for words in numeric.values()):
            yield Problem(
                "wrong_column", "{} is in the result, but in another column.", summary.quote(mention)
            )


def _is_of_another_year(summary: Summary, mention: Mention, evidence: Evidence) -> bool:
    """As in "$2M in 2023", for a value of `sales_2022`."""
    year = re.match(r" in (\d{4})\b", summary.text[mention.end : mention.end + 9])
    columns = {i for i, column in enumerate(evidence.columns) if year and column.period == int(year[1])}
    return bool(columns) and not columns & mention.cells.keys()
