"""Masks are applied to a query and its result before anything is said, so no output has a private value."""

import re
from dataclasses import dataclass, replace
from typing import Any

from sqlglot import exp

from otherwords.errors import InputError
from otherwords.sql.glossary import Glossary
from otherwords.sql.masks.lineage import Lineage
from otherwords.sql.masks.literals import constants, equated_names, is_free_standing, is_secret
from otherwords.sql.masks.probes import probes_private
from otherwords.sql.masks.relations import ANY_NAME, Relation
from otherwords.sql.result import HIDDEN, Extent, Result, Row, Rows
from otherwords.sql.schema import Schema

# A shorter string is too likely to be the same as a secret one by chance.
_MIN_TELLING_LENGTH = 3


class MaskedRows(Rows):
    def __init__(self, unmasked: Rows, hidden: set[int]):
        super().__init__(unmasked, range(unmasked.width))
        self.unmasked, self.hidden = unmasked, hidden

    def _row(self, index: int) -> Row:
        return tuple(HIDDEN if i in self.hidden else cell for i, cell in enumerate(self.unmasked[index]))

    def column(self, index: int) -> list[Any]:
        return [HIDDEN] * len(self) if index in self.hidden else self.unmasked.column(index)

    def extent(self, index: int) -> Extent:
        return Extent(0) if index in self.hidden else self.unmasked.extent(index)


@dataclass(frozen=True, repr=False)
class Mask:
    literals: frozenset[str]
    """Those that were taken out of the query."""
    outputs: Relation
    is_probed: bool
    """Whether the rows that the query returns may depend on private values."""

    def hide_cells(self, result: Result, *, for_good: bool = False) -> Result:
        """`for_good` keeps the values even from `check`, whose verdict would confirm a guess at one."""
        # Where nothing is known of the columns, they may be named after values, as PIVOT's are.
        may_be_values = not self.outputs.ordered and self.outputs.is_private(ANY_NAME)
        names = tuple("" if may_be_values or self._shows_a_literal(name) else name for name in result.columns)
        rows = MaskedRows(result.rows, self._hidden_columns(result))
        return replace(result, rows=MaskedRows(rows, rows.hidden) if for_good else rows, columns=names)

    def _shows_a_literal(self, name: str) -> bool:
        """Engines name a column after its expression, literals and all."""
        return not name.isidentifier() and any(text and text in name for text in self.literals)

    def _hidden_columns(self, result: Result) -> set[int]:
        columns, names = self.outputs.columns, [name.casefold() for name in result.columns]
        private = {name for name, is_private in columns if is_private}
        if not private:
            return set()
        # Engines tell repeated names apart as `email:1`, `email_1` or `u.email`.
        by_name = {i for i, name in enumerate(names) if private & {name, re.sub(r"^.*\.|[:_]\d+$", "", name)}}
        if self.outputs.ordered and len(columns) == result.rows.width:
            misplaced = {i for i in by_name if (names[i], False) not in columns}
            return misplaced | {i for i, (_, is_private) in enumerate(columns) if is_private}
        can_go_by_name = all(names) and names and ANY_NAME not in private and not self.outputs.ordered
        return by_name if can_go_by_name else set(range(result.rows.width))


def mask_statements(
    statements: list[exp.Expr], schema: Schema, glossary: Glossary, dialect: str | None
) -> Mask | None:
    """Hides private literals, and all comments, in place. None if nothing private is within reach."""
    lineage = Lineage(schema, glossary.private, dialect)
    try:
        if not any(_is_private(node, lineage) for statement in statements for node in statement.walk()):
            return None
        is_probed = probes_private(statements[-1], lineage)
        equated: set[str] = set()
        while names := {name for tree in statements for name in equated_names(tree, lineage)} - equated:
            equated, lineage = equated | names, lineage.widened(names)
        is_matched = any(statement.find(exp.Intersect, exp.Except) for statement in statements)
        literals = _hide_literals(statements, lineage, hide_own_data=bool(equated) or is_matched)
        return Mask(literals, lineage.widened(set()).relation(statements[-1]), is_probed)
    except RecursionError:
        raise InputError("the query is nested too deeply to follow its private columns.") from None


def _is_private(node: exp.Expr, lineage: Lineage) -> bool:
    if isinstance(node, exp.Table):
        return lineage.table(node.name, node.db).any_private
    if isinstance(node, exp.Alias):
        return (None, node.alias.casefold()) in lineage.private
    return isinstance(node, exp.Command) or (
        isinstance(node, exp.Column | exp.Dot | exp.Anonymous) and lineage.is_private(node)
    )


def _hide_literals(statements: list[exp.Expr], lineage: Lineage, *, hide_own_data: bool) -> frozenset[str]:
    found = [constant for statement in statements for constant in constants(statement, lineage)]
    secret = {id(c) for c in found if is_secret(c, lineage) or (hide_own_data and is_free_standing(c))}
    texts = frozenset(constant.name for constant in found if id(constant) in secret)
    for constant in found:
        is_copy = (
            not constant.is_number and len(constant.name) >= _MIN_TELLING_LENGTH and constant.name in texts
        )
        if id(constant) in secret or is_copy:
            signed = constant.parent if isinstance(constant.parent, exp.Neg) else constant
            signed.replace(exp.Literal.string(HIDDEN))
    for node in (node for statement in statements for node in statement.walk()):
        node.comments = None
        if isinstance(node, exp.Command):
            node.set("expression", exp.Literal.string(HIDDEN))
    return texts
