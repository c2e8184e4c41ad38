"""What a schema and a query prove about NULLs and about how many rows there can be."""

from collections.abc import Iterable, Iterator

from otherwords.sql.meaning.nulls import rejects_null
from otherwords.sql.meaning.scope import definition, first_select
from otherwords.sql.meaning.statements import Combination, Query, Select, Source, Step, Values
from otherwords.sql.meaning.terms import (
    NULL,
    Aggregate,
    Call,
    Case,
    Column,
    Comparison,
    Literal,
    Parameter,
    Subquery,
    Term,
    Window,
    aggregates_in,
    columns_in,
)

_UNENFORCED_KEYS = ("snowflake", "bigquery", "redshift", "databricks", "spark", "hive", "clickhouse")
_NULL_FREE_WINDOWS = ("rownumber", "rank", "denserank", "ntile", "count")


def label(term: Term, causes: Iterable[Column] = ()) -> str:
    """How a note names a value: as the query does, since a note is for the query's author.

    A computed value is named after one of its columns, and one of `causes` if there are any.
    """
    columns = [column for column in (*causes, *columns_in(term, subqueries=False)) if column.key != "*"]
    if isinstance(term, Column):
        return f"{term.source.name}.{term.name}" if term.source and term.source.name else term.name
    if isinstance(term, Aggregate) and (term.argument is None or isinstance(term.argument, Column)):
        return f"{term.function}({label(term.argument) if term.argument else '*'})"
    return f"the value from {label(columns[0])}" if columns else "the value"


def optional_sources(select: Select) -> list[Source]:
    """Those that an outer join may fill with NULLs."""
    return [
        source
        for i, source in enumerate(select.sources)
        if source.join in ("left", "full")
        or any(later.join in ("right", "full") for later in select.sources[i + 1 :])
    ]


def defining_term(column: Column) -> tuple[Term, Select] | None:
    """What a column of a derived table is, and the SELECT that says so."""
    step = column.source.step if column.source else None
    if step is None or step.recursive or not isinstance(select := step.query, Select):
        return None
    return (term, select) if (term := definition(column)) else None


def may_be_null(term: Term, select: Select, given: Iterable[Term] | None = None) -> bool:
    """`given` are the conditions known to hold; by default, those of the WHERE clause."""
    conditions = select.where if given is None else tuple(given)
    if Comparison("null", term, (), True) in (*conditions, *select.having):
        return False
    if isinstance(term, Column):
        if any(rejects_null(condition, term) for condition in conditions):
            return False
        if term.source in optional_sources(select) and not any(
            rejects_null(c, term.source) for c in conditions if term.source
        ):
            return True
        if (defined := defining_term(term)) and term.source and (step := term.source.step):
            if term.key not in step.nullable:
                step.nullable[term.key] = may_be_null(*defined)
            return step.nullable[term.key]
        return term.declared is None or term.declared.nullable
    if isinstance(term, Aggregate):
        can_be_empty = not select.group or term.only is not None
        return term.function != "count" and (can_be_empty or may_be_null(term.argument or Literal(1), select))
    if isinstance(term, Window):
        return getattr(term.function, "function", "") not in _NULL_FREE_WINDOWS
    if isinstance(term, Subquery):
        inner = first_select(term.query)
        return not (inner and not inner.group and getattr(inner.outputs[0].term, "function", "") == "count")
    if isinstance(term, Call) and term.function in ("coalesce", "nullif"):
        return term.function == "nullif" or all(may_be_null(part, select, given) for part in term.arguments)
    parts = (*term.values, term.default) if isinstance(term, Case) else term.parts()
    return term == NULL or any(may_be_null(part, select, given) for part in parts if isinstance(part, Term))


def nullable_output(query: Query) -> Term | None:
    """An output of `query` that may be NULL."""
    if isinstance(query, Values):
        return NULL if NULL in query.cells else None
    if isinstance(query, Combination):
        found = [nullable_output(branch) for branch in query.branches]
        if query.operator == "union":
            return next(filter(None, found), None)
        return found[0] if query.operator == "except" or all(found) else None
    if not isinstance(query, Select):
        return None
    return next((output.term for output in query.outputs if may_be_null(output.term, query)), None)


