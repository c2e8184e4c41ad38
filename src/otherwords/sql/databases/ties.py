"""Whether a LIMIT falls between two rows that tie, which only the database can tell."""

from sqlglot import ErrorLevel, exp

from otherwords.errors import InputError
from otherwords.sql.databases.database import Database, Limits
from otherwords.sql.parameters import BoundQuery

# These would give another order, or another cut, the second time.
_UNREPEATABLE = (exp.Rand, exp.Uuid, exp.TableSample)


def is_cut_at_a_tie(select: exp.Expr, n_rows: int, database: Database, limits: Limits) -> bool | None:
    """Asks for the last row kept and the one after it, with their sort keys. None if that cannot be done."""
    if not (isinstance(select, exp.Select) and select.args.get("order") and _limit(select) == n_rows > 0):
        return None
    if select.args.get("offset") or select.find(*_UNREPEATABLE):
        return None
    keys = [_sort_key(select, sort.this) for sort in select.args["order"].expressions]
    added = [key.copy().as_(f"otherwords_key_{i}") for i, key in enumerate(keys) if key]
    if len(added) < len(keys):
        return None
    probe = select.select(*added).limit(2).offset(n_rows - 1)
    try:
        sql = probe.sql(database.dialect, comments=False, unsupported_level=ErrorLevel.IGNORE)
        rows = database.run(BoundQuery((sql,)), limits).rows
    except (InputError, RecursionError):
        return None
    return len(rows) == 2 and rows[0][-len(keys) :] == rows[1][-len(keys) :]


def _limit(select: exp.Select) -> int | None:
    clause = select.args.get("limit")
    if clause is None or any(
        o.args.get("with_ties") or o.args.get("percent") for o in clause.iter_expressions()
    ):
        return None
    count = clause.args.get("count") or clause.expression
    return count.to_py() if count and count.is_int else None


def _sort_key(select: exp.Select, key: exp.Expr) -> exp.Expr | None:
    """The key as it would be written among the outputs. None if adding it there would change the rows."""
    outputs = select.expressions
    if key.is_int:
        return None if select.is_star else outputs[key.to_py() - 1].unalias()
    if isinstance(key, exp.Column) and not key.table:
        key = next((o.unalias() for o in outputs if o.output_name.casefold() == key.name.casefold()), key)
    is_output = any(key == output.unalias() for output in outputs)
    return key if is_output or not select.args.get("distinct") else None
