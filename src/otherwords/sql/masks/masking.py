"""Masks are applied to the query and its result before anything is said, so no output can hold a private value."""

import re
from dataclasses import replace
from typing import Any

from sqlglot import exp

from otherwords.errors import InputError
from otherwords.sql.glossary import Glossary
from otherwords.sql.masks.lineage import ANY_NAME, Lineage, Relation
from otherwords.sql.masks.literals import constants, equated_names, is_free_standing, is_secret
from otherwords.sql.result import HIDDEN, Extent, Result, Row, Rows
from otherwords.sql.schema import Schema


class _MaskedRows(Rows):
    def __init__(self, rows: Rows, hidden: set[int]):
        super().__init__(rows, range(rows.width))
        self._hidden = hidden

    def _row(self, index: int) -> Row:
        return tuple(HIDDEN if i in self._hidden else cell for i, cell in enumerate(self._records[index]))

    def column(self, index: int) -> list[Any]:
        return [HIDDEN] * len(self) if index in self._hidden else self._records.column(index)

    def extent(self, index: int) -> Extent:
        return Extent(0) if index in self._hidden else self._records.extent(index)


class Mask:
    """Making one hides the private literals of `statements`, in place."""

    def __init__(self, statements: list[exp.Expr], schema: Schema, glossary: Glossary, dialect: str | None):
        self._lineage = Lineage(schema, glossary, dialect)
        self.literals: set[str] = set()
        try:
            self.is_needed = any(map(self._touches_private, statements))
            if self.is_needed:
                self._hide_literals(statements, dialect)
            self._outputs = self._lineage.relation(statements[-1])
        except RecursionError:
            raise InputError("the query is nested too deeply to follow its private columns.") from None

    def _touches_private(self, statement: exp.Expr) -> bool:
        lineage = self._lineage
        return any(
            isinstance(node, exp.Command)
            or (isinstance(node, exp.Table) and lineage.table(node.name, node.db).any_private)
            or (isinstance(node, exp.Column | exp.Anonymous) and lineage.is_private(node))
            or (isinstance(node, exp.Alias) and (None, node.alias.casefold()) in lineage.private)
            for node in statement.walk()
        )

    def _hide_literals(self, statements: list[exp.Expr], dialect: str | None) -> None:
        lineage, widened = self._lineage, set[str]()
        while names := {name for one in statements for name in equated_names(one, lineage)} - widened:
            widened |= names
            lineage.widen(names)
        found = [constant for statement in statements for constant in constants(statement, lineage, dialect)]
        secret = {id(c) for c in found if is_secret(c, lineage) or (widened and is_free_standing(c))}
        self.literals = {constant.name for constant in found if id(constant) in secret}
        for constant in found:
            if id(constant) in secret or (
                not constant.is_number and len(constant.name) > 2 and constant.name in self.literals
            ):
                (constant.parent if isinstance(constant.parent, exp.Neg) else constant).replace(
                    exp.Literal.string(HIDDEN)
                )
        for statement in statements:
            for node in statement.walk():
                node.comments = None
                if isinstance(node, exp.Command):
                    node.set("expression", exp.Literal.string(HIDDEN))
        lineage.forget()

    def hide_cells(self, result: Result) -> Result:
        self.unmasked = result
        self.hidden_columns = _hidden_columns(self._outputs, result)
        # Engines name a column after its expression, literals and all.
        names = tuple(
            "" if any(text in name for text in self.literals if text) and not name.isidentifier() else name
            for name in result.columns
        )
        return replace(result, rows=_MaskedRows(result.rows, self.hidden_columns), columns=names)


def _hidden_columns(outputs: Relation, result: Result) -> set[int]:
    everything = set(range(result.rows.width))
    private = {name for name, is_private in outputs.columns if is_private}
    if not private:
        return set()
    # Engines tell repeated names apart as `email:1`, `email_1` or `u.email`.
    names = [name.casefold() for name in result.columns]
    by_name = {i for i, name in enumerate(names) if private & {name, re.sub(r"^.*\.|[:_]\d+$", "", name)}}
    if outputs.ordered and len(outputs.columns) == result.rows.width:
        public = {name for name, _ in outputs.columns} - private
        by_place = {i for i, (_, is_private) in enumerate(outputs.columns) if is_private}
        own = {i for i, name in enumerate(names) if name == outputs.columns[i][0]}
        return by_place | {i for i in by_name - own if names[i] not in public}
    return by_name if names and ANY_NAME not in private and not outputs.ordered else everything
