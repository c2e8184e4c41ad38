"""The grammar's wording as the parts that a strict summary must say, and what it may add to each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.tokens import (
    ABOUT_EXTENT,
    COMPARISONS,
    LISTING,
    Token,
    joined,
    keys_in,
    name_key,
    value_key,
)
from otherwords.sql.meaning.statements import Select, Source
from otherwords.sql.meaning.terms import Aggregate, Column, columns_in
from otherwords.sql.wording.names import column_name, table_noun, words

ID = name_key("id")

LABELS = frozenset(map(name_key, ("name", "title", "code", "description")))
"""Words that say only that a value identifies its row."""

PLACES = frozenset(map(name_key, ("country", "nationality", "state", "city", "region", "department", "team")))
"""What one can be `from`."""

_BETWEEN_PARTS = frozenset(
    ["or", "except", "ascending", "descending", *map(name_key, ("minus", "plus", "times", "divided"))]
)
_WHOLE_ROW = frozenset(map(name_key, ("information", "details")))


@dataclass
class Part:
    """The words between two links: `the average price`, `price higher than 5`. They may come in any order."""

    link: str
    needed: dict[str, str] = field(default_factory=dict)  # the words, by key
    allowed: set[str] = field(default_factory=set)
    early: set[str] = field(default_factory=set)
    """What a later part needs and may be said here: `student names` for `the names of the students`."""

    @property
    def has_value(self) -> bool:
        return any(key[0] == "=" for key in self.needed)

    def waive(self, keys: set[str] | frozenset[str]) -> None:
        self.needed = {key: text for key, text in self.needed.items() if key not in keys}


class Vocabulary:
    """The words for what a query uses."""

    def __init__(self, evidence: Evidence):
        self._glossary = evidence.glossary
        sources = [source for source in evidence.of_type(Source) if source.name]
        self.nouns = [self.of_table(source) for source in sources]
        self.tables = set().union(*self.nouns)
        self.is_one_table = len({source.name.casefold() for source in sources}) == 1
        self.columns = {
            column: self._of_column(column) for column in evidence.of_type(Column) if column.key != "*"
        }
        nouns = [table_noun(source, self._glossary).one.lower().split() for source in sources]
        self.compounds = {(name_key(a), name_key(b)) for noun in nouns for a, b in pairwise(noun)}
        self.telling = self._telling(sources)
        self.compared: dict[str, list[Column]] = {}
        for condition in evidence.filters:
            for value in condition.values:
                compared = columns_in(condition.left, subqueries=False)
                self.compared.setdefault(value_key(value), []).extend(compared)

    def of_table(self, source: Source | None) -> set[str]:
        if source is None or not source.name:
            return set()
        return keys_in(table_noun(source, self._glossary).one)

    def _of_column(self, column: Column) -> set[str]:
        return keys_in(column_name(column, self._glossary))

    def _telling(self, sources: list[Source]) -> set[str]:
        """The last words of column names that only one column of the query's tables has."""
        if not all(source.table for source in sources):
            return set()
        names = [words(c.name).split()[-1:] for s in sources if s.table for c in s.table.columns]
        counts = Counter(name_key(word) for name in names for word in name)
        return {key for key, count in counts.items() if count == 1} - LABELS - {ID} - self.tables

    def around(self, keys: set[str]) -> set[str]:
        """The full names of the column that some words are about, and of its table, if there is no doubt."""
        columns = [column for key in keys for column in self.compared.get(key, ())]
        if not columns:
            shared = {column: len(keys & names) for column, names in self.columns.items()}
            columns = [c for c, n in shared.items() if n and n == max(shared.values())]
            columns = [c for c in columns if keys & self.columns[c] - self.tables]
        found = [self.columns.get(column, set()) | self.of_table(column.source) for column in columns]
        return set.intersection(*found) if found else set()


def outline(tokens: list[Token], evidence: Evidence, vocabulary: Vocabulary) -> list[Part]:
    parts = list(_parts(tokens))
    said: set[str] = set()
    for i, part in enumerate(parts):
        keys = set(part.needed)
        around = vocabulary.around(keys)
        if part.has_value and i and (parts[i - 1].allowed & vocabulary.tables) - around - keys:
            around -= LABELS  # albums by a band are not albums named after it
        part.allowed |= keys | around | _implied(keys, evidence, vocabulary)
        part.waive(said & vocabulary.tables)
        if part.has_value:
            part.waive(set() if keys & {"not", "contain", "start", "end"} else LABELS - vocabulary.tables)
        elif keys - LABELS - vocabulary.tables:
            part.waive({name_key("code")})
        if i and part.has_value:
            _name_by_value(parts[i - 1], part, keys, vocabulary)
        elif (
            part.link in ("", *LISTING)
            and not part.has_value
            and {*list(part.needed)[-1:]} & vocabulary.telling
        ):
            part.waive(vocabulary.tables - vocabulary.telling)  # the location city is the city
        part.waive({key for key, text in part.needed.items() if text == "dated"})
        said |= keys
        if i:
            _share_with_owner(parts, i, vocabulary)
            _share_with_neighbour(parts, i)
    return parts


