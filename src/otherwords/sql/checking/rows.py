"""Values that are in the result, but are tied to the wrong row or column."""

import re
from collections.abc import Iterator
from itertools import groupby

from otherwords.sql.checking.evidence import Evidence, stems
from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.verdict import Problem
from otherwords.sql.checking.vocabulary import FUNCTION_WORDS, LEAST, MOST, pattern

_NEW_SUBJECT = pattern(rf"{MOST} {LEAST} rang\w+ between from_¤+_to next rest others? runner\S* second")
_RANGE = re.compile(r"\b(rang(e|es|ed|ing)|var(y|ies|ied)|runs?|spans?|go(es)?) (from|between)\b")


def wrong_rows(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    if evidence.n_rows < 2:
        return
    stated = [mention for mention in summary.mentions if mention.cells and mention.support <= {"literal"}]
    stated = [mention for mention in stated if not (mention.support and (mention.quantity or mention.date))]
    for sentence, found in groupby(stated, lambda mention: summary.sentence(mention.start)):
        mentions = list(found)
        yield from _mixed_names(summary, mentions)
        if _RANGE.search(summary.words(sentence)) and not re.search(
            r"¤ \(|¤ (in|for|at) ¤", summary.words(sentence)
        ):
            continue
        for group in _paired_in_order(summary, mentions) or _by_clause(summary, mentions):
            for mention in reversed(group):
                others = [m for m in group if m is not mention and _are_of_different_columns(m, mention)]
                peers = [m for m in group if m is not mention and m not in others]
                if (
                    others
                    and not any(m.rows & mention.rows for m in others)
                    and not any(p.rows & m.rows for p in peers for m in others)
                ):
                    text = f'{{}} is in the result, but not in the same row as "{summary.quote(others[0])}".'
                    yield Problem("wrong_row", text, summary.quote(mention))
                    break


def _are_of_different_columns(one: Mention, other: Mention) -> bool:
    return not one.cells.keys() & other.cells.keys()


def _mixed_names(summary: Summary, mentions: list[Mention]) -> Iterator[Problem]:
    """One row's first name with another's surname."""
    for one, other in zip(mentions, mentions[1:], strict=False):
        is_name = not (one.quantity or other.quantity or one.date or other.date)
        if (
            is_name
            and summary.text[one.end : other.start] == " "
            and not one.rows & other.rows
            and one.cells.keys() == other.cells.keys()
        ):
            yield Problem(
                "unsupported_name", "{} joins the names of two rows.", summary.text[one.start : other.end]
            )


def _paired_in_order(summary: Summary, mentions: list[Mention]) -> list[list[Mention]]:
    """ "A and B have 5 and 3" pairs A with 5 and B with 3."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        last = runs[-1][-1] if runs else None
        is_listed = last and re.fullmatch(
            r"[\w ]{0,20}(,|,? and|,? or) \W?", summary.prose[last.end : mention.start].replace('"', "")
        )
        if last and is_listed and not _are_of_different_columns(last, mention):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    if len(runs) > 1 and len({len(run) for run in runs}) == 1 and len(runs[0]) > 1:
        return [list(group) for group in zip(*runs, strict=True)]
    return []


def _by_clause(summary: Summary, mentions: list[Mention]) -> list[list[Mention]]:
    """A clause speaks of the same row as the one before it, until a column comes round again."""
    groups: list[list[Mention]] = []
    for clause, found in groupby(mentions, lambda mention: summary.clause(mention.start)):
        own = list(found)
        is_new = not groups or not all(
            _are_of_different_columns(one, other) for one in own for other in groups[-1]
        )
        between = summary.prose[summary.clause(groups[-1][-1].start).stop : own[0].start] if groups else ""
        gap = summary.prose[groups[-1][-1].end : own[0].start] if groups else ""
        lead = summary.before(own[0].start, 300)
        in_brackets = lead.rfind("(") > lead.rfind(")")
        if is_new or ";" in gap or ")" in gap or (_NEW_SUBJECT.search(between) and not in_brackets):
            groups.append(own)
        else:
            groups[-1] += own
    return groups


def wrong_columns(summary: Summary, evidence: Evidence) -> Iterator[Problem]:
    """A number said to be one column's that is only another's: "the minimum is 52"."""
    numeric = {
        i: column.words - FUNCTION_WORDS for i, column in enumerate(evidence.columns) if column.numbers
    }
    for mention in summary.mentions:
        if (
            not mention.quantity
            or mention.support
            or not mention.cells
            or not mention.cells.keys() <= numeric.keys()
        ):
            continue
        clause = summary.clause(mention.start)
        if sum(bool(m.quantity and m.cells) for m in summary.within(clause)) > 1 or _is_listed(
            summary, mention
        ):
            continue
        said, own = stems(summary.words(clause)), set().union(*(numeric[i] for i in mention.cells))
        lead, tail = summary.before(mention.start), summary.after(mention.end)
        beside = re.search(r"((?:\w+ ){0,5}\w+)(?: is| of| was|:) (?:about )?$", lead) or re.match(
            r" (\w+)", tail
        )
        for i, words in numeric.items():
            if (
                i not in mention.cells
                and beside
                and (words - own) & stems(beside[1])
                and not (own - words) & said
            ):
                yield Problem(
                    "wrong_column", "{} is in the result, but in another column.", summary.quote(mention)
                )
                break


def _is_listed(summary: Summary, mention: Mention) -> bool:
    return bool(
        re.match(r"( \w+)?(,|,? and) (about )?¤", summary.after(mention.end))
        or re.search(r"¤(,|,? and) (about )?$", summary.before(mention.start))
    )
