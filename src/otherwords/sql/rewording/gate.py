"""From what a model wrote to responses, and the strict check that each must pass."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.judging import find_problems
from otherwords.sql.checking.reading import read_summary
from otherwords.sql.checking.strict import Standard
from otherwords.sql.description import Draft
from otherwords.sql.drafting import Wordings
from otherwords.sql.rewording.caveats import as_parts, has_remarks, with_caveats
from otherwords.sql.rewording.house import HouseStyle
from otherwords.sql.rewording.mending import mended
from otherwords.sql.rewording.prompts import Prompt
from otherwords.sql.wording.voice import Mention

# A stand-in does not show whether its number is 1.
_DISAGREEING = re.compile(
    r"\b(?:[Tt]here are (?:1|number of) |[Tt]here is (?!1 )\d|(?<![\d.,])1 (?!is|has|was)[a-z]+s\b)"
)


class Option(NamedTuple):
    body: Draft
    whole: Draft  # with the set phrases


class Gate:
    def __init__(self, prompt: Prompt, wordings: Wordings, style: str, house: HouseStyle):
        self._evidence, self._grammar, self._house = Evidence(wordings.inputs), wordings.draft(style), house
        self._standard = Standard(wordings, self._evidence, style)
        self.prompt = prompt if house.separators else _without_separators(prompt, self._evidence)
        self._excused = set(_DISAGREEING.findall(self._grammar.traced()[0]))
        self._has_caveats = _may_hide_rows(self._evidence) or has_remarks(self._grammar)
        self._verdicts: dict[str, bool] = {}

    def options(self, written: str) -> Iterator[Option]:
        """The responses that a text can be made into, true or not."""
        opening, text, closing = self._house.split(written)
        if self._has_caveats:  # a set phrase might gainsay them
            opening = closing = ""
        text = mended(text, self.prompt.wording, is_first=not opening, is_last=not closing)
        parts = as_parts(text, self.prompt.wording) if self._evidence.is_cut else ()
        for variant in (*parts, text):
            draft = self.prompt.restore(variant)
            if draft and self.prompt.has_literals(draft) and (opening or not draft.traced()[0][0].islower()):
                for body in with_caveats(draft, self._grammar, self._evidence.result):
                    yield Option(body, replace(body, lead=opening + body.lead + closing))

    def first_true(self, options: Iterable[Option]) -> Draft | None:
        return next((option.whole for option in options if self._is_true(option.body.traced()[0])), None)

    def _is_true(self, text: str) -> bool:
        if text not in self._verdicts:
            self._verdicts[text] = set(_DISAGREEING.findall(text)) <= self._excused and not any(
                find_problems(read_summary(text, self._evidence), self._evidence, self._standard)
            )
        return self._verdicts[text]


def _may_hide_rows(evidence: Evidence) -> bool:
    """A top N is whole, since its wording asks for no more."""
    is_top = evidence.result and evidence.query and evidence.query.order
    return evidence.is_cut or (evidence.may_have_more and not is_top)


def _without_separators(prompt: Prompt, evidence: Evidence) -> Prompt:
    """Text that only looks like a number is left as it is."""

    def plain(mention: Mention) -> Mention:
        result, (text, kind, row, column) = evidence.result, mention
        is_text = text in evidence.strings or (
            result and kind == "cell" and isinstance(result.rows[row or 0][column or 0], str)
        )
        is_number = not is_text and re.fullmatch(r"-?\d{1,3}(,\d{3})+(\.\d+)?", text)
        return mention._replace(text=text.replace(",", "")) if is_number else mention

    slots = {word: replace(slot, mention=plain(slot.mention)) for word, slot in prompt.slots.items()}
    return Prompt(prompt.text, slots, tuple(map(plain, prompt.mentions)))
