"""From SQL as people write it to sqlglot's trees."""

import logging
import re
from contextvars import ContextVar
from difflib import get_close_matches

from sqlglot import exp
from sqlglot.dialects import DIALECT_MODULE_NAMES
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from otherwords.errors import InputError

MAX_CHARACTERS = 1_000_000
TOO_DEEP = "the query is nested too deeply. Move its inner parts into a WITH."

_ALIASES = {
    "postgresql": "postgres",
    "pg": "postgres",
    "pgsql": "postgres",
    "psql": "postgres",
    "cockroachdb": "postgres",
    "mssql": "tsql",
    "sqlserver": "tsql",
    "transactsql": "tsql",
    "azuresql": "tsql",
    "mariadb": "mysql",
    "sqlite3": "sqlite",
    "googlesql": "bigquery",
    "sparksql": "spark",
    "awsathena": "athena",
    "plsql": "oracle",
}

# Several dialects accept these, but only one reads them as their author meant.
_TELLTALES = {
    "tsql": r"\bselect\s+(distinct\s+)?top\b\s*[\d(#@]|\b(getdate|dateadd|datepart|charindex|convert)\s*\("
    r"|\bdatediff\s*\(\s*\w+\s*,[^()]*,|##\w|\bdeclare\s+@|[\s,.]\[[a-z][\w ]*\]",
    "sqlite": r"\b(strftime|julianday|iif)\s*\(|\bdate(time)?\s*\(\s*'now'",
    "mysql": r"`|\b(curdate|date_format|timestampdiff)\s*\(",
    "postgres": r"::|\b(date_trunc|date_part|to_char|now)\s*\(",
}
_TELLTALE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _TELLTALES.items()), re.I)
_FALLBACKS = (None, "postgres", "mysql", "tsql", "bigquery", "snowflake", "duckdb")

_INERT = r"'(?:[^']|'')*'|--[^\n]*|/\*.*?\*/"
_TEMPLATE = re.compile(
    rf"""{_INERT}|"[^"]*"|\#\#(\w+)[^#\n]*\#\#|\{{\{{\s*(\w+)\s*\}}\}}|%\((\w+)\)s|(?<![\w)])(%s)\b""", re.S
)

# Only a language's name is dropped from the opening fence: the query may start there too.
_LANGUAGES = "|".join([r"[a-z/-]{0,9}sql\w*+", "te?xt", *_ALIASES, *DIALECT_MODULE_NAMES])
_FENCED = re.compile(rf"``` ?(?:(?:{_LANGUAGES})\s)?(.*)```", re.I | re.S)

_parsing: ContextVar[bool] = ContextVar("parsing", default=False)
# sqlglot logs the text of a statement that it cannot read, and that text may be private.
logging.getLogger("sqlglot").addFilter(lambda _: not _parsing.get())


def dialect_name(name: str | None) -> str | None:
    """sqlglot's name for a dialect.

    >>> [dialect_name(name) for name in ("PostgreSQL", "SQL Server", "mariadb+pymysql", None)]
    ['postgres', 'tsql', 'mysql', None]
    """
    key = re.sub(r"[\s_-]|\+.*", "", (name or "").lower())
    key = _ALIASES.get(key, key)
    if not key or key in DIALECT_MODULE_NAMES:
        return key or None
    close = get_close_matches(key, [*DIALECT_MODULE_NAMES, *_ALIASES], n=1)
    advice = (
        f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(sorted(DIALECT_MODULE_NAMES))}."
    )
    raise InputError(f"unknown SQL dialect {name!r}. {advice}")


def unfenced(sql: str) -> str:
    """A query without the Markdown fence that a language model puts around it.

    >>> unfenced("```sql\\nSELECT 1\\n```\\n"), unfenced("```DELETE\\nFROM t```")
    ('SELECT 1', 'DELETE\\nFROM t')
    """
    sql = sql.lstrip("\ufeff")
    fenced = _FENCED.fullmatch(sql.strip())
    return fenced[1].strip() if fenced else sql