def _name_by_value(before: Part, part: Part, keys: set[str], vocabulary: Vocabulary) -> None:
    """`the author of the book with title Emma` may be `the author of Emma`."""
    is_table = before.link == "of" and before.needed.keys() <= vocabulary.tables
    names = {key for key in keys if key[0] != "="}
    is_identified = names & LABELS - {name_key("code")} or before.needed.keys() <= names
    if is_table and is_identified and names <= LABELS | before.needed.keys() | {ID}:
        before.needed.clear()


def _parts(tokens: list[Token]) -> Iterator[Part]:
    part = Part("")
    tokens = [t for t in tokens if t.kind not in ("idle", "result") and t.key not in ABOUT_EXTENT]
    for token, following in zip_longest(tokens, tokens[1:]):
        is_compared_with_name = (
            token.key in COMPARISONS and following and following.kind in ("name", "operation")
        )
        stands_alone = token.key in _BETWEEN_PARTS or (is_compared_with_name and not token.is_suffix)
        if part.needed and (token.kind == "link" or stands_alone or token.key in part.needed):
            yield part
            part = Part("")
        if stands_alone:
            yield Part(token.key if token.key in ("or", "except") else part.link, {token.key: token.text})
        elif token.kind == "link":
            part.link = joined(part.link, token.key)
        else:
            part.needed[token.key] = token.text
    if part.needed:
        yield part


def _implied(keys: set[str], evidence: Evidence, vocabulary: Vocabulary) -> set[str]:
    aggregates = evidence.of_type(Aggregate)
    implied = set(vocabulary.tables) if vocabulary.is_one_table else set()
    if "count" in keys and aggregates and all(a.function == "count" and not a.argument for a in aggregates):
        implied.add("total")
    selects, is_limited = evidence.of_type(Select), bool(evidence.query and evidence.query.limit)
    is_row_by_row = not (aggregates or is_limited or any(select.distinct for select in selects))
    if is_row_by_row or any(select.group for select in selects):
        implied.add("each")
    if (
        evidence.query
        and evidence.query.order
        and value_key(getattr(evidence.query.limit, "value", "")) in keys
    ):
        implied.add(name_key("top"))
    if keys & _WHOLE_ROW and any(column.key == "*" for column in evidence.of_type(Column)):
        implied |= _WHOLE_ROW
    return implied


def _share_with_owner(parts: list[Part], i: int, vocabulary: Vocabulary) -> None:
    """`the names of the students` may be `the student names`, or just `the students`."""
    part = parts[i]
    names = {key for key in part.allowed if key in vocabulary.tables or key[0] == "="}
    if part.link not in ("of", "among") or not names or parts[i - 1].has_value:
        return
    for before in reversed(parts[:i]):
        before.early |= names
        if before.link not in LISTING:
            break
    if i == 1 and parts[0].needed.keys() == {name_key("name")} and part.needed.keys() & vocabulary.tables:
        parts[0].needed.clear()
    asked = parts[i - 1].needed.keys() - LABELS - {ID}
    if (
        vocabulary.is_one_table
        and part is parts[-1]
        and "count" not in asked
        and ID not in parts[i - 1].needed
        and any(map(str.isupper, asked))
    ):
        part.waive(vocabulary.tables)  # a telling column needs no table


def _share_with_neighbour(parts: list[Part], i: int) -> None:
    """A word that two neighbours have may be said once: `first and last name`, `age over 9 or under 5`."""
    part, before = parts[i], parts[i - 2 if i > 1 and parts[i - 1].link == "or" else i - 1]
    names, earlier = (
        [key for key in each.needed if key.isupper() and key[0] != "="] for each in (part, before)
    )
    if part.has_value or not part.link:
        is_compared = (
            part.has_value and before.has_value and (part.link in LISTING or before is not parts[i - 1])
        )
        is_measured = not part.link and len(part.needed) > len(names)  # an age over the average
        if names == earlier and (is_compared or is_measured):
            part.waive(set(names))
    elif part.link in LISTING and names and len(part.needed) > 1:
        if earlier[-1:] == names[-1:] and len(before.needed) > 1:
            before.waive({names[-1]})
        before.allowed.add(names[-1])
