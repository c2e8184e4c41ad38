"""All that a query and its result give a summary the right to say."""

import re
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar

from otherwords.sql.checking.cells import ResultColumn, as_number, fold
from otherwords.sql.checking.conditions import Condition, exclusions, filters_in
from otherwords.sql.checking.dates import ISO_DATE, dates_meant
from otherwords.sql.checking.vocabulary import stem
from otherwords.sql.glossary import ColumnEntry
from otherwords.sql.inputs.prepare import Inputs
from otherwords.sql.masks.masking import MaskedRows
from otherwords.sql.meaning.reader import read
from otherwords.sql.meaning.scope import first_select
from otherwords.sql.meaning.statements import Output, Query, Source, Step
from otherwords.sql.meaning.terms import Aggregate, Column, Literal, Node, Parameter, Term, columns_in
from otherwords.sql.result import HIDDEN
from otherwords.sql.wording.names import words

N = TypeVar("N", bound=Node)

_AGGREGATE_WORDS = {
    "avg": "average mean",
    "sum": "total sum",
    "min": "minimum min lowest smallest",
    "max": "maximum max highest largest",
    "count": "count number",
}


def stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[^\W_]+", fold(text))}


class Evidence:
    def __init__(self, inputs: Inputs):
        self.inputs, self.result, self.glossary = inputs, inputs.result, inputs.glossary
        self.statements = read(inputs.statements, inputs.schema, inputs.dialect)
        self.nodes: list[Any] = [node for statement in self.statements for node in statement.walk()]
        self.query = last if isinstance(last := self.statements[-1], Query) else None
        self.select = first_select(self.query)
        self.n_rows = len(self.result.rows) if self.result else 0
        self.is_cut = bool(self.result and self.result.truncated)

    def of_type(self, kind: type[N]) -> list[N]:
        return [node for node in self.nodes if isinstance(node, kind)]

    @cached_property
    def filters(self) -> list[Condition]:
        return filters_in(self.nodes)

    @cached_property
    def has_negation(self) -> bool:
        return bool(exclusions(self.nodes)) or any(condition.is_negative for condition in self.filters)

    @property
    def scope(self) -> str:
        return "the rows given" if self.is_cut else "the result"

    @property
    def is_limited(self) -> bool:
        """Whether the query's own LIMIT was reached, so that there may be more rows."""
        return self.query is not None and self.n_rows > 1 and self.query.limit == Literal(self.n_rows)

    @property
    def may_have_more(self) -> bool:
        """Whether rows may be left out: by a cut, an OFFSET, or any LIMIT not known to be out of reach."""
        limited = [query for query in self.of_type(Query) if query.limit or query.offset]
        if limited == [self.query] and self.result and not (limited[0].offset or limited[0].percent):
            limit = getattr(limited[0].limit, "value", None)
            return self.is_cut or not (isinstance(limit, int) and self.n_rows < limit)
        return self.is_cut or bool(limited)

    @property
    def is_one_number(self) -> bool:
        return self.n_rows == len(self.columns) == 1 and not self.is_cut and bool(self.columns[0].numbers)

    @property
    def is_one_count(self) -> bool:
        return self.is_one_number and getattr(self.columns[0].term, "function", "") == "count"

    @property
    def found_nothing(self) -> bool:
        is_empty = self.result is not None and not self.n_rows and not self.is_cut
        return is_empty or (self.is_one_count and self.columns[0].numbers[0] == 0)

    def entry(self, term: Term | None) -> ColumnEntry:
        if not isinstance(term, Column):
            return ColumnEntry()
        return self.glossary.column(term.source.name if term.source else None, term.name)

    def names_of(self, column: Column) -> list[str]:
        declared = column.declared
        given = [self.entry(column).name, self.entry(column).unit]
        given += [declared.natural_name, declared.comment] if declared else []
        return [column.name, words(column.name), *filter(None, given)]

    def words_for(self, node: Node) -> set[str]:
        """The stems by which a summary may refer to a value."""
        names = [name for column in columns_in(node, subqueries=False) for name in self.names_of(column)]
        names += [
            _AGGREGATE_WORDS.get(a.function, "")
            for a in node.walk(subqueries=False)
            if isinstance(a, Aggregate)
        ]
        return stems(" ".join(names))

    @cached_property
    def columns(self) -> list[ResultColumn]:
        if self.result is None:
            return []
        rows, width = self.result.rows, self.result.rows.width
        rows, hidden = (rows.unmasked, rows.hidden) if isinstance(rows, MaskedRows) else (rows, set())
        outputs = self.select.outputs if self.select and len(self.select.outputs) == width else ()
        found = []
        for i in range(width):
            name = self.result.columns[i] if self.result.columns else ""
            output = outputs[i] if outputs else Output(Column(None, name.casefold(), name))
            known = self.words_for(output.term) | stems(words(output.alias or "") if output.alias else "")
            found.append(
                ResultColumn(rows.column(i), known, output.term, self.entry(output.term), i in hidden)
            )
        return found

    @cached_property
    def measures(self) -> list[ResultColumn]:
        return [column for column in self.columns if column.is_measure and not column.is_private]

    @cached_property
    def names(self) -> list[str]:
        """Of the tables and columns in reach, in every spelling known."""
        names = list(self.result.columns) if self.result else []
        for node in self.nodes:
            if isinstance(node, Column):
                names += self.names_of(node)
            elif isinstance(node, Source):
                entry = self.glossary.table(node.name)
                names += [node.name, node.alias.rstrip("0123456789"), entry.name or "", entry.plural or ""]
                if node.table:
                    names += [node.table.natural_name or "", node.table.comment or ""]
                    names += [
                        n for c in node.table.columns for n in self.names_of(Column(node, c.name, c.name, c))
                    ]
            elif isinstance(node, Output | Step | Parameter):
                names.append((node.alias if isinstance(node, Output) else node.name) or "")
        names = [name for name in dict.fromkeys(names) if name]
        return names + [words(name) for name in names if name.isidentifier()]

    @cached_property
    def name_stems(self) -> set[str]:
        return stems(" ".join(self.names))

    @cached_property
    def table_stems(self) -> set[str]:
        names = [source.name for source in self.of_type(Source) if source.name]
        renamed = [self.glossary.table(name).name or "" for name in names]
        return stems(" ".join([*map(words, names), *renamed]))

    @cached_property
    def written_stems(self) -> set[str]:
        """From the names of the tables, columns and parameters that the query itself uses."""
        if any(column.key == "*" for column in self.of_type(Column)):
            return self.name_stems
        names = [name for node in self.nodes if isinstance(node, Column) for name in self.names_of(node)]
        names += [
            words(node.name) for node in self.nodes if isinstance(node, Source | Parameter) and node.name
        ]
        names += [
            words(o.alias) for o in self.of_type(Output) if o.alias and not isinstance(o.term, Aggregate)
        ]
        return stems(" ".join(names))

    @cached_property
    def query_text(self) -> str:
        """Everything that the query says, folded, with the English for its functions."""
        parts = [
            getattr(node, key, "") for node in self.nodes for key in ("gloss", "sql", "name", "unit", "into")
        ]
        parts += [name for node in self.nodes for name in getattr(node, "names", ())]
        text = "\n".join([*self.names, *(part for part in parts if isinstance(part, str)), *self.strings])
        return fold(re.sub(r"\{[^{}]*\}", " ", text))

    @property
    def texts(self) -> list[str]:
        """The folded text of the query, and of each column that is not private."""
        return [self.query_text, *(column.blob for column in self.columns if not column.is_private)]

    @cached_property
    def literals(self) -> list[Any]:
        return [
            node.value
            for node in self.nodes
            if isinstance(node, Literal) and node.value not in (None, HIDDEN)
        ]

    @cached_property
    def strings(self) -> list[str]:
        """The query's strings, and the glossary's words for the codes in it."""
        entries = [
            entry for node in self.nodes if isinstance(node, Column) and (entry := self.entry(node)).values
        ]
        labels = [entry.label(value) for entry in entries for value in self.literals]
        return [value for value in dict.fromkeys([*self.literals, *labels]) if isinstance(value, str)]

    @cached_property
    def numbers(self) -> set[Decimal]:
        """The query's numbers, with those inside its strings."""
        inside = [
            part
            for text in self.strings
            for part in re.findall(r"\d+(?:\.\d+)?", text)
            if not ISO_DATE.match(text)
        ]
        return {Decimal(n) for value in [*self.literals, *inside] if (n := as_number(value)) is not None}

    @cached_property
    def dates(self) -> list[str]:
        return [day for text in self.strings for day in dates_meant(text)]