def parse(sql: str, dialect: str | None = None) -> list[exp.Expr]:
    """The statements in `sql`. With no dialect, the likeliest ones are tried in turn.

    Each statement's `meta["dialect"]` is the one that read it.

    >>> [statement.key for statement in parse("DECLARE @n int = ##Count## SELECT TOP (@n) * FROM t")]
    ['declare', 'select']
    """
    if len(sql) > MAX_CHARACTERS:
        raise InputError(f"the query has {len(sql):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    failures = []
    for candidate in [dialect_name(dialect)] if dialect else _likely_dialects(sql):
        try:
            statements = _parse_as(sql, candidate)
        except RecursionError:
            raise InputError(TOO_DEEP) from None
        # sqlglot's builders fail in these ways on a function with the wrong number of arguments.
        except (SqlglotError, IndexError, AttributeError, TypeError, ValueError) as error:
            if isinstance(error.__cause__ or error.__context__, RecursionError):
                raise InputError(TOO_DEEP) from None
            failures.append(error)
        else:
            for statement in statements:
                statement.meta["dialect"] = candidate
            return _checked(statements)
    raise _unreadable(failures[0], dialect) from None


def _likely_dialects(sql: str) -> list[str | None]:
    code = re.sub(r"'(?!now')(?:[^']|'')*'|--[^\n]*", "''", sql)
    told = {match.lastgroup for match in _TELLTALE.finditer(code)}
    return list(dict.fromkeys([*(name for name in _TELLTALES if name in told), *_FALLBACKS]))


def _parse_as(sql: str, name: str | None) -> list[exp.Expr]:
    def placeholder(match: re.Match[str]) -> str:
        if match.lastindex is None:
            return match[0]
        return "?" if match[4] else f"{'@' if name == 'tsql' else ' :'}{match[match.lastindex]}"

    sql = _TEMPLATE.sub(placeholder, sql.lstrip("\ufeff"))
    dialect = Dialect.get_or_raise(name)
    was_parsing = _parsing.set(True)
    try:
        tokens = dialect.tokenize(sql)
        trees = dialect.parser().parse(_separated(tokens) if name == "tsql" else tokens, sql)
    finally:
        _parsing.reset(was_parsing)
    return [tree for tree in trees if tree is not None and not isinstance(tree, exp.Semicolon)]


def _separated(tokens: list[Token]) -> list[Token]:
    """T-SQL needs no semicolon between statements, but sqlglot does."""
    separated: list[Token] = []
    depth, first, has_select = 0, "", False
    for i, token in enumerate(tokens):
        word = "" if token.token_type in (TokenType.STRING, TokenType.IDENTIFIER) else token.text.upper()
        depth += (word == "(") - (word == ")")
        if depth == 0 and first and separated[-1].text != "@":
            complete = has_select or first in ("DECLARE", "SET")
            following = [later.text for later in tokens[i + 1 : i + 2]]
            continues = separated[-1].text.upper() in ("UNION", "ALL", "EXCEPT", "INTERSECT")
            if word == "DECLARE" or (
                complete
                and not continues
                and (
                    word == "SELECT"
                    or (word == "SET" and following == ["@"])
                    or (word == "WITH" and not has_select)
                )
            ):
                separated.append(Token(TokenType.SEMICOLON, ";"))
                first, has_select = "", False
        first = "" if word == ";" else first or word
        has_select = bool(first) and (has_select or (depth == 0 and word == "SELECT"))
        separated.append(token)
    return separated


def _checked(statements: list[exp.Expr]) -> list[exp.Expr]:
    if not statements:
        raise InputError("the query is empty. Give a SQL statement, such as SELECT name FROM singer.")
    for statement in statements:
        is_blank = isinstance(statement, exp.Select) and not statement.expressions
        if is_blank or (
            isinstance(statement, exp.Condition | exp.Alias) and not isinstance(statement, exp.Query)
        ):
            raise InputError("this is not a whole SQL statement. Give one such as SELECT name FROM singer.")
    return statements


def _unreadable(error: Exception, dialect: str | None) -> InputError:
    """Gives the place but quotes nothing, since no mask can be applied to a query that does not parse."""
    place = ": look for an unclosed quote or comment, or a function with the wrong arguments"
    if isinstance(error, ParseError) and error.errors and error.errors[0].get("line"):
        place = f" near line {error.errors[0]['line']}, column {error.errors[0]['col']}"
    advice = f"Check that it is valid {dialect}." if dialect else "Check it, or name its dialect."
    return InputError(f"cannot parse the query{place}. {advice}")
