"""What the parts of one description share.

Phrases are plain strings. A value in one is a mark that points into `Voice.mentions`, so that the grammar
can neither change a value nor mistake it for its own words, and the renderer knows where each one came from.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from otherwords.sql.glossary import ColumnEntry, Glossary
from otherwords.sql.meaning.statements import Step
from otherwords.sql.meaning.terms import Term
from otherwords.sql.schema import Schema
from otherwords.sql.wording.ranker import Ranker
from otherwords.sql.wording.values import Written, write

MARK = re.compile("\ue000(\\d+)\ue001")


_SHORT_NUMBER = re.compile(r"-?\d{1,3},\d{3}(\.\d+)?")


def mark(index: int) -> str:
    return f"\ue000{index}\ue001"


class Mention(NamedTuple):
    text: str
    kind: str
    """A kind of `Trace`, or `sql` for SQL and names that are quoted as they stand."""
    row: int | None = None
    column: int | None = None


class Section(NamedTuple):
    """A named step of a long description."""

    name: str
    text: str
    details: tuple["Section", ...] = ()


@dataclass
class Voice:
    schema: Schema
    glossary: Glossary
    ranker: Ranker
    is_terse: bool = False
    """Whether a table stands beside the text, so that it may leave out what the table makes plain."""
    dialect: str | None = None
    shows_null: bool = False
    """Whether the rows that the text may state have a NULL."""
    mentions: list[Mention] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    step_names: dict[Step, str] = field(default_factory=dict)
    rankings: dict[Term, str] = field(default_factory=dict)
    """For each window that has been said, what it is by and within."""
    _taken: dict[str, int] = field(default_factory=dict)

    def pick(self, point: str, *options: str, cues: Iterable[str] = ()) -> str:
        """One of the options, which must all be true."""
        return self.ranker.pick(point, options, cues)

    def prefers(self, point: str, cues: Iterable[str] = ()) -> bool:
        return self.pick(point, "no", "yes", cues=cues) == "yes"

    def tersely(self, point: str, cues: Iterable[str] = ()) -> bool:
        """`prefers`, for a wording that only suits a caption."""
        return self.is_terse and self.prefers(point, cues)

    def mark(self, written: Written, kind: str, row: int | None = None, column: int | None = None) -> str:
        text = written.text
        if written.is_number and _SHORT_NUMBER.fullmatch(text) and self.tersely("no separator"):
            text = text.replace(",", "")
        self.mentions.append(Mention(text, kind, row, column))
        return f"{written.before}{mark(len(self.mentions) - 1)}{written.after}"

    def plain(self, marked: str) -> str:
        """A phrase with its values in place, for looking at."""
        return MARK.sub(lambda match: self.mentions[int(match[1])].text, marked)

    def literal(self, text: str) -> str:
        return self.mark(Written(text), "literal")

    def count(self, number: Any, kind: str, column: int | None = None) -> str:
        return self.mark(write(number, ColumnEntry(), exact=True), kind, column=column)

    def code(self, sql: str) -> str:
        return self.mark(Written(write(sql, ColumnEntry(), exact=True).text), "sql")

    def new_name(self, name: str, *, numbered: bool = False) -> str:
        """A name for a step that no other step has: `part A`, `part B`."""
        n_earlier = self._taken.get(name, 0)
        self._taken[name] = n_earlier + 1
        return f"{name} {_letters(n_earlier)}" if numbered or n_earlier else name


def _letters(index: int) -> str:
    """Letters, not digits, so that every number in a text is a value."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
