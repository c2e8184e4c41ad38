"""What a name in a statement can refer to."""

from collections.abc import Iterator

from sqlglot import exp

_SCOPES = (exp.Select, exp.Update, exp.Delete, exp.Merge, exp.Insert, exp.Create, exp.Alter)
_SOURCES = (exp.Table, exp.Subquery, exp.Lateral, exp.Unnest, exp.Values)
_SOURCE_CLAUSES = ("this", "from_", "using", "joins", "laterals")


def scopes_around(node: exp.Expr) -> Iterator[exp.Expr]:
    """From the inside out. A common table expression does not see the tables of the query that has it."""
    is_hidden = False
    while (parent := node.parent) is not None:
        if isinstance(parent, _SCOPES) and not is_hidden:
            yield parent
        node, is_hidden = parent, isinstance(parent, exp.With)


def source_nodes(scope: exp.Expr) -> Iterator[exp.Expr]:
    """The tables and subqueries that a statement reads or writes, in order."""
    pending = [part for key in _SOURCE_CLAUSES for part in scope.iter_expressions() if part.arg_key == key]
    while pending:
        node = pending.pop(0)
        is_bracket = isinstance(node, exp.Subquery) and isinstance(node.unnest(), exp.Table)
        pending[:0] = node.args.get("joins") or []
        if isinstance(node, exp.From | exp.Join | exp.Schema) or (is_bracket and not node.alias):
            pending.insert(0, node.this)
        elif isinstance(node, _SOURCES):
            yield node


def step_named(table: exp.Table) -> exp.CTE | None:
    """The common table expression that a table's name refers to, if any."""
    node: exp.Expr | None = None if table.db else table
    inside: set[int] = set()
    while node is not None:
        inside.add(id(node))
        clause = node.args.get("with_")
        for step in clause.expressions if clause else []:
            # Within itself, a step is visible only after its first branch.
            is_visible = id(branches(step.this.unnest())[0]) not in inside
            if is_visible and step.alias.casefold() == table.name.casefold():
                return step
            if id(step) in inside and clause and not clause.args.get("recursive"):
                break
        node = node.parent
    return None


def branches(node: exp.Expr) -> list[exp.Expr]:
    """The operands of a chain of set operations, which may be too long to recurse over."""
    later = []
    while isinstance(node, exp.SetOperation):
        later.append(node.expression)
        node = node.this
    return [node, *reversed(later)]
