"""The unit of a computed value, where its parts settle it. A rate may convert a price, so it gives none."""

from otherwords.sql.glossary import Glossary
from otherwords.sql.meaning.scope import definition
from otherwords.sql.meaning.spelling import spelled_out
from otherwords.sql.meaning.statements import Select
from otherwords.sql.meaning.terms import Aggregate, Arithmetic, Call, Column, Literal, Subquery, Term, Window

KEEP_UNIT = ("sum", "avg", "min", "max", "median", "round", "coalesce", "abs")
_COUNTS = {"quantity", "units", "count"}


class Units:
    def __init__(self, glossary: Glossary):
        self._glossary = glossary
        self._known: dict[Column, str | None] = {}

    def of(self, term: Term | None) -> str | None:
        match term:
            case Column():
                if term not in self._known:
                    self._known[term] = None  # A recursive step may define a column by itself.
                    self._known[term] = self._of_column(term)
                return self._known[term]
            case Aggregate(function, inner) | Call(function, (inner, *_)) if function in KEEP_UNIT:
                return self.of(inner)
            case Window(Call("lag" | "lead", (inner, *_))) | Window(inner):
                return self.of(inner)
            case Subquery(Select(outputs=(output,))):
                return self.of(output.term)
            case Arithmetic("+" | "-", operands):
                units = set(map(self.of, operands))
                return units.pop() if len(units) == 1 else None
            case Arithmetic("*", operands):
                amounts = [factor for factor in operands if not self._only_scales(factor)]
                return self.of(amounts[0]) if len(amounts) == 1 else None
            case Arithmetic("/", (amount, Aggregate("count"))):
                return self.of(amount)
        return None

    def _of_column(self, column: Column) -> str | None:
        if inner := definition(column):
            return self.of(inner)
        return self._glossary.column(column.source.name if column.source else None, column.name).unit

    def _only_scales(self, factor: Term) -> bool:
        """A number of things, or `1 - discount`."""
        if isinstance(factor, Column):
            return not self.of(factor) and not _COUNTS.isdisjoint(spelled_out(factor.name))
        return isinstance(factor, Arithmetic) and factor.operator in "+-" and factor.operands[0] == Literal(1)
