"""Readable names for tables and columns. A glossary outranks the schema's natural names, and those the identifiers."""

import re
from functools import lru_cache
from typing import NamedTuple

from otherwords.sql.glossary import ColumnEntry, Glossary
from otherwords.sql.meaning.joins import column_words
from otherwords.sql.meaning.scope import definition
from otherwords.sql.meaning.spelling import is_word, spelled_out
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Aggregate, Call, Column, Term
from otherwords.sql.wording.english import is_countable, plural, singular

_TABLE_AFFIXES = {"tbl", "tb", "ref", "dim", "fact", "fct", "stg", "vw"}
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
}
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
    return " ".join(spelled_out(identifier)) or "unnamed value"


def _printable(name: str) -> str:
    return "".join(character if character.isprintable() else " " for character in name).strip()


def table_noun(source: Source, glossary: Glossary) -> Noun:
    entry = glossary.table(source.name)
    if entry.name:
        return Noun(_printable(entry.name), _printable(entry.plural or plural(entry.name)))
    found = _table_noun((source.table and source.table.natural_name) or source.name)
    return Noun(found.one, _printable(entry.plural)) if entry.plural else found


@lru_cache(maxsize=4096)
def _table_noun(name: str) -> Noun:
    parts = [word for word in spelled_out(name) if word not in _TABLE_AFFIXES] or [words(name)]
    if len(parts) > 1 and len(parts[0]) <= 2 and parts[0].islower() and not is_word(parts[0]):
        del parts[0]
    text = " ".join(parts)
    is_relation = parts[0] in _VERBS or any(
        word in ("in", "of", "to", "with", "on", "by") for word in parts[1:]
    )
    if text == "staff":
        return noun("staff member")
    return (
        Noun(f"{text} record", f"{text} records")
        if is_relation or not is_countable(text)
        else noun(singular(text))
    )


def origin(term: Term) -> Column | None:
    """The table's column whose values, and so whose unit, a term has."""
    for _ in range(50):  # A recursive step may define a column by itself.
        if (
            isinstance(term, Aggregate)
            and term.function in ("sum", "avg", "min", "max", "median")
            and term.argument
        ):
            term = term.argument
        elif isinstance(term, Call) and term.function in ("round", "coalesce", "abs"):
            term = term.arguments[0]
        elif isinstance(term, Column) and (inner := definition(term)):
            term = inner
        else:
            break
    return term if isinstance(term, Column) else None


def entry_for(term: Term | None, glossary: Glossary) -> ColumnEntry:
    column = origin(term) if term and glossary.columns else None
    if column is None:
        return ColumnEntry()
    entry = glossary.column(column.source.name if column.source else None, column.name)
    is_computed = isinstance(term, Aggregate) and term.function in ("sum", "avg", "median")
    return ColumnEntry(entry.name, entry.unit) if is_computed else entry


def column_name(column: Column, glossary: Glossary) -> str:
    source = column.source
    if source and source.step and isinstance(inner := definition(column), Column) and inner.key == column.key:
        return (
            column_name(inner, glossary)
            if inner.source is not source and not source.step.recursive
            else words(column.name)
        )
    if name := glossary.column(source.name if source else None, column.name).name:
        return _printable(name)
    natural = column.declared.natural_name if column.declared else None
    if natural and natural.casefold() != column.key:
        return words(natural)
    parts = list(column_words(column))
    if (
        source
        and len(parts) > 1
        and len(parts[0]) == 2
        and spelled_out(source.name)[:1] == (parts[0],)
        and not is_word(parts[0])
    ):
        del parts[0]
    if len(parts) > 1 and parts[-1] == "at" and parts[-2].endswith("ed"):
        parts[-2:] = [
            {"created": "creation", "updated": "update", "deleted": "deletion"}.get(parts[-2], parts[-2]),
            "time",
        ]
    return " ".join(parts) or words(column.name)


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
