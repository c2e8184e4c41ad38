"""From parsed statements to their meanings."""

from collections import Counter

from sqlglot import exp

from otherwords.sql.meaning.definitions import read_definition
from otherwords.sql.meaning.queries import (
    add_join,
    add_source,
    expressions,
    leftovers,
    read_modifiers,
    read_outputs,
    read_query,
    read_steps,
)
from otherwords.sql.meaning.scope import Scope, column_of
from otherwords.sql.meaning.statements import Assignment, Change, Insert, Select, Source, Statement, Variables
from otherwords.sql.meaning.terms import Call, Literal, Parameter, Term
from otherwords.sql.schema import Schema

_CHANGE_CLAUSES = {
    "this",
    "tables",
    "expressions",
    "from_",
    "using",
    "where",
    "order",
    "limit",
    "returning",
    "with_",
}
_INSERT_CLAUSES = {"this", "expression", "conflict", "returning", "with_", "ignore", "alternative"}


def read(trees: list[exp.Expr], schema: Schema, dialect: str | None) -> list[Statement]:
    """One meaning for each statement, except that a variable set once to a constant is replaced by it."""
    assigned = [_variables(tree) for tree in trees]
    n_times = Counter(name.casefold() for pairs in assigned for name, value in pairs if value)
    statements: list[Statement] = []
    variables: dict[str, Term] = {}
    for tree, pairs in zip(trees, assigned, strict=True):
        scope = Scope(schema, tree.meta.get("dialect", dialect), dialect in (None, "sqlite"), variables)
        assignments = []
        for name, node in pairs:
            value = expressions(scope).term(node) if node else None
            is_constant = n_times[name.casefold()] == 1 and isinstance(value, Literal | Parameter)
            variables[name.casefold()] = value if value and is_constant else Parameter(name, is_variable=True)
            if value and (not is_constant or tree is trees[-1]):
                assignments.append(Assignment(Parameter(name, is_variable=True), value))
        if assignments:
            statements.append(Variables(assignments=tuple(assignments)))
        elif not pairs or (tree is trees[-1] and not statements):
            statements.append(_statement(tree, scope))
    return statements


def _variables(tree: exp.Expr) -> list[tuple[str, exp.Expr | None]]:
    """The variables that a statement declares or sets, with their values."""
    if isinstance(tree, exp.Declare):
        return [
            (name.name, item.args.get("default") or None) for item in tree.expressions for name in item.this
        ]
    is_tsql_select = isinstance(tree, exp.Select) and tree.meta.get("dialect") == "tsql"
    equations = [item.this for item in tree.expressions] if isinstance(tree, exp.Set) else tree.expressions
    if not (isinstance(tree, exp.Set) or is_tsql_select):
        return []
    if not all(isinstance(e, exp.EQ) and isinstance(e.this, exp.Parameter) for e in equations):
        return []
    if isinstance(tree, exp.Select) and tree.args.get("from_"):
        return [(e.this.name, tree.select(e.expression.copy(), append=False)) for e in equations]
    return [(equation.this.name, equation.expression) for equation in equations]


def _statement(tree: exp.Expr, scope: Scope) -> Statement:
    if isinstance(tree, exp.Query | exp.Values):
        return read_query(tree, scope)
    if isinstance(tree, exp.Update | exp.Delete) and tree.this:
        return _change(tree, scope)
    if isinstance(tree, exp.Insert) and tree.expression and tree.this.find(exp.Table):
        return _insert(tree, scope)
    return read_definition(tree, scope) or Statement(unknown=(scope.unknown(tree),))


def _change(tree: exp.Expr, scope: Scope) -> Change:
    steps, rows = read_steps(tree, scope), Select()
    from_ = tree.args.get("from_")
    others = [from_.this] if from_ else tree.args.get("using") or []
    target = (tree.args.get("tables") or [tree.this])[0]
    # T-SQL and MySQL name the target again in FROM.
    is_repeated = any(t.alias_or_name == target.name for other in others for t in other.find_all(exp.Table))
    for table in others if is_repeated else [tree.this, *others]:
        add_source(table, rows, scope)
    for join in from_.args.get("joins") or () if from_ else ():
        add_join(join, rows, scope)
    rows.sources = tuple(sorted(rows.sources, key=lambda source: source.alias != target.alias_or_name))
    rows.where += expressions(scope).conditions(tree.args.get("where"))
    assignments = _assignments(tree.expressions, rows.sources[0], scope)
    read_modifiers(tree, rows, scope)
    rows.outputs = read_outputs(_returned(tree), scope)
    unknown = leftovers(tree, _CHANGE_CLAUSES, scope) + tuple(
        map(scope.unknown, (tree.args.get("tables") or [])[1:])
    )
    return Change(rows=rows, assignments=assignments, steps=steps, unknown=unknown)


def _returned(tree: exp.Expr) -> list[exp.Expr]:
    return tree.args["returning"].expressions if tree.args.get("returning") else []


def _assignments(nodes: list[exp.Expr], target: Source, scope: Scope) -> tuple[Assignment, ...]:
    read = expressions(scope)
    return tuple(
        Assignment(
            column_of(target, node.this.name)
            if node.this.key == "column" and not node.this.table
            else read.term(node.this),
            Call("default", (), "its default")
            if node.expression.name.upper() == "DEFAULT" and not node.expression.is_string
            else read.term(node.expression),
        )
        if isinstance(node, exp.EQ)
        else Assignment(column_of(target, "value"), scope.unknown(node))
        for node in nodes
    )


def _insert(tree: exp.Insert, scope: Scope) -> Insert:
    steps = read_steps(tree, scope)
    rows = read_query(tree.expression, scope)
    target = add_source(tree.this.find(exp.Table), Select(), scope)
    names = tree.this.expressions if isinstance(tree.this, exp.Schema) else []
    insert = Insert(
        target=target, columns=tuple(column_of(target, n.name) for n in names), rows=rows, steps=steps
    )
    insert.unknown = leftovers(tree, _INSERT_CLAUSES, scope)
    insert.returning = read_outputs(_returned(tree), scope)
    alternative = "IGNORE" if tree.args.get("ignore") else tree.text("alternative").upper()
    insert.on_conflict = {"IGNORE": "skip", "REPLACE": "replace"}.get(alternative)
    if conflict := tree.args.get("conflict"):
        keys = [
            key.this if isinstance(key, exp.Ordered) else key
            for key in conflict.args.get("conflict_keys") or ()
        ]
        insert.on_conflict = "update" if conflict.expressions else "skip"
        insert.conflict_columns = tuple(column_of(target, key.name) for key in keys)
        scope.sources.append(Source("new row", "excluded"))
        insert.assignments = _assignments(conflict.expressions, target, scope)
        insert.unknown += leftovers(conflict, {"expressions", "action", "conflict_keys", "duplicate"}, scope)
    return insert
