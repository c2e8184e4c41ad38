"""A schema from CREATE TABLE statements, alone or in a dump. Statements that define nothing are skipped."""

import re
from collections.abc import Iterator
from contextlib import suppress

from sqlglot import exp

from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.sql.catalog import TableDraft
from otherwords.sql.databases.sqlite import read_create_table
from otherwords.sql.parsing import parse
from otherwords.sql.schema import Column, Schema

_COMMENT = r"--[^\n]*|/\*.*?\*/|^[#\\][^\n]*|^```[^\n]*"
_SKIPPED = rf"""{_COMMENT}|'[^']*'|"[^"]*"|`[^`]*`|(?P<tag>\$\w*\$).*?(?P=tag)"""
_DATA = r"^COPY\b[^\n]*\bstdin;.*?^\\\.|^INSERT\b[^\n]*;$"
_PIECE = re.compile(
    rf"(?P<end>{_DATA}|;|^[ \t]*GO[ \t]*$|(?=^[ \t]*CREATE\s))|{_SKIPPED}", re.I | re.M | re.S
)
_LEAD = re.compile(rf"(\s|{_COMMENT})*+", re.M | re.S)
_CREATES_TABLE = re.compile(r"CREATE\s+(?:(?!VIRTUAL|FUNCTION|PROC|TYPE)\w+\s+){0,4}TABLE\b", re.I)
_CREATES_VIEW = re.compile(r"CREATE\s+(?:\w+\s+){0,4}VIEW\s+(?:IF NOT EXISTS\s+)?(?:\S+\.)?\W?(\w+)", re.I)
_AMENDS = re.compile(r"ALTER\s+TABLE|COMMENT\s+ON\s+(TABLE|VIEW|COLUMN)|CREATE\s+UNIQUE", re.I)
# Clauses that say nothing of a table's shape, and that sqlglot cannot read.
_NOISE = re.compile(r"\bWITH\s+(NO)?CHECK\b(?=\s+ADD)|\bON\s+CONFLICT\s+\w+|\bNOT\s+ENFORCED\b", re.I)


