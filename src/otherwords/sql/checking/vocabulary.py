"""The English that `check` understands. Patterns match lower-case text."""

import re
from functools import lru_cache


def any_of(*lists: str) -> str:
    """A pattern for any of some space-separated words, in which `_` stands for a space."""
    return r"(?<![\w'])(?:" + "|".join(" ".join(lists).split()).replace("_", " ") + r")(?!\w)"


def pattern(*lists: str) -> re.Pattern[str]:
    return re.compile(any_of(*lists))


def _words(*lists: str) -> list[str]:
    return " ".join(lists).split()


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """A rough stem, the same for a noun and its plural.

    >>> stem("cities") == stem("city"), stem("houses") == stem("house")
    (True, True)
    """
    return re.sub(r"(?<=\w\w)(ies|[ey]s|s|e|y)$", "", word)


MORE = """more greater higher larger bigger longer taller heavier later older newer wider deeper pricier
    costlier farther further richer"""
LESS = "less fewer lower smaller shorter lighter earlier younger cheaper narrower lesser poorer"
MOST = """most highest largest biggest greatest longest tallest heaviest latest oldest newest widest deepest
    maximum max maximal priciest costliest richest busiest farthest furthest peak peaks peaked top best
    hottest warmest strongest"""
LEAST = """least lowest smallest fewest shortest lightest earliest youngest cheapest narrowest minimum min
    minimal poorest rarest bottom worst coldest coolest weakest quietest"""

_NEGATIVES = r"""not no never non\w* none neither nor without except\w* exclud\w* others? outside besides but
    apart_from aside_from lack\w* missing un(?!it|i[vqo]|der|til)\w{3,} differs? cannot absent zero empty null
    different(?:_\w+)?_(?:from|than) blank nobody nothing yet_to minus instead rather remov\w+ leav\w+_out
    net_of awaiting pending ignor\w+ omit\w* (?:do|does|did|is|are|have|has)nt"""
NEGATION = re.compile(any_of(_NEGATIVES) + r"|n't\b|!=|<>|≠")

_UNITS = _words(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
)
_TENS = _words("twenty thirty forty fifty sixty seventy eighty ninety")
NUMBER_WORDS = {word: value for value, word in enumerate(_UNITS)} | {"once": 1, "twice": 2}
NUMBER_WORDS |= {word: 10 * value for value, word in enumerate(_TENS, 2)}
MONTHS = _words("january february march april may june july august september october november december")

_FUNCTION_WORDS = """
    a about above according across after again against all almost along also although altogether among an and
    another any anyone apart are around as aside at based be because been before behind being below besides
    between both but by can could did do does done down during each either else even every everyone except few
    first for from further furthermore given had has have he hello hence her here hers hi him his how however
    i if in indeed instead into is it its just last less let like many me meanwhile might more moreover most
    much my near nearly neither next no nobody none nor not note nothing now of off ok okay on once one only
    or other others otherwise our out over overall per please plus rather second see several she should since
    so some sorry still such sure than thank thanks that the their them then there therefore these they third
    this those though through thus to together too under unless unlike until up upon us very via was we well
    were what when where whereas whether which while who whom whose why will with within without would yeah
    yep yes yet you your
"""
# Words that a summary may capitalise without naming anything.
_GENERAL_WORDS = """
    activity amount analysis answer ascending average avg breakdown caveat change column combined conclusion
    cost count customer data database date day demand descending detail difference entry eur false figure
    filter finding gap gbp good grand great group growth half highlight id income info information insight
    item key leader limit list mean median metric month name nan null number observation order output overview
    part percent percentage performance performer point price profit quarter query rank ranking rate record
    remainder report rest result return revenue row runner sale share show sort spend sql start statement step
    subquery sum summary table take takeaway top total trend true unit usd utc value volume week winner year
    monday tuesday wednesday thursday friday saturday sunday mr mrs ms dr am pm yoy mom ytd kpi
"""
FUNCTION_WORDS = frozenset(_words(_FUNCTION_WORDS))
COMMON_WORDS = frozenset(_words(_FUNCTION_WORDS, _GENERAL_WORDS, MORE, LESS, MOST, LEAST))
