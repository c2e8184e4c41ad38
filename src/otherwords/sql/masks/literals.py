"""Finding the literals of a query that are, or are compared with, private values."""

from collections.abc import Iterator

from sqlglot import exp

from otherwords.sql.masks.lineage import Lineage

_CONSTANTS = (exp.Literal, exp.National, exp.RawString, exp.UnicodeString, exp.Heredoc)
_BINARY_CONSTANTS = (exp.ByteString, exp.HexString, exp.BitString)
_CLAUSES = (exp.Where, exp.Having, exp.Qualify, exp.Join, exp.From, exp.Group, exp.Order, exp.CTE)
# A value goes no further up than these.
_STOPS = (*_CLAUSES, exp.Limit, exp.Offset, exp.Fetch, exp.Connector, exp.Exists, exp.Window, exp.Count)
_COMPARISONS = (exp.Predicate, exp.Nullif, exp.DecodeCase, exp.Greatest, exp.Least, exp.Add, exp.Sub)
_FOLLOWED = (exp.Query, exp.Values, exp.Insert, exp.Update, exp.Delete, exp.Declare, exp.Set)


def constants(statement: exp.Expr, lineage: Lineage) -> Iterator[exp.Expr]:
    for node in statement.walk(prune=lambda node: isinstance(node, exp.DataType)):
        if isinstance(node, _CONSTANTS + _BINARY_CONSTANTS) or _is_quoted_string(node, lineage):
            yield node


def _is_quoted_string(node: exp.Expr, lineage: Lineage) -> bool:
    """SQLite reads "France" as a string when no column has that name."""
    if not isinstance(node, exp.Column) or lineage.dialect not in (None, "sqlite") or node.table:
        return False
    return bool(node.this.args.get("quoted")) and not lineage.is_known(node) and not lineage.is_private(node)


def is_secret(constant: exp.Expr, lineage: Lineage) -> bool:
    """Numbers are secret where they are compared with a private value; strings wherever they meet one.

    In statements whose values are not followed, such as MERGE and DDL, every constant is.
    """
    if not isinstance(constant.root(), _FOLLOWED):
        return True
    node = constant
    while (parent := node.parent) is not None and not isinstance(parent, _STOPS):
        if isinstance(parent, exp.Insert):
            return _inserts_secret(parent, constant, lineage)
        if isinstance(parent, exp.If) and node.arg_key == "this":
            subject = parent.parent.this if isinstance(parent.parent, exp.Case) else None
            return subject is not None and lineage.is_private(subject)
        if _meets_private(parent, node, lineage, is_text=not constant.is_number):
            return True
        node = parent
    return False


def _meets_private(parent: exp.Expr, side: exp.Expr, lineage: Lineage, *, is_text: bool) -> bool:
    if isinstance(parent, exp.In) and side.arg_key != "this":
        return lineage.is_private(parent.this)
    is_call = isinstance(parent, exp.Func | exp.Binary) and not isinstance(parent, exp.If | exp.Case)
    if not (isinstance(parent, _COMPARISONS) or (is_text and is_call)):
        return False
    return any(lineage.is_private(other) for other in parent.iter_expressions() if other is not side)


def _inserts_secret(insert: exp.Insert, constant: exp.Expr, lineage: Lineage) -> bool:
    if not (sources := lineage.sources(insert)):
        return True
    target = sources[0][1]
    names = [part.name for part in insert.this.expressions] or insert.this.alias_column_names
    names = names or ([name for name, _ in target.columns] if target.ordered else [])
    item = constant
    while (row := item.parent) is not None and not isinstance(row, exp.Tuple | exp.Select):
        item = row
    is_direct = row is not None and (insert.expression is row or insert.expression is row.parent)
    if row is not None and is_direct and len(row.expressions) == len(names):
        return target.is_private(names[item.index or 0].casefold())
    return target.any_private


def equated_names(statement: exp.Expr, lineage: Lineage) -> set[str]:
    """Columns and variables that a condition makes equal to a private value, and so reveal it."""
    names: set[str] = set()
    for node in statement.find_all(exp.EQ, exp.NullSafeEQ, exp.In, exp.Like, exp.ILike):
        sides = [side for side in node.iter_expressions() if not isinstance(side, exp.Literal)]
        public = [side for side in sides if not lineage.is_private(side)] if len(sides) > 1 else sides
        for side in public if len(public) < len(sides) else []:
            parts = side.selects if isinstance(side, exp.Query) else [side]
            found = [name for part in parts for name in part.find_all(exp.Column, exp.Parameter)]
            names |= {name.name.casefold() for name in found if not _is_quoted_string(name, lineage)}
    for join in statement.find_all(exp.Join):
        sources = [source for _, source in lineage.sources(join.parent_select or statement)]
        shared = [name.name.casefold() for name in join.args.get("using") or []]
        shared += [name for source in sources for name, _ in source.columns if join.method == "NATURAL"]
        names |= {name for name in shared if any(source.is_private(name) for source in sources)}
    return names


def is_free_standing(constant: exp.Expr) -> bool:
    """Whether a constant is the query's own data: in VALUES, UNNEST, DECLARE or a SELECT with no FROM."""
    select = constant.parent_select
    is_listed = constant.find_ancestor(exp.Values, exp.Unnest, exp.Declare, exp.Set) is not None
    return is_listed or (select is not None and not select.args.get("from_"))
