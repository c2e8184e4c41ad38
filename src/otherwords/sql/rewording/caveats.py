"""Putting back what the grammar says of a result's extent. People leave it out, so a model learns to."""

import re
from collections.abc import Iterator
from dataclasses import replace

from otherwords.sql.description import Draft
from otherwords.sql.drafting import Wordings
from otherwords.sql.wording.english import capitalised
from otherwords.sql.wording.voice import MARK, Mention

_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_NO_PLACE_FOR_SOME = re.compile(r"\b(an?|each|every|distinct|different) $|\b(with|whose|who|have|has)\b")
_LISTING = re.compile(r"(Here are|These are|.{,30}? (?:list of|shows)) (?:the )?(?=[a-z]+s\b)")


def has_remarks(grammar: Draft) -> bool:
    return bool(_SENTENCE_END.search(grammar.lead))


def with_caveats(draft: Draft, wordings: Wordings, style: str) -> Iterator[Draft]:
    """The draft as it is, and then with more and more put back."""
    grammar, result = wordings.draft(style), wordings.inputs.result
    is_cut = result is not None and result.truncated
    yield draft
    if is_cut:
        draft = replace(draft, lead=re.sub(r"\ball (?:of )?(?!of |them|these|it\b)", "", draft.lead, count=1))
    variants = [draft]
    if is_cut and result:
        variants = [*_with_some(draft, grammar), _with_extent(draft, len(result.rows), result.row_count)]
        yield from variants
    if remarks := _SENTENCE_END.split(grammar.lead)[1:]:
        for variant in variants:
            yield _extended(variant, replace(grammar, lead=f" {' '.join(remarks)}"))


def _with_some(draft: Draft, grammar: Draft) -> Iterator[Draft]:
    """With `some` before the word that has it in the grammar's wording, or before all that is listed."""
    if re.search(r"\bsome\b", draft.lead, re.I):
        yield draft
        return
    if found := re.search(r"\bsome (?:of the )?(\w+)", grammar.lead):
        word = rf"\b(?:all (?:of )?)?(?:the |any )?(?={re.escape(found[1])}\b)"
        place = re.search(word, draft.lead, re.I)
        if place and not _NO_PLACE_FOR_SOME.search(draft.lead[: place.start()]):
            lead = f"{draft.lead[: place.start()]}some {draft.lead[place.end() :]}"
            yield replace(draft, lead=capitalised(lead) if draft.lead[0].isupper() else lead)
    if (listing := _LISTING.match(draft.lead)) and not re.search(r"\b(each|every|number)\b", draft.lead):
        for some in ("some ", "some of the "):
            yield replace(draft, lead=f"{listing[1]} {some}{draft.lead[listing.end() :]}")


def _with_extent(draft: Draft, n_shown: int, row_count: int | None) -> Draft:
    mentions = (Mention(f"{n_shown:,}", "shown"), Mention(f"{row_count or 0:,}", "row_count"))
    first = "the first" + " \ue0000\ue001" * (n_shown > 1)
    extent = f"{first} of \ue0001\ue001 rows" if row_count else f"{first} rows"
    return _extended(replace(draft, lead=draft.lead.removesuffix(".")), Draft(f" ({extent}).", (), mentions))


def _extended(draft: Draft, more: Draft) -> Draft:
    shifted = MARK.sub(lambda mark: f"\ue000{int(mark[1]) + len(draft.mentions)}\ue001", more.lead)
    return Draft(draft.lead + shifted, (), draft.mentions + more.mentions)
