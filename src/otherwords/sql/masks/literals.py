"""Finding the literals of a query that are, or are compared with, private values."""

from collections.abc import Iterator

from sqlglot import exp

from otherwords.sql.masks.lineage import Lineage

_STRINGS = (
    exp.National,
    exp.RawString,
    exp.ByteString,
    exp.HexString,
    exp.BitString,
    exp.UnicodeString,
    exp.Heredoc,
)
# A value goes no further up than these.
_CLAUSES = (
    exp.Where,
    exp.Having,
    exp.Qualify,
    exp.Join,
    exp.Group,
    exp.Order,
    exp.Limit,
    exp.Offset,
    exp.Fetch,
)
_STOPS = (*_CLAUSES, exp.Connector, exp.Exists, exp.Window, exp.DataType, exp.CTE, exp.From, exp.Count)
_COMPARISONS = (
    exp.Predicate,
    exp.Nullif,
    exp.DecodeCase,
    exp.RegexpLike,
    exp.RegexpILike,
    exp.Coalesce,
    exp.Greatest,
    exp.Least,
)
_QUOTES_STRINGS = (None, "sqlite")


def constants(statement: exp.Expr, lineage: Lineage, dialect: str | None) -> Iterator[exp.Expr]:
    for node in statement.walk():
        if isinstance(node, (exp.Literal, *_STRINGS)) or (
            isinstance(node, exp.Column) and dialect in _QUOTES_STRINGS and _is_quoted_string(node, lineage)
        ):
            yield node


def _is_quoted_string(column: exp.Column, lineage: Lineage) -> bool:
    """SQLite reads "France" as a string when no column has that name."""
    quoted = not column.table and column.this.args.get("quoted")
    return bool(quoted) and not lineage.is_known(column) and not lineage.is_private(column)


def is_secret(constant: exp.Expr, lineage: Lineage) -> bool:
    """Numbers are secret where they are compared with a private value; strings wherever they meet one."""
    is_text, node = not constant.is_number, constant
    while (parent := node.parent) is not None and not isinstance(parent, _STOPS):
        if isinstance(parent, exp.Insert):
            return _inserts_secret(parent, constant, lineage)
        if isinstance(parent, exp.ColumnDef):
            table = parent.find_ancestor(exp.Create, exp.Alter)
            named = table.this.find(exp.Table) if table else None
            return named is not None and lineage.table(named.name).is_private(parent.name.casefold())
        if isinstance(parent, exp.If):
            case = parent.parent
            if node.arg_key == "this" and isinstance(case, exp.Case) and case.this:
                return lineage.is_private(case.this)
            if node.arg_key == "this":
                return False
        if isinstance(parent, _COMPARISONS) and not isinstance(parent, exp.SubqueryPredicate):
            if _compares_private(parent, node, lineage):
                return True
        elif (
            is_text
            and isinstance(parent, exp.Func | exp.Binary)
            and not isinstance(parent, exp.If | exp.Case)
        ):
            if lineage.is_private(parent):
                return True
        node = parent
    return False


def _compares_private(comparison: exp.Expr, side: exp.Expr, lineage: Lineage) -> bool:
    if isinstance(comparison, exp.In) and side.arg_key != "this":
        return lineage.is_private(comparison.this)
    return any(lineage.is_private(other) for other in comparison.iter_expressions() if other is not side)


def _inserts_secret(insert: exp.Insert, constant: exp.Expr, lineage: Lineage) -> bool:
    sources = lineage.sources(insert)
    if not sources:
        return False
    target = sources[0][1]
    names = [part.name.casefold() for part in insert.this.expressions] or insert.this.alias_column_names
    names = names or ([name for name, _ in target.columns] if target.ordered else [])
    item = constant
    while item.parent is not None and not isinstance(item.parent, exp.Tuple | exp.Select):
        item = item.parent
    row = item.parent
    is_plain = (
        row is not None and insert.expression in (row, row.parent) and len(row.expressions) == len(names)
    )
    return target.is_private(names[item.index or 0].casefold()) if is_plain else target.any_private


def equated_names(statement: exp.Expr, lineage: Lineage) -> set[str]:
    """Columns and variables that a condition makes equal to a private value, and so reveal it."""
    names = set()
    for node in statement.find_all(exp.EQ, exp.NullSafeEQ, exp.In, exp.Like, exp.ILike):
        sides = [side for side in node.iter_expressions() if not isinstance(side, exp.Literal)]
        if len(sides) > 1 and any(map(lineage.is_private, sides)):
            names |= {
                name for side in sides if not lineage.is_private(side) for name in _names_in(side, lineage)
            }
    return names


def _names_in(side: exp.Expr, lineage: Lineage) -> Iterator[str]:
    for part in side.selects if isinstance(side, exp.Query) else [side]:
        for node in part.find_all(exp.Column, exp.Parameter):
            if not (isinstance(node, exp.Column) and _is_quoted_string(node, lineage)):
                yield node.name.casefold()


def is_free_standing(constant: exp.Expr) -> bool:
    """Whether a constant is data of the query's own: in VALUES, UNNEST, DECLARE or a SELECT with no FROM."""
    if constant.find_ancestor(exp.Values, exp.Unnest, exp.Declare, exp.Set):
        return not constant.find_ancestor(exp.DataType)
    select = constant.parent_select
    return select is not None and not select.args.get("from_")
