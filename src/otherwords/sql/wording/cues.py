"""What the ranker is told about a case. A cue names a kind of thing, never a word of a query or schema."""

from otherwords.sql.meaning.scope import first_select
from otherwords.sql.meaning.statements import Query, Select, Statement
from otherwords.sql.meaning.terms import aggregates_in
from otherwords.sql.result import Result
from otherwords.sql.wording.english import n_words


def of_case(statement: Statement, result: Result | None) -> tuple[str, ...]:
    shape = _shape(result)
    select = first_select(statement) if isinstance(statement, Query) else None
    if select is None:
        return (shape,)
    clauses = [name for name in ("where", "group", "having", "order", "limit") if getattr(select, name)]
    functions = {term.function for output in select.outputs for term in aggregates_in(output)}
    found = [
        shape,
        " ".join((shape, "with", *clauses)),
        f"{min(len(select.outputs), 3)} outputs",
        *clauses,
        *sorted(functions & {"count", "sum", "avg", "min", "max"}),
        "join" * (len(select.sources) > 1),
        "distinct" * select.distinct,
        "combination" * (not isinstance(statement, Select)),
    ]
    if result and shape == "value" and result.rows:
        found.append("text value" if isinstance(result.rows[0][0], str) else "other value")
    return tuple(filter(None, found))


def _shape(result: Result | None) -> str:
    if result is None or result.row_count == 0:
        return "unknown" if result is None else "empty"
    if result.row_count == 1:
        return "value" if result.rows.width == 1 else "row"
    return "cut" if result.truncated else "column" if result.rows.width == 1 else "table"


def length(what: str, text: str) -> str:
    """
    >>> length("name", "date of birth")
    'name of up to 4 words'
    """
    return f"{what} of up to {1 << min(n_words(text) - 1, 16).bit_length()} words"


def of_name(name: str) -> list[str]:
    last = name.rpartition(" ")[2]
    return [length("name", name), f"name ends in {last}" * (last in ("ID", "name", "code", "date", "type"))]
