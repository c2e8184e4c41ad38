"""A summary as plain sentences, and the stretches of it that state a value."""

import html
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from unicodedata import normalize

from otherwords.sql.checking.cells import fold, keys_of
from otherwords.sql.checking.quantities import Quantity
from otherwords.sql.checking.vocabulary import any_of, stem

BLANK = "¤"
"""Stands in `prose` for each character of a value, so that the words in a name are not read as claims."""

QUOTED = re.compile(r"""(?<![\w"])"([^"\n]*)"|(?<![\w'])'([^'\n]+)'(?!\w)""")

_REACH = 200
_QUOTES = str.maketrans("‘’“”−\xa0\u202f\t\r", "''\"\"-    ")
_HTML = [
    (re.compile(r"</(?:p|li|tr|h\d|div)>|<(?:br|[ou]l)\s*/?>", re.I), "\n"),
    (re.compile(r"</t[dh]>", re.I), " | "),
    (re.compile(r"</?[a-z][^<>]{0,200}>", re.I), ""),
]
_MARKDOWN = [
    (re.compile(r"(?<!\\)(\*\*|__|`)"), ""),
    (re.compile(r"^ *(?:#+ |> |[-*•+] )? *(?:\d{1,3}[.)] )?", re.M), ""),
    (re.compile(r"\\([^\w\s]|_)"), r"\1"),
    (re.compile(r"  +"), " "),
]
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!approx)[.!?]+[\"')]*(?= |$)|\n")
_CLAUSE_END = re.compile(r"[,;]|" + any_of("and but while whereas followed_by then versus vs compared"))


@dataclass
class Mention:
    start: int
    end: int
    cells: dict[int, set[int]] = field(default_factory=dict)
    """For each column, the rows that have this value."""
    support: set[str] = field(default_factory=set)
    """What else bears it out: `literal`, `count`, `derived`, `wording` or `private`."""
    quantity: Quantity | None = None
    date: re.Pattern[str] | None = None
    """Matches the start of any ISO date that it could mean."""

    @property
    def is_cell(self) -> bool:
        """Whether it can only be a value from the result."""
        return bool(self.cells) and not self.support

    @property
    def is_name(self) -> bool:
        return self.quantity is None and self.date is None

    @property
    def rows(self) -> set[int]:
        return set().union(*self.cells.values())


class Summary:
    def __init__(self, text: str):
        text = normalize("NFC", text).translate(_QUOTES)
        is_html = re.match(r"\s*<[a-z]", text, re.I)
        for markup, replacement in _HTML if is_html else _MARKDOWN:
            text = markup.sub(replacement, text)
        self.text = html.unescape(text) if is_html else text
        self.mentions: list[Mention] = []
        self._prose = [lower if len(lower := letter.lower()) == 1 else letter for letter in self.text]

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        self._prose[mention.start : mention.end] = BLANK * (mention.end - mention.start)

    def is_free(self, start: int, end: int) -> bool:
        return BLANK not in self._prose[start:end]

    def remaining(self) -> str:
        """The lower-case text, less the mentions found so far."""
        return "".join(self._prose)

    @cached_property
    def prose(self) -> str:
        """`remaining`, for use once every mention is found."""
        return self.remaining()

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(match.end() for match in _SENTENCE_END.finditer(self.prose)), len(self.prose) + 1]

    @cached_property
    def _clause_starts(self) -> list[int]:
        return sorted(
            {*self._sentence_starts, *(match.start() for match in _CLAUSE_END.finditer(self.prose))}
        )

    def sentence(self, position: int) -> range:
        i = bisect_right(self._sentence_starts, position)
        return range(*self._sentence_starts[i - 1 : i + 1])

    def clause(self, position: int) -> range:
        i = bisect_right(self._clause_starts, position)
        return range(*self._clause_starts[i - 1 : i + 1])

    def around(self, mention: Mention) -> range:
        """The sentence of `mention`; or the part near it, so that a run-on sentence takes linear time."""
        sentence = self.sentence(mention.start)
        return range(max(sentence.start, mention.start - _REACH), min(sentence.stop, mention.end + _REACH))

    def words(self, span: range) -> str:
        return self.prose[span.start : span.stop]

    def before(self, position: int, n_characters: int = 80) -> str:
        """The prose that leads up to `position` in its sentence, with each value as one blank."""
        return _squeezed(self.prose[max(self.sentence(position).start, position - n_characters) : position])

    def after(self, position: int, n_characters: int = 80) -> str:
        return _squeezed(
            self.prose[position : min(self.sentence(position - 1).stop, position + n_characters)]
        )

    def within(self, span: range) -> list[Mention]:
        first, last = (
            bisect_right(self.mentions, p - 1, key=lambda m: m.start) for p in (span.start, span.stop)
        )
        return self.mentions[first:last]

    def is_listed(self, mention: Mention) -> bool:
        """Whether a value is one of a bare list, whose names may stand in a list of their own."""
        is_followed = re.match(r"( \w+)?(,|,? and) (about )?¤", self.after(mention.end))
        return bool(is_followed or re.search(r"¤(,|,? and) (about )?$", self.before(mention.start)))

    @cached_property
    def by_value(self) -> dict[str | Decimal | None, list[Mention]]:
        """Numbers by their magnitudes, names by their keys, and dates under None."""
        found: dict[str | Decimal | None, list[Mention]] = {}
        for mention in self.mentions:
            names = keys_of([self.quote(mention)]) if mention.is_name else [None]
            for key in mention.quantity.magnitudes() if mention.quantity else names:
                found.setdefault(key, []).append(mention)
        return found

    @cached_property
    def tokens(self) -> list[str]:
        return re.findall(r"[^\W_]+", fold(self.text))

    @cached_property
    def stems(self) -> set[str]:
        return set(map(stem, self.tokens))

    def quote(self, part: Mention | re.Match[str]) -> str:
        start, end = (part.start, part.end) if isinstance(part, Mention) else part.span()
        return self.text[start:end].strip()


def _squeezed(prose: str) -> str:
    return re.sub(f"{BLANK}+", BLANK, prose).replace('"', "")
