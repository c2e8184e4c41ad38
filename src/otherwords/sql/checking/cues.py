"""Reading the comparison that a summary makes with a value: "older than 30", "30 or more"."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from otherwords.sql.checking.summary import Mention, Summary
from otherwords.sql.checking.vocabulary import LESS, MORE, any_of
from otherwords.sql.meaning.terms import MIRRORED, OPPOSITE

_ABOVE = any_of(r"above over after exceed\w* beyond surpass\w* in_excess_of upwards_of")
_BELOW = any_of("below under before beneath prior_to short_of")
_AT_LEAST = any_of(
    "at_least since minimum(?:_of|(?=_$)) starting(?:_from|_in|_on|_at)? (?:on|in|at)_or_(?:after|above|over)"
)
_AT_MOST = any_of("at_most up_to until till through maximum_of (?:on|in|at)_or_(?:before|below|under)")
# Some words may stand between a comparison and its value, as in "over the age of 30". These may not.
_BREAK = any_of("and or than is are was were has have had with for in that which who last past next")
_GAP = rf"(?: (?!{_BREAK})[\w'-]+){{0,4}}? ?[$#']?$"
_BEFORE = re.compile(
    r"(?P<negated>(?:\b(?:not|no|never)|n't) (?:be |have |any )?)?(?P<equal>equal to or |equals or )?"
    rf"(?:(?P<at_least>{_AT_LEAST}|>=|≥)|(?P<at_most>{_AT_MOST}|<=|≤)"
    rf"|(?:(?P<more>{any_of(MORE)})|(?P<less>{any_of(LESS)}))(?: [\w'-]+){{0,4}}? th[ae]n"
    rf"|(?P<above>{_ABOVE}|>)|(?P<below>{_BELOW}|<))(?P<or_equal> or equals?(?: to)?)?(?={_GAP})"
)
# In "above 20 and below age 60", "below" starts a comparison of its own.
_NO_OBJECT = r"(?!(?: (?!in |at |on |from |with |and |for |had |have |has |is |are )\w+){0,3} ?¤)"
_AFTER = re.compile(
    r"(?:[ -][\w']+){0,3}? (?:(?:or|and) "
    rf"(?:(?P<more>{any_of(MORE)}|{any_of('above over after up beyond')}{_NO_OBJECT})"
    rf"|(?P<less>{any_of(LESS)}|{any_of('below under before')}{_NO_OBJECT}))"
    r"(?! than| ?¤| [\w ]{1,20} than)|onwards?)|\+(?! ?¤)"
)


class Cue(NamedTuple):
    operator: str
    word: str

    def on(self, is_date: bool) -> str:
        """The older of two dates is the lesser."""
        return MIRRORED[self.operator] if is_date and self.word in ("older", "younger") else self.operator


@lru_cache(maxsize=1 << 10)
def cue_before(lead: str) -> Cue | None:
    """
    >>> [cue_before(lead).operator for lead in ("over the age of ", "no more than ", "on or after ")]
    ['>', '<=', '>=']
    """
    matches = list(_BEFORE.finditer(lead))
    if not matches:
        return None
    match = matches[-1]
    kind = next(name for name in ("at_least", "at_most", "more", "less", "above", "below") if match[name])
    operator = ">" if kind in ("at_least", "more", "above") else "<"
    operator += "=" if kind.startswith("at_") or match["equal"] or match["or_equal"] else ""
    return Cue(OPPOSITE[operator] if match["negated"] else operator, match[kind])


def cue_of(summary: Summary, mention: Mention) -> Cue | None:
    if match := _AFTER.match(summary.after(mention.end)):
        return Cue("<=" if match["less"] else ">=", match["less"] or match["more"] or "")
    return cue_before(summary.before(mention.start))


def holds(operator: str, left: Any, right: Any) -> bool:
    return (left == right and "=" in operator) or (left > right if ">" in operator else left < right)
