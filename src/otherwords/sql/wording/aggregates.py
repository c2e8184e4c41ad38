"""Noun phrases for aggregates and window functions."""

from dataclasses import replace

from otherwords.sql.meaning.joins import is_row_key
from otherwords.sql.meaning.nulls import rejects_null
from otherwords.sql.meaning.terms import (
    Aggregate,
    Call,
    Column,
    Frame,
    Literal,
    Term,
    Window,
    columns_in,
    conjuncts,
)
from otherwords.sql.notes.proofs import Keys
from otherwords.sql.wording import conditions, ordering, quantities
from otherwords.sql.wording.english import (
    bare,
    indefinite,
    is_countable,
    is_plural,
    listed,
    plural,
    singular,
    spaced,
)
from otherwords.sql.wording.names import Noun, entry_for, is_a_size, is_temporal, tally
from otherwords.sql.wording.stage import Stage


def counted(stage: Stage, term: Aggregate) -> Noun | None:
    """The rows that a count counts. None if it counts a column's values."""
    column = term.argument
    if term.function != "count" or column is None:
        return stage.counted() if term.function == "count" else None
    if not isinstance(column, Column) or stage.is_outer(column.source):
        return None
    if term.distinct:
        if not (is_row_key(column) and _is_always_there(stage, column)):
            return None
        rows, different = stage.noun(column.source), different_word(stage)
        return Noun(f"{different} {rows.one}", f"{different} {rows.many}")
    if not (_is_always_there(stage, column) or (column in stage.select.group and not stage.voice.shows_null)):
        return None
    if column.source in stage.joins.optional:
        is_grain = all(stage.joins.is_single(column.source, source) for source in stage.nouns)
        return stage.noun(column.source) if is_grain else None
    return stage.counted()


def _is_always_there(stage: Stage, column: Column) -> bool:
    """Whether no row that counts has a NULL there. A UNIQUE column may have many."""
    joins, table = stage.joins, column.source and column.source.table
    if table and table.primary_key:
        is_key = column.key in map(str.casefold, table.primary_key)
    else:
        is_key = is_row_key(column) and not (table and table.unique)
    is_joined = any(
        column in (link.child_column, link.parent_column)
        and (column.source in joins.optional or not joins.optional.keys() & {link.child, link.parent})
        for link in joins.links
    )
    is_tested = any(rejects_null(test, column) for test in joins.conditions)
    return is_key or is_joined or is_tested or bool(column.declared and not column.declared.nullable)


def repeats(stage: Stage, terms: list[Aggregate]) -> list[str]:
    """A remark if a join makes a sum or an average take in a row several times."""
    joins = stage.joins
    added = [t.argument for t in terms if t.function in ("sum", "avg") and t.argument and not t.distinct]
    for argument in added if joins.links else ():
        sources = stage.sources_of(argument)
        if len(sources) != 1 or any(column.source is None for column in columns_in(argument)):
            continue
        paths = joins.paths(sources[0])
        for other in Keys(None).undetermined(stage.select, sources, stage.select.group):
            link = paths[other][-1] if other in paths and other not in joins.absent else None
            if link and link.to_one and link.child is other and not joins.is_single(sources[0], other):
                return [f"counted once per {stage.noun(other).one}"]
    return []


def different_word(stage: Stage) -> str:
    return stage.voice.pick("distinct", "different", "distinct", "unique")


def values_of(name: str) -> str:
    return plural(name) if is_countable(name) else f"{name} values"


def argument_name(stage: Stage, column: Column) -> str:
    return (
        stage.own_name(column)
        if column.source is stage.subject and len(stage.nouns) == 1 and not stage.select.group
        else stage.name(column)
    )


def adjective(stage: Stage, term: Aggregate) -> str | None:
    """The word that goes before the argument's name, if the aggregate can be said that way."""
    argument = term.argument
    if not isinstance(argument, Column) or term.distinct or term.only or stage.is_outer(argument.source):
        return None
    if term.function in ("min", "max"):
        is_max = term.function == "max"
        if is_temporal(argument, stage.name(argument)):
            return "latest" if is_max else "earliest"
        words = ("maximum", "highest") if is_max else ("minimum", "lowest")
        return words[
            stage.voice.pick("extreme", "maximum", "highest", cues=["size" * is_a_size(stage.name(argument))])
            == "highest"
        ]
    return {"sum": "total", "avg": "average"}.get(term.function)


