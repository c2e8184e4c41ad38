"""ORDER BY, LIMIT and OFFSET."""

from typing import NamedTuple

from otherwords.sql.meaning.statements import Query
from otherwords.sql.meaning.terms import Aggregate, Call, Column, Literal, Sort, Term
from otherwords.sql.wording import aggregates, outputs, quantities
from otherwords.sql.wording.english import bare, is_plural, n_words, spaced
from otherwords.sql.wording.names import is_temporal, origin
from otherwords.sql.wording.stage import Stage

# The lowest and the highest.
_SUPERLATIVES = {
    "age": ("youngest", "oldest"),
    "price": ("cheapest", "most expensive"),
    "height": ("shortest", "tallest"),
    "weight": ("lightest", "heaviest"),
    "length": ("shortest", "longest"),
    "population": ("least populous", "most populous"),
}
_SIZES = ("area", "population", "capacity", "size", "amount", "enrollment", "quantity", "tonnage", "share")
_LONG_KEY = 16
_ALPHABETICAL = {"name", "title", "surname", "forename", "username", "email", "city", "country"}


class Top(NamedTuple):
    """The words around a noun that say which ones are kept: `the [3 oldest] singers [with ...]`."""

    before: str
    after: str
    is_plural: bool
    remarks: list[str]


def _is_random(term: Term) -> bool:
    return isinstance(term, Call) and term.function in ("rand", "uuid")


def _is_alphabetical(term: Term, name: str) -> bool:
    column = origin(term)
    is_text = column is not None and (column.declared is None or column.declared.kind in ("text", "other"))
    return is_text and name.rpartition(" ")[2] in _ALPHABETICAL


def _direction(sort: Sort, name: str) -> str:
    if _is_alphabetical(sort.term, name):
        return "Z to A" if sort.descending else "A to Z"
    if is_temporal(sort.term, name):
        return "latest first" if sort.descending else "earliest first"
    if not isinstance(sort.term, Aggregate):
        return "descending" if sort.descending else "ascending"
    return "highest first" if sort.descending else "lowest first"


def _nulls(sort: Sort) -> str:
    return "" if sort.nulls_first is None else f"missing values {'first' if sort.nulls_first else 'last'}"


def _name(stage: Stage, term: Term) -> str:
    """What is sorted on, with no article where it can do without."""
    if (
        isinstance(term, Column)
        and term.source is stage.subject
        and not stage.select.group
        and term not in stage.defined
    ):
        return stage.own_name(term)
    text = quantities.operand(stage, term)
    if n_words(text) > _LONG_KEY:
        return f'"{outputs.define(stage, term, quantities.say(stage, term), "sort key")}"'
    return bare(text)


def keys(stage: Stage, order: tuple[Sort, ...]) -> str:
    """`age (highest first), then name (A to Z)`."""
    named = [(_name(stage, sort.term), sort) for sort in order]
    if (
        len(order) > 2
        and len({(sort.descending, sort.nulls_first) for sort in order}) == 1
        and not _nulls(order[0])
    ):
        return f"{', then '.join(name for name, _ in named)} (all {'descending' if order[0].descending else 'ascending'})"
    return ", then ".join(
        f"{name} ({', '.join(filter(None, (_direction(sort, name), _nulls(sort))))})" for name, sort in named
    )


def sorted_by(stage: Stage, order: tuple[Sort, ...]) -> str:
    first = order[0]
    if len(order) == 1 and _is_random(first.term):
        return "in random order"
    if len(order) > 1 or _nulls(first) or not isinstance(first.term, Column | Aggregate):
        return f"sorted by {keys(stage, order)}"
    name, direction = _name(stage, first.term), "descending" if first.descending else "ascending"
    is_only_output = [output.term for output in stage.select.outputs] == [first.term]
    if _is_alphabetical(first.term, name):
        return f"in {'reverse ' * first.descending}alphabetical order{f' of {name}' * (not is_only_output)}"
    if is_only_output and not isinstance(first.term, Aggregate):
        return f"in {direction} order"
    name = f"the {name}" if name.startswith("number of") else name
    form = stage.voice.pick(
        "order", "in {1} order of {0}", "sorted by {0} in {1} order", "ordered by {0} in {1} order"
    )
    return form.format(name, direction)


