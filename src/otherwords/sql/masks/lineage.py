"""Which expressions of a query may carry a private value.

Lineage errs toward hiding: a name that could belong to a private column does. It does not use the meaning,
which may leave parts of a query unexplained; a mask must cover those too.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from otherwords.errors import InputError
from otherwords.sql.glossary import Glossary
from otherwords.sql.parsing import parse
from otherwords.sql.result import HIDDEN
from otherwords.sql.schema import Schema, Table

ANY_NAME = "*"

_SCOPES = (exp.Select, exp.Update, exp.Delete, exp.Merge, exp.Insert, exp.Create, exp.Alter)
_SOURCES = (exp.Table, exp.Subquery, exp.Lateral, exp.Unnest, exp.Values)
# These tell how many values there are, or where one stands, but not what it is.
_BLIND = (exp.Count, exp.ApproxDistinct, exp.Exists)
# These take a query or a table's name as a string.
_DYNAMIC = (
    "_to_xml",
    "_to_xmlschema",
    "query",
    "query_table",
    "dblink",
    "crosstab",
    "openquery",
    "identifier",
)


class Relation(NamedTuple):
    """Columns by case-folded name, each with whether it is private."""

    columns: tuple[tuple[str, bool], ...] = ()
    ordered: bool = True
    """Whether these are all the columns, in their order."""

    @property
    def any_private(self) -> bool:
        return any(private for _, private in self.columns)

    def has(self, name: str) -> bool:
        return any(own == name for own, _ in self.columns)

    def is_private(self, name: str) -> bool:
        return any(private and own in (name, ANY_NAME) for own, private in self.columns)

    def renamed(self, names: list[str]) -> "Relation":
        if not names:
            return self
        if not self.ordered:
            return _uniform(self.any_private)
        heads = zip(
            (name.casefold() for name in names), (private for _, private in self.columns), strict=False
        )
        return Relation((*heads, *self.columns[len(names) :]))


def _uniform(private: bool) -> Relation:
    return Relation(((ANY_NAME, private),), ordered=False)


def _stacked(first: Relation, second: Relation) -> Relation:
    if not (first.ordered and second.ordered and len(first.columns) == len(second.columns)):
        return first if first == second or not second.any_private else _uniform(True)
    pairs = zip(first.columns, second.columns, strict=True)
    return Relation(tuple((name, one or other) for (name, one), (_, other) in pairs))


class Lineage:
    def __init__(self, schema: Schema, glossary: Glossary, dialect: str | None):
        self._schema, self._dialect = schema, dialect
        self.private = glossary.private
        self._relations: dict[int, Relation] = {}
        self._sources: dict[int, list[tuple[str, Relation]]] = {}
        self._visiting: set[int] = set()

    def widen(self, names: set[str]) -> None:
        """Treat any column with one of these names as private from now on."""
        self.private |= {(None, name) for name in names}
        self.forget()

    def forget(self) -> None:
        self._relations.clear()
        self._sources.clear()

    def is_private(self, expression: exp.Expr) -> bool:
        """Whether the value of `expression` is made from a private one."""
        pending = [expression]
        while pending:
            node = pending.pop()
            if isinstance(node, exp.Window):
                pending.append(node.this)
            elif isinstance(node, exp.Query | exp.Values):
                if self.relation(node).any_private:
                    return True
            elif isinstance(node, exp.Column | exp.Star | exp.Columns | exp.PositionalColumn):
                if self._reference_is_private(node):
                    return True
            elif _is_dynamic(node) or self._is_marked(node):
                return True
            elif not isinstance(node, _BLIND):
                pending.extend(node.iter_expressions())
        return False

    def _is_marked(self, node: exp.Expr) -> bool:
        if isinstance(node, exp.Parameter):
            return (None, node.name.casefold()) in self.private
        return isinstance(node, exp.Literal) and node.this == HIDDEN

    def is_known(self, column: exp.Column) -> bool:
        """Whether something in scope is known to have a column of this name."""
        name = column.name.casefold()
        scopes = list(_scopes_around(column))
        return any(source.has(name) for scope in scopes for _, source in self.sources(scope))

    def _reference_is_private(self, node: exp.Expr) -> bool:
        name, owner = node.name.casefold(), node.text("table").casefold()
        is_all = not isinstance(node, exp.Column) or node.is_star
        if not is_all and (None, name) in self.private:
            return True
        for scope in _scopes_around(node):
            sources = self.sources(scope)
            owned = (
                [source for alias, source in sources if alias == owner] if owner else [s for _, s in sources]
            )
            if is_all and owned:
                return any(source.any_private for source in owned)
            if any(source.is_private(name) for source in owned):
                return True
            # A table's name stands for its whole row, and `a.b` may be a field of the column `a`.
            path = (
                {part.name.casefold() for part in node.parts[:-1]} if isinstance(node, exp.Column) else set()
            )
            if any(
                source.is_private(part)
                for _, source in sources
                for part in path
                if not owned or part != owner
            ):
                return True
            if any(source.has(name) for source in owned) or (owner and owned):
                return False
            if not owner and any(alias == name and source.any_private for alias, source in sources):
                return True
            if not owner and self._alias_is_private(scope, name):
                return True
        return bool(owner) and (owner, name) in self.private

    def _alias_is_private(self, scope: exp.Expr, name: str) -> bool:
        for alias in scope.expressions:
            if (
                isinstance(alias, exp.Alias)
                and alias.alias.casefold() == name
                and id(alias) not in self._visiting
            ):
                self._visiting.add(id(alias))
                private = self.is_private(alias.this)
                self._visiting.remove(id(alias))
                if private:
                    return True
        return False

    def sources(self, scope: exp.Expr) -> list[tuple[str, Relation]]:
        """What a statement reads or writes, by alias. A lateral source sees those before it."""
        if id(scope) in self._sources:
            return self._sources[id(scope)]
        found = self._sources[id(scope)] = []
        for node in _source_nodes(scope):
            alias = node.alias or (node.name if isinstance(node, exp.Table) else "")
            found.append((alias.casefold(), self._source(node)))
        if isinstance(scope, exp.Insert) and found:
            found.append(("excluded", found[0][1]))
        return found

    def _source(self, node: exp.Expr) -> Relation:
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            step = None if node.db else _step_named(node)
            relation = self.relation(step) if step else self.table(node.name, node.db)
        elif isinstance(node, exp.Subquery | exp.Values):
            relation = self.relation(node)
        elif isinstance(node.this, exp.Subquery):
            relation = self.relation(node.this)
        else:
            return _uniform(self.is_private(node))
        if node.args.get("pivots"):
            return _uniform(relation.any_private)
        return relation.renamed(node.alias_column_names)

    def table(self, name: str, namespace: str = "") -> Relation:
        table = self._schema.table(name, namespace)
        private = {column for owner, column in self.private if owner in (None, name.casefold())}
        if table is None or not table.columns:
            own = Relation(tuple((column, True) for column in sorted(private)), ordered=False)
        else:
            names = [column.name.casefold() for column in table.columns]
            own = Relation(tuple((column, column in private) for column in names))
        if table is None or table.definition is None:
            return own
        inner = self._view(table)
        return _stacked(own, inner) if own.ordered and inner.ordered else _by_name(own, inner)

    def _view(self, view: Table) -> Relation:
        if id(view) not in self._relations:
            self._relations[id(view)] = _uniform(False)
            try:
                tree = parse(view.definition or "", self._dialect)[0]
            except InputError:  # a registered dataframe has no definition, and holds no other table's columns
                tree = None
            query = tree.expression if isinstance(tree, exp.Create) else tree
            inner = Lineage(self._schema, Glossary(), self._dialect)
            inner.private, inner._relations = (
                self.private,
                {id(t): self._relations[id(t)] for t in self._schema.tables if id(t) in self._relations},
            )
            is_query = isinstance(query, exp.Query | exp.Values)
            relation = inner.relation(query) if query and is_query else _uniform(bool(view.definition))
            if isinstance(tree, exp.Create):
                relation = relation.renamed([column.name for column in tree.this.expressions])
            self._relations[id(view)] = relation
        return self._relations[id(view)]

    def relation(self, node: exp.Expr) -> Relation:
        """The columns that a query gives."""
        if id(node) not in self._relations:
            self._relations[id(node)] = (
                self._recursive(node) if isinstance(node, exp.CTE) else self._outputs(node)
            )
        return self._relations[id(node)]

    def _recursive(self, step: exp.CTE) -> Relation:
        """A step may read itself, so it is followed until nothing more turns private."""
        names, before = step.alias_column_names, (dict(self._relations), dict(self._sources))
        self._relations[id(step)] = _uniform(False)
        if not any(_step_named(table) is step for table in step.this.find_all(exp.Table)):
            return self.relation(step.this).renamed(names)
        while (relation := self._outputs(step.this).renamed(names)) != self._relations[id(step)]:
            self._relations, self._sources = {**before[0], id(step): relation}, dict(before[1])
        return relation

    def _outputs(self, node: exp.Expr) -> Relation:
        if isinstance(node, exp.Subquery):
            return self.relation(node.this)
        if isinstance(node, exp.SetOperation):
            branches = _branches(node)
            relation = self.relation(branches[0])
            for branch in branches[1:]:
                relation = _stacked(relation, self.relation(branch))
            by_name = any(part.args.get("by_name") for part in node.find_all(exp.SetOperation))
            return _uniform(any(self.relation(b).any_private for b in branches)) if by_name else relation
        if isinstance(node, exp.Values):
            return _uniform(any(self.is_private(row) for row in node.expressions))
        listed = node if isinstance(node, exp.Select) else node.args.get("returning")
        if listed is None:
            return _uniform(any(self._source(table).any_private for table in node.find_all(exp.Table)))
        parts = [self._projection(node, part) for part in listed.expressions]
        if node.args.get("for_") or node.args.get("kind"):  # FOR JSON, AS STRUCT: one value holds them all
            return _uniform(any(part.any_private for part in parts))
        return Relation(tuple(c for part in parts for c in part.columns), all(part.ordered for part in parts))

    def _projection(self, scope: exp.Expr, part: exp.Expr) -> Relation:
        star = part.this if isinstance(part, exp.Column) else part
        if isinstance(star, exp.Star):
            owner = part.text("table").casefold()
            sources = [source for alias, source in self.sources(scope) if owner in ("", alias)]
            if not sources or star.args.get("rename") or star.args.get("replace"):
                return _uniform(self._reference_is_private(part))
            merged = not owner and any(j.args.get("using") or j.method for j in scope.args.get("joins") or [])
            ordered = not merged and not any(star.args.values()) and all(source.ordered for source in sources)
            return Relation(tuple(column for source in sources for column in source.columns), ordered)
        if part.is_star or part.find(exp.Columns) or isinstance(part, exp.Aliases):
            return _uniform(self.is_private(part))
        name = part.output_name.casefold() if isinstance(part, exp.Alias | exp.Column) else ANY_NAME
        return Relation(((name, self.is_private(part) or (None, name) in self.private),))


def _by_name(own: Relation, inner: Relation) -> Relation:
    if not own.ordered:
        return Relation((*own.columns, *inner.columns), ordered=False)
    return Relation(tuple((name, private or inner.is_private(name)) for name, private in own.columns))


def _is_dynamic(node: exp.Expr) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower().endswith(_DYNAMIC)


def _scopes_around(node: exp.Expr) -> Iterator[exp.Expr]:
    while (scope := node.find_ancestor(*_SCOPES)) is not None:
        yield scope
        node = scope


def _source_nodes(scope: exp.Expr) -> Iterator[exp.Expr]:
    keys = ("this", "from_", "using", "joins", "laterals")
    pending = [part for part in scope.iter_expressions() if part.arg_key in keys]
    pending.sort(key=lambda part: keys.index(part.arg_key or ""), reverse=False)
    while pending:
        node = pending.pop(0)
        is_bracket = isinstance(node, exp.Subquery) and not isinstance(node.unnest(), exp.Query | exp.Values)
        if isinstance(node, exp.From | exp.Join | exp.Schema) or (is_bracket and not node.alias):
            pending.insert(0, node.this)
        elif isinstance(node, _SOURCES):
            yield node
        pending.extend(node.args.get("joins") or [])


def _step_named(table: exp.Table) -> exp.CTE | None:
    """The common table expression that a name refers to, if any."""
    node: exp.Expr | None = table
    inside: set[int] = set()
    while node is not None:
        inside.add(id(node))
        for step in clause.expressions if (clause := node.args.get("with_")) else []:
            if step.alias.casefold() == table.name.casefold():
                reads_itself = id(step) in inside and isinstance(step.this.unnest(), exp.SetOperation)
                if id(step) not in inside or (
                    reads_itself and id(_branches(step.this.unnest())[0]) not in inside
                ):
                    return step
            if id(step) in inside and not clause.args.get("recursive"):
                break
        node = node.parent
    return None


def _branches(node: exp.Expr) -> list[exp.Expr]:
    branches = []
    while isinstance(node, exp.SetOperation):
        branches.append(node.expression)
        node = node.this
    return [node, *reversed(branches)]
