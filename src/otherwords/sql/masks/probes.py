"""Whether running a query could tell anything of a private value, even with its cells hidden.

A guess can be tested through a filter, a join, an order, a group, a DISTINCT, a union, or an expression that
fails for some values. So this lists what is safe instead: a private column may be passed along unchanged,
counted, or tested for NULL.
"""

from sqlglot import exp

from otherwords.sql.masks.lineage import Lineage

_REFERENCES = (exp.Column, exp.Star, exp.Columns, exp.PositionalColumn, exp.Dot, exp.Anonymous)


def probes_private(statement: exp.Expr, lineage: Lineage) -> bool:
    # In ORDER BY, an alias comes before a column of the same name.
    aliases = {alias.alias.casefold() for alias in statement.find_all(exp.Alias) if lineage.is_private(alias)}
    return any(_is_probe(node, lineage, aliases) for node in statement.walk())


def _is_probe(node: exp.Expr, lineage: Lineage, aliases: set[str]) -> bool:
    if isinstance(node, _REFERENCES):
        is_alias = isinstance(node, exp.Column) and node.name.casefold() in aliases
        return not _is_harmless(node) and (is_alias or lineage.is_private(node))
    if isinstance(node, exp.Table):
        return not _is_only_read(node) and lineage.source(node).any_private
    if isinstance(node, exp.Select):
        return lineage.is_private(node) and (not _is_only_read(node) or _compares_outputs(node, lineage))
    if isinstance(node, exp.Join):
        sources = [source for _, source in lineage.sources(node.parent_select or node.root())]
        names = [name.name.casefold() for name in node.args.get("using") or ()]
        return any((node.method and s.any_private) or any(map(s.is_private, names)) for s in sources)
    return isinstance(node, exp.In) and bool(node.args.get("field"))  # SQLite's `x IN table`


def _is_harmless(reference: exp.Expr) -> bool:
    if isinstance(reference, exp.Star):
        if any(value for key, value in reference.args.items() if key != "except_"):
            return False
        if isinstance(reference.parent, exp.Column):
            return True  # It is judged as that column.
    elif not isinstance(reference, exp.Column):
        return False
    elif reference.arg_key == "except_":
        return True
    use = reference.parent if isinstance(reference.parent, exp.Alias) else reference
    if isinstance(use.parent, exp.Is):
        return isinstance(use.parent.expression, exp.Null)
    return isinstance(use.parent, exp.Count | exp.Select) and not use.parent.args.get("kind")


def _is_only_read(rows: exp.Expr) -> bool:
    """Whether a table or query is the result, or is read as it stands by another query."""
    while not rows.args.get("pivots") and isinstance(rows.parent, exp.Subquery):
        rows = rows.parent
        if rows.args.get("order"):
            return False
    is_read = isinstance(rows.parent, exp.From | exp.Join | exp.CTE | exp.Exists) and rows.arg_key == "this"
    return not rows.args.get("pivots") and (rows.parent is None or is_read)


def _compares_outputs(select: exp.Select, lineage: Lineage) -> bool:
    """DISTINCT, ALL and positions compare columns without naming them."""
    clauses = [select.args[key] for key in ("order", "group") if select.args.get(key)]
    if select.args.get("distinct") or any(clause.args.get("all") for clause in clauses):
        return True
    outputs = lineage.relation(select)
    public = {
        str(i) for i, (_, is_private) in enumerate(outputs.columns, 1) if outputs.ordered and not is_private
    }
    for key in (key for clause in clauses for key in clause.iter_expressions()):
        key = key.this if isinstance(key, exp.Ordered) else key
        is_named = key.find(exp.Column, exp.Count) and key.name.upper() != "ALL"
        is_nested = isinstance(key.unnest(), exp.Tuple | exp.Rollup | exp.Cube | exp.GroupingSets)
        if (is_nested and key.find(exp.Literal)) or not (is_named or (key.is_int and key.name in public)):
            return True
    return False