def aggregate(stage: Stage, term: Aggregate) -> str:
    only = (
        conditions.modifier(stage, conjuncts(term.only), stage.grain)
        if term.only and term.function in ("count", "share")
        else ""
    )
    if term.function == "share":
        return f"the share of {stage.counted().many} {only}"
    if rows := counted(stage, term):
        return spaced("the number of", rows.many, only)
    assert term.argument is not None
    text = _unfiltered(stage, replace(term, only=None), term.argument)
    if term.order:
        text += f" {ordering.sorted_by(stage, term.order)}"
    return f"{text} where {conditions.clause(stage, term.only)}" if term.only else text


def _unfiltered(stage: Stage, term: Aggregate, argument: Term) -> str:
    if term.gloss:
        text = quantities.glossed(stage, term.gloss, (argument, *term.extras))
        return f"{text} without repeats" if term.distinct else text
    different = different_word(stage) if term.distinct else ""
    if isinstance(argument, Column) and not stage.is_outer(argument.source):
        name = argument_name(stage, argument)
        if term.distinct and term.function == "count":
            name = name.removesuffix(" ID")
        if word := adjective(stage, term):
            is_tally = tally(name) == name and not entry_for(argument, stage.voice.glossary).unit
            if is_tally and (term.function in ("min", "max") or stage.voice.prefers("number of things")):
                name = f"number of {name}"
            return (
                f"the combined {name}" if word in name.split() and word == "total" else f"the {word} {name}"
            )
        if term.function == "count" and not (term.distinct or stage.joins.optional):
            return f"the number of {stage.counted().many} with {indefinite(f'known {name}')}"
        values = spaced(different, values_of(name))
    else:
        is_span = isinstance(argument, Call) and argument.function.endswith(" between")
        values = (quantities.say if is_span else quantities.operand)(stage, argument)
        if is_span and term.function == "sum" and not different:
            return f"the total {bare(values)}"
        if isinstance(argument, Call) and argument.gloss.startswith("{0}") and not values.startswith("("):
            values = f"({values})"
        if different or term.function == "count":
            values = spaced(different, "values of", values)
    if term.function == "count":
        return f"the number of {values}"
    word = {"sum": "sum", "avg": "average", "min": "minimum", "max": "maximum"}[term.function]
    if isinstance(argument, Call) and not different and values.startswith("the ") and term.function != "sum":
        return f"the {word} {bare(values)}"
    return f"the {word} of {'the ' * bool(different)}{values}"


def share(stage: Stage, part: Term, whole: Term, word: str) -> str | None:
    """`the percentage of singers whose ...`, if `part` is `whole` with a filter."""
    if not (isinstance(part, Aggregate) and isinstance(whole, Aggregate) and part.only and not whole.only):
        return None
    rows = counted(stage, whole)
    if rows and rows == counted(stage, part):
        return f"the {word} of {rows.many} {conditions.modifier(stage, conjuncts(part.only), stage.grain)}"
    if replace(part, only=None) != whole or whole.function not in ("count", "sum"):
        return None
    of = aggregate(stage, whole)
    of = of.removeprefix("the number of ") if whole.function == "count" else f"{of} that comes from rows"
    return f"the {word} of {of} where {conditions.clause(stage, part.only)}"


def window(stage: Stage, term: Window) -> str:
    function, frame = term.function, term.frame
    text = quantities.say(stage, function)
    is_running = frame in (None, Frame("range", None, Literal(0)), Frame("rows", None, Literal(0)))
    if isinstance(function, Aggregate) and term.order and is_running:
        text, frame = f"the running {bare(text)}", None
    elif (
        isinstance(function, Call)
        and function.function in ("lastvalue", "nthvalue")
        and term.order
        and not frame
    ):
        text += " so far"
    keys = [bare(quantities.operand(stage, key)) for key in term.partition]
    within = (
        f"within each {listed([singular(key) if is_plural(key) else key for key in keys])}" if keys else ""
    )
    order = f"by {ordering.keys(stage, term.order)}" if term.order else ""
    stage.voice.rankings[term] = spaced(order, within)
    return spaced(
        text, _frame(stage, frame) if frame else "", order, within or ("" if term.order else "over all rows")
    )


def _frame(stage: Stage, frame: Frame) -> str:
    def bound(term: Term | None, unbounded: str) -> str:
        return (
            unbounded
            if term is None
            else "the current one"
            if term == Literal(0)
            else quantities.say(stage, term)
        )

    unit = {"range": "values", "groups": "groups of ties"}.get(frame.unit, "rows")
    return f"over the {unit} from {bound(frame.start, 'the first')} to {bound(frame.end, 'the last')},"
