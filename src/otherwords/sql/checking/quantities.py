"""Numbers as people write them, and the values that each is a fair rounding of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from otherwords.sql.checking.vocabulary import NUMBER_WORDS, any_of

Number = int | float | Decimal

_SCALES = {"hundred": 2, "k": 3, "thousand": 3, "m": 6, "mm": 6, "mn": 6, "million": 6, "b": 9, "bn": 9}
_SCALES |= {"billion": 9, "t": 12, "trillion": 12}
_WORD = "|".join(NUMBER_WORDS)
_QUANTITY = re.compile(
    rf"""(?:(?<![\w¤%)])(?P<minus>-))?(?P<currency>(?:\b[a-z]{{1,2}})?[$€£¥₹]\ ?-?)?
    (?:(?:(?<![^\W_])|(?<=\bfy))(?P<digits>(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d{{1,400}})(?:\.\d{{1,400}})?|(?<![.¤])\.\d{{1,400}})
        (?P<exponent>e[-+]?\d{{1,3}}\b)?
      |\b(?P<word>(?:{_WORD})(?:(?<=ty)[- ](?:{_WORD}))?|a(?=\ (?:hundred|thousand|[mb]illion)\b))\b)
    (?:\ ?(?P<scale>hundred|thousand|[mb]illion|trillion|bn|mn)s?\b|(?P<letter>k|mm|m|b|t)\b)?
    (?P<percent>\ ?(?:%|per\ ?cent\b|pct\b))?(?P<ordinal>st\b|nd\b|rd\b|th\b)?""",
    re.X | re.A,
)
_ABOUT = re.compile(
    rf"(?:{any_of('about around roughly approximately approx[.]? some circa close_to near')} |[~≈] ?)$"
)
_NEARLY = re.compile(rf"{any_of('nearly almost just_under just_below just_shy_of')} $")
_MAX_ERROR = Decimal("0.1")
_UNHEDGED_ERROR = Decimal("0.01")


@dataclass(frozen=True)
class Quantity:
    value: Decimal
    slack: Decimal
    """How far a value may be from `value` and still be fairly stated by it."""
    scale: str = ""
    is_percent: bool = False
    is_word: bool = False
    is_ordinal: bool = False
    is_money: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether it could be a count."""
        return not (self.is_percent or self.is_money) and self.value == self.value.to_integral_value()

    def fits(self, value: Number) -> bool:
        return self.value - self.slack <= value <= self.value + self.slack

    def times(self, power_of_ten: int, sign: int = 1) -> "Quantity":
        return Quantity(sign * self.value.scaleb(power_of_ten), self.slack.scaleb(power_of_ten))

    def magnitudes(self) -> set[Decimal]:
        """The unsigned values that it states exactly: 5% is both 5 and 0.05."""
        readings = [self, self.times(-2 * self.is_percent), self.unscaled() if self.scale else self]
        return {abs(reading.value) for reading in readings}

    def unscaled(self) -> "Quantity":
        """30.5 for "30.5 billion", as a column that is already in billions has it."""
        return self.times(-_SCALES[self.scale])


def find_quantities(prose: str) -> Iterator[tuple[int, int, Quantity]]:
    """
    >>> [(str(q.value), q.fits(1_203_400)) for _, _, q in find_quantities("$1.2m, not $1.3m")]
    [('1.2E+6', True), ('1.3E+6', False)]
    """
    for match in _QUANTITY.finditer(prose):
        if match["word"]:
            written = Decimal(sum(NUMBER_WORDS.get(word, 1) for word in re.split("[- ]", match["word"])))
        else:
            written = Decimal(match["digits"].replace(",", "") + (match["exponent"] or ""))
        scale = match["scale"] or match["letter"] or ""
        value = written.scaleb(_SCALES[scale]) if scale else written
        lead = prose[max(0, match.start() - 20) : match.start()]
        slack = _slack(value, bool(scale), bool(_ABOUT.search(lead) or _NEARLY.search(lead)))
        if match["minus"] or "-" in (match["currency"] or ""):
            value = value.copy_negate()
        flags = (bool(match[name]) for name in ("percent", "word", "ordinal", "currency"))
        yield match.start(), match.end(), Quantity(value, slack, scale, *flags)


def _slack(value: Decimal, is_scaled: bool, is_hedged: bool) -> Decimal:
    """Half of the last digit written. Final zeros count as digits, unless the number is hedged or large."""
    half = Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)
    if is_scaled:
        return min(half, value * _MAX_ERROR)
    if value == 0 and half >= Decimal("0.5"):
        return Decimal(0)
    if half != Decimal("0.5"):
        # A float may lie just beyond a half that was rounded up.
        return half * Decimal("1.000001")
    round_half = Decimal(5).scaleb(len(str(value)) - len(str(value).rstrip("0")) - 1)
    if is_hedged:
        return max(half, min(round_half, value * _MAX_ERROR))
    return min(round_half, value * _UNHEDGED_ERROR) if value >= 10_000 and round_half >= 50 else half
