"""Bound parameters: `?`, `?1`, `$1`, `:1`, `%s`, `:name`, `@name`, `$name`, `%(name)s`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from typing import Any

from sqlglot import exp

from otherwords.errors import InputError
from otherwords.sql.result import plain

Params = Sequence[Any] | Mapping[str, Any]

_PIECE = re.compile(
    r"""\b[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/|(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)"""
    r"|%%|%\((?P<format>\w+)\)s|(?<![\w)])(?P<percent>%s)\b"
    r"|(?<![\w:@\]])[:@$?](?P<name>\w+)|(?P<mark>\?)(?![|&]\s)",
    re.S,
)


@dataclass(frozen=True)
class BoundQuery:
    """A query cut at its placeholders: `texts` has one more item than `values`."""

    texts: tuple[str, ...]
    values: tuple[Any, ...] = ()

    def join(self, fill: Callable[[Any], str]) -> str:
        filled = [f" {fill(value)} " for value in self.values]
        return "".join(text + value for text, value in zip(self.texts, [*filled, ""], strict=True))

    def with_literals(self, dialect: str | None) -> str:
        """The query as it is described. It is never run in this form."""
        return self.join(lambda value: _literal(value).sql(dialect))


def bind(sql: str, params: Params | None) -> BoundQuery:
    """A named placeholder with no value is left as it is.

    >>> bind("SELECT '?' FROM t WHERE a > :low", {"low": 3})
    BoundQuery(texts=("SELECT '?' FROM t WHERE a > ", ''), values=(3,))
    """
    if params is None:
        return BoundQuery((sql,))
    if isinstance(params, str | bytes) or not isinstance(params, Sequence | Mapping):
        raise InputError("params must be a list of values, or a mapping from names to values.")
    found = [m for m in _PIECE.finditer(sql) if m.lastgroup not in (None, "tag")]
    bound = _by_name(found, params) if isinstance(params, Mapping) else _by_position(found, params)
    starts, ends = [0, *(m.end() for m, _ in bound)], [*(m.start() for m, _ in bound), len(sql)]
    texts = [sql[start:end] for start, end in zip(starts, ends, strict=True)]
    if any(match[0].startswith("%") for match, _ in bound):
        texts = [text.replace("%%", "%") for text in texts]
    return BoundQuery(tuple(texts), tuple(plain(value) for _, value in bound))


def _by_name(found: list[re.Match[str]], params: Mapping[str, Any]) -> list[tuple[re.Match[str], Any]]:
    values = {str(name).lstrip(":@$"): value for name, value in params.items()}
    return [(match, values[name]) for match in found if (name := match["name"] or match["format"]) in values]


def _by_position(found: list[re.Match[str]], params: Sequence[Any]) -> list[tuple[re.Match[str], Any]]:
    # Beside `$1` or `%s`, a question mark is one of PostgreSQL's JSON operators.
    numbered = [(m, int(m["name"])) for m in found if (m["name"] or "").isdecimal() and len(m[0]) < 8]
    unnamed = [m for m in found if m["percent"]] or [m for m in found if m["mark"]]
    places = numbered or [(match, number) for number, match in enumerate(unnamed, 1)]
    n_wanted = max((number for _, number in places), default=0)
    if n_wanted != len(params):
        raise InputError(
            f"the query has {n_wanted} positional parameters, but {len(params)} values were given. "
            "Give one for each, or give named parameters by name."
        )
    return [(match, params[number - 1]) for match, number in places]


def _literal(value: Any) -> exp.Expr:
    if isinstance(value, list | tuple):
        return (exp.Array if isinstance(value, list) else exp.Tuple)(expressions=list(map(_literal, value)))
    if value is None or isinstance(value, bool):
        return exp.convert(value)
    if isinstance(value, int) or (isinstance(value, float | Decimal) and isfinite(value)):
        return exp.Literal.number(value)
    return exp.Literal.string(value.hex() if isinstance(value, bytes) else value)
