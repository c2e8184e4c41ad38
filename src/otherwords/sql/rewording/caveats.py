"""Putting back what the grammar says of a result's extent. People leave it out, so a model learns to."""

import re
from collections.abc import Iterator
from dataclasses import replace

from otherwords.sql.description import Draft
from otherwords.sql.result import Result
from otherwords.sql.wording.english import capitalised, is_plural
from otherwords.sql.wording.voice import MARK, Mention, mark

_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_SAYS_A_PART = re.compile(r"\b(?:some|is part of|a partial|the first \S+ of \S+ rows|cut off)\b", re.I)
_NO_PLACE_FOR_SOME = re.compile(
    r"\b(?!(?:of|for|in|about|are|is|shows?|showing|contains|lists) $)\w+'? $|\b(with|whose|who|have|has)\b"
)
_ALL = r"(?:all (?:of )?)?"
_LISTING = re.compile(rf"(Here are|These are|.{{,30}}? (?:list of|table of|shows)) {_ALL}(?:the )?")
_SUBJECT = re.compile(rf"(?i:{_ALL}the) (?=[^.]* are (?:shown|listed)\b)")
_TABLE = re.compile(r"(Here is|This is) (?=(?:the|a) (?:result )?(?:table|list)\b)")
_POINTING = re.compile(r"Here (?:is|are) (?!(?:the|a) (?:result )?(?:table|list)\b)")


def has_remarks(grammar: Draft) -> bool:
    return bool(_SENTENCE_END.search(grammar.lead))


def as_parts(text: str, grammar: str) -> Iterator[str]:
    """The ways to make `text` say that it gives only a part.

    >>> print(*as_parts("Here is the total of all ships for each flag.", ""))
    Here is a partial list of the total of all ships for each flag.
    """
    if _SAYS_A_PART.search(text):
        return
    if found := re.search(r"\bsome (?:of the )?(\w+)", grammar):
        place = re.search(rf"\b{_ALL}(?:the |any )?(?={re.escape(found[1])}\b)", text, re.I)
        if place and not _NO_PLACE_FOR_SOME.search(text[: place.start()]):
            start = re.sub(r"\ball (?:of )?", "", text[: place.start()], flags=re.I)
            yield capitalised(f"{start}some {text[place.end() :]}")
    if (listing := _LISTING.match(text)) and _are_things(things := text[listing.end() :]):
        yield from (f"{listing[1]} {some} {things}" for some in ("some", "some of the"))
    if (subject := _SUBJECT.match(text)) and _are_things(things := text[subject.end() :]):
        yield f"Some of the {things}"
    if table := _TABLE.match(text):
        yield f"{table[1]} part of {text[table.end() :]}"
        if short := re.match(r"(?:the|a) (?=(?:table|list) of)", text[table.end() :]):
            yield f"{table[1]} a partial {text[table.end() + short.end() :]}"
    elif pointing := _POINTING.match(text):
        yield f"Here is a partial list of {text[pointing.end() :]}"


def _are_things(phrase: str) -> bool:
    """Whether `some` can stand before it: `ship names of`, but not `total for each`."""
    head = re.match(r"(?:\w+ ){,3}?(\w+)(?= (?:of|for|with|that|who|whose|which|in|and|are)\b|[.,])", phrase)
    return bool(head and is_plural(head[1].lower())) and not re.search(r"\b(each|every|number)\b", phrase)


def with_caveats(draft: Draft, grammar: Draft, result: Result | None) -> Iterator[Draft]:
    """The draft, with the size of a cut result if it needs that; and then with the grammar's remarks too."""
    if result and result.truncated and not _SAYS_A_PART.search(draft.lead):
        lead = re.sub(r"\ball (?:of )?(?!of |them|these|it\b)", "", draft.lead, count=1)
        draft = _with_extent(replace(draft, lead=lead), len(result.rows), result.row_count)
    yield draft
    if remarks := _SENTENCE_END.split(grammar.lead)[1:]:
        yield _extended(draft, replace(grammar, lead=f" {' '.join(remarks)}"))


def _with_extent(draft: Draft, n_shown: int, row_count: int | None) -> Draft:
    mentions = (Mention(f"{n_shown:,}", "shown"), Mention(f"{row_count or 0:,}", "row_count"))
    first = "the first" + f" {mark(0)}" * (n_shown > 1)
    cut_off = f"cut off after {first} row{'s' * (n_shown > 1)}; there are more"
    extent = f"{first} of {mark(1)} rows" if row_count else cut_off
    return _extended(replace(draft, lead=draft.lead.removesuffix(".")), Draft(f" ({extent}).", (), mentions))


def _extended(draft: Draft, more: Draft) -> Draft:
    shifted = MARK.sub(lambda found: mark(int(found[1]) + len(draft.mentions)), more.lead)
    return Draft(draft.lead + shifted, (), draft.mentions + more.mentions)
