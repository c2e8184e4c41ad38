"""What a team's examples show of their house style, beyond what the network learns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from otherwords.sql.checking.vocabulary import FUNCTION_WORDS, LEAST, MOST, NEGATION, NUMBER_WORDS, pattern
from otherwords.sql.drafting import STYLES
from otherwords.sql.rewording.prompts import STAND_IN

_SET_PHRASE_SHARE, _SET_PHRASE_USES = 0.1, 3
_CLAIM = pattern(
    r"""all every\w* each both complete\w* whole entire\w* full only just yes some few many several first last
    rest remain\w* total\w* sorted ordered cut partial\w* match\w* that(?:'s|_is)_(?:it|the_lot) \d+
    (?:this|next|past)_(?:week|month|quarter|year) today yesterday approximately roughly""",
    MOST,
    LEAST,
    *NUMBER_WORDS,
)
_BREAK = re.compile(r"(?<=[.,:;!?—–]) | (?=[—–-] )")


@dataclass(frozen=True)
class HouseStyle:
    style: str
    separators: bool
    """Whether it writes 12,345 rather than 12345."""
    openings: Sequence[str] = ()
    closings: Sequence[str] = ()
    """Set phrases, such as a greeting, which say nothing of a query. The strict check skips them."""

    def is_valid(self) -> bool:
        return self.style in STYLES and all(isinstance(p, str) for p in (*self.openings, *self.closings))

    def split(self, text: str) -> tuple[str, str, str]:
        """The opening, the body and the closing.

        >>> HouseStyle("answer", True, ["Good news:"]).split("Good news: we have 4.")
        ('Good news: ', 'we have 4.', '')
        """
        opening = max((f"{p} " for p in self.openings if text.startswith(f"{p} ")), key=len, default="")
        body = text.removeprefix(opening)
        closing = max((f" {p}" for p in self.closings if body.endswith(f" {p}")), key=len, default="")
        return opening, body.removesuffix(closing), closing


def set_phrases(pairs: Sequence[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """The openings and closings, marked off by punctuation, that many responses to unlike prompts have."""
    openings: dict[str, list[str]] = {}
    closings: dict[str, list[str]] = {}
    for prompt, target in pairs:
        for gap in _BREAK.finditer(target):
            openings.setdefault(target[: gap.start()], []).append(prompt)
            closings.setdefault(target[gap.end() :], []).append(prompt)
    fewest = max(_SET_PHRASE_USES, _SET_PHRASE_SHARE * len(pairs))

    def chosen(uses: dict[str, list[str]]) -> list[str]:
        return sorted(p for p, prompts in uses.items() if len(set(prompts)) >= fewest and _is_set(p, prompts))

    return chosen(openings), chosen(closings)


def _is_set(phrase: str, prompts: Sequence[str]) -> bool:
    """A phrase is about the query if it has a value, amount or period, or a name in all its prompts."""
    words = set(re.findall(r"[^\W\d_]+", phrase.lower())) - FUNCTION_WORDS - {"row", "rows"}
    echoed = Counter(word for prompt in prompts for word in words if word in prompt.lower())
    is_claim = STAND_IN.search(phrase) or NEGATION.search(phrase.lower()) or _CLAIM.search(phrase.lower())
    return not is_claim and all(n < len(prompts) for n in echoed.values())
