"""Traps in types: division that drops its remainder, and a date that stands for midnight."""

import re
from collections.abc import Iterator

from sqlglot import Dialect, exp

from otherwords.sql.glossary import Glossary
from otherwords.sql.meaning.terms import Aggregate, Column, Comparison, Literal, Term
from otherwords.sql.notes.note import Note
from otherwords.sql.notes.proofs import defining_term, label
from otherwords.sql.schema import Kind

_TIMESTAMP_NAME = re.compile(r"(_at|[a-z]At|_ts|^ts)$|(?i:time)")
_WHOLE_ALWAYS = (exp.Count, exp.CountIf, exp.Length, exp.RowNumber, exp.Rank, exp.DenseRank)
_WHOLE_IF_PARTS_ARE = (exp.Paren, exp.Neg, exp.Abs, exp.Min, exp.Max, exp.Add, exp.Sub, exp.Mul, exp.Coalesce)


def kind_of(term: Term | None) -> Kind | None:
    """None if no schema tells."""
    if isinstance(term, Aggregate):
        return (
            "integer"
            if term.function == "count"
            else kind_of(term.argument)
            if term.function in ("min", "max")
            else None
        )
    if not isinstance(term, Column):
        return None
    if defined := defining_term(term):
        return kind_of(defined[0])
    return term.declared.kind if term.declared and term.declared.type else None


def date_ends(comparison: Comparison) -> Iterator[Note]:
    column = comparison.left
    if comparison.operator not in ("between", "<=") or not isinstance(column, Column):
        return
    end = comparison.right[-1]
    if not (isinstance(end, Literal) and re.fullmatch(r"\d{4}-\d\d-\d\d", str(end.value))):
        return
    kind = kind_of(column)
    advice = "misses almost all of the range's last day. Compare with < and the day after."
    if kind == "timestamp":
        yield Note("date_end_excluded", f"{label(column)} has a time of day, so a bare end date {advice}")
    elif kind in (None, "time") or (kind == "text" and _TIMESTAMP_NAME.search(column.name)):
        yield Note("date_end_excluded", f"If {label(column)} has a time of day, a bare end date {advice}")


def labels_for_codes(comparison: Comparison, glossary: Glossary) -> Iterator[Note]:
    """A model that has read the glossary may write `status = 'shipped'` where the table holds `'S'`."""
    column = comparison.left
    if comparison.operator not in ("=", "!=", "in") or not isinstance(column, Column):
        return
    values = glossary.column(column.source.name if column.source else None, column.name).values
    codes = {words.casefold(): code for code, words in values.items()}
    for item in comparison.right:
        text = item.value if isinstance(item, Literal) else None
        if isinstance(text, str) and text not in values and text.casefold() in codes:
            yield Note(
                "label_for_code",
                f"By the glossary, {label(column)} holds '{codes[text.casefold()]}' and not '{text}'. "
                "Compare it with the code.",
            )


def integer_divisions(tree: exp.Expr, columns: list[Column], dialect: str | None) -> Iterator[Note]:
    """Read from the tree, since the meaning leaves out the casts that make a division exact."""
    if dialect is None or not Dialect.get_or_raise(dialect).TYPED_DIVISION or not tree.find(exp.Div, exp.Avg):
        return
    others = {column.key for column in columns if kind_of(column) != "integer"}
    whole = {
        c.key: c.declared.type.lower() if c.declared else "bigint" for c in columns if c.key not in others
    }
    for alias in tree.find_all(exp.Alias):
        if not _is_whole(alias.this, whole, dialect):
            whole.pop(alias.alias.casefold(), None)
    for node in tree.find_all(exp.Div, exp.Avg):
        if not _is_whole(node, whole, dialect) or _is_meant(node):
            continue
        if isinstance(node, exp.Avg):
            yield Note(
                "integer_division", "AVG of whole numbers drops the fraction. Multiply them by 1.0 first."
            )
        else:
            yield Note(
                "integer_division",
                "Dividing whole numbers drops the fraction, so 1 / 2 is 0. Multiply by 1.0 first.",
            )


def _is_meant(node: exp.Expr) -> bool:
    """As in `floor(a / b)`, or `year / 10 * 10` for the decade."""
    outer = node.parent
    while isinstance(outer, exp.Paren):
        outer = outer.parent
    return isinstance(outer, exp.Floor) or (
        isinstance(outer, exp.Mul) and outer.expression == node.expression
    )


def _is_whole(expression: exp.Expr, whole: dict[str, str], dialect: str) -> bool:
    """`whole` has the type of each integer column."""
    pending = [expression]
    while pending:
        node = pending.pop()
        if isinstance(node, (exp.Div, *_WHOLE_IF_PARTS_ARE)) or (
            isinstance(node, exp.Avg) and dialect == "tsql"
        ):
            pending += node.iter_expressions()
        elif isinstance(node, exp.Nullif | exp.Window | exp.Filter | exp.Alias | exp.Subquery):
            pending.append(node.this)
        elif isinstance(node, exp.Sum):
            # PostgreSQL sums BIGINT as NUMERIC.
            if dialect == "postgres" and whole.get(node.this.name.casefold(), "").startswith("big"):
                return False
            pending.append(node.this)
        elif isinstance(node, exp.Select | exp.Distinct):
            pending += node.expressions
        elif isinstance(node, exp.Case | exp.If):
            pending += [part for part in node.iter_expressions() if part.arg_key != "this"]
        elif not _is_whole_leaf(node, whole):
            return False
    return True


def _is_whole_leaf(node: exp.Expr, whole: dict[str, str]) -> bool:
    if isinstance(node, exp.Cast):
        return node.to.is_type(*exp.DataType.INTEGER_TYPES)
    if isinstance(node, exp.Column):
        return node.name.casefold() in whole
    return node.is_int or isinstance(node, (exp.Null, exp.Predicate, *_WHOLE_ALWAYS))