def remarks(stage: Stage, query: Query) -> list[str]:
    """The order and the cut, said apart from the noun."""
    found = [sorted_by(stage, query.order)] if query.order else []
    if query.offset:
        found.append(f"skipping the first {quantities.say(stage, query.offset)}")
    if query.limit:
        amount = quantities.say(stage, query.limit) + "%" * query.percent
        which = "the next" if query.offset else "the first" if query.order else "at most"
        rows = "" if query.percent else "row" if query.limit == Literal(1) else "rows"
        if not quantities.is_number(query.limit):
            which, amount, rows = (
                "a number of rows set by",
                amount.replace("the given ", "the parameter ", 1),
                "",
            )
        found.append(spaced("limited to", which, amount, rows, "and any ties" * query.with_ties))
    return found


def top(stage: Stage, *, is_row: bool) -> Top | None:
    """None if the cut cannot be said as a superlative. `is_row` allows one like `oldest`."""
    query = stage.select
    if (
        not (query.order and quantities.is_number(query.limit))
        or query.offset
        or query.percent
        or query.limit == Literal(0)
    ):
        return None
    first, *others = query.order
    assert query.limit is not None
    many = query.limit != Literal(1)
    number = quantities.say(stage, query.limit) if many else ""
    extras = [f"with ties broken by {keys(stage, tuple(others))}"] if others else []
    extras += ["including ties"] * query.with_ties + ([f"with {_nulls(first)}"] if _nulls(first) else [])
    if _is_random(first.term):
        return Top(spaced(number, "randomly chosen"), "", many, extras)
    term = first.term
    if query.group == (term,) and isinstance(term, Column) and not is_row:
        return Top(spaced(number, extreme_word(stage, term, first.descending)), "", many, extras)
    if (
        is_row
        and isinstance(term, Column)
        and term.source is stage.subject
        and _name(stage, term) in _SUPERLATIVES
    ):
        return Top(spaced(number, _SUPERLATIVES[_name(stage, term)][first.descending]), "", many, extras)
    return Top(number, extreme(stage, term, first.descending, many), many, extras)


def extreme(stage: Stage, term: Term, highest: bool, many: bool = False) -> str:
    """`with the highest age`, `with the fewest concerts`."""
    pick = stage.voice.pick
    with_ = pick("extreme link", "with", "that has") if not many else "with"
    rows = aggregates.counted(stage, term) if isinstance(term, Aggregate) and not term.only else None
    if rows:
        most = (
            pick("most", "most", "largest number of")
            if highest
            else pick("fewest", "fewest", "smallest number of")
        )
        return f"{with_} the {most} {rows.many}"
    name = _name(stage, term)
    name = f"value of {name}" if name.startswith("(") else name
    if _is_alphabetical(term, name):
        return f"whose {name} comes {'last' if highest else 'first'} alphabetically"
    if (
        is_plural(name)
        and isinstance(term, Column)
        and " " not in name
        and name not in ("earnings", "sales", "savings")
    ):
        return f"{with_} the {'most' if highest else 'fewest'} {name}"
    return f"{with_} the {extreme_word(stage, term, highest)} {name}"


def extreme_word(stage: Stage, term: Term, highest: bool) -> str:
    name = _name(stage, term)
    if is_temporal(term, name):
        return "latest" if highest else "earliest"
    if _is_alphabetical(term, name):
        return f"alphabetically {'last' if highest else 'first'}"
    if name.startswith("number of ") or name.endswith(_SIZES):
        return "largest" if highest else "smallest"
    return "highest" if highest else "lowest"
