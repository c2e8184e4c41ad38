"""Readable names: from the glossary, or else the schema's natural names, or else the identifiers."""

import re
from functools import lru_cache
from typing import NamedTuple

from otherwords.sql.glossary import ColumnEntry, Glossary
from otherwords.sql.meaning.joins import column_words, table_words
from otherwords.sql.meaning.scope import definition
from otherwords.sql.meaning.spelling import is_word, spelled_out
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Aggregate, Call, Column, Term
from otherwords.sql.schema import Schema
from otherwords.sql.wording.english import is_countable, is_plural, n_words, plural, singular
from otherwords.sql.wording.units import KEEP_UNIT, Units

_AMOUNTS = {
    "earnings",
    "sales",
    "savings",
    "assets",
    "profits",
    "wages",
    "costs",
    "expenses",
    "details",
    "fees",
}
_PEOPLE = {
    "actor", "architect", "artist", "athlete", "author", "buyer", "candidate", "captain", "client",
    "coach", "conductor", "customer", "director", "doctor", "driver", "editor", "employee", "engineer",
    "guest", "host", "instructor", "investor", "journalist", "manager", "member", "nurse", "owner",
    "participant", "passenger", "patient", "person", "physician", "pilot", "player", "professor",
    "resident", "reviewer", "salesperson", "scientist", "seller", "singer", "student", "subscriber",
    "superhero", "teacher", "user", "visitor",
}  # fmt: skip
_EVENTS = {"created": "creation", "updated": "update", "deleted": "deletion", "completed": "completion"}
_UNITS = {
    "cents",
    "cm",
    "mm",
    "km",
    "kg",
    "lbs",
    "ms",
    "mph",
    "USD",
    "EUR",
    "meters",
    "metres",
    "feet",
    "miles",
    "inches",
}
_VERBS = {
    "has",
    "is",
    "lives",
    "writes",
    "works",
    "plays",
    "takes",
    "likes",
    "participates",
    "enroll",
    "cite",
}
_TIME_WORDS = {"date", "time", "timestamp", "datetime", "year", "month", "birthday", "deadline", "founded"}
_LABEL_WORDS = {
    "ID",
    "IDs",
    "year",
    "code",
    "zip",
    "phone",
    "key",
    "postcode",
    "date",
    "month",
    "SKU",
    "ISBN",
    "ssn",
    "SSN",
}
_VAGUE = {"line", "record", "detail", "type", "code", "status", "count", "member", "name", "category", "list"}
_NOT_TALLIES = _AMOUNTS | {"names", "addresses", "codes", "dates", "notes", "starts", "types", "IDs"}
_SIZES = ("area", "population", "capacity", "size", "amount", "enrollment", "quantity", "tonnage", "share")
_SPAN_WORDS = {"number", "total", "average", "per", "of", "duration", "count", "lap"}


class Noun(NamedTuple):
    one: str
    many: str

    def form(self, is_plural: bool) -> str:
        return self.many if is_plural else self.one


def noun(one: str) -> Noun:
    return Noun(one, plural(one))


def words(identifier: str) -> str:
    """
    >>> words("cust_nm"), words("???")
    ('customer name', 'unnamed value')
    """
    text = " ".join(spelled_out(identifier)) or ("number" if identifier == "#" else "unnamed value")
    return f"number of {plural(text[10:])}" if text.startswith("number of ") else text


def _printable(name: str) -> str:
    return "".join(character if character.isprintable() else " " for character in name).strip()


def table_noun(source: Source, glossary: Glossary) -> Noun:
    entry = glossary.table(source.name)
    found = _table_noun(source.name, source.table.natural_name if source.table else None)
    one = _printable(entry.name) if entry.name else found.one
    return Noun(one, _printable(entry.plural) if entry.plural else plural(one) if entry.name else found.many)


def _natural(identifier: str, natural_name: str | None) -> str | None:
    """A schema's natural name, unless it adds nothing or, as happens, belongs to another identifier."""
    if not natural_name or natural_name.casefold() == identifier.casefold().replace("_", " "):
        return None
    if natural_name.count(" ") > len(spelled_out(identifier)) + 2 and len(identifier) < 3:
        return None
    letters = [set(re.findall(r"[^\W\d_]", name.casefold())) for name in (identifier, natural_name)]
    if len(letters[0] & letters[1]) < 0.6 * len(letters[0]) and len(letters[0]) > 3:
        return None
    return (
        re.sub(r"\bid\b", "ID", " ".join(_printable(natural_name).replace("_", " ").lower().split())) or None
    )


@lru_cache(maxsize=4096)
def _table_noun(name: str, natural_name: str | None) -> Noun:
    own = " ".join(table_words(name)) or words(name)
    text = _natural(name, natural_name) or own
    if all(map(is_word, own.split())) and {singular(word) for word in own.split()}.isdisjoint(
        map(singular, text.split())
    ):
        text = own
    first, *rest = text.removeprefix("reference ").split()
    text = " ".join([first, *rest])
    if text in ("staff", "faculty"):
        return noun(f"{text} member")
    if first == "has" and rest:
        return noun(f"{singular(' '.join(rest))} record")
    if rest and (first in _VERBS or rest[-1] in ("in", "to", "with", "on", "by")):
        return noun(f'"{text}" record')
    is_relation = first in _VERBS or not {"in", "of", "to", "with", "on", "by"}.isdisjoint(rest)
    if is_relation and first not in _VERBS and is_plural(first):
        return Noun(singular(text), text)
    if is_relation or not is_countable(text) or text.endswith(("aily", "thly", "rly", "kly")):
        return Noun(f"{text} record", f"{text} records")
    return noun(singular(" ".join([singular(first), *rest]) if len(rest) == 1 and first != "sales" else text))


