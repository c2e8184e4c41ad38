"""Which expressions of a query may carry a private value.

Lineage errs toward hiding: a name that could belong to a private column does. It does not use the meaning,
which may leave parts of a query unexplained; a mask must cover those too.
"""

from contextlib import suppress

from sqlglot import exp

from otherwords.errors import InputError
from otherwords.sql.masks.relations import ANY_NAME, Relation, side_by_side, uniform
from otherwords.sql.masks.scopes import branches, scopes_around, source_nodes, step_named
from otherwords.sql.parsing import parse
from otherwords.sql.result import HIDDEN
from otherwords.sql.schema import Schema, Table

# These tell how many values there are, but not what they are.
_BLIND = (exp.Count, exp.ApproxDistinct, exp.Exists)
# These take a query or a table's name as a string.
_DYNAMIC = ("_to_xml", "_xmlschema", "query", "query_table", "dblink", "crosstab", "identifier")
# The engines' own tables that hold samples or pages of the others.
_SAMPLES = ("pg_stats", "pg_statistic", "sqlite_stat3", "sqlite_stat4", "sqlite_dbpage", "sqlite_dbdata")
_SYSTEM_COLUMNS = ("ctid", "xmin", "xmax", "tableoid")

Sources = list[tuple[str, Relation]]


