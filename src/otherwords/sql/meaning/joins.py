"""How a query's sources hang together: which equalities are joins, and which way each one points."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from otherwords.sql.meaning.nulls import rejects_null
from otherwords.sql.meaning.scope import definition, prefix_fit
from otherwords.sql.meaning.spelling import is_word, spelled_out
from otherwords.sql.meaning.statements import Select, Source
from otherwords.sql.meaning.terms import (
    Column,
    Comparison,
    Junction,
    Term,
    aggregates_in,
    all_of,
    conjuncts,
)
from otherwords.sql.schema import Schema

_TABLE_TAGS = {"tbl", "tb", "ref", "dim", "fact", "fct", "stg", "vw"}
KEY_WORDS = {"ID", "key", "code", "number", "UUID"}


@dataclass(frozen=True)
class Link:
    """An equality between two sources. If `to_one`, each row of `child` has at most one of `parent`."""

    child: Source
    parent: Source
    child_column: Column
    parent_column: Column
    to_one: bool
    is_key: bool
    """Whether it follows a foreign key, declared or evident from the names, and so goes without saying."""
    role: tuple[str, ...] = ()
    """What the parent is to the child, if its table's name does not say: `manager`, `home team`."""

    def other(self, source: Source) -> Source:
        return self.parent if source is self.child else self.child


def column_words(column: Column) -> tuple[str, ...]:
    """The words of a column's name, less a prefix that only stands for its table."""
    return _column_words(column.name, column.source.name if column.source else column.like_table)


@lru_cache(maxsize=8192)
def _column_words(name: str, table: str) -> tuple[str, ...]:
    if prefix_fit(name, table) and not name.lower().startswith(f"{table.lower()[:3]}_"):
        name = name.partition("_")[2]
    words = spelled_out(name)
    has_tag = len(words) > 1 and words[:1] == spelled_out(table)[:1] != table_words(table)[:1]
    return words[has_tag:]


@lru_cache(maxsize=4096)
def table_words(name: str) -> tuple[str, ...]:
    """The words of a table's name, less tags such as `tbl` and `dim`."""
    name = name.rpartition("_")[0] if name.lower().endswith(("_mstr", "_mst")) else name
    words = tuple(word for word in spelled_out(name) if word not in _TABLE_TAGS) or spelled_out(name)
    has_tag = len(words) > 1 and len(words[0]) <= 2 and words[0].islower() and not is_word(words[0])
    return words[has_tag:]


def _stems(words: Iterable[str]) -> list[str]:
    return [word.removesuffix("s").removesuffix("ie").removesuffix("y").removesuffix("e") for word in words]


def is_row_key(column: Column) -> bool:
    """Whether a column tells its source's rows apart: by the schema if it has keys, else by its name."""
    source = column.source
    if source is None:
        return False
    if source.step:
        query = source.step.query
        return isinstance(query, Select) and query.group == (definition(column),)
    # Spider's schemas give only the first column of a composite key, which is mostly a foreign key.
    if source.table and any(column.name in key.columns for key in source.table.foreign_keys):
        return False
    if source.table and (source.table.primary_key or source.table.unique):
        return source.table.is_unique([column.name])
    *stem, last = column_words(column) or ("",)
    if column.key == f"{source.name[:1].lower()}id" and len(table_words(source.name)) == 1:
        return True
    if not stem:
        return last == "ID"
    return last in ("ID", "key", "code") and _stems(stem) == _stems(table_words(source.name))


def is_one_total(source: Source) -> bool:
    """Whether a source is a step with exactly one row, which only lends its values to the others."""
    query = source.step.query if source.step else None
    if not isinstance(query, Select) or query.group or query.having or query.offset:
        return False
    return any(map(aggregates_in, query.outputs))


def link_between(left: Column, right: Column, schema: Schema) -> Link | None:
    if left.source is None or right.source is None or left.source is right.source:
        return None
    declared = _refers(left, right, schema)
    if _refers(right, left, schema) or (not declared and is_row_key(left) and not is_row_key(right)):
        left, right = right, left
        declared = _refers(left, right, schema)
    assert left.source and right.source
    to_one = declared or is_row_key(right)
    is_key = declared or _looks_like_key(left, right, to_one)
    role = _role(left, right) if is_key and to_one else ()
    return Link(left.source, right.source, left, right, to_one, is_key, role)


def _refers(child: Column, parent: Column, schema: Schema) -> bool:
    if not (child.source and child.source.table and parent.source and parent.source.table):
        return False
    return schema.references(child.source.name, child.name, parent.source.name, parent.name)


def _looks_like_key(child: Column, parent: Column, to_one: bool) -> bool:
    assert child.source and parent.source
    if (child.source.name, child.key) == (parent.source.name, parent.key):
        return False
    words, parent_words = column_words(child), column_words(parent)
    is_named = bool(KEY_WORDS.intersection(words[-1:])) or child.key.endswith(("id", "by"))
    if words == parent_words or child.key == parent.key:
        return is_named or to_one
    if is_named and _stems(words) == _stems((*table_words(parent.source.name), *parent_words)):
        return True
    shorter, longer = sorted((words, parent_words), key=len)
    if len(shorter) > 1 and shorter[-1] == "ID" and longer[: len(shorter)] == shorter:  # `team_id_old`
        return True
    has_step = bool(child.source.step or parent.source.step)
    return to_one and is_named and (has_step or not is_row_key(child))