def short_noun(full: Noun, source: Source, schema: Schema) -> Noun | None:
    """`card` for `customer card` and `user` for `user profile`, if no other table could be meant."""
    first, _, last = full.one.partition(" ")
    if source.table is None or not last.isalpha() or source.table.column(last):
        return None
    if last in ("detail", "profile") and len(source.table.primary_key) == 1:
        return None if schema.table(first) or schema.table(plural(first)) else noun(first)
    if last in _VAGUE or not (schema.table(first) or schema.table(plural(first))):
        return None
    n_meant = sum(table.name.casefold().endswith(noun(last)) for table in schema.tables)
    return noun(last) if n_meant == 1 else None


def origin(term: Term) -> Column | None:
    """The table's column whose values, and so whose unit, a term has."""
    for _ in range(50):  # A recursive step may define a column by itself.
        if isinstance(term, Aggregate) and term.function in KEEP_UNIT and term.argument:
            term = term.argument
        elif isinstance(term, Call) and term.function in KEEP_UNIT:
            term = term.arguments[0]
        elif isinstance(term, Column) and (inner := definition(term)):
            term = inner
        else:
            break
    return term if isinstance(term, Column) else None


def entry_for(term: Term | None, glossary: Glossary) -> ColumnEntry:
    if not (term and glossary.columns):
        return ColumnEntry()
    if (column := origin(term)) is None:
        return ColumnEntry(unit=Units(glossary).of(term))
    entry = glossary.column(column.source.name if column.source else None, column.name)
    is_computed = isinstance(term, Aggregate) and term.function in ("sum", "avg", "median")
    return ColumnEntry(entry.name, entry.unit) if is_computed else entry


def column_name(column: Column, glossary: Glossary) -> str:
    source = column.source
    inner = definition(column) if source and source.step and not source.step.recursive else None
    if isinstance(inner, Column) and inner.key == column.key:
        return column_name(inner, glossary)
    if name := glossary.column(source.name if source else None, column.name).name:
        return _printable(name)
    return _column_name(column.name, column_words(column), column.declared and column.declared.natural_name)


@lru_cache(maxsize=8192)
def _column_name(identifier: str, parts: tuple[str, ...], natural_name: str | None) -> str:
    *start, last = (_natural(identifier, natural_name) or " ".join(parts) or words(identifier)).split()
    if start and last in ("at", "on") and start[-1].endswith("ed"):
        if len(start) == 1 and start[0] not in _EVENTS:
            return f"{'time' if last == 'at' else 'date'} {start[0]}"
        return " ".join([*start[:-1], _EVENTS.get(start[-1], start[-1]), "time" if last == "at" else "date"])
    if start and last in _UNITS and start[-1] not in ("in", "per", "of"):
        return " ".join([*start, "in", last])
    if start and last == "is":
        return " ".join(start)
    if start == ["number"] and is_plural(last):
        start.append("of")
    if start[:2] == ["number", "of"]:
        return f"number of {plural(' '.join([*start[2:], last]))}"
    return " ".join([*start, last])


def is_temporal(term: Term, name: str) -> bool:
    """Whether a term's values are moments, so that they are earlier and later, not lower and higher."""
    column = origin(term)
    if column and column.declared and column.declared.kind in ("date", "timestamp", "time"):
        return True
    if isinstance(term, Call):
        return bool(re.match(r"date$|start|year of|year and month", term.function))
    parts = name.split()
    if column is None or (isinstance(term, Aggregate) and term.function in ("sum", "avg")):
        return False
    is_span = parts[-1:] in (["time"], ["month"]) and bool(column.declared) and "date" not in parts
    return "date" in parts or (
        not is_span and not _SPAN_WORDS.intersection(parts) and bool(_TIME_WORDS.intersection(parts))
    )


def is_label(name: str) -> bool:
    """Whether numbers under this name identify something, and so are neither grouped nor rounded."""
    parts = name.split()
    return (
        bool(parts)
        and parts[0] not in ("number", "total", "average")
        and (parts[-1] == "number" or not _LABEL_WORDS.isdisjoint(parts))
    )


def tally(name: str) -> str | None:
    """The things that a column counts, if its name says.

    >>> tally("number of staff"), tally("floors"), tally("view count"), tally("earnings")
    ('staff', 'floors', 'views', None)
    """
    if name.startswith("number of "):
        return name.removeprefix("number of ")
    first, _, last = name.partition(" ")
    if last == "count" and is_countable(first):
        return plural(first)
    is_short = n_words(name) <= 2 and first not in ("has", "is") and _NOT_TALLIES.isdisjoint((first, last))
    return name if is_short and is_plural(name) else None


def is_a_size(name: str) -> bool:
    return name.startswith("number of ") or name.endswith(_SIZES)


def is_person(noun: str) -> bool:
    return noun.rpartition(" ")[2] in _PEOPLE


def is_telling(alias: str) -> bool:
    """Whether an alias is made of words, unlike `t1` and `tmp`."""
    parts = spelled_out(alias)
    return len(alias) > 3 and bool(parts) and all(is_word(part) or len(part) > 4 for part in parts)
