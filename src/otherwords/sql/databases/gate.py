"""Which statements are worth handing to an engine. The engines make their own checks as well."""

import re
from dataclasses import replace

from sqlglot import exp

from otherwords.sql.parameters import BoundQuery

_WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Into, exp.Lock, exp.Command, exp.DDL)
_PIECE = re.compile(r"""(?P<gap>\s+|;|--[^\n]*|/\*.*?(?:\*/|\Z))|'[^']*'|"[^"]*"|\w+|.""", re.S)


def is_one_read(statements: list[exp.Expr]) -> bool:
    first = statements[0]
    return len(statements) == 1 and isinstance(first, exp.Query | exp.Values) and not first.find(*_WRITES)


def without_terminator(query: BoundQuery) -> BoundQuery:
    """The query less its closing semicolons and comments, so that it can stand inside another."""
    last = query.texts[-1]
    end = max((piece.end() for piece in _PIECE.finditer(last) if piece["gap"] is None), default=0)
    return replace(query, texts=(*query.texts[:-1], last[:end]))