def _equalities(conditions: Iterable[Term]) -> Iterator[tuple[Column, Term]]:
    for condition in conditions:
        if isinstance(condition, Comparison) and condition.operator == "=":
            for one, other in ((condition.left, condition.right[0]), (condition.right[0], condition.left)):
                if isinstance(one, Column):
                    yield one, other


class Keys:
    """Reasoning from keys, in the dialects that enforce them."""

    def __init__(self, dialect: str | None):
        self.enforced = dialect not in _UNENFORCED_KEYS
        self._unique: dict[tuple[Step, frozenset[str]], bool] = {}

    def is_unique(self, source: Source, names: set[str]) -> bool:
        """With no schema, `id` and `TABLE_id` are taken for keys."""
        if source.step and source.step.query:
            query = source.step.query
            if not isinstance(query, Select) or source.step.recursive:
                return self.is_single_row(query)
            if (asked := (source.step, frozenset(names))) not in self._unique:
                defined = [defining_term(Column(source, name, name)) for name in names]
                self._unique[asked] = self.is_single_row(query, [found[0] for found in defined if found])
            return self._unique[asked]
        if source.table is None:
            table = source.name.casefold()
            stems = {
                "",
                table,
                table.removesuffix("s"),
                table.removesuffix("es"),
                table.removesuffix("ies") + "y",
            }
            return any(name.endswith("id") and name[:-2].rstrip("_") in stems for name in names)
        return self.enforced and source.table.is_unique(names)

    def is_single_row(self, query: Query, fixed: Iterable[Term] = ()) -> bool:
        """Whether `query` has at most one row for each value of `fixed`."""
        if query.limit == Literal(1) and not (query.percent or query.with_ties):
            return True
        if isinstance(query, Values):
            return len(query.cells) == query.width
        return isinstance(query, Select) and self.yields_one(query, fixed)

    def yields_one(self, select: Select, fixed: Iterable[Term] = ()) -> bool:
        """`is_single_row`, before any LIMIT."""
        known = set(fixed)
        outputs = [output.term for output in select.outputs]
        if not select.group and any(map(aggregates_in, outputs)):
            return True
        keys = select.group or select.distinct_on or (outputs if select.distinct else ())
        loose = self.undetermined(select, (), known)
        settled = [
            key in known or (isinstance(key, Column) and key.source not in [None, *loose]) for key in keys
        ]
        return not loose or (bool(settled) and all(settled))

    def undetermined(
        self, select: Select, sources: Iterable[Source], fixed: Iterable[Term] = ()
    ) -> list[Source]:
        """The sources that may still have several rows, given one row of `sources` and `fixed`'s values."""
        joins = [condition for source in select.sources for condition in source.on]
        equalities = list(_equalities([*select.where, *joins]))
        known = {term for term in fixed if isinstance(term, Column)}
        loose = [source for source in select.sources if source not in sources]
        while True:
            before = len(known), len(loose)
            known |= {
                column
                for column, value in equalities
                if isinstance(value, Literal | Parameter)
                or all(
                    c in known or c.source not in [None, *loose] for c in columns_in(value, subqueries=False)
                )
            }
            loose = [s for s in loose if not self.is_unique(s, {c.key for c in known if c.source is s})]
            if before == (len(known), len(loose)):
                return loose

    def always_matches(self, source: Source, select: Select) -> bool:
        """Whether a LEFT JOIN follows a foreign key that cannot be NULL, and so never adds NULLs."""
        pairs = [(own, other) for own, other in _equalities(source.on) if own.source is source]
        if not self.enforced or source.join != "left" or not pairs or len(pairs) != len(source.on):
            return False
        return all(
            isinstance(other, Column)
            and other.source is not None
            and other.source.table is not None
            and not may_be_null(other, select, ())
            and any(
                other.key in map(str.casefold, key.columns) and key.table.casefold() == source.name.casefold()
                for key in other.source.table.foreign_keys
            )
            for _, other in pairs
        )
