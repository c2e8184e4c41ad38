"""Every note for a query."""

from collections.abc import Iterator

from otherwords.sql.inputs.prepare import Inputs
from otherwords.sql.meaning.statements import Query, Select, Statement
from otherwords.sql.meaning.terms import Column, Comparison, Exists, Literal, Node
from otherwords.sql.notes.joins import cross_joins, fanout, outer_joins
from otherwords.sql.notes.note import Note
from otherwords.sql.notes.nulls import dropped_nulls, null_comparisons, nulls_on_top
from otherwords.sql.notes.proofs import Keys
from otherwords.sql.notes.values import date_ends, integer_divisions, labels_for_codes

_WITHHELD = Note(
    "not_run",
    "The query was not run: it compares or computes with a private column, so its result could give a "
    "value away. Run it yourself and pass its rows.",
)


def find_notes(statements: list[Statement], inputs: Inputs) -> list[Note]:
    nodes = [node for statement in statements for node in statement.walk()]
    columns = [node for node in nodes if isinstance(node, Column)]
    only_tested = {node.subquery.query for node in nodes if isinstance(node, Exists)}
    keys = Keys(inputs.dialect)
    notes = [note for node in nodes for note in _notes_on(node, keys, inputs)]
    notes += [
        n for q in nodes if isinstance(q, Query) and q not in only_tested for n in _unordered_limit(q, keys)
    ]
    notes += [note for tree in inputs.statements for note in integer_divisions(tree, columns, inputs.dialect)]
    return [*[_WITHHELD] * inputs.is_withheld, *dict.fromkeys(notes)]


def _notes_on(node: Node, keys: Keys, inputs: Inputs) -> Iterator[Note]:
    if isinstance(node, Comparison):
        yield from null_comparisons(node)
        yield from date_ends(node)
        yield from labels_for_codes(node, inputs.glossary)
    elif isinstance(node, Select):
        yield from dropped_nulls(node)
        yield from outer_joins(node, keys)
        yield from fanout(node, keys)
        yield from cross_joins(node, keys)
        yield from nulls_on_top(node, inputs.dialect)


def _unordered_limit(query: Query, keys: Keys) -> Iterator[Note]:
    if query.order or (query.limit in (None, Literal(0)) and query.offset is None):
        return
    if isinstance(query, Select):
        step = query.sources[0].step if len(query.sources) == 1 else None
        is_presorted = step is not None and not step.name and step.query is not None and step.query.order
        if is_presorted or keys.yields_one(query):
            return
    yield Note(
        "limit_without_order",
        "With no ORDER BY, the rows that the limit keeps are arbitrary, and may differ between runs.",
    )