class Lineage:
    """`private` has (table, column) pairs, with None for any table. The trees must not change meanwhile."""

    def __init__(self, schema: Schema, private: set[tuple[str | None, str]], dialect: str | None):
        self._schema, self.private, self.dialect = schema, private, dialect
        self._relations: dict[int, Relation] = {}
        self._sources: dict[int, Sources] = {}
        self._views: dict[int, exp.Expr | None] = {}
        self._visiting: set[int] = set()

    def widened(self, names: set[str]) -> "Lineage":
        """A fresh lineage, in which any column with one of these names is private too."""
        return Lineage(self._schema, self.private | {(None, name) for name in names}, self.dialect)

    def is_private(self, expression: exp.Expr) -> bool:
        """Whether the value of `expression` is made from a private one."""
        pending = [expression]
        while pending:
            node = pending.pop()
            if isinstance(node, exp.Window):
                pending.append(node.this)
            elif (is_private := self._is_private_leaf(node)) is None:
                pending.extend(node.iter_expressions())
            elif is_private:
                return True
        return False

    def _is_private_leaf(self, node: exp.Expr) -> bool | None:
        """None if it depends on the node's parts."""
        if isinstance(node, exp.Query | exp.Values):
            return self.relation(node).any_private
        if isinstance(node, exp.Column) and not node.is_star:
            return self._column_is_private(node)
        if isinstance(node, exp.Column | exp.Star | exp.Columns | exp.PositionalColumn):
            owned = (self._owned(scope, node) for scope in scopes_around(node))
            return any(source.any_private for source in next(filter(None, owned), []))
        if isinstance(node, exp.Identifier | exp.Literal) and isinstance(node.parent, exp.Dot):
            return self._is_private_name(node) or node.this == HIDDEN
        if isinstance(node, exp.Parameter):
            return (None, node.name.casefold()) in self.private
        if isinstance(node, exp.Literal):
            # A dialect that was only guessed may have taken "email" for a string.
            may_be_name = self.dialect is None and any(
                node.name.casefold() == name for _, name in self.private
            )
            return node.this == HIDDEN or may_be_name
        if isinstance(node, exp.Anonymous) and (
            node.name.lower().endswith(_DYNAMIC)
            # SQLite searches a virtual table by calling it.
            or (isinstance(node.parent, exp.Table) and self.table(node.name).any_private)
        ):
            return True
        return False if isinstance(node, _BLIND) else None

    def _is_private_name(self, part: exp.Expr) -> bool:
        """For a path that was not parsed as a column: `email.upper()`, or `'users'.email`."""
        name = part.name.casefold()
        return (None, name) in self.private or any(
            source.is_private(name) or (alias == name and source.any_private)
            for scope in scopes_around(part)
            for alias, source in self.sources(scope)
        )

    def is_known(self, column: exp.Column) -> bool:
        """Whether something in scope is known to have a column of this name."""
        sources = (source for scope in scopes_around(column) for source in self._owned(scope, column))
        return any(source.has(column.name.casefold()) for source in sources)

    def _owned(self, scope: exp.Expr, node: exp.Expr) -> list[Relation]:
        """The sources that a column's qualifier allows."""
        owner = node.text("table").casefold()
        return [source for alias, source in self.sources(scope) if owner in ("", alias)]

    def _column_is_private(self, column: exp.Column) -> bool:
        name, owner = column.name.casefold(), column.table.casefold()
        if (None, name) in self.private:
            return True
        for scope in scopes_around(column):
            owned = self._owned(scope, column)
            if any(source.is_private(name) for source in owned):
                return True
            if any(source.has(name) for source in owned):
                return False
            if owner and owned:  # In PostgreSQL, `u.to_json` calls a function on the whole row.
                is_call = self.dialect == "postgres" and name not in _SYSTEM_COLUMNS
                return is_call and any(s.any_private and (s.ordered or "json" in name) for s in owned)
            if self._is_row_or_field(scope, column) or (not owner and self._alias_is_private(scope, name)):
                return True
        return (owner, name) in self.private

    def _is_row_or_field(self, scope: exp.Expr, column: exp.Column) -> bool:
        """A table's name, qualified or not, is its whole row; `a.b` may be a field of the column `a`."""
        *path, name = (part.name.casefold() for part in column.parts)
        return any(
            any(map(source.is_private, path)) or (alias == name and source.any_private)
            for alias, source in self.sources(scope)
        )

    def _alias_is_private(self, scope: exp.Expr, name: str) -> bool:
        for part in scope.expressions:
            if part.alias.casefold() == name and id(part) not in self._visiting:
                self._visiting.add(id(part))
                is_private = self.is_private(part)
                self._visiting.remove(id(part))
                if is_private:
                    return True
        return False

    def sources(self, scope: exp.Expr) -> Sources:
        """What a statement reads or writes, by alias. A lateral source sees those before it."""
        if id(scope) not in self._sources and (outer := next(scopes_around(scope), None)):
            self.sources(outer)  # from the outside in, so that nothing is settled on half a list
        if id(scope) not in self._sources:
            found = self._sources[id(scope)] = []
            for node in source_nodes(scope):
                alias = node.alias or (node.name if isinstance(node, exp.Table) else "")
                found.append((alias.casefold(), self.source(node)))
            if isinstance(scope, exp.Insert) and found:
                found.append(("excluded", found[0][1]))
        return self._sources[id(scope)]

    def source(self, node: exp.Expr) -> Relation:
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            relation = self.relation(step) if (step := step_named(node)) else self.table(node.name, node.db)
        elif isinstance(node, exp.Subquery | exp.Values):
            relation = self.relation(node)
        elif isinstance(node.this, exp.Subquery):
            relation = self.relation(node.this)
        else:
            return uniform(self.is_private(node))
        return (
            uniform(relation.any_private)
            if node.args.get("pivots")
            else relation.renamed(node.alias_column_names)
        )

    def table(self, name: str, namespace: str = "") -> Relation:
        if name.casefold().startswith(_SAMPLES):
            return uniform(True)
        table = self._schema.table(name, namespace) or Table(name)
        known = [column.name.casefold() for column in table.columns]
        owners = (name.casefold(),) if known else (name.casefold(), None)
        # The glossary may know of columns that the schema lacks.
        unlisted = sorted({column for owner, column in self.private if owner in owners} - set(known))
        flags = [
            bool({(name.casefold(), column), (None, column)} & self.private) for column in known + unlisted
        ]
        own = Relation(tuple(zip(known + unlisted, flags, strict=True)), bool(known) and not unlisted)
        # A registered dataframe is a view with an empty definition, and holds no other table's columns.
        return own.as_view_of(self._view(table)) if table.definition else own

    def _view(self, view: Table) -> Relation:
        if id(view) in self._visiting:
            return uniform(False)
        if id(view) not in self._views:
            self._views[id(view)] = None
            with suppress(InputError):
                self._views[id(view)] = parse(view.definition or "", self.dialect)[0]
        tree = self._views[id(view)]
        query, listed = (
            (tree.expression, tree.this.expressions) if isinstance(tree, exp.Create) else (tree, [])
        )
        if not isinstance(query, exp.Query | exp.Values):
            return uniform(True)
        self._visiting.add(id(view))
        relation = self.relation(query).renamed([column.name for column in listed])
        self._visiting.remove(id(view))
        return relation

    def relation(self, node: exp.Expr) -> Relation:
        """The columns that a query gives."""
        if id(node) not in self._relations:
            self._relations[id(node)] = self._step(node) if isinstance(node, exp.CTE) else self._outputs(node)
        return self._relations[id(node)]

    def _step(self, step: exp.CTE) -> Relation:
        """A step may read itself, so it is followed until nothing more turns private."""
        relations, sources = dict(self._relations), dict(self._sources)
        is_recursive = any(step_named(table) is step for table in step.this.find_all(exp.Table))
        relation = self._relations[id(step)] = uniform(False)
        while (
            found := self._outputs(step.this).renamed(step.alias_column_names)
        ) != relation and is_recursive:
            relation = found
            self._relations, self._sources = relations | {id(step): relation}, dict(sources)
        return found

    def _outputs(self, node: exp.Expr) -> Relation:
        if isinstance(node, exp.Subquery):
            return self.relation(node.this)
        if isinstance(node, exp.SetOperation):
            relation, *others = map(self.relation, branches(node))
            if any(part.args.get("by_name") for part in node.find_all(exp.SetOperation)):
                relation = uniform(relation.any_private)
            for other in others:
                relation = relation.stacked_on(other)
            return relation
        if isinstance(node, exp.Values):
            return uniform(any(map(self.is_private, node.expressions)))
        listed = node if isinstance(node, exp.Select) else node.args.get("returning")
        if listed is None:
            return uniform(any(self.source(table).any_private for table in node.find_all(exp.Table)))
        relation = side_by_side([self._projection(node, part) for part in listed.expressions])
        is_one_value = node.args.get("for_") or node.args.get("kind")  # FOR JSON, AS STRUCT
        return uniform(relation.any_private) if is_one_value else relation

    def _projection(self, scope: exp.Expr, part: exp.Expr) -> Relation:
        star = part.this if isinstance(part, exp.Column) else part
        if isinstance(star, exp.Star):
            sources = self._owned(scope, part)
            if not sources or star.args.get("rename") or star.args.get("replace"):
                return uniform(self.is_private(part))
            merges = star is part and any(
                j.args.get("using") or j.method for j in scope.args.get("joins") or []
            )
            return side_by_side(sources, ordered=not merges and not any(star.args.values()))
        if part.is_star or part.find(exp.Columns) or isinstance(part, exp.Aliases):
            return uniform(self.is_private(part))
        name = part.output_name.casefold() if isinstance(part, exp.Alias | exp.Column) else ANY_NAME
        return Relation(((name, self.is_private(part) or (None, name) in self.private),))
