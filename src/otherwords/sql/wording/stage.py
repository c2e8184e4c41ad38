"""One query while it is being worded: what its sources and columns are called there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from otherwords.sql.meaning.joins import Joins, Link, joins_of
from otherwords.sql.meaning.spelling import is_word, spelled_out
from otherwords.sql.meaning.statements import Select, Source
from otherwords.sql.meaning.terms import Column, Node, Term, columns_in
from otherwords.sql.wording.english import is_countable, n_words, plural, possessive, singular
from otherwords.sql.wording.names import Noun, column_name, is_telling, noun, short_noun, table_noun
from otherwords.sql.wording.voice import Section, Voice

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ADJECTIVE_ROLES = ("source", "destination", "origin", "home", "away", "billing", "shipping")
_PLAIN_ORDER = re.compile(r"in (\w+ ){1,2}order")
_SHORT = 12
ROW = Noun("row", "rows")


@dataclass
class Phrase:
    """A noun phrase for what a query returns, with what else a sentence needs to be true."""

    text: str
    is_plural: bool
    scope: str = ""
    """Which rows it is computed from, where `text` does not say: `among singers whose ...`."""
    remarks: list[str] = field(default_factory=list)
    details: list[Section] = field(default_factory=list)
    asked: str = ""
    owners: str = ""
    """With `asked`, the two halves of a plain list: `names`, `singers whose ...`."""
    none: str = ""
    """What there is none of, if the result is empty."""
    counted: Noun | None = None
    """What the one value is a count of."""
    labels: list[str] = field(default_factory=list)
    partial: str = ""
    """`text` for only some of the rows."""
    ranked: str = ""
    """`text` without the figure that the groups are ranked by, for a sentence that gives the figures."""
    verb_phrase: str = ""
    """What is true of the one value, with it as the subject: `has the most albums`."""
    owner: str = ""
    """The one thing that the one column belongs to."""
    is_top: bool = False
    """Whether `text` says the limit as a ranking: `the 3 oldest`."""
    is_in_order: bool = True
    """Whether `text` names every output, in the result's order."""
    is_list: bool = False
    """Whether `text` stays plural however many rows there are."""

    def inline(self) -> str:
        """The whole phrase, for use inside another."""
        text = f"{self.text} {self.scope}" if self.scope else self.text
        return f"{text} ({', '.join(self.remarks)})" if self.remarks else text

    def full(self) -> str:
        """The whole phrase, for the end of a sentence."""
        if not self.scope and len(self.remarks) == 1 and _PLAIN_ORDER.match(self.remarks[0]):
            return f"{self.text}{',' * (n_words(self.text) > _SHORT)} {self.remarks[0]}"
        return ", ".join(filter(None, (self.text, self.scope, *self.remarks)))


@dataclass
class Predicate:
    """One condition, in each form that it has."""

    clause: str
    """`the age is above 30`"""
    relative: str = ""
    """`whose age is above 30`"""
    having: str = ""
    """`an age above 30`, to follow `with`."""
    idiom: str = ""
    """`older than 30`"""
    state: str = ""
    """`active`, to follow `that is`."""
    is_open: bool = False
    """Whether it ends in conditions of its own, which would seem to take in any that followed."""
    complement: str = ""
    """`above 30`: the end of `clause` and `relative`."""
    proper_name: str = ""
    """`Ada Byron`, if the condition only gives a name."""


