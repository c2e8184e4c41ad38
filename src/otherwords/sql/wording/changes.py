"""Statements that write. They are only ever described, so the words say what one would do."""

from otherwords.sql.meaning.statements import (
    Assignment,
    Change,
    Definition,
    Insert,
    Output,
    Query,
    Select,
    Statement,
    Values,
    Variables,
)
from otherwords.sql.wording import ordering, outputs, quantities, queries, rows
from otherwords.sql.wording.english import bare, indefinite, listed, spaced
from otherwords.sql.wording.stage import Stage
from otherwords.sql.wording.voice import Voice


def say_as_steps(voice: Voice, statements: list[Statement], name: str) -> None:
    for statement in statements:
        found = queries.phrase(voice, statement) if isinstance(statement, Query) else None
        text = f"finds {found.full()}" if found else action(voice, statement)
        queries.add_section(
            voice, voice.new_name(name, numbered=len(statements) > 1), text, found.details if found else []
        )


def action(voice: Voice, statement: Statement) -> str:
    """What a statement does: `deletes every singer`."""
    queries.say_steps(voice, statement.steps, None)
    match statement:
        case Change():
            return _change(voice, statement)
        case Insert():
            return _insert(voice, statement)
        case Variables():
            return f"sets {_assignments(Stage(voice, Select()), statement.assignments)}"
        case Definition(gloss=gloss, names=names, query=query):
            text = gloss.format(*map(voice.code, names))
            return (
                f"{text}, holding {queries.subquery(Stage(voice, Select()), query, single=False)}"
                if query
                else text
            )
    return "is of a kind that cannot be put into words"


def _assignments(stage: Stage, assignments: tuple[Assignment, ...]) -> str:
    return listed(
        [
            f"{quantities.say(stage, a.target)} to {quantities.say(stage, a.value, a.target)}"
            for a in assignments
        ]
    )


def _returning(stage: Stage, returned: tuple[Output, ...]) -> list[str]:
    items = outputs.items(stage, returned, keep_aliases=False)
    return [f"and returns {outputs.named(stage, items)} of each"] if items else []


def _change(voice: Voice, change: Change) -> str:
    select = change.rows
    queries.say_steps(voice, select.steps, None)
    stage = Stage(voice, select)
    found = rows.describe(stage, select.sources[0])
    which = f"{'the' if rows.is_one_row(stage) else 'every'} {found.text(False)}"
    text = (
        f"updates {which}, setting {_assignments(stage, change.assignments)}"
        if change.assignments
        else f"deletes {which}"
    )
    parts = [text, *found.remarks, *ordering.remarks(stage, select), *_returning(stage, select.outputs)]
    voice.sections += stage.details
    return ", ".join(parts)


def _insert(voice: Voice, insert: Insert) -> str:
    stage = Stage(voice, Select(sources=(insert.target,)))
    noun, source = stage.noun(insert.target), insert.rows
    names = [bare(quantities.say(stage, column)) for column in insert.columns]
    if isinstance(source, Values) and len(source.cells) == len(names):
        pairs = zip(names, insert.columns, source.cells, strict=True)
        cells = [f"{name} {quantities.operand(stage, cell, column)}" for name, column, cell in pairs]
        text = f"adds {indefinite(noun.one)} with {listed(cells)}"
    else:
        given = (
            queries.value_rows(stage, source)
            if isinstance(source, Values)
            else queries.subquery(stage, source, single=False)
        )
        text = spaced(f"adds {noun.many}", f"({listed(names)})" if names else "", f"from {given}")
    parts = [text]
    if insert.on_conflict:
        same = listed([bare(quantities.say(stage, column)) for column in insert.conflict_columns]) or "key"
        instead = {
            "skip": "skips it",
            "replace": "replaces the old one",
            "update": f"sets {_assignments(stage, insert.assignments)} instead",
        }
        parts.append(
            f"but where {indefinite(noun.one)} with the same {same} exists, {instead[insert.on_conflict]}"
        )
    parts += _returning(stage, insert.returning)
    voice.sections += stage.details
    return ", ".join(parts)