def read_ddl(text: str, path: StrPath | None = None, dialect: str | None = None) -> Schema:
    """
    >>> read_ddl("CREATE TABLE pet (id int PRIMARY KEY, kind text)").table("pet").primary_key
    ('id',)
    """
    drafts = _Drafts()
    for line, statement in _statements(text):
        view = _CREATES_VIEW.match(statement)
        if not (view or _CREATES_TABLE.match(statement) or _AMENDS.match(statement)):
            continue
        if tree := _parse(_NOISE.sub("", statement), dialect):
            drafts.apply(tree, statement)
        elif view:
            drafts.tables.append(TableDraft(view[1], definition=""))
        elif _CREATES_TABLE.match(statement):
            if not (tables := read_create_table(statement)):
                raise InputError(
                    "cannot parse this CREATE TABLE. Correct it, or name its dialect.", path, line
                )
            drafts.tables += tables
    if not drafts.tables:
        raise InputError("has no CREATE TABLE statement. Give those, or Spider's tables.json.", path)
    return Schema(tuple(draft.finish() for draft in drafts.tables))


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each statement with its line. A CREATE at the start of a line needs no semicolon before it."""
    ends = [match.span() for match in _PIECE.finditer(text) if match["end"] is not None]
    start, counted, line = 0, 0, 1
    for end, resume in [*ends, (len(text), len(text))]:
        lead = _LEAD.match(text, start, end)
        start = lead.end() if lead else start
        line += text.count("\n", counted, start)
        yield line, text[start:end]
        start, counted = resume, start


def _parse(statement: str, dialect: str | None) -> exp.Expr | None:
    without_options = [statement[: statement.rfind(")") + 1]] if _CREATES_TABLE.match(statement) else []
    for text in (statement, *without_options):
        for candidate in dict.fromkeys([dialect, None, "postgres", "sqlite", "mysql", "tsql"]):
            with suppress(InputError):
                if not isinstance(tree := parse(text, candidate)[0], exp.Command):
                    return tree
    return None


class _Drafts:
    def __init__(self) -> None:
        self.tables: list[TableDraft] = []

    def find(self, name: str, namespace: str) -> TableDraft:
        """The latest table of that name, or a throwaway one."""
        for draft in reversed(self.tables):
            if draft.name.casefold() == name.casefold() and (
                not namespace or draft.namespace in (None, namespace)
            ):
                return draft
        return TableDraft(name)

    def apply(self, tree: exp.Expr, statement: str) -> None:
        target = tree.this
        if isinstance(tree, exp.Comment) and isinstance(target, exp.Column):
            self.find(target.table, target.db).change_column(target.name, comment=tree.expression.name)
        elif isinstance(tree, exp.Comment):
            self.find(target.name, target.text("db")).comment = tree.expression.name
        elif isinstance(tree, exp.Alter):
            for action in tree.args.get("actions") or []:
                _define(self.find(target.name, target.text("db")), action)
        elif isinstance(target, exp.Index):
            table, params = target.args["table"], target.args["params"]
            parts = [part.this for part in params.args.get("columns") or []]
            if not params.args.get("where") and all(isinstance(part, exp.Column) for part in parts):
                self.find(table.name, table.db).add_key("u", [part.name for part in parts])
        elif isinstance(tree, exp.Create) and (named := target.find(exp.Table)):
            replaced = self.find(named.name, named.db)
            self.tables = [t for t in self.tables if t is not replaced or t.namespace != (named.db or None)]
            self.tables.append(_created(tree, named, statement))


def _created(tree: exp.Create, table: exp.Table, statement: str) -> TableDraft:
    comment = tree.find(exp.SchemaCommentProperty)
    draft = TableDraft(table.name, table.db or None, comment.name if comment else None)
    for part in tree.this.expressions:
        _define(draft, part)
    if isinstance(query := tree.expression, exp.Query):
        draft.definition = statement
        if not draft.columns and not query.is_star and all(part.output_name for part in query.selects):
            for name in query.named_selects:
                draft.add_column(Column(name))
    return draft


def _define(draft: TableDraft, part: exp.Expr) -> None:
    """Apply one item of a CREATE TABLE or one action of an ALTER TABLE."""
    if isinstance(part, exp.ColumnDef | exp.Identifier | exp.Column | exp.Literal):
        _define_column(draft, part)
    elif isinstance(part, exp.AlterColumn) and part.args.get("allow_null") is not None:
        draft.change_column(part.name, nullable=part.args["allow_null"])
    elif isinstance(part, exp.RenameColumn):
        if column := draft.columns.pop(part.this.name.casefold(), None):
            draft.add_column(Column(part.args["to"].name, column.type, column.nullable, column.comment))
    elif isinstance(part, exp.AlterRename):
        draft.name = part.this.name
    elif isinstance(part, exp.ForeignKey) and part.args.get("reference"):
        _add_reference(draft, [column.name for column in part.expressions], part.args["reference"])
    elif isinstance(part, exp.PrimaryKey):
        draft.add_key("p", _column_names(part.expressions))
    elif isinstance(part, exp.UniqueColumnConstraint) and part.this:
        draft.add_key("u", _column_names(part.this.expressions or part.this.this))
    elif isinstance(part, exp.AddConstraint | exp.Constraint):
        for item in part.expressions:
            _define(draft, item)
        if (
            clustered := part.find(exp.ClusteredColumnConstraint, exp.NonClusteredColumnConstraint)
        ) and part.find(exp.PrimaryKeyColumnConstraint):
            draft.add_key("p", _column_names(clustered.this))


def _column_names(parts: list[exp.Expr]) -> list[str]:
    return [(part.find(exp.Identifier) or part).name for part in parts]


def _add_reference(draft: TableDraft, columns: list[str], reference: exp.Expr) -> None:
    if table := reference.find(exp.Table):
        draft.add_key("f", columns, table.name, _column_names(reference.this.expressions))


def _define_column(draft: TableDraft, part: exp.Expr) -> None:
    kind = part.args.get("kind")
    comments = [comment.strip() for node in part.walk() for comment in node.comments or []]
    draft.add_column(Column(part.name, kind.sql() if kind else "", comment=" ".join(comments) or None))
    for constraint in part.args.get("constraints") or []:
        rule = constraint.args.get("kind")
        if isinstance(rule, exp.NotNullColumnConstraint):
            draft.change_column(part.name, nullable=bool(rule.args.get("allow_null")))
        elif isinstance(rule, exp.CommentColumnConstraint):
            draft.change_column(part.name, comment=rule.name)
        elif isinstance(rule, exp.PrimaryKeyColumnConstraint):
            draft.add_key("p", [part.name])
        elif isinstance(rule, exp.UniqueColumnConstraint):
            draft.add_key("u", [part.name])
        elif isinstance(rule, exp.Reference):
            _add_reference(draft, [part.name], rule)