class Stage:
    def __init__(self, voice: Voice, select: Select, outer: Stage | None = None):
        self.voice, self.select, self.outer = voice, select, outer
        self.joins: Joins = joins_of(select, voice.schema)
        self.subject: Source | None = select.sources[0] if select.sources else None
        """The source whose columns need no qualifier."""
        self.grain = self.joins.grain()
        self.details: list[Section] = []
        self.defined: dict[Term, str] = {}
        """Terms that have been given a name."""
        self.tidied: dict[Term, str] = {}
        """Short names for outputs that only round an aggregate, or fill in its NULL."""
        self.nouns = {source: self._noun(source) for source in select.sources}
        self._tell_apart()

    def _noun(self, source: Source) -> Noun:
        if source.step:
            name = self.voice.step_names[source.step]
            return Noun(f'"{name}" row', f'"{name}" rows')
        glossary = self.voice.glossary
        table = self._table_noun(source)
        if (link := self.role_link(source)) is None:
            return table
        child, column = link.child, link.child_column
        role = (
            column_name(column, glossary)
            if glossary.column(child.name, column.name).name
            else " ".join(link.role)
        )
        if role in ("reports", "reports to"):  # It names the other end: whom one reports to.
            return noun("manager")
        if agent := re.match(r"(?:.* by|(?:.* )?(?:to|from))\b", role):
            return Noun(f'"{agent[0]}" {table.one}', f'"{agent[0]}" {table.many}')
        if is_countable(role) and is_word(role.rpartition(" ")[2]) and role not in _ADJECTIVE_ROLES:
            return noun(singular(role))
        return Noun(f"{role} {table.one}", f"{role} {table.many}")

    def _table_noun(self, source: Source) -> Noun:
        voice = self.voice
        full = table_noun(source, voice.glossary)
        short = None if voice.glossary.table(source.name).name else short_noun(full, source, voice.schema)
        return short if short and voice.tersely("short noun") else full

    def role_link(self, source: Source) -> Link | None:
        """The link whose role a source is named by."""
        roles = [link for link in self.joins.links if link.parent is source and link.role]
        return roles[0] if len(roles) == 1 and self.is_role_needed(roles[0]) else None

    def is_role_needed(self, link: Link) -> bool:
        """A role goes without saying if the schema shows no other way to join the two tables."""
        child, parent = link.child, link.parent
        keys = (
            [key for key in child.table.foreign_keys if key.table.casefold() == parent.name.casefold()]
            if child.table
            else []
        )
        return len(keys) != 1 or child.name == parent.name

    def _tell_apart(self) -> None:
        """Names each further use of a table by its alias, if that is made of words, or else by its place."""
        uses, seen = Counter(self.nouns.values()), Counter[Noun]()
        for source, shared in self.nouns.items():
            if uses[shared] == 1:
                continue
            alias, place = " ".join(spelled_out(source.alias)), seen[shared]
            seen[shared] += 1
            if is_telling(source.alias) and singular(alias) != shared.one:
                which = alias
                shared = shared if source.step else table_noun(source, self.voice.glossary)
            elif place == 0 and (uses[shared] == 2 or not source.step):
                continue
            else:
                which = (
                    "other"
                    if uses[shared] == 2
                    else _ORDINALS[place]
                    if place < len(_ORDINALS)
                    else f'"{alias}"'
                )
            self.nouns[source] = Noun(f"{which} {shared.one}", f"{which} {shared.many}")

    @cached_property
    def columns(self) -> list[Column]:
        return [column for column in columns_in(self.select) if column.source in self.nouns]

    def noun(self, source: Source | None) -> Noun:
        if source is None:
            return ROW
        if source in self.nouns:
            return self.nouns[source]
        return self.outer.noun(source) if self.outer else self._noun(source)

    def counted(self) -> Noun:
        """What `count(*)` counts."""
        if self.grain or len(self.nouns) < 2:
            return self.noun(self.grain or self.subject)
        leaves = [
            s for s in self.nouns if not any(link.parent is s and link.to_one for link in self.joins.links)
        ]
        ends = leaves if len(leaves) > 1 else [s for s in self.nouns if s not in self.joins.absent]
        if len(ends) > 3:
            return noun("joined row")
        if len(ends) == 2 and ends[0].name == ends[1].name and self.nouns[ends[1]].one.startswith("other "):
            return Noun(f"pair of {self.nouns[ends[0]].many}", f"pairs of {self.nouns[ends[0]].many}")
        names = "–".join(
            self.nouns[source].one.removesuffix(" row").removesuffix(" record") for source in ends
        )
        return noun(f"{names} {'pair' if len(ends) == 2 else 'combination'}")

    def sources_of(self, *nodes: Node) -> list[Source]:
        """This query's sources that `nodes` take columns from, in order."""
        columns = (column for node in nodes for column in columns_in(node))
        return list(
            dict.fromkeys(
                column.source for column in columns if column.source and column.source in self.nouns
            )
        )

    def home(self, test: Term) -> Source | None:
        """The one source of this query that a condition is about."""
        sources = {column.source for column in columns_in(test) if not self.is_outer(column.source)}
        return sources.pop() if len(sources) == 1 else None

    @contextmanager
    def about(self, source: Source | None) -> Iterator[None]:
        """Makes `source` the subject for a while."""
        subject, self.subject = self.subject, source or self.subject
        try:
            yield
        finally:
            self.subject = subject

    def is_outer(self, source: Source | None) -> bool:
        return source is not None and source not in self.nouns

    def name(self, column: Column, owner: Source | None = None) -> str:
        """A column's name, with its source's unless that is `owner` (by default, the subject)."""
        name, source = column_name(column, self.voice.glossary), column.source
        if column.key == "*":
            name = "details"
        elif name.endswith((" by", " to", " from", " of", " with", " for")):
            name = f'"{name}" value'
        if source is None or source is (owner or self.subject):
            return name
        if source.step:
            is_clear = column.key != "*" and not any(self._is_twin(c, column) for c in self.columns)
            return name if is_clear else f"{self.noun(source).one.removesuffix(' row')} {name}"
        if self.noun(source).one == "address" and name.startswith(("city", "state", "country", "zip")):
            return name
        if self.joins.links and any(link.parent is source and link.role for link in self.joins.links):
            name = name.removeprefix(f"{table_noun(source, self.voice.glossary).one} ")
        return _qualified(
            self.noun(source)
            .one.removesuffix(" record")
            .replace("staff member", "staff")
            .replace("faculty member", "faculty"),
            name,
        )

    def _is_twin(self, other: Column, column: Column) -> bool:
        """Whether another source's column reads the same but may hold a different value."""
        glossary = self.voice.glossary
        if other.source is column.source:
            return False
        if other.key != column.key and not (
            other.source
            and other.source.step
            and column_name(other, glossary) == column_name(column, glossary)
        ):
            return False
        is_full = any(s.join == "full" and s in (other.source, column.source) for s in self.joins.optional)
        return is_full or not self.joins.same(other, column)

    def own_name(self, column: Column) -> str:
        """A name for use beside its source's noun: `the name of the singer`, not `the singer name`."""
        name, source = self.name(column, column.source), column.source
        if source and source.step:
            return name
        owner = self.noun(source).one
        rest = name.removeprefix(f"{owner if name.startswith(owner) else owner.rpartition(' ')[2]} ")
        keys = source.table.foreign_keys if source and source.table else ()
        if not name.startswith(owner) and any(column.name in key.columns for key in keys):
            return name  # The `form ID` of a party form is not its own ID.
        rest = rest.removesuffix(f" of {owner}") if not rest.startswith("number ") else rest
        is_taken = source and source.table and source.table.column(rest.replace(" ", "_"))
        return (
            name
            if is_taken or not rest[:2].isalpha() or rest.startswith(("of ", "to ", "in ", "from"))
            else rest
        )

    def head(self, source: Source | None) -> Noun:
        """A source's noun where it heads a phrase: `students (as treasurer)`, not `treasurers`."""
        found = self.noun(source)
        if source is None or not any(link.parent is source and link.role for link in self.joins.links):
            return found
        if source.step or sum(other.name == source.name for other in self.nouns) > 1:
            return found
        table = self._table_noun(source)
        return (
            found
            if found.one.endswith(table.one)
            else Noun(f"{table.one} (as {found.one})", f"{table.many} (as {found.one})")
        )

    def reference(self, column: Column) -> str:
        """A column as a whole noun phrase."""
        if self.is_outer(column.source):
            owner = self.noun(column.source).one
            return f"that {possessive(owner)} {self.name(column, column.source).removeprefix(f'{owner} ')}"
        return f"the {self.name(column)}"


def _qualified(owner: str, name: str) -> str:
    """
    >>> _qualified("singer", "age"), _qualified("singer", "singer name"), _qualified("eye colour", "colour")
    ('singer age', 'singer name', 'eye colour')
    """
    owner_words, name_words = owner.split(), name.split()
    if name.startswith(owner) or all(
        word in name_words or plural(word) in name_words for word in owner_words
    ):
        return name
    if len(name_words) > 1 and name_words[0] in owner_words[:-1]:
        name_words = name_words[1:]
    overlap = next((n for n in range(len(owner_words), 0, -1) if owner_words[-n:] == name_words[:n]), 0)
    return " ".join(owner_words + name_words[overlap:])