def _role(child: Column, parent: Column) -> tuple[str, ...]:
    assert child.source and parent.source
    if child.key == parent.key or child.source.step or parent.source.step:
        return ()
    parent_words = (*spelled_out(parent.source.name), *column_words(parent))
    role = tuple(
        word
        for word in column_words(child)
        if word not in KEY_WORDS and word not in ("link", "to", "API", parent.key)
    )
    if column_words(child)[:1] == ("to",):
        return "to", *role
    known = _stems((*parent_words, *spelled_out(child.source.name)))
    is_telling = any(
        len(word) > 2
        and not any(stem.startswith(other) or other.startswith(stem) for other in known if other)
        for word, stem in zip(role, _stems(role), strict=True)
    )
    return role if is_telling else ()


def as_link(condition: Term, schema: Schema) -> Link | None:
    if isinstance(condition, Comparison) and condition.operator == "=":
        left, right = condition.left, condition.right[0]
        if isinstance(left, Column) and isinstance(right, Column):
            return link_between(left, right, schema)
    return None


@dataclass
class Joins:
    """A forest of links over the sources, and the conditions that are left."""

    sources: tuple[Source, ...]
    links: list[Link] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)
    optional: dict[Source, list[Term]] = field(default_factory=dict)
    """Each source of an outer join, with the rest of its ON."""
    absent: dict[Source, list[Term]] = field(default_factory=dict)
    """Each source that an anti-join requires to have no match, with the rest of its ON."""
    _paths: dict[tuple[Source, int], dict[Source, list[Link]]] = field(default_factory=dict)

    def paths(self, root: Source) -> dict[Source, list[Link]]:
        """The links that lead from `root` to each source that they reach."""
        if (key := (root, len(self.links))) not in self._paths:
            touching: dict[Source, list[Link]] = defaultdict(list)
            for link in self.links:
                touching[link.child].append(link)
                touching[link.parent].append(link)
            paths = self._paths[key] = {root: []}
            pending = [root]
            for source in pending:
                for link in touching[source]:
                    if (other := link.other(source)) not in paths:
                        paths[other] = [*paths[source], link]
                        pending.append(other)
        return self._paths[key]

    def is_single(self, root: Source, source: Source) -> bool:
        """Whether a row of `root` has at most one of `source`."""
        path, at = self.paths(root).get(source), root
        for link in path or ():
            if not (link.to_one and (link.child is at or is_row_key(link.child_column))):
                return False
            at = link.other(at)
        return path is not None

    def grain(self, preferred: Source | None = None) -> Source | None:
        """The source with one row for each row of the join, if there is one."""
        present = [source for source in self.sources if source not in self.absent]
        present = [source for source in present if not is_one_total(source)] or present
        for root in sorted(present, key=lambda source: source is not preferred):
            is_optional = root in self.optional and root.join == "left"
            if not is_optional and all(self.is_single(root, source) for source in present):
                return root
        return None

    def same(self, one: Term, other: Term) -> bool:
        """Whether two terms are equal, as written or through an inner join."""
        return one == other or any(
            {one, other} == {link.child_column, link.parent_column}
            for link in self.links
            if isinstance(one, Column) and isinstance(other, Column)
        )


def joins_of(select: Select, schema: Schema) -> Joins:
    joins, where = Joins(select.sources), [part for test in select.where for part in _factored(test)]
    for source in reversed(select.sources):
        if source.join == "inner":
            continue
        padded = [source] if source.join == "left" else select.sources[: select.sources.index(source)]
        if source.join != "full" and any(rejects_null(c, side) for c in where for side in padded):
            where[:0] = source.on
        elif source.join == "left" and (test := next((c for c in where if _requires_none(c, source)), None)):
            where.remove(test)
            joins.absent[source] = _take_links(joins, source.on, schema)
        else:
            joins.optional[source] = _take_links(joins, source.on, schema)
    joins.conditions = _take_links(joins, where, schema)
    return joins


def _take_links(joins: Joins, conditions: Iterable[Term], schema: Schema) -> list[Term]:
    """Adds the conditions that join two trees, keys first, and returns the others."""
    found = [(condition, as_link(condition, schema)) for condition in conditions]
    taken = set()
    for i, (_, link) in sorted(enumerate(found), key=lambda item: not (item[1][1] and item[1][1].is_key)):
        if link is None or link.child not in joins.sources or link.parent not in joins.sources:
            continue
        path = joins.paths(link.child).get(link.parent)
        if path is None:
            joins.links.append(link)
        if path is None or (len(path) == 1 and _is_composite(link, path[0])):
            taken.add(i)
    return [condition for i, (condition, _) in enumerate(found) if i not in taken]


def _is_composite(link: Link, first: Link) -> bool:
    names = {link.child_column.key, first.child_column.key}
    keys = link.child.table.foreign_keys if link.child.table and link.is_key else ()
    return len(names) == 2 and any(names <= set(map(str.casefold, key.columns)) for key in keys)


def _requires_none(condition: Term, source: Source) -> bool:
    if not (isinstance(condition, Comparison) and condition.operator == "null" and not condition.negated):
        return False
    column = condition.left
    if not (isinstance(column, Column) and column.source is source):
        return False
    is_matched = any(rejects_null(test, column) for test in source.on)
    return is_matched or is_row_key(column) or bool(column.declared and not column.declared.nullable)


def _factored(condition: Term) -> tuple[Term, ...]:
    """`(a AND b) OR (a AND c)` as `a`, `b OR c`, which brings out a join written in each branch."""
    if not isinstance(condition, Junction):
        return (condition,)
    branches = [conjuncts(branch) for branch in condition.conditions]
    common = [test for test in branches[0] if all(test in branch for branch in branches)]
    rests = [[test for test in branch if test not in common] for branch in branches]
    return (*common, Junction("or", tuple(map(all_of, rests)))) if common and all(rests) else (condition,)
